using System;

namespace Vorhalt;

public unsafe partial record struct Target
{
    /// <summary>Takes the place of <see cref="Velocity"/>.</summary>
    public TimedPath? Path { get; set; }

    /// <summary>At most 32 offsets from the centre in world space, best first, such as chest, head
    /// and feet. Aims go for them in place of the centre.</summary>
    public ReadOnlyMemory<Vec3> AimPoints { get; set; }

    internal readonly vorhalt_target ToNative(Scratch scratch)
    {
        vorhalt_target native = ToPlainFields();
        if (Path is not null) native.path = Path.ToNative(scratch, indexInBatch: null);
        native.aim_points = scratch.Pin(AimPoints, out native.aim_point_count);
        return native;
    }
}

public sealed unsafe partial class TimedPath
{
    /// <summary>Seconds from now: above 0, and rising. From 1 to 4,096 of them.</summary>
    public ReadOnlyMemory<double> Times { get; set; }

    /// <summary>One for each time, in world space.</summary>
    public ReadOnlyMemory<Vec3> Positions { get; set; }

    /// <summary>One for each time: the constant acceleration on the way there, as in a jump. Empty:
    /// zeros.</summary>
    public ReadOnlyMemory<Vec3> Accelerations { get; set; }

    internal vorhalt_timed_path ToNative(Scratch scratch, int? indexInBatch)
    {
        string Field(string name) =>
            indexInBatch is null ? $"target.path.{name}" : $"paths[{indexInBatch}].{name}";

        vorhalt_timed_path native = new()
        {
            times = scratch.Pin(Times, out nuint count),
            positions = (double*)scratch.Pin(Positions, out nuint positions),
            accelerations = (double*)scratch.Pin(Accelerations, out nuint accelerations),
            point_count = count,
        };
        if (count == 0) throw Errors.Length(Field("times"), 0, "at least one");
        if (positions != count)
        {
            throw Errors.Length(Field("positions"), (long)positions, $"{count}, one for each time");
        }
        if (accelerations != count && accelerations != 0)
        {
            throw Errors.Length(
                Field("accelerations"), (long)accelerations, $"none, or {count} as the times do");
        }
        return native;
    }
}
