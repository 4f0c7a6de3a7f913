using System;
using System.Collections.Generic;
using System.Numerics;

namespace Vorhalt;

public sealed unsafe partial class LevelDefinition
{
    /// <summary>At most 262,144, with at most 8,388,608 triangles together.</summary>
    public IList<LevelMesh> Meshes { get; } = new List<LevelMesh>();

    /// <summary>At most 262,144. None may have a velocity.</summary>
    public IList<Obstacle> Obstacles { get; } = new List<Obstacle>();

    internal vorhalt_level_def ToNative(Scratch scratch)
    {
        vorhalt_level_def native = ToPlainFields();
        int index = 0;
        native.meshes = scratch.Convert(
            "level.meshes", Meshes, (mesh, s) => mesh.ToNative(s, index++), out native.mesh_count);
        native.obstacles =
            Obstacle.ToNative("level.obstacles", Obstacles, scratch, out native.obstacle_count);
        return native;
    }
}

public sealed unsafe partial class LevelMesh
{
    /// <summary>Measured from <see cref="Origin"/>.</summary>
    public ReadOnlyMemory<Vector3> Vertices { get; set; }

    /// <summary>Three indices of vertices for each triangle, counted from 0.</summary>
    public ReadOnlyMemory<int> Triangles { get; set; }

    internal vorhalt_mesh ToNative(Scratch scratch, int index)
    {
        vorhalt_mesh native = ToPlainFields();
        native.vertices = (float*)scratch.Pin(Vertices, out native.vertex_count);
        native.triangles = (uint*)scratch.Pin(Triangles, out nuint indices);
        if (indices % 3 != 0)
        {
            throw Errors.Length(
                $"level.meshes[{index}].triangles", (long)indices, "three for each triangle");
        }
        native.triangle_count = indices / 3;
        return native;
    }
}
