using static Vorhalt.Tests.Field;

namespace Vorhalt.Tests;

// Each call, against answers that are worked out by hand.
internal static class AnswerTests
{
    public static void TheLibraryIsOfTheSameRelease() =>
        Expect.Equal(
            NativeLibraryInfo.Version, typeof(World).Assembly.GetName().Version.ToString(3));

    public static void AnInterceptHasBothArcs()
    {
        using World world = new(Open);
        List<Aim> aims = [default, default, default];
        InterceptOptions all = new() { Selection = Selection.All };
        InterceptAnswer answer = world.SolveIntercept(default, Bow, Field.Target, all, aims);
        Expect.Equal((answer.Outcome, aims.Count, answer.NearMiss), (Outcome.Hit, 2, null));
        Expect.Equal(answer.Aim, aims[0]);
        Expect.Near(aims[0].LaunchVelocity, Low);
        Expect.Near(aims[1].LaunchVelocity, High);
        Expect.Near(aims[1].Direction, High * 0.04);
        Expect.Near(aims[1].HitPosition, Field.Target.Position);
        Expect.Near(aims[1].FlightTime, 4);
        Expect.Near(aims[1].Angles.YawDegrees, 90);
        Expect.Equal((aims[1].AimPoint, aims[1].BlastDistance), (null, null));
    }

    public static void ATargetOutOfReachHasANearMissAndNoAim()
    {
        using World world = new(Open);
        Target far = new() { Position = new(90, 0, 0) };
        InterceptAnswer answer = world.SolveIntercept(default, Bow, far);
        Expect.Equal((answer.Outcome, answer.Aim), (Outcome.OutOfReach, null));
        NearMiss miss = answer.NearMiss!.Value;
        Expect.Near(miss.RequiredMuzzleSpeed, 30, 0.01);
        Expect.Near(miss.Distance, (miss.Aim.HitPosition - far.Position).Length);
        Expect.Equal(
            world.SolveIntercept(default, Bow, far, new() { SkipNearMiss = true }).NearMiss, null);
    }

    public static void ATargetAtPointBlankHasAnAim()
    {
        using World world = new(Open);
        InterceptAnswer answer = world.SolveIntercept(default, Bow, default);
        Expect.Equal((answer.Outcome, answer.Aim?.FlightTime), (Outcome.PointBlank, 0));
    }

    public static void APathAndAimPointsMoveTheHit()
    {
        using World world = new(Open);
        Target target = new()
        {
            Position = new(50, -1, 0),
            Path = new() { Times = new[] { 1.0 }, Positions = new Vec3[] { new(60, -1, 0) } },
            AimPoints = new Vec3[] { new(0, 500, 0), new(0, 1, 0) },
        };
        List<Aim> aims = [];
        InterceptAnswer answer = world.SolveIntercept(default, Bow, target, aims: aims);
        Expect.Near(answer.Aim?.LaunchVelocity, Low);
        Expect.Equal((answer.Aim?.AimPoint, aims[0].AimPoint), (1, 1));
    }

    public static void AStepRuleIsFollowed()
    {
        WorldDefinition definition = Open;
        definition.Stepping =
            new(Integrator.SemiImplicitEuler) { FrameTime = 1, StepsPerFrame = 2 };
        using World world = new(definition);
        Weapon weapon = new() { Projectile = { MaxFlightTime = 1 } };
        // Two steps of half a second, at -5 and -10.
        Trajectory flight =
            world.SimulateTrajectory(default, weapon, Launch.Velocity(new(1, 0, 0)));
        Expect.Near(flight.End.Position, new(1, -7.5, 0));
    }

    public static void EveryShapeOfLobIsThrown()
    {
        using World world = new(Open);
        foreach (LobShape shape in new[]
        {
            LobShape.FlightTime(4),
            LobShape.ApexHeight(20),
            LobShape.HorizontalSpeed(15),
            LobShape.ElevationDegrees(Math.Atan2(20, 15) * 180 / Math.PI),
        })
        {
            LobAnswer lob = world.SolveLob(default, new(), Field.Target, shape);
            Expect.Near(lob.Aim?.LaunchVelocity, High);
        }
        LobAnswer least = world.SolveLob(default, Bow, Field.Target, LobShape.LeastSpeed);
        Expect.Near(least.Aim?.MuzzleSpeed, Math.Sqrt(600), 1e-3);
        Expect.Equal(least.MaxMuzzleSpeed, 25);
    }

    public static void ALobSaysWhatRuledItOut()
    {
        using World world = new(Open);
        Weapon flat = new() { MaxElevationDegrees = 45 };
        List<RuledOutAim> ruledOut = [];
        LobAnswer lob =
            world.SolveLob(default, flat, Field.Target, LobShape.FlightTime(4), ruledOut: ruledOut);
        Expect.Equal((lob.Outcome, lob.Aim), (Outcome.OutsideLimits, null));
        Expect.Equal((ruledOut[0].Hindrance, ruledOut[0].Impact), (Hindrance.MaxElevation, null));
        Expect.Near(ruledOut[0].Aim.LaunchVelocity, High);
    }

