using System;
using System.Collections.Generic;

namespace Vorhalt;

/// <summary>Gravity, air, the engine's step rule and cover, checked and indexed once. It never
/// changes, and any number of threads may aim in it at once.</summary>
/// <remarks>No call allocates managed memory, but to throw or to grow a list that it was given.
/// Such a list is cleared first, and is left as it was if the call throws.</remarks>
public sealed unsafe class World : IDisposable
{
    private readonly WorldHandle handle;

    /// <summary>Copies the definition, which may be changed and used again afterwards.</summary>
    /// <exception cref="InvalidFieldException">The definition is refused.</exception>
    public World(WorldDefinition definition) =>
        handle = (definition ?? throw Errors.Null("world")).Create();

    /// <summary>Where to aim a weapon of fixed muzzle speed.</summary>
    /// <param name="shooter">The default is at rest in the origin.</param>
    /// <param name="weapon">What fires.</param>
    /// <param name="target">What is to be hit.</param>
    /// <param name="options">The default is the earliest hit, or else a near miss.</param>
    /// <param name="aims">Gets every aim of the answer: for <see cref="Selection.All"/>.</param>
    /// <param name="ruledOut">Gets the aims that the selection would have preferred, and what is in
    /// their way.</param>
    /// <exception cref="InvalidFieldException">The request is refused.</exception>
    public InterceptAnswer SolveIntercept(
        in Shooter shooter, Weapon weapon, in Target target, InterceptOptions options = default,
        List<Aim>? aims = null, List<RuledOutAim>? ruledOut = null)
    {
        using Scratch scratch = Scratch.Rent();
        Shot shot = new(shooter, weapon, target, scratch);
        vorhalt_intercept_options own = options.ToNative();
        vorhalt_answer answer = new();
        vorhalt_error error;
        Lists.ReserveAims(ref answer, aims, scratch);
        Lists.ReserveRuledOut(ref answer, ruledOut, scratch);
        do
        {
            Status status = Native.vorhalt_solve_intercept(
                handle, &shot.Shooter, &shot.Weapon, &shot.Target, &own, &answer, &error);
            Errors.Check(status, &error);
        }
        while (Lists.ReserveAims(ref answer, aims, scratch)
            | Lists.ReserveRuledOut(ref answer, ruledOut, scratch));
        Lists.Copy(answer, aims);
        Lists.Copy(answer, ruledOut);
        return InterceptAnswer.FromNative(answer);
    }

    /// <summary>Many shots of one weapon, with the bits that <see cref="SolveIntercept"/> gives and
    /// at a fraction of its cost. The columns are read and written where they are.</summary>
    /// <returns>Null, or why the first row that is <see cref="Outcome.Invalid"/> was refused. All
    /// other rows have their answers.</returns>
    /// <exception cref="InvalidFieldException">The whole batch is refused, and nothing was written.
    /// </exception>
    public Refusal? SolveInterceptBatch(Weapon weapon, in ShotGroup shots, in AimColumns aims)
    {
        using Scratch scratch = Scratch.Rent();
        vorhalt_weapon native = (weapon ?? throw Errors.Null("weapon")).ToNative(scratch);
        return shots.Solve(handle, &native, aims, scratch);
    }

    /// <summary>Direction and speed for a throw of a given shape.</summary>
    /// <param name="shooter">The default is at rest in the origin.</param>
    /// <param name="weapon">Its speed is the most that it can give. With a <c>MuzzleSpeed</c> of 0
    /// the solver sets the limit, and the answer states it.</param>
    /// <param name="target">What is to be hit.</param>
    /// <param name="shape">Such as <c>LobShape.ApexHeight(5)</c>.</param>
    /// <param name="selection">Where several throws have the shape. Not <c>All</c>.</param>
    /// <param name="ruledOut">As for <see cref="SolveIntercept"/>.</param>
    /// <exception cref="InvalidFieldException">The request is refused.</exception>
    public LobAnswer SolveLob(
        in Shooter shooter, Weapon weapon, in Target target, LobShape shape,
        Selection selection = Selection.Default, List<RuledOutAim>? ruledOut = null)
    {
        using Scratch scratch = Scratch.Rent();
        Shot shot = new(shooter, weapon, target, scratch);
        vorhalt_lob own = shape.ToNative(selection);
        vorhalt_answer answer = new();
        vorhalt_error error;
        Lists.ReserveRuledOut(ref answer, ruledOut, scratch);
        do
        {
            Status status = Native.vorhalt_solve_lob(
                handle, &shot.Shooter, &shot.Weapon, &shot.Target, &own, &answer, &error);
            Errors.Check(status, &error);
        }
        while (Lists.ReserveRuledOut(ref answer, ruledOut, scratch));
        Lists.Copy(answer, ruledOut);
        return LobAnswer.FromNative(answer);
    }

