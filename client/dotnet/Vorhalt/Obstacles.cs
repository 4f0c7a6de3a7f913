using System;
using System.Collections.Generic;

namespace Vorhalt;

public abstract unsafe partial class Obstacle
{
    private protected Obstacle() { }

    internal static vorhalt_obstacle* ToNative(
        string field, IList<Obstacle> obstacles, Scratch scratch, out nuint count) =>
        scratch.Convert(
            field, obstacles, static (each, s) => each.WithShape(each.ToPlainFields(), s),
            out count);

    private protected abstract vorhalt_obstacle WithShape(vorhalt_obstacle native, Scratch scratch);
}

public sealed partial class Sphere : Obstacle
{
    private protected override vorhalt_obstacle WithShape(vorhalt_obstacle native, Scratch scratch)
        => native with { shape = ShapeTag.Sphere, sphere = ToNative() };
}

public sealed partial class Box : Obstacle
{
    private protected override vorhalt_obstacle WithShape(vorhalt_obstacle native, Scratch scratch)
        => native with { shape = ShapeTag.Box, box = ToNative() };
}

public sealed partial class Capsule : Obstacle
{
    private protected override vorhalt_obstacle WithShape(vorhalt_obstacle native, Scratch scratch)
        => native with { shape = ShapeTag.Capsule, capsule = ToNative() };
}

public sealed unsafe partial class HeightField : Obstacle
{
    /// <summary>Row by row. At most 1025 * 1025 in all height fields of a world together, and
    /// 2 * 4097 * 4097 in those of a level.</summary>
    public ReadOnlyMemory<double> Heights { get; set; }

    /// <summary>In place of <see cref="Heights"/>, at half the size.</summary>
    public ReadOnlyMemory<float> FloatHeights { get; set; }

    private protected override vorhalt_obstacle WithShape(vorhalt_obstacle native, Scratch scratch)
    {
        native.shape = ShapeTag.HeightField;
        native.height_field = ToPlainFields();
        native.height_field.heights = scratch.Pin(Heights, out nuint doubles);
        native.float_heights = scratch.Pin(FloatHeights, out nuint floats);
        // C refuses both together, before it reads either.
        native.height_field.height_count = doubles + floats;
        return native;
    }
}
