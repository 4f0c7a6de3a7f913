using System.Numerics;

namespace Vorhalt.Tests;

// The scene of most tests. Under a gravity of 10, a throw at (20, 15) comes down 60 away after 3 s,
// and one at (15, 20) after 4 s. Both have the speed 25. At x = 30 they are 11.25 and 20 high.
internal static class Field
{
    public static readonly Vec3 Low = new(20, 15, 0), High = new(15, 20, 0);

    public static Weapon Bow => new() { MuzzleSpeed = 25 };

    public static Target Target => new() { Position = new(60, 0, 0) };

    public static WorldDefinition Open => new() { Gravity = new(0, -10, 0) };

    // At x = 30, and 15 high. The low arc meets its second triangle.
    public static LevelMesh Wall => new()
    {
        Vertices = new Vector3[] { new(0, 0, -5), new(0, 0, 5), new(0, 15, 5), new(0, 15, -5) },
        Triangles = new[] { 0, 1, 2, 0, 2, 3 },
        Origin = new(30, 0, 0),
    };

    public static Weapon Grenade => new()
    {
        MuzzleSpeed = 12,
        Projectile = { Bounce = new() { Restitution = 0.5 }, FuseTime = 2.25, BlastRadius = 2 },
    };

    public static World Yard(Level? level = null) =>
        new(new() { Gravity = new(0, -10, 0), GroundHeight = -1, Level = level });
}
