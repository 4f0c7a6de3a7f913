using System;
using System.Buffers;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Vorhalt;

// The memory that the C structs of one call point to, until it is disposed. Each thread reuses one
// of these, so a call leaves no garbage.
internal sealed unsafe class Scratch : IDisposable
{
    [ThreadStatic]
    private static Scratch? idle;

    private readonly List<MemoryHandle> pins = [];
    private readonly List<nint> blocks = [];

    public static Scratch Rent()
    {
        Scratch scratch = idle ?? new Scratch();
        idle = null;
        return scratch;
    }

    // Null for no values.
    public T* Pin<T>(ReadOnlyMemory<T> values, out nuint count) where T : unmanaged
    {
        count = (nuint)values.Length;
        if (values.IsEmpty) return null;
        MemoryHandle pin = values.Pin();
        pins.Add(pin);
        return (T*)pin.Pointer;
    }

    // Not cleared, and null for a count of 0.
    public T* Allocate<T>(nuint count) where T : unmanaged
    {
        if (count == 0) return null;
        nint block = Marshal.AllocHGlobal(checked((nint)count * sizeof(T)));
        blocks.Add(block);
        return (T*)block;
    }

    // `field` names the list in an error.
    public TNative* Convert<T, TNative>(
        string field, IList<T> list, Func<T, Scratch, TNative> convert, out nuint count)
        where TNative : unmanaged
    {
        int length = list.Count;
        count = (nuint)length;
        TNative* array = Allocate<TNative>(count);
        for (int i = 0; i < length; i++)
        {
            array[i] = convert(list[i] ?? throw Errors.Null($"{field}[{i}]"), this);
        }
        return array;
    }

    public void Dispose()
    {
        foreach (MemoryHandle pin in pins) pin.Dispose();
        foreach (nint block in blocks) Marshal.FreeHGlobal(block);
        pins.Clear();
        blocks.Clear();
        idle = this;
    }
}
