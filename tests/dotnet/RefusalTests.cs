using System.Reflection;
using System.Text.RegularExpressions;
using static Vorhalt.Tests.Field;

namespace Vorhalt.Tests;

internal static class RefusalTests
{
    // The solver names the field that it refuses. So a bad value shows where a property arrives.
    public static void EveryFigureArrivesUnderItsOwnName()
    {
        using World world = Yard();
        void Fire(Projectile projectile) =>
            world.SolveIntercept(default, With(projectile), default);
        void Dodge(HitChanceOptions options) =>
            world.MaximizeHitChance(default, Bow, Field.Target, options);
        static void Make(WorldDefinition definition)
        {
            definition.Gravity = new(0, -10, 0);
            new World(definition).Dispose();
        }
        static void Place(Obstacle obstacle) => Make(new() { Obstacles = { obstacle } });

        const string Shot = "weapon.projectile.", Shape = "world.obstacles[0].";
        HashSet<Type> tried =
        [
            Try("shooter.", () => new Shooter(), it => world.SolveIntercept(it, Bow, default)),
            Try("target.", () => new Target(), it => world.SolveIntercept(default, Bow, it)),
            Try("weapon.", () => Bow, it => world.SolveIntercept(default, it, default)),
            Try(Shot, () => new Projectile(), Fire),
            Try(Shot + "motor.", () => new Motor { Acceleration = 1 },
                it => Fire(new() { Motor = it })),
            Try(Shot + "spin.", () => new Spin(), it => Fire(new() { Spin = it })),
            Try(Shot + "bounce.", () => new Bounce(), it => Fire(new() { Bounce = it })),
            Try("", () => new InterceptOptions(),
                it => world.SolveIntercept(default, Bow, default, it)),
            Try("", () => new BounceOptions(),
                it => world.SolveBounce(default, Grenade, default, it)),
            Try("", () => new HitChanceOptions(), Dodge),
            Try("random_acceleration.", () => new RandomAcceleration { MaxSpeed = 1 },
                it => Dodge(new() { Motion = it })),
            Try("steady_turn.", () => new SteadyTurn(), it => Dodge(new() { Motion = it })),
            Try("weighted_paths.paths[0].", () => new WeightedPath { Speed = 1 },
                it => Dodge(new() { Motion = new WeightedPaths { Paths = { it } } })),
            Try("world.", () => Open, it => new World(it).Dispose()),
            Try("world.stepping.", () => new Stepping(Integrator.Jolt),
                it => Make(new() { Stepping = it })),
            Try("world.air[0].", () => new AirLayer(), it => Make(new() { Air = { it } })),
            Try(Shape + "sphere.", () => new Sphere(), Place),
            Try(Shape + "box.", () => new Box(), Place),
            Try(Shape + "capsule.", () => new Capsule(), Place),
            Try(Shape + "height_field.", Terrain, Place),
            Try<Obstacle>(Shape, () => new Sphere(), Place),
            Try("level.", () => new LevelDefinition(), it => new Level(it).Dispose()),
            Try("level.meshes[0].", () => Wall,
                it => new Level(new() { Meshes = { it } }).Dispose()),
            Try(Shot + "drag_curve.", Curve, it => Fire(new() { DragCurve = it })),
            Try("target.path.", Way, it => world.SolveIntercept(default, Bow, new() { Path = it })),
            // Their figures have no names of their own, or BatchTests has them.
            typeof(Vec3), typeof(Quat), typeof(Angles), typeof(Observation), typeof(Refusal),
            typeof(ShotGroup), typeof(AimColumns),
        ];
        Expect.Equal(string.Join(", ", typeof(World).Assembly.ExportedTypes
            .Where(type => !tried.Contains(type) && Figures(type).Any())), "");
    }

