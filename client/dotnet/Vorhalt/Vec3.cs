using System;
using System.Numerics;

namespace Vorhalt;

/// <summary>A point, a velocity, an acceleration or a direction. A 2D game leaves Z at 0.</summary>
public record struct Vec3(double X, double Y, double Z)
{
    /// <summary>The Euclidean length.</summary>
    public readonly double Length => Math.Sqrt((X * X) + (Y * Y) + (Z * Z));

    /// <summary>Widens to doubles.</summary>
    public static implicit operator Vec3(Vector3 v) => new(v.X, v.Y, v.Z);

    /// <summary>Rounds to floats.</summary>
    public static explicit operator Vector3(Vec3 v) => new((float)v.X, (float)v.Y, (float)v.Z);

    /// <summary>The sum.</summary>
    public static Vec3 operator +(Vec3 a, Vec3 b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);

    /// <summary>The difference.</summary>
    public static Vec3 operator -(Vec3 a, Vec3 b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);

    /// <summary>The opposite.</summary>
    public static Vec3 operator -(Vec3 v) => new(-v.X, -v.Y, -v.Z);

    /// <summary>A multiple.</summary>
    public static Vec3 operator *(Vec3 v, double by) => new(v.X * by, v.Y * by, v.Z * by);

    /// <summary>A multiple.</summary>
    public static Vec3 operator *(double by, Vec3 v) => v * by;

    /// <summary>As in "(1.5, 0, -2)", in every culture.</summary>
    public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
}
