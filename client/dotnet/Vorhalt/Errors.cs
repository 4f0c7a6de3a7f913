using System;
using System.Runtime.InteropServices;

namespace Vorhalt;

/// <summary>A request was refused. The message names the field, its value and the limit. A shot
/// that cannot be made is no error, but an <see cref="Outcome"/>.</summary>
public sealed class InvalidFieldException : ArgumentException
{
    internal InvalidFieldException(string field, string message) : base(message) => Field = field;

    /// <summary>As the service spells it: "weapon.projectile.drag_factor".</summary>
    public string Field { get; }
}

/// <summary>Why a row of a batch is <see cref="Outcome.Invalid"/>.</summary>
/// <param name="Row">The first such row, counted from 0.</param>
/// <param name="Field">As the service spells it. An index counts figures, so
/// "target_positions[7]" is the Y of row 2.</param>
/// <param name="Message">Names the field, its value and the limit.</param>
public sealed record Refusal(int Row, string Field, string Message);

internal static unsafe class Errors
{
    public static void Check(Status status, vorhalt_error* error)
    {
        if (status == Status.Ok) return;
        Refusal refusal = RefusalOf(error);
        throw status switch
        {
            Status.InvalidArgument => new InvalidFieldException(refusal.Field, refusal.Message),
            Status.OutOfMemory => new InsufficientMemoryException(refusal.Message),
            _ => new InvalidOperationException(refusal.Message),
        };
    }

    public static Refusal RefusalOf(vorhalt_error* error) => new(
        error->row,
        Marshal.PtrToStringUTF8((nint)error->field),
        Marshal.PtrToStringUTF8((nint)error->message));

    // The rest are for what C cannot see: nulls, and the lengths of arrays that share a count.

    public static InvalidFieldException Invalid(string field, string problem) =>
        new(field, $"{field} {problem}");

    public static InvalidFieldException Null(string field) =>
        Invalid(field, "is null; it is required");

    public static InvalidFieldException Length(string field, long length, string rule) =>
        Invalid(field, $"has {length} elements; it must have {rule}");
}