    public static void WhatCWouldMisreadIsRefused()
    {
        using World world = new(Open);
        void Fire(Projectile projectile) =>
            world.SolveIntercept(default, With(projectile), default);
        void Follow(TimedPath path) => world.SolveIntercept(default, Bow, new() { Path = path });

        Expect.Refused("weapon", () => world.SolveIntercept(default, null!, default));
        Expect.Refused("weapon.projectile", () => Fire(null!));
        Expect.Refused("weapon.projectile.motor.acceleration", () => Fire(new() { Motor = new() }));
        Expect.Refused("weapon.projectile.drag_curve.factors",
            () => Fire(new() { DragCurve = new() { Airspeeds = new double[2] } }));
        Expect.Refused("target.path.times", () => Follow(new()));
        Expect.Refused("target.path.positions", () => Follow(new() { Times = new double[2] }));
        TimedPath path = Way();
        path.Accelerations = new Vec3[2];
        Expect.Refused("target.path.accelerations", () => Follow(path));
        Expect.Refused("shape", () => world.SolveLob(default, Bow, default, default));
        Expect.Refused("launch", () => world.SimulateTrajectory(default, Bow, default));

        Expect.Refused("world.gravity", () => new World(new()).Dispose());
        WorldDefinition definition = Open;
        definition.Stepping = new(Integrator.Jolt) { StepsPerFrame = 0 };
        Expect.Refused("world.stepping.steps_per_frame", () => new World(definition).Dispose());
        Expect.Refused(
            "level.obstacles[0]", () => new Level(new() { Obstacles = { null! } }).Dispose());
        LevelDefinition ragged = new() { Meshes = { Wall, new() { Triangles = new int[4] } } };
        Expect.Refused("level.meshes[1].triangles", () => new Level(ragged).Dispose());
        HeightField both = Terrain();
        both.FloatHeights = new float[4];
        Expect.Refused("level.obstacles[0].float_heights",
            () => new Level(new() { Obstacles = { both } }).Dispose());
    }

    public static void ARefusalHasTheValueAndTheLimitAndLeavesTheListAlone()
    {
        using World world = new(Open);
        Weapon weapon = new() { MuzzleSpeed = 25, Projectile = { Mass = -1 } };
        List<Aim> aims = [default];
        Expect.Equal(
            Expect.Throws<ArgumentException>(
                () => world.SolveIntercept(default, weapon, Field.Target, aims: aims)).Message,
            "weapon.projectile.mass is -1; it must be from 0 to 1e+12");
        Expect.Equal(aims.Count, 1);
    }

    private static Weapon With(Projectile projectile) =>
        new() { MuzzleSpeed = 9, Projectile = projectile };

    private static HeightField Terrain() => new()
    {
        ColumnStep = new(1, 0, 0),
        RowStep = new(0, 0, 1),
        Columns = 2,
        Heights = new double[4],
    };

    private static DragCurve Curve() =>
        new() { Airspeeds = new[] { 1.0 }, Factors = new[] { 1.0 } };

    private static TimedPath Way() => new() { Times = new[] { 1.0 }, Positions = new Vec3[1] };

    // Gives each figure of T a bad value in turn.
    private static Type Try<T>(string path, Func<T> make, Action<T> use) where T : notnull
    {
        use(make());
        foreach (PropertyInfo property in Figures(typeof(T)))
        {
            object subject = make();
            property.SetValue(subject, BadValue(property.PropertyType));
            string field =
                path + Regex.Replace(property.Name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();
            string named = Expect.Throws<InvalidFieldException>(() => use((T)subject), field).Field;
            Expect.That(
                Regex.IsMatch(named, $@"^{Regex.Escape(field)}\b"), $"{field} arrives as {named}");
        }
        return typeof(T);
    }

    private static IEnumerable<PropertyInfo> Figures(Type type) => type
        .GetProperties(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly)
        .Where(each => each.GetSetMethod() != null && BadValue(each.PropertyType) != null);

    private static object? BadValue(Type type)
    {
        const double NaN = double.NaN;
        type = Nullable.GetUnderlyingType(type) ?? type;
        object[] values =
        [
            NaN, -7, new Vec3(NaN, 0, 0), new Quat(NaN, 0, 0, 0), new Angles(NaN, 0),
            new ReadOnlyMemory<double>([NaN]), new ReadOnlyMemory<Vec3>([new(NaN, 0, 0)]),
        ];
        return type.IsEnum ? Enum.ToObject(type, 99) : Array.Find(values, type.IsInstanceOfType);
    }
}
