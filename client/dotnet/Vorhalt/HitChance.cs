using System;
using System.Collections.Generic;

namespace Vorhalt;

public unsafe partial record struct HitChanceOptions
{
    /// <summary>The target's past, from which its habits are learnt. Oldest first, at any spacing,
    /// and at most 65,536. Learning takes 12 or more, over two or three times as long as the shot
    /// needs to arrive.</summary>
    public ReadOnlyMemory<Observation> History { get; set; }

    /// <summary>How the target moves where the history is missing, too short or holds nothing like
    /// the present. Null: it holds its course.</summary>
    public StatedMotion? Motion { get; set; }

    internal readonly vorhalt_chance_options ToNative(Scratch scratch)
    {
        vorhalt_chance_options native = ToPlainFields();
        native.history = scratch.Pin(History, out native.history_count);
        Motion?.AddTo(ref native, scratch);
        return native;
    }
}

/// <summary>A <see cref="RandomAcceleration"/>, a <see cref="SteadyTurn"/> or
/// <see cref="WeightedPaths"/>.</summary>
public abstract class StatedMotion
{
    private protected StatedMotion() { }

    internal abstract void AddTo(ref vorhalt_chance_options options, Scratch scratch);
}

public sealed partial class RandomAcceleration : StatedMotion
{
    internal override void AddTo(ref vorhalt_chance_options options, Scratch scratch)
    {
        options.motion = MotionTag.RandomAcceleration;
        options.random_acceleration = ToNative();
    }
}

public sealed partial class SteadyTurn : StatedMotion
{
    internal override void AddTo(ref vorhalt_chance_options options, Scratch scratch)
    {
        options.motion = MotionTag.SteadyTurn;
        options.steady_turn = ToNative();
    }
}

public sealed unsafe partial class WeightedPaths : StatedMotion
{
    /// <summary>From 1 to 256, and at least one with a weight above 0.</summary>
    public IList<WeightedPath> Paths { get; } = new List<WeightedPath>();

    internal override void AddTo(ref vorhalt_chance_options options, Scratch scratch)
    {
        options.motion = MotionTag.WeightedPaths;
        options.weighted_paths.paths = scratch.Convert(
            "weighted_paths.paths", Paths, static (path, s) => path.ToNative(s),
            out options.weighted_paths.path_count);
    }
}

public sealed unsafe partial class WeightedPath
{
    /// <summary>At most 16,384 on all paths together. Empty: it stays where it is.</summary>
    public ReadOnlyMemory<Vec3> Waypoints { get; set; }

    internal vorhalt_weighted_path ToNative(Scratch scratch)
    {
        vorhalt_weighted_path native = ToPlainFields();
        native.waypoints = scratch.Pin(Waypoints, out native.waypoint_count);
        return native;
    }
}
