using static Vorhalt.Tests.Field;

namespace Vorhalt.Tests;

internal static class AllocationTests
{
    // With every array that a request can hold, and every list that an answer can fill.
    public static void NoCallLeavesGarbage()
    {
        using Level level = new(new() { Meshes = { Wall } });
        using World world = Yard(level);
        Weapon bow = Bow, grenade = Grenade;
        bow.Projectile.DragCurve = new() { Airspeeds = new[] { 9.0 }, Factors = new[] { 1.0 } };
        TimedPath[] paths =
            [new() { Times = new[] { 1.0 }, Positions = new Vec3[] { new(60, 0, 0) } }];
        Target target = Field.Target with { Path = paths[0], AimPoints = new Vec3[1] };
        Target near = new() { Position = new(15, 0, 0), Radius = 0.5 };
        HitChanceOptions dodges = new()
        {
            History = new Observation[] { new(-1, near.Position) },
            Motion = new WeightedPaths { Paths = { new() { Waypoints = new Vec3[1], Speed = 1 } } },
            SampleCount = 100,
        };
        LobShape high = LobShape.FlightTime(4);
        Launch low = Launch.Direction(Low);
        List<Aim> aims = [];
        List<RuledOutAim> ruledOut = [];
        List<FlightState> samples = [];
        List<Impact> bounces = [];

        Outcome Batch()
        {
            ShotGroup shots = new()
            {
                TargetPositions = stackalloc[] { target.Position },
                TargetPaths = stackalloc int[1],
                Paths = paths,
            };
            AimColumns columns = new()
            {
                Outcomes = stackalloc Outcome[1],
                Directions = stackalloc Vec3[1],
                FlightTimes = stackalloc double[1],
            };
            world.SolveInterceptBatch(bow, shots, columns);
            return columns.Outcomes[0];
        }

        Func<bool>[] calls =
        [
            () => world.SolveIntercept(default, bow, target, default, aims, ruledOut).Aim != null,
            () => Batch() == Outcome.Hit,
            () => world.SolveLob(default, bow, target, high, default, ruledOut).Aim != null,
            () => world.SolveBounce(default, grenade, near, default, bounces).Aim != null,
            () => world.MaximizeHitChance(default, bow, near, dodges).Aim != null,
            () => world.SimulateTrajectory(
                default, grenade, low, near, default, samples, bounces).End.Time > 0,
        ];
        for (int i = 0; i < calls.Length; i++)
        {
            Expect.That(calls[i](), $"call {i} has no answer");
            Expect.Equal((i, BytesOf(calls[i])), (i, 0));
        }
    }

    public static void TheCountOfBytesSeesGarbage() =>
        Expect.That(BytesOf(() => Bow.ToString() != null) > 0);

    private static long BytesOf(Func<bool> call)
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int i = 0; i < 10; i++) call();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }
}
