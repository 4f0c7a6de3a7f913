namespace Vorhalt;

/// <summary>How a simulated shot starts.</summary>
public readonly struct Launch
{
    private readonly LaunchTag tag;
    private readonly Vec3 direction, velocity;
    private readonly Angles angles;

    private Launch(LaunchTag tag, Vec3 direction, Angles angles, Vec3 velocity) =>
        (this.tag, this.direction, this.angles, this.velocity) = (tag, direction, angles, velocity);

    /// <summary>The weapon fires along this, of any non-zero length. This form replays an
    /// <see cref="Aim"/>; where a turret had to turn, also set the weapon's <c>FireDelay</c> to the
    /// aim's <c>LaunchTime</c>.</summary>
    public static Launch Direction(Vec3 direction) =>
        new(LaunchTag.Direction, direction, default, default);

    /// <summary>The weapon fires at these angles in world space.</summary>
    public static Launch Angles(Angles angles) => new(LaunchTag.Angles, default, angles, default);

    /// <summary>A shot already in flight: it starts now, at the shooter's position, with just this
    /// velocity. Of the weapon only the projectile counts.</summary>
    public static Launch Velocity(Vec3 velocity) =>
        new(LaunchTag.Velocity, default, default, velocity);

    internal vorhalt_simulation ToNative(Sampling sampling) => tag != default
        ? new()
        {
            launch = tag,
            direction = direction,
            angles = angles,
            launch_velocity = velocity,
            sample_count = sampling.SampleCount,
            sample_interval = sampling.SampleInterval,
        }
        : throw Errors.Invalid("launch", "is not set; use one such as Launch.Direction");
}

/// <summary>When a flight is sampled. Both ends always are. Default: 33 times, evenly.</summary>
public readonly struct Sampling
{
    internal int? SampleCount { get; private init; }

    internal double? SampleInterval { get; private init; }

    /// <summary>Evenly spaced in time, from 2 to 50,000.</summary>
    public static Sampling Count(int count) => new() { SampleCount = count };

    /// <summary>At each multiple of this. <c>MaxFlightTime</c> may hold at most 50,000 of them.
    /// </summary>
    public static Sampling Interval(double seconds) => new() { SampleInterval = seconds };
}
