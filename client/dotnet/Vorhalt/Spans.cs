using System;
using System.Runtime.InteropServices;

namespace Vorhalt;

internal static class Spans
{
    // The first element, or a null reference if there is none. ReadOnlySpan's own indexer and
    // GetPinnableReference have other signatures in Debian's Mono, which then fails to call them.
    public static ref T Start<T>(this ReadOnlySpan<T> span) =>
        ref MemoryMarshal.GetReference(span.IsEmpty ? default : span);
}
