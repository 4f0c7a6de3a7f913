using System.Numerics;

namespace Vorhalt;

// These and Vec3 have the bytes of the C structs, so spans of them are passed without a copy.

/// <summary>A rotation. Its length must be within 0.001 of 1, or 0 for no rotation.</summary>
public record struct Quat(double X, double Y, double Z, double W)
{
    /// <summary>No rotation.</summary>
    public static Quat Identity => new(0, 0, 0, 1);

    /// <summary>Widens to doubles.</summary>
    public static implicit operator Quat(Quaternion q) => new(q.X, q.Y, q.Z, q.W);
}

/// <summary>A direction, given in degrees.</summary>
/// <param name="ElevationDegrees">Above the plane across <c>Up</c>, from -90 to 90.</param>
/// <param name="YawDegrees">A right-handed turn about <c>Up</c>: from +Z with Y up, and from +X
/// with Z up.</param>
public record struct Angles(double ElevationDegrees, double YawDegrees);

/// <summary>Where a target's centre was seen.</summary>
/// <param name="Time">Seconds relative to now, from -86,400 to 0.</param>
/// <param name="Position">In world space.</param>
public record struct Observation(double Time, Vec3 Position);
