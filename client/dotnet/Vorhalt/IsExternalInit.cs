namespace System.Runtime.CompilerServices;

// The compiler needs this type for `init`, and .NET Standard lacks it.
internal static class IsExternalInit;
