using System;

namespace Vorhalt;

/// <summary>The caller's memory for the answers of a batch. A column has room for at least every
/// row, or is left empty and is then not computed. A row without an aim gets zeros.</summary>
public unsafe ref struct AimColumns
{
    /// <summary>Required.</summary>
    public Span<Outcome> Outcomes { get; set; }

    /// <summary>Required. Of unit length.</summary>
    public Span<Vec3> Directions { get; set; }

    /// <summary>Required. Seconds from each launch.</summary>
    public Span<double> FlightTimes { get; set; }

    /// <summary>Where the game spawns each projectile.</summary>
    public Span<Vec3> LaunchPositions { get; set; }

    /// <summary>What the game gives to each projectile.</summary>
    public Span<Vec3> LaunchVelocities { get; set; }

    /// <summary>Seconds from now: the fire delay, or longer where a turret must turn.</summary>
    public Span<double> LaunchTimes { get; set; }

    /// <summary>Each direction as its turret sees it.</summary>
    public Span<Angles> HullAngles { get; set; }

    /// <summary>Where each projectile is at its flight time.</summary>
    public Span<Vec3> HitPositions { get; set; }

    /// <summary>For a row without an aim: what ruled out the preferred one, if any.</summary>
    public Span<Hindrance> Hindrances { get; set; }

    /// <summary>An index into <see cref="ShotGroup.TargetAimPoints"/>, or -1.</summary>
    public Span<int> AimPoints { get; set; }

    internal readonly Refusal? Fill(
        WorldHandle world, vorhalt_weapon* weapon, vorhalt_shot_group* group)
    {
        CheckLengths((int)group->rows);
        fixed (Outcome* outcomes = Outcomes)
        fixed (Vec3* directions = Directions)
        fixed (double* flightTimes = FlightTimes)
        fixed (Vec3* launchPositions = LaunchPositions)
        fixed (Vec3* launchVelocities = LaunchVelocities)
        fixed (double* launchTimes = LaunchTimes)
        fixed (Angles* hullAngles = HullAngles)
        fixed (Vec3* hitPositions = HitPositions)
        fixed (Hindrance* hindrances = Hindrances)
        fixed (int* aimPoints = AimPoints)
        {
            vorhalt_aim_columns aims = new();
            aims.outcomes = outcomes;
            aims.directions = (double*)directions;
            aims.flight_times = flightTimes;
            aims.launch_positions = (double*)launchPositions;
            aims.launch_velocities = (double*)launchVelocities;
            aims.launch_times = launchTimes;
            aims.hull_angles = (double*)hullAngles;
            aims.hit_positions = (double*)hitPositions;
            aims.hindrances = hindrances;
            aims.aim_points = aimPoints;

            vorhalt_error error;
            Status status =
                Native.vorhalt_solve_intercept_batch(world, weapon, group, &aims, &error);
            if (status == Status.InvalidRows) return Errors.RefusalOf(&error);
            Errors.Check(status, &error);
            return null;
        }
    }

    private static void CheckLength(string field, int length, int rows, bool required = false)
    {
        if (length < rows && (length != 0 || required))
        {
            throw Errors.Length(field, length, $"room for {rows} rows");
        }
    }

    private readonly void CheckLengths(int rows)
    {
        CheckLength("aims.outcomes", Outcomes.Length, rows, required: true);
        CheckLength("aims.directions", Directions.Length, rows, required: true);
        CheckLength("aims.flight_times", FlightTimes.Length, rows, required: true);
        CheckLength("aims.launch_positions", LaunchPositions.Length, rows);
        CheckLength("aims.launch_velocities", LaunchVelocities.Length, rows);
        CheckLength("aims.launch_times", LaunchTimes.Length, rows);
        CheckLength("aims.hull_angles", HullAngles.Length, rows);
        CheckLength("aims.hit_positions", HitPositions.Length, rows);
        CheckLength("aims.hindrances", Hindrances.Length, rows);
        CheckLength("aims.aim_points", AimPoints.Length, rows);
    }
}
