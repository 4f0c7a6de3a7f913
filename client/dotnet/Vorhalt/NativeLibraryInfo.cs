using System.Runtime.InteropServices;

namespace Vorhalt;

/// <summary>The native library that does the solving.</summary>
public static class NativeLibraryInfo
{
    /// <summary>Its release, such as "0.1.0". Reading this loads the library.</summary>
    public static unsafe string Version => Marshal.PtrToStringUTF8((nint)Native.vorhalt_version());
}
