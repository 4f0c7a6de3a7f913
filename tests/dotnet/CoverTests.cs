using static Vorhalt.Tests.Field;

namespace Vorhalt.Tests;

// Obstacles, levels, and how long their handles live.
internal static class CoverTests
{
    private static readonly string House = Path.Combine(AppContext.BaseDirectory, "house.level");

    public static void EveryShapeBlocksTheLowArc()
    {
        HeightField Plateau() => new()
        {
            Origin = new(29, 0, -1),
            ColumnStep = new(2, 0, 0),
            RowStep = new(0, 0, 2),
            Columns = 2,
        };
        HeightField doubles = Plateau(), floats = Plateau();
        doubles.Heights = new double[] { 15, 15, 15, 15 };
        floats.FloatHeights = new float[] { 15, 15, 15, 15 };
        List<RuledOutAim> ruledOut = [];
        foreach (Obstacle obstacle in new Obstacle[]
        {
            new Sphere { Center = new(30, 11, -15), Radius = 2, Velocity = new(0, 0, 10) },
            new Box { Center = new(30, 11, 0), HalfExtents = new(1, 2, 3) },
            new Capsule { Start = new(30, 0, 0), End = new(30, 12, 0), Radius = 1 },
            doubles,
            floats,
        })
        {
            WorldDefinition definition = Open;
            definition.Obstacles.Add(new Sphere { Center = new(0, 99, 0) });
            definition.Obstacles.Add(obstacle);
            using World world = new(definition);
            InterceptAnswer answer =
                world.SolveIntercept(default, Bow, Field.Target, ruledOut: ruledOut);
            Expect.Near(answer.Aim?.LaunchVelocity, High);
            RuledOutAim low = ruledOut.Single();
            Expect.Equal((low.Hindrance, low.Impact?.Obstacle), (Hindrance.Obstacle, 1));
        }
    }

    public static void AnImpactNamesItsPartOfTheLevel()
    {
        Sphere balloon = new() { Center = new(30, 20, 0), Radius = 1 };
        using Level level = new(new() { Meshes = { new(), Wall }, Obstacles = { balloon } });
        using World world = In(level);
        List<RuledOutAim> ruledOut = [];
        InterceptAnswer answer =
            world.SolveIntercept(default, Bow, Field.Target, ruledOut: ruledOut);
        Expect.Equal((answer.Outcome, answer.Aim), (Outcome.Blocked, null));
        Impact wall = ruledOut[0].Impact!.Value;
        Expect.Equal((wall.LevelMesh, wall.Triangle, wall.Obstacle), (1, 1, null));
        Expect.Near(wall.Point, new(30, 11.25, 0));
        Expect.Equal((ruledOut[1].Impact?.LevelObstacle, ruledOut[1].Impact?.LevelMesh), (0, null));

        Trajectory flight = world.SimulateTrajectory(default, Bow, Launch.Direction(Low));
        Expect.Equal((flight.EndedBy, flight.Impact?.Triangle), (FlightEnd.Level, 1));
    }

    public static void AShotGoesThroughTheWindowOfALevelFile()
    {
        using Level level = Level.FromFile(House);
        using World world = In(level);
        Shooter shooter = new() { Position = new(0, 1.5, 0) };
        Weapon bow = new() { MuzzleSpeed = 30 };
        Outcome At(double z) =>
            world.SolveIntercept(shooter, bow, new() { Position = new(25, 1, z) }).Outcome;
        Expect.Equal((At(0), At(3)), (Outcome.Hit, Outcome.Blocked));
    }

    public static void AFileThatIsNoLevelIsRefused()
    {
        Expect.Refused("level.data", () => Level.FromBytes(File.ReadAllBytes(House).AsSpan(0, 99)));
        Expect.Refused("level.data", () => Level.FromBytes([]));
        string other = Path.Combine(AppContext.BaseDirectory, "Tests.runtimeconfig.json");
        string message = Expect.Throws<InvalidFieldException>(() => Level.FromFile(other)).Message;
        Expect.That(message.Contains(other), message);
        Expect.Throws<FileNotFoundException>(() => Level.FromFile(House + ".missing"));
    }

    public static void AWorldOutlivesItsLevel()
    {
        Level level = new(new() { Meshes = { Wall } });
        using World world = In(level);
        level.Dispose();
        level.Dispose();
        Expect.Near(world.SolveIntercept(default, Bow, Field.Target).Aim?.LaunchVelocity, High);
        Expect.Throws<ObjectDisposedException>(() => In(level));
    }

    public static void AWorldMayBeDisposedWhileThreadsAimInIt()
    {
        World world;
        using (Level level = new(new() { Meshes = { Wall } })) world = In(level);
        using CountdownEvent started = new(4);
        void Shoot() =>
            Expect.Near(world.SolveIntercept(default, Bow, Field.Target).Aim?.LaunchVelocity, High);
        void ShootUntilDisposed()
        {
            Shoot();
            started.Signal();
            Expect.Throws<ObjectDisposedException>(() =>
            {
                for (int i = 0; i < 10_000_000; i++) Shoot();
            });
        }
        Task[] threads = Enumerable.Range(0, started.InitialCount)
            .Select(_ => Task.Factory.StartNew(ShootUntilDisposed, TaskCreationOptions.LongRunning))
            .ToArray();
        started.Wait(TimeSpan.FromMinutes(1));
        world.Dispose();
        Task.WaitAll(threads);
    }

    private static World In(Level level) => new(new() { Gravity = new(0, -10, 0), Level = level });
}
