using System.Collections.Generic;

namespace Vorhalt;

public sealed unsafe partial class WorldDefinition
{
    /// <summary>Length/s^2, within ±1e9. Required, since no default suits both metres with Y up
    /// and centimetres with Z up. It may be zero.</summary>
    public Vec3? Gravity { get; set; }

    /// <summary>How the game moves its projectiles. Default: the exact, continuous flight.
    /// </summary>
    public Stepping Stepping { get; set; }

    /// <summary>At most 16,384.</summary>
    public IList<Obstacle> Obstacles { get; } = new List<Obstacle>();

    /// <summary>The geometry that never moves. <see cref="Obstacles"/> then need hold only what
    /// does, such as doors and team-mates.</summary>
    public Level? Level { get; set; }

    /// <summary>At most 1,024, by rising height. The air changes linearly between layers, and not
    /// at all beyond the ends. Like the wind, it acts through drag and spin alone.</summary>
    public IList<AirLayer> Air { get; } = new List<AirLayer>();

    internal WorldHandle Create()
    {
        using Scratch scratch = Scratch.Rent();
        vorhalt_world_def native = ToPlainFields();
        native.gravity = Gravity ?? throw Errors.Null("world.gravity");
        native.stepping = Stepping.ToNative();
        native.obstacles =
            Obstacle.ToNative("world.obstacles", Obstacles, scratch, out native.obstacle_count);
        native.air = scratch.Convert(
            "world.air", Air, static (layer, _) => layer.ToNative(), out native.air_count);

        LevelHandle? level = Level?.Handle;
        bool held = false;
        try
        {
            level?.DangerousAddRef(ref held);
            native.level = level?.DangerousGetHandle() ?? default;
            vorhalt_error error;
            Status status = Native.vorhalt_world_create(&native, out WorldHandle world, &error);
            Errors.Check(status, &error);
            return world;
        }
        finally
        {
            if (held) level!.DangerousRelease();
        }
    }
}

public partial record struct Stepping
{
    /// <summary>The rule of an engine, with its defaults.</summary>
    public Stepping(Integrator integrator) => Integrator = integrator;

    internal readonly vorhalt_stepping ToNative()
    {
        // C would take it for the default.
        if (StepsPerFrame == 0)
        {
            throw Errors.Invalid("world.stepping.steps_per_frame", "is 0; it must be at least 1");
        }
        return ToPlainFields() with { steps_per_frame = StepsPerFrame ?? 0 };
    }
}
