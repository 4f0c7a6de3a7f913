using System;

namespace Vorhalt;

public sealed partial class Weapon
{
    /// <summary>Default: a point without drag. Weapons may share one.</summary>
    public Projectile Projectile { get; set; } = new();

    internal vorhalt_weapon ToNative(Scratch scratch)
    {
        vorhalt_weapon native = ToPlainFields();
        (Projectile ?? throw Errors.Null("weapon.projectile")).AddTo(ref native, scratch);
        return native;
    }
}

public sealed partial class Projectile
{
    /// <summary>Null: none.</summary>
    public Motor? Motor { get; set; }

    /// <summary>Null: a factor of 1.</summary>
    public DragCurve? DragCurve { get; set; }

    /// <summary>Default: none.</summary>
    public Spin Spin { get; set; }

    /// <summary>For <see cref="World.SimulateTrajectory"/> and <see cref="World.SolveBounce"/>. The
    /// other calls aim shots that strike nothing first. Null: the first strike ends the flight.
    /// </summary>
    public Bounce? Bounce { get; set; }

    // To C, a motor or a bounce of all zeros is none at all.
    internal void AddTo(ref vorhalt_weapon weapon, Scratch scratch)
    {
        weapon.projectile = ToPlainFields();
        weapon.gravity_scale = GravityScale;
        weapon.fuse_time = FuseTime;
        weapon.blast_radius = BlastRadius;
        weapon.spin = Spin.ToNative();
        if (DragCurve is { } curve) weapon.drag_curve = curve.ToNative(scratch);
        if (Motor is { } motor)
        {
            weapon.motor = motor.Acceleration != 0
                ? motor.ToNative()
                : throw Errors.Invalid(
                    "weapon.projectile.motor.acceleration", "is 0; it must be above 0");
        }
        if (Bounce is { } bounce)
        {
            weapon.bounce = bounce.ToNative();
            if (bounce.Model == BounceModel.Default) weapon.bounce.model = BounceModel.Scripted;
        }
    }
}

public sealed unsafe partial class DragCurve
{
    /// <summary>Length/s, rising, from 0 to 1e9. At most 1,024.</summary>
    public ReadOnlyMemory<double> Airspeeds { get; set; }

    /// <summary>One for each airspeed, from 0 to 1000.</summary>
    public ReadOnlyMemory<double> Factors { get; set; }

    internal vorhalt_drag_curve ToNative(Scratch scratch)
    {
        vorhalt_drag_curve native = new()
        {
            airspeeds = scratch.Pin(Airspeeds, out nuint count),
            factors = scratch.Pin(Factors, out nuint factors),
            point_count = count,
        };
        return factors == count
            ? native
            : throw Errors.Length(
                "weapon.projectile.drag_curve.factors", (long)factors,
                $"{count}, one for each airspeed");
    }
}
