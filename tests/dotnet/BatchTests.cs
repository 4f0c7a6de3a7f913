using static Vorhalt.Tests.Field;

namespace Vorhalt.Tests;

internal static class BatchTests
{
    private const int Rows = 8;

    // Each column changes the answers, so one that went astray would show.
    public static void EveryRowHasTheBitsOfASingleCall()
    {
        WorldDefinition definition = Open;
        definition.Obstacles.Add(new Sphere { Radius = 4 });
        definition.Obstacles.Add(new Sphere { Center = new(42, 0, 0), Radius = 30 });
        using World world = new(definition);
        Weapon turret = new() { MuzzleSpeed = 40, YawDegreesPerSecond = 300, MaxYawDegrees = 170 };
        TimedPath[] paths =
            [new() { Times = new[] { 5.0 }, Positions = new Vec3[] { new(45, 2, 9) } }];
        Vec3[] points = [new(0, 900, 0), new(0, 0.5, 0)];
        Shooter[] shooters = Each(i => new Shooter
        {
            Position = new(0.1 * i, 1, 0),
            Velocity = new(0, 0, 0.2 * i),
            Acceleration = new(0.3, 0, 0),
            OwnObstacle = i == 6 ? null : 0,
            HullOrientation = new(0, 0.28, 0, 0.96),
            HullDegreesPerSecond = new(0, i, 0),
            MountOffset = new(0, 0.4, 0.1),
            PresentAim = new(0, -10 * i),
        });
        Target[] targets = Each(i => new Target
        {
            Position = new(40 + i, 0, 0),
            Velocity = i == 0 ? default : new(0, 0, 2),
            Path = i == 0 ? paths[0] : null,
            Acceleration = i == 1 ? new(1, 0, 0) : default,
            TurnDegreesPerSecond = i == 2 ? new(0, 20, 0) : default,
            OwnObstacle = i == 7 ? null : 1,
            Radius = 0.5,
            AimPoints = points,
        });
        double[] charges = Each(i => 1 - (0.01 * i)), delays = Each(i => 0.5 - (0.06 * i));

        ShotGroup shots = new()
        {
            ShooterPositions = Each(i => shooters[i].Position),
            ShooterVelocities = Each(i => shooters[i].Velocity),
            ShooterAccelerations = Each(i => shooters[i].Acceleration),
            ShooterOwnObstacles = Each(i => shooters[i].OwnObstacle ?? -1),
            HullOrientations = Each(i => shooters[i].HullOrientation),
            HullTurns = Each(i => shooters[i].HullDegreesPerSecond),
            MountOffsets = Each(i => shooters[i].MountOffset),
            PresentAims = Each(i => shooters[i].PresentAim),
            TargetPositions = Each(i => targets[i].Position),
            TargetVelocities = Each(i => targets[i].Velocity),
            TargetAccelerations = Each(i => targets[i].Acceleration),
            TargetTurns = Each(i => targets[i].TurnDegreesPerSecond),
            TargetOwnObstacles = Each(i => targets[i].OwnObstacle ?? -1),
            TargetPaths = Each(i => i == 0 ? 0 : -1),
            Paths = paths,
            TargetRadius = 0.5,
            TargetAimPoints = points,
            Charges = charges,
            FireDelays = delays,
        };
        AimColumns aims = Columns(Rows + 3);
        Expect.Equal(world.SolveInterceptBatch(turret, shots, aims), null);

        for (int i = 0; i < Rows; i++)
        {
            (turret.Charge, turret.FireDelay) = (charges[i], delays[i]);
            InterceptAnswer single = world.SolveIntercept(shooters[i], turret, targets[i]);
            Aim aim = single.Aim ?? default;
            Expect.Equal(single.Outcome, i < 6 ? Outcome.Hit : Outcome.Blocked);
            Expect.Equal(aims.Hindrances[i], i < 6 ? Hindrance.None : Hindrance.Obstacle);
            Expect.Equal(
                (aims.Outcomes[i], aims.Directions[i], aims.FlightTimes[i], aims.LaunchTimes[i]),
                (single.Outcome, aim.Direction, aim.FlightTime, aim.LaunchTime));
            Expect.Equal(
                (aims.LaunchPositions[i], aims.LaunchVelocities[i], aims.HitPositions[i]),
                (aim.LaunchPosition, aim.LaunchVelocity, aim.HitPosition));
            Expect.Equal(
                (aims.HullAngles[i], aims.AimPoints[i]), (aim.HullAngles, aim.AimPoint ?? -1));
        }
        Expect.Equal(aims.Outcomes[Rows], Outcome.None);
    }

    public static void ABadRowLeavesTheOthersTheirAnswers()
    {
        using World world = new(Open);
        Vec3[] positions = Each(i => new Vec3(60, i == 2 ? double.NaN : 0, 0));
        ShotGroup shots = new() { TargetPositions = positions, Selection = Selection.Latest };
        AimColumns aims = Columns(Rows);
        Refusal? refusal = world.SolveInterceptBatch(Bow, shots, aims);
        Expect.Equal((refusal?.Row, refusal?.Field), (2, "target_positions[7]"));
        Expect.Equal(aims.Outcomes[2], Outcome.Invalid);
        Expect.Near(aims.LaunchVelocities[3], High);
    }

    public static void NoRowsAreNoFault()
    {
        using World world = new(Open);
        Expect.Equal(world.SolveInterceptBatch(Bow, default, default), null);
    }

    public static void AColumnOfTheWrongLengthIsRefused()
    {
        using World world = new(Open);
        var positions = new Vec3[Rows];
        Expect.Refused("charges", () => world.SolveInterceptBatch(
            Bow, new() { TargetPositions = positions, Charges = new double[7] }, Columns(Rows)));
        Expect.Refused("aims.hull_angles", () => world.SolveInterceptBatch(
            Bow, new() { TargetPositions = positions },
            Columns(Rows) with { HullAngles = new Angles[7] }));
        Expect.Refused("aims.directions", () => world.SolveInterceptBatch(
            Bow, new() { TargetPositions = positions }, Columns(Rows) with { Directions = [] }));
        Expect.Refused("paths[0].times", () => world.SolveInterceptBatch(
            Bow, new() { TargetPositions = positions, Paths = new TimedPath[] { new() } },
            Columns(Rows)));
        Expect.Refused("rows", () => world.SolveInterceptBatch(
            Bow, new() { TargetPositions = new Vec3[32_769] }, Columns(32_769)));
    }

    private static T[] Each<T>(Func<int, T> row) => Enumerable.Range(0, Rows).Select(row).ToArray();

    private static AimColumns Columns(int rows) => new()
    {
        Outcomes = new Outcome[rows],
        Directions = new Vec3[rows],
        FlightTimes = new double[rows],
        LaunchPositions = new Vec3[rows],
        LaunchVelocities = new Vec3[rows],
        LaunchTimes = new double[rows],
        HullAngles = new Angles[rows],
        HitPositions = new Vec3[rows],
        Hindrances = new Hindrance[rows],
        AimPoints = new int[rows],
    };
}