    /// <summary>A throw that bounces to the target. With a fuse, a hit is a burst that reaches the
    /// target, and without one a contact with it.</summary>
    /// <param name="shooter">The default is at rest in the origin.</param>
    /// <param name="weapon">Its projectile needs a <see cref="Projectile.Bounce"/>.</param>
    /// <param name="target">What is to be hit.</param>
    /// <param name="options">The default is the weapon's charge, and any number of bounces.</param>
    /// <param name="bounces">Gets those of the throw, in order.</param>
    /// <exception cref="InvalidFieldException">The request is refused.</exception>
    public BounceAnswer SolveBounce(
        in Shooter shooter, Weapon weapon, in Target target, BounceOptions options = default,
        List<Impact>? bounces = null)
    {
        using Scratch scratch = Scratch.Rent();
        Shot shot = new(shooter, weapon, target, scratch);
        vorhalt_bounce_options own = options.ToNative();
        vorhalt_bounce_answer answer = new();
        vorhalt_error error;
        Lists.ReserveBounces(ref answer.bounces, bounces, scratch);
        do
        {
            Status status = Native.vorhalt_solve_bounce(
                handle, &shot.Shooter, &shot.Weapon, &shot.Target, &own, &answer, &error);
            Errors.Check(status, &error);
        }
        while (Lists.ReserveBounces(ref answer.bounces, bounces, scratch));
        Lists.Copy(answer.bounces, bounces);
        return BounceAnswer.FromNative(answer);
    }

    /// <summary>The aim most likely to hit a target that does not hold its course. A hit is any
    /// contact, so give the target its <c>Radius</c>.</summary>
    /// <exception cref="InvalidFieldException">The request is refused.</exception>
    public HitChanceAnswer MaximizeHitChance(
        in Shooter shooter, Weapon weapon, in Target target, in HitChanceOptions options = default)
    {
        using Scratch scratch = Scratch.Rent();
        Shot shot = new(shooter, weapon, target, scratch);
        vorhalt_chance_options own = options.ToNative(scratch);
        vorhalt_chance_answer answer = new();
        vorhalt_error error;
        Status status = Native.vorhalt_maximize_hit_chance(
            handle, &shot.Shooter, &shot.Weapon, &shot.Target, &own, &answer, &error);
        Errors.Check(status, &error);
        return HitChanceAnswer.FromNative(answer);
    }

    /// <summary>Where a shot goes.</summary>
    /// <param name="shooter">The default is at rest in the origin.</param>
    /// <param name="weapon">What fires.</param>
    /// <param name="launch">Such as <c>Launch.Direction(aim.Direction)</c>.</param>
    /// <param name="target">A hit ends the flight, and the closest approach is reported.</param>
    /// <param name="sampling">When <paramref name="samples"/> are taken.</param>
    /// <param name="samples">Gets the projectile's states, as for drawing its arc.</param>
    /// <param name="bounces">Gets the strikes that the flight went on from, in order.</param>
    /// <exception cref="InvalidFieldException">The request is refused.</exception>
    public Trajectory SimulateTrajectory(
        in Shooter shooter, Weapon weapon, in Launch launch, in Target? target = null,
        Sampling sampling = default, List<FlightState>? samples = null,
        List<Impact>? bounces = null)
    {
        using Scratch scratch = Scratch.Rent();
        Shot shot = new(shooter, weapon, target.GetValueOrDefault(), scratch);
        vorhalt_target* targetIfAny = target.HasValue ? &shot.Target : null;
        vorhalt_simulation own = launch.ToNative(sampling);
        vorhalt_trajectory flight = new();
        vorhalt_error error;
        Lists.ReserveSamples(ref flight, samples, scratch);
        Lists.ReserveBounces(ref flight.bounces, bounces, scratch);
        do
        {
            Status status = Native.vorhalt_simulate_trajectory(
                handle, &shot.Shooter, &shot.Weapon, targetIfAny, &own, &flight, &error);
            Errors.Check(status, &error);
        }
        while (Lists.ReserveSamples(ref flight, samples, scratch)
            | Lists.ReserveBounces(ref flight.bounces, bounces, scratch));
        Lists.Copy(flight, samples);
        Lists.Copy(flight.bounces, bounces);
        return Trajectory.FromNative(flight, target.HasValue);
    }

    /// <summary>Frees the native memory, once the calls on other threads have returned. A later
    /// call throws <see cref="ObjectDisposedException"/>.</summary>
    public void Dispose() => handle.Dispose();

    // What every single call takes.
    private struct Shot(in Shooter shooter, Weapon weapon, in Target target, Scratch scratch)
    {
        public vorhalt_shooter Shooter = shooter.ToNative();
        public vorhalt_weapon Weapon = (weapon ?? throw Errors.Null("weapon")).ToNative(scratch);
        public vorhalt_target Target = target.ToNative(scratch);
    }
}
