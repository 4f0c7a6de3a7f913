using System;
using System.IO;

namespace Vorhalt;

/// <summary>The geometry of a game that never moves, checked and indexed once for any number of
/// worlds and threads. A million triangles take seconds, so make it while the game loads.</summary>
public sealed unsafe class Level : IDisposable
{
    /// <summary>Copies the definition, which may change afterwards.</summary>
    /// <exception cref="InvalidFieldException">The definition is refused.</exception>
    public Level(LevelDefinition definition)
    {
        using Scratch scratch = Scratch.Rent();
        vorhalt_level_def native = (definition ?? throw Errors.Null("level")).ToNative(scratch);
        vorhalt_error error;
        Errors.Check(Native.vorhalt_level_create(&native, out LevelHandle handle, &error), &error);
        Handle = handle;
    }

    private Level(LevelHandle handle) => Handle = handle;

    internal LevelHandle Handle { get; }

    /// <summary>From the content of a .level file, which <c>vorhalt level</c> makes from OBJ or
    /// glTF.</summary>
    /// <exception cref="InvalidFieldException">It is no level, or a damaged one.</exception>
    public static Level FromBytes(ReadOnlySpan<byte> data)
    {
        fixed (byte* bytes = &data.Start())
        {
            vorhalt_error error;
            Status status = Native.vorhalt_level_create_from_bytes(
                bytes, (nuint)data.Length, out LevelHandle handle, &error);
            Errors.Check(status, &error);
            return new Level(handle);
        }
    }

    /// <summary>From a .level file.</summary>
    /// <exception cref="IOException">The file cannot be read.</exception>
    /// <exception cref="InvalidFieldException">It is no level, or a damaged one.</exception>
    public static Level FromFile(string path)
    {
        try
        {
            return FromBytes(File.ReadAllBytes(path));
        }
        catch (InvalidFieldException refused)
        {
            throw new InvalidFieldException(refused.Field, $"{path}: {refused.Message}");
        }
    }

    /// <summary>Worlds that were made with the level keep working, and the last of them frees its
    /// memory.</summary>
    public void Dispose() => Handle.Dispose();
}