    public static void EveryLaunchIsFlown()
    {
        using World world = new(Open);
        Angles angles = new(Math.Atan2(20, 15) * 180 / Math.PI, 90);
        List<FlightState> samples = [];
        foreach (Launch launch in
            new[] { Launch.Direction(High), Launch.Angles(angles), Launch.Velocity(High) })
        {
            Target ball = new() { Position = new(63, -4, 0), Radius = 5 };
            Trajectory flight =
                world.SimulateTrajectory(default, Bow, launch, ball, Sampling.Count(3), samples);
            Expect.Equal((flight.EndedBy, flight.Impact), (FlightEnd.Target, null));
            Expect.Equal(samples.Count, 3);
            Expect.Near(flight.End.Position, new(60, 0, 0));
            Expect.Near(flight.Apex.Position, new(30, 20, 0));
            Expect.Near(samples[1].Velocity, new(15, 0, 0));
            Expect.Near(flight.ClosestApproach?.Distance, 5);
            Expect.Near(flight.ClosestApproach?.Projectile.Time, 4);
        }
    }

    public static void AListLongerThanTheFirstBufferIsWhole()
    {
        using World world = new(Open);
        Weapon weapon = new() { Projectile = { MaxFlightTime = 4 } };
        List<FlightState> samples = [];
        Trajectory flight = world.SimulateTrajectory(
            default, weapon, Launch.Velocity(High), null, Sampling.Interval(1.0 / 1024), samples);
        Expect.Equal((samples.Count, flight.ClosestApproach), (4097, null));
        Expect.Near(samples[2048].Position, new(30, 20, 0));
        Expect.Equal(samples[^1], flight.End);
    }

    public static void AGrenadeBouncesToItsTarget()
    {
        using World world = Yard();
        Target target = new() { Position = new(15, 0, 0) };
        List<Impact> bounces = [], flown = [];
        BounceOptions options = new() { MinCharge = 0.5, MinBounces = 1 };
        BounceAnswer answer = world.SolveBounce(default, Grenade, target, options, bounces);
        Expect.That(answer is { Outcome: Outcome.Hit, HitChance: > 0, Closest: null }, $"{answer}");
        Aim aim = answer.Aim!.Value;
        Expect.Near(aim.BlastDistance, (aim.HitPosition - target.Position).Length);
        Expect.Near(bounces[0].Normal, new(0, 1, 0));

        Trajectory flight = world.SimulateTrajectory(
            default, Grenade, Launch.Velocity(aim.LaunchVelocity), bounces: flown);
        Expect.Equal((flight.EndedBy, flown.Count), (FlightEnd.Fuse, bounces.Count));
        Expect.Near(flight.End.Position, aim.HitPosition);

        answer = world.SolveBounce(default, Grenade, target, options with { MinBounces = 900 });
        Expect.That(answer is { Outcome: Outcome.Undecided, Aim: null }, $"{answer}");
    }

    public static void ABounceWithoutFiguresStillBounces()
    {
        using World world = Yard();
        Weapon puck = new() { Projectile = { Bounce = new(), MaxFlightTime = 2 } };
        Trajectory flight = world.SimulateTrajectory(default, puck, Launch.Velocity(new(5, 0, 0)));
        Expect.Near(flight.End.Position.X, 10, 1e-3);
    }

    public static void AHitChanceGoesForTheLikelierPath()
    {
        using World world = new(Open);
        WeightedPaths paths = new()
        {
            Paths =
            {
                new() { Waypoints = new Vec3[] { new(40, 0, -99) }, Speed = 5, Weight = 3 },
                new() { Waypoints = new Vec3[] { new(40, 0, 99) }, Speed = 5 },
            },
        };
        Target target = new() { Position = new(40, 0, 0), Radius = 0.5 };
        HitChanceAnswer best =
            world.MaximizeHitChance(default, Bow, target, new() { Motion = paths });
        Expect.Near(best.HitChance, 0.75, 0.03);
        Expect.That(best.Aim?.Direction.Z < 0);
        Expect.Equal((best.MotionBasis, best.BestAim), (MotionBasis.Stated, best.Aim));

        HitChanceAnswer easy = world.MaximizeHitChance(
            default, Bow, target, new() { Motion = paths, WantedHitChance = 0.2, Seed = 1L << 40 });
        Expect.Near(easy.HitChance, 0.2, 0.03);
        Expect.That(easy.Aim != easy.BestAim && easy.AimErrorDegrees > 0);
    }

    public static void AHitChanceLearnsFromTheHistory()
    {
        using World world = new(Open);
        Observation[] history = Enumerable.Range(-100, 100)
            .Select(i => new Observation(0.1 * i, new(40, 0, 0.3 * i))).ToArray();
        Target target = new() { Position = new(40, 0, 0), Radius = 0.5 };
        HitChanceAnswer answer =
            world.MaximizeHitChance(default, Bow, target, new() { History = history });
        Expect.Equal(answer.MotionBasis, MotionBasis.Straight);
        Expect.Near(answer.Aim?.HitPosition.Z - (3 * answer.Aim?.FlightTime), 0, 0.5);
    }
}
