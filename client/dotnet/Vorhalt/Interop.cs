using Microsoft.Win32.SafeHandles;

namespace Vorhalt;

// The hand-written part of the C interface. The rest is generated, under the names that C gives.

// A call holds a reference to its handle, so Dispose on another thread cannot free what it uses.
internal sealed class WorldHandle : SafeHandleZeroOrMinusOneIsInvalid
{
    public WorldHandle() : base(ownsHandle: true) { }

    protected override bool ReleaseHandle()
    {
        Native.vorhalt_world_destroy(handle);
        return true;
    }
}

internal sealed class LevelHandle : SafeHandleZeroOrMinusOneIsInvalid
{
    public LevelHandle() : base(ownsHandle: true) { }

    protected override bool ReleaseHandle()
    {
        Native.vorhalt_level_destroy(handle);
        return true;
    }
}

internal partial struct vorhalt_optional_double
{
    public static implicit operator vorhalt_optional_double(double? number) =>
        new() { value = number ?? 0, is_set = number.HasValue ? 1u : 0u };

    public static implicit operator double?(vorhalt_optional_double number) =>
        number.is_set != 0 ? number.value : null;
}

internal partial struct vorhalt_optional_int
{
    public static implicit operator vorhalt_optional_int(int? number) =>
        new() { value = number ?? 0, is_set = number.HasValue ? 1u : 0u };

    public static implicit operator int?(vorhalt_optional_int number) =>
        number.is_set != 0 ? number.value : null;
}
