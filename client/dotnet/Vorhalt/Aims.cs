namespace Vorhalt;

// The parts of answers. C gives zeros for a part that is absent. A direction or a normal that is
// there has unit length, so it tells the two apart.

public readonly partial record struct Aim
{
    internal static Aim FromNative(in vorhalt_aim native, int? aimPoint, double? blastDistance) =>
        FromPlainFields(native) with { AimPoint = aimPoint, BlastDistance = blastDistance };

    internal static Aim? IfAny(in vorhalt_aim native, int? aimPoint, double? blastDistance) =>
        native.direction == default ? null : FromNative(native, aimPoint, blastDistance);

    internal static Aim? IfAny(in vorhalt_full_aim native) =>
        IfAny(native.aim, native.aim_point, native.blast_distance);
}

public readonly partial record struct Impact
{
    internal static Impact FromNative(in vorhalt_impact native, in vorhalt_level_part part) =>
        FromPlainFields(native) with
        {
            LevelMesh = part.mesh,
            Triangle = part.triangle,
            LevelObstacle = part.obstacle,
        };

    internal static Impact? IfAny(in vorhalt_impact native, in vorhalt_level_part part) =>
        native.normal == default ? null : FromNative(native, part);
}

public readonly unsafe partial record struct RuledOutAim
{
    /// <summary>The aim that cannot be used.</summary>
    public Aim Aim { get; private init; }

    /// <summary>Where the ground, an obstacle or the level is in its way.</summary>
    public Impact? Impact { get; private init; }

    internal static RuledOutAim FromNative(in vorhalt_answer answer, nuint i) =>
        FromPlainFields(answer.ruled_out[i]) with
        {
            Aim = Aim.FromNative(
                answer.ruled_out[i].aim,
                answer.ruled_out_aim_points[i],
                answer.ruled_out_blast_distances[i]),
            Impact = Vorhalt.Impact.IfAny(
                answer.ruled_out[i].impact, answer.ruled_out_level_parts[i]),
        };
}

public readonly partial record struct NearMiss
{
    /// <summary>The shot within the weapon's limits that comes closest before it strikes anything.
    /// Its <c>FlightTime</c> and <c>HitPosition</c> are those of the closest approach.</summary>
    public Aim Aim { get; private init; }

    internal static NearMiss? IfAny(in vorhalt_answer answer) => answer.has_near_miss == 0
        ? null
        : FromPlainFields(answer.near_miss) with
        {
            Aim = Aim.FromNative(answer.near_miss.aim, answer.near_miss_aim_point, null),
        };
}
