namespace Vorhalt.Tests;

internal static class Expect
{
    public static void That(bool holds, string? otherwise = null)
    {
        if (!holds) throw new InvalidOperationException(otherwise ?? "it does not hold");
    }

    public static void Equal<T>(T actual, T wanted) =>
        That(EqualityComparer<T>.Default.Equals(actual, wanted), $"got {actual}, not {wanted}");

    public static void Near(double? actual, double wanted, double within = 1e-6) =>
        That(Math.Abs((actual ?? double.NaN) - wanted) <= within, $"got {actual}, not {wanted}");

    public static void Near(Vec3? actual, Vec3 wanted) =>
        That((actual - wanted)?.Length <= 1e-6, $"got {actual}, not {wanted}");

    public static T Throws<T>(Action call, string what = "the call") where T : Exception
    {
        try
        {
            call();
        }
        catch (T exception)
        {
            return exception;
        }
        throw new InvalidOperationException($"{what} threw no {typeof(T).Name}");
    }

    public static void Refused(string field, Action call)
    {
        InvalidFieldException refusal = Throws<InvalidFieldException>(call, field);
        Equal(refusal.Field, field);
        That(refusal.Message.Contains(field + " "), refusal.Message);
    }
}
