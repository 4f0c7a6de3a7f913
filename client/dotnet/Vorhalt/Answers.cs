namespace Vorhalt;

public readonly partial record struct InterceptAnswer
{
    /// <summary>What to fire: the first of the aims. Null unless the outcome is <c>Hit</c> or
    /// <c>PointBlank</c>.</summary>
    public Aim? Aim { get; private init; }

    /// <summary>For <see cref="Outcome.OutOfReach"/>, unless it was skipped.</summary>
    public NearMiss? NearMiss { get; private init; }

    internal static InterceptAnswer FromNative(in vorhalt_answer native) =>
        FromPlainFields(native) with
        {
            Aim = Vorhalt.Aim.IfAny(native.aim, native.aim_point, native.blast_distance),
            NearMiss = Vorhalt.NearMiss.IfAny(native),
        };
}

public readonly partial record struct LobAnswer
{
    /// <summary>What to throw. Null unless the outcome is <c>Hit</c> or <c>PointBlank</c>.
    /// </summary>
    public Aim? Aim { get; private init; }

    internal static LobAnswer FromNative(in vorhalt_answer native) => FromPlainFields(native) with
    {
        Aim = Vorhalt.Aim.IfAny(native.aim, native.aim_point, native.blast_distance),
    };
}

public readonly partial record struct BounceAnswer
{
    /// <summary>What to throw, or null. Its <c>HitPosition</c> and <c>FlightTime</c> are those of
    /// the burst or the contact.</summary>
    public Aim? Aim { get; private init; }

    /// <summary>Without a hit: the throw that came closest.</summary>
    public Aim? Closest { get; private init; }

    internal static BounceAnswer FromNative(in vorhalt_bounce_answer native) =>
        FromPlainFields(native) with
        {
            Aim = Vorhalt.Aim.IfAny(native.shot),
            Closest = native.has_closest != 0 ? Vorhalt.Aim.IfAny(native.closest) : null,
        };
}

public readonly partial record struct HitChanceAnswer
{
    /// <summary>What to fire. The game adds the weapon's spread to it. Null unless the outcome is
    /// <c>Hit</c> or <c>PointBlank</c>.</summary>
    public Aim? Aim { get; private init; }

    /// <summary><see cref="Aim"/> without the aim error.</summary>
    public Aim? BestAim { get; private init; }

    internal static HitChanceAnswer FromNative(in vorhalt_chance_answer native) =>
        FromPlainFields(native) with
        {
            Aim = Vorhalt.Aim.IfAny(native.shot),
            BestAim = Vorhalt.Aim.IfAny(native.best_shot),
        };
}

public readonly partial record struct ClosestApproach
{
    /// <summary>The projectile at that moment.</summary>
    public FlightState Projectile { get; private init; }

    internal static ClosestApproach FromNative(in vorhalt_closest_approach native) =>
        FromPlainFields(native) with { Projectile = FlightState.FromNative(native.projectile) };
}

public readonly partial record struct Trajectory
{
    /// <summary>The projectile at the end of its flight.</summary>
    public FlightState End { get; private init; }

    /// <summary>The highest point along <c>Up</c>, which may be either end.</summary>
    public FlightState Apex { get; private init; }

    /// <summary>Up to the end of the flight. Null without a target.</summary>
    public ClosestApproach? ClosestApproach { get; private init; }

    /// <summary>Where the ground, an obstacle or the level ended the flight.</summary>
    public Impact? Impact { get; private init; }

    internal static Trajectory FromNative(in vorhalt_trajectory native, bool hasTarget) =>
        FromPlainFields(native) with
        {
            End = FlightState.FromNative(native.end),
            Apex = FlightState.FromNative(native.apex),
            ClosestApproach =
                hasTarget ? Vorhalt.ClosestApproach.FromNative(native.closest_approach) : null,
            Impact = Vorhalt.Impact.IfAny(native.impact, native.level_part),
        };
}
