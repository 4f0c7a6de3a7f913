using System.Collections.Generic;

namespace Vorhalt;

// The lists of an answer, on their way from C to the caller's. C gives the full count even where
// fewer fit, and the same request has the same answer. So a call that lacked room is repeated:
//   Reserve(...); do call; while (Reserve(...));
// Reserve returns whether it has made more room. The first sizes make a repeat rare.
internal static unsafe class Lists
{
    private const int Aims = 32;
    private const int Bounces = 1000;
    private const int Samples = 1024;

    public static bool ReserveAims(ref vorhalt_answer answer, List<Aim>? aims, Scratch scratch)
    {
        if (!Grow(aims, ref answer.aim_capacity, answer.aim_count, Aims)) return false;
        answer.aims = scratch.Allocate<vorhalt_aim>(answer.aim_capacity);
        answer.aim_points = scratch.Allocate<vorhalt_optional_int>(answer.aim_capacity);
        answer.blast_distances = scratch.Allocate<vorhalt_optional_double>(answer.aim_capacity);
        return true;
    }

    public static bool ReserveRuledOut(
        ref vorhalt_answer answer, List<RuledOutAim>? ruledOut, Scratch scratch)
    {
        if (!Grow(ruledOut, ref answer.ruled_out_capacity, answer.ruled_out_count, Aims))
        {
            return false;
        }
        nuint capacity = answer.ruled_out_capacity;
        answer.ruled_out = scratch.Allocate<vorhalt_ruled_out_aim>(capacity);
        answer.ruled_out_level_parts = scratch.Allocate<vorhalt_level_part>(capacity);
        answer.ruled_out_aim_points = scratch.Allocate<vorhalt_optional_int>(capacity);
        answer.ruled_out_blast_distances = scratch.Allocate<vorhalt_optional_double>(capacity);
        return true;
    }

    public static bool ReserveBounces(
        ref vorhalt_bounce_list list, List<Impact>? bounces, Scratch scratch)
    {
        if (!Grow(bounces, ref list.capacity, list.count, Bounces)) return false;
        list.impacts = scratch.Allocate<vorhalt_impact>(list.capacity);
        list.level_parts = scratch.Allocate<vorhalt_level_part>(list.capacity);
        return true;
    }

    public static bool ReserveSamples(
        ref vorhalt_trajectory flight, List<FlightState>? samples, Scratch scratch)
    {
        if (!Grow(samples, ref flight.sample_capacity, flight.sample_count, Samples)) return false;
        flight.samples = scratch.Allocate<vorhalt_flight_state>(flight.sample_capacity);
        return true;
    }

    public static void Copy(in vorhalt_answer answer, List<Aim>? aims)
    {
        if (aims is null) return;
        aims.Clear();
        for (nuint i = 0; i < answer.aim_count; i++)
        {
            aims.Add(
                Aim.FromNative(answer.aims[i], answer.aim_points[i], answer.blast_distances[i]));
        }
    }

    public static void Copy(in vorhalt_answer answer, List<RuledOutAim>? ruledOut)
    {
        if (ruledOut is null) return;
        ruledOut.Clear();
        for (nuint i = 0; i < answer.ruled_out_count; i++)
        {
            ruledOut.Add(RuledOutAim.FromNative(answer, i));
        }
    }

    public static void Copy(in vorhalt_bounce_list list, List<Impact>? bounces)
    {
        if (bounces is null) return;
        bounces.Clear();
        for (nuint i = 0; i < list.count; i++)
        {
            bounces.Add(Impact.FromNative(list.impacts[i], list.level_parts[i]));
        }
    }

    public static void Copy(in vorhalt_trajectory flight, List<FlightState>? samples)
    {
        if (samples is null) return;
        samples.Clear();
        for (nuint i = 0; i < flight.sample_count; i++)
        {
            samples.Add(FlightState.FromNative(flight.samples[i]));
        }
    }

    private static bool Grow(object? list, ref nuint capacity, nuint count, nuint first)
    {
        nuint wanted = count > first ? count : first;
        if (list is null || wanted <= capacity) return false;
        capacity = wanted;
        return true;
    }
}
