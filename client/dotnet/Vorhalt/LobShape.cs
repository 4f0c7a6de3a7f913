using System;

namespace Vorhalt;

/// <summary>What is given of a throw, in place of its speed.</summary>
public readonly record struct LobShape
{
    private readonly LobShapeTag tag;
    private readonly double figure;

    private LobShape(LobShapeTag tag, double figure) => (this.tag, this.figure) = (tag, figure);

    /// <summary>The slowest throw that is clear and permitted.</summary>
    public static LobShape LeastSpeed => new(LobShapeTag.LeastSpeed, 0);

    /// <summary>It arrives after this time, from 1e-6 to 86,400.</summary>
    public static LobShape FlightTime(double seconds) => new(LobShapeTag.FlightTime, seconds);

    /// <summary>It rises this far above the pivot, and hits at or after that apex.</summary>
    public static LobShape ApexHeight(double height) => new(LobShapeTag.ApexHeight, height);

    /// <summary>It leaves at this elevation in world space, from -90 to 90.</summary>
    public static LobShape ElevationDegrees(double degrees) =>
        new(LobShapeTag.ElevationDegrees, degrees);

    /// <summary>This is the part of its muzzle velocity that lies across <c>Up</c>.</summary>
    public static LobShape HorizontalSpeed(double speed) => new(LobShapeTag.HorizontalSpeed, speed);

    /// <summary>As in "ApexHeight 5".</summary>
    public override string ToString() => FormattableString.Invariant($"{tag} {figure}");

    internal vorhalt_lob ToNative(Selection selection) => tag != default
        ? new() { shape = tag, value = figure, selection = selection }
        : throw Errors.Invalid("shape", "is not set; use one such as LobShape.LeastSpeed");
}
