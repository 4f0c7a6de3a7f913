using System;

namespace Vorhalt;

public unsafe ref partial struct ShotGroup
{
    /// <summary>Sets the number of rows, which is at most 32,768.</summary>
    public ReadOnlySpan<Vec3> TargetPositions { get; set; }

    /// <summary>Empty: zeros.</summary>
    public ReadOnlySpan<Vec3> TargetVelocities { get; set; }

    /// <summary>Empty: zeros.</summary>
    public ReadOnlySpan<Vec3> TargetAccelerations { get; set; }

    /// <summary>Each <see cref="Target.TurnDegreesPerSecond"/>. Empty: zeros.</summary>
    public ReadOnlySpan<Vec3> TargetTurns { get; set; }

    /// <summary>An index into the world's obstacles, or -1. Empty: none.</summary>
    public ReadOnlySpan<int> TargetOwnObstacles { get; set; }

    /// <summary>An index into <see cref="Paths"/>, or -1. Empty: none.</summary>
    public ReadOnlySpan<int> TargetPaths { get; set; }

    /// <summary>Empty: zeros.</summary>
    public ReadOnlySpan<Vec3> ShooterPositions { get; set; }

    /// <summary>Empty: zeros.</summary>
    public ReadOnlySpan<Vec3> ShooterVelocities { get; set; }

    /// <summary>Empty: zeros.</summary>
    public ReadOnlySpan<Vec3> ShooterAccelerations { get; set; }

    /// <summary>An index into the world's obstacles, or -1. Empty: none.</summary>
    public ReadOnlySpan<int> ShooterOwnObstacles { get; set; }

    /// <summary>Empty: level.</summary>
    public ReadOnlySpan<Quat> HullOrientations { get; set; }

    /// <summary>Each <see cref="Shooter.HullDegreesPerSecond"/>. Empty: zeros.</summary>
    public ReadOnlySpan<Vec3> HullTurns { get; set; }

    /// <summary>Empty: zeros.</summary>
    public ReadOnlySpan<Vec3> MountOffsets { get; set; }

    /// <summary>Empty: forward.</summary>
    public ReadOnlySpan<Angles> PresentAims { get; set; }

    /// <summary>Empty: the weapon's.</summary>
    public ReadOnlySpan<double> Charges { get; set; }

    /// <summary>Empty: the weapon's.</summary>
    public ReadOnlySpan<double> FireDelays { get; set; }

    /// <summary>For <see cref="TargetPaths"/>. Each call copies them, so let rows share them.
    /// </summary>
    public ReadOnlySpan<TimedPath> Paths { get; set; }

    /// <summary>The <see cref="Target.AimPoints"/> of every target of the group.</summary>
    public ReadOnlySpan<Vec3> TargetAimPoints { get; set; }

    // Spans stay pinned only within a `fixed`, so the call is made from here.
    internal readonly Refusal? Solve(
        WorldHandle world, vorhalt_weapon* weapon, in AimColumns aims, Scratch scratch)
    {
        CheckLengths();
        vorhalt_shot_group group = ToPlainFields();
        group.rows = (nuint)TargetPositions.Length;
        group.target_aim_point_count = (nuint)TargetAimPoints.Length;
        group.path_count = (nuint)Paths.Length;
        group.paths = scratch.Allocate<vorhalt_timed_path>(group.path_count);
        for (int i = 0; i < Paths.Length; i++)
        {
            TimedPath path = Paths[i..].Start() ?? throw Errors.Null($"paths[{i}]");
            group.paths[i] = path.ToNative(scratch, i);
        }

        fixed (Vec3* targetPositions = &TargetPositions.Start())
        fixed (Vec3* targetVelocities = &TargetVelocities.Start())
        fixed (Vec3* targetAccelerations = &TargetAccelerations.Start())
        fixed (Vec3* targetTurns = &TargetTurns.Start())
        fixed (int* targetOwnObstacles = &TargetOwnObstacles.Start())
        fixed (int* targetPaths = &TargetPaths.Start())
        fixed (Vec3* shooterPositions = &ShooterPositions.Start())
        fixed (Vec3* shooterVelocities = &ShooterVelocities.Start())
        fixed (Vec3* shooterAccelerations = &ShooterAccelerations.Start())
        fixed (int* shooterOwnObstacles = &ShooterOwnObstacles.Start())
        fixed (Quat* hullOrientations = &HullOrientations.Start())
        fixed (Vec3* hullTurns = &HullTurns.Start())
        fixed (Vec3* mountOffsets = &MountOffsets.Start())
        fixed (Angles* presentAims = &PresentAims.Start())
        fixed (double* charges = &Charges.Start())
        fixed (double* fireDelays = &FireDelays.Start())
        fixed (Vec3* targetAimPoints = &TargetAimPoints.Start())
        {
            group.target_positions = (double*)targetPositions;
            group.target_velocities = (double*)targetVelocities;
            group.target_accelerations = (double*)targetAccelerations;
            group.target_turns = (double*)targetTurns;
            group.target_own_obstacles = targetOwnObstacles;
            group.target_paths = targetPaths;
            group.shooter_positions = (double*)shooterPositions;
            group.shooter_velocities = (double*)shooterVelocities;
            group.shooter_accelerations = (double*)shooterAccelerations;
            group.shooter_own_obstacles = shooterOwnObstacles;
            group.hull_orientations = (double*)hullOrientations;
            group.hull_turns = (double*)hullTurns;
            group.mount_offsets = (double*)mountOffsets;
            group.present_aims = (double*)presentAims;
            group.charges = charges;
            group.fire_delays = fireDelays;
            group.target_aim_points = targetAimPoints;
            return aims.Fill(world, weapon, &group);
        }
    }

    private readonly void CheckLengths()
    {
        CheckLength("target_velocities", TargetVelocities.Length);
        CheckLength("target_accelerations", TargetAccelerations.Length);
        CheckLength("target_turns", TargetTurns.Length);
        CheckLength("target_own_obstacles", TargetOwnObstacles.Length);
        CheckLength("target_paths", TargetPaths.Length);
        CheckLength("shooter_positions", ShooterPositions.Length);
        CheckLength("shooter_velocities", ShooterVelocities.Length);
        CheckLength("shooter_accelerations", ShooterAccelerations.Length);
        CheckLength("shooter_own_obstacles", ShooterOwnObstacles.Length);
        CheckLength("hull_orientations", HullOrientations.Length);
        CheckLength("hull_turns", HullTurns.Length);
        CheckLength("mount_offsets", MountOffsets.Length);
        CheckLength("present_aims", PresentAims.Length);
        CheckLength("charges", Charges.Length);
        CheckLength("fire_delays", FireDelays.Length);
    }

    private readonly void CheckLength(string field, int length)
    {
        int rows = TargetPositions.Length;
        if (length != 0 && length != rows)
        {
            throw Errors.Length(field, length, $"none, or {rows} as target_positions has");
        }
    }
}
