// The kernel for drag. Each round flies one trial at full speed, lays a plane against the boundary
// of the reachable set there, takes a safe step in time, and turns the next trial toward the
// target. The bounds are those of solve/general/shooting.cc for a convex boundary.
//
// After StartExit it looks for the crossing by which the target leaves, by Newton's method alone.
//
// Under a step rule it flies the continuous flight instead of the steps, and treats the boundary as
// a shell that is as thick as the two flights can differ. stepped_drag-inl.h then finishes the aim.
#if defined(VORHALT_SOLVE_FAST_DRAG_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef VORHALT_SOLVE_FAST_DRAG_INL_H_
#undef VORHALT_SOLVE_FAST_DRAG_INL_H_
#else
#define VORHALT_SOLVE_FAST_DRAG_INL_H_
#endif

#include <hwy/highway.h>

#include <array>
#include <cmath>

#include "dynamics/quadrature-inl.h"
#include "solve/fast/first_arc-inl.h"
#include "solve/general/shooting.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

// How the miss of a shot depends on its aim and time.
template <class D>
struct MissJacobian {
  using Vectors = std::array<Triple<hn::Vec<D>>, 2>;

  // Two unit vectors across the aim, and how the shot's end moves with muzzle velocity along them.
  Vectors axes;
  Vectors jacobian;
  // Of the target as seen from the shot.
  Triple<hn::Vec<D>> velocity;
};

template <class D>
class DragKernel : public FirstArcSearch<D> {
 public:
  using V = hn::Vec<D>;
  using FirstArcSearch<D>::Splat;

  static constexpr int kMaxRounds = 14;

  HWY_INLINE void Start(const FlightModel& model, const ProblemLanes<D>& lanes) {
    this->Begin(model, lanes);
    to_exit_ = false;
    const Vec3 gravity = model.gravity - model.wind * model.braking();
    air_ = {{.gravity = gravity, .drag = model.drag, .damping = model.braking()}, Length(gravity)};
    direction_ = Normalized(D(), lanes.target.position);
    clock_ = cleared_ = step_error_rate_ = Splat(0);
    in_air_ = {lanes.launcher.inherited - Broadcast(D(), model.wind), lanes.launcher.barrel};
    const V offset = Norm(in_air_.inherited);
    slowest_ = hn::Max(hn::Abs(lanes.speed - offset), Splat(model.terminal_airspeed / 2));
    airspeed_range_ = hn::Min(lanes.speed, offset + offset);
    push_ = Norm(lanes.target.acceleration) + Splat(air_.pull);
    if (!model.rule) return;

    const double cycle_time = model.rule->cycle_time();
    const V fastest = hn::Max(lanes.speed + offset, Splat(model.terminal_airspeed));
    const V rate = LossRate(fastest);
    step_error_rate_ = (Splat(air_.pull) + rate * fastest) * Splat(1.5 * cycle_time);
    this->GiveUp(rate * Splat(cycle_time) > Splat(kStiffCycle));
    if (model.cap() > 0) {
      this->GiveUp(fastest + step_error_rate_ >= Splat(model.cap() - Length(model.wind)));
    }
    derivatives_ = {{direction_, direction_}, {direction_, direction_}, direction_};
  }

  // After Start. The first trial has this aim, and ends at this clock.
  HWY_INLINE void StartExit(const Triple<V>& direction, V clock) {
    to_exit_ = true;
    direction_ = direction;
    clock_ = clock;
    this->GiveUp(hn::Not(clock > Splat(0)));
  }

  // One step in each lane that is still searching. Says whether any is left.
  HWY_NOINLINE bool Step() {
    const Trial trial = Fly();
    const Plane plane = PlaneAt(trial);
    const V thickness = step_error_rate_ * trial.time;
    // The miss that is left for the stepped flights to correct.
    const V slack = thickness * Splat(0.05);
    // Half of the tolerance is for the error of the step in time, and half for that of the turn.
    const V allowed = trial.flown * Splat(kShootingTolerance / 2) + slack;
    const V wait = plane.gap / plane.closing;
    const V push = push_ + trial.rate * trial.airspeed;
    // The target must cross the boundary clearly, and not graze it. The boundary curves away from a
    // target that slides along it, and if that could stop the gap from closing within the slack, it
    // would be left to chance which of two crossings is found.
    const V sliding = Inner(trial.derivatives.velocity, trial.derivatives.velocity);
    const auto transversal = hn::And(
        (to_exit_ ? hn::Neg(plane.closing) : plane.closing) > step_error_rate_ * Splat(3),
        plane.closing * plane.closing * plane.scale * this->speed > Splat(8) * sliding * slack);
    const auto close = hn::And(transversal, push * wait * wait <= allowed + allowed);
    const V drag_time = Splat(air_.drag) * trial.time;
    const V nonlinearity = drag_time / (Splat(1) + drag_time * slowest_);
    this->GiveUp(hn::Not(nonlinearity * airspeed_range_ <= Splat(kNoDent)));
    const V h = to_exit_ ? StepTowardExit(trial, plane, wait)
                         : StepTowardEntry(trial, plane, wait, transversal, close);

    MissJacobian<D> derivatives = trial.derivatives;
    const std::array<V, 2> turn = TurnAfter(h, trial, plane, derivatives);
    // The second-order terms of the turn: the curvature of the boundary, and the turn times the
    // step.
    const V curved = plane.scale * (turn[0] * turn[0] + turn[1] * turn[1]) *
                     (Splat(1) / this->speed + nonlinearity + nonlinearity);
    const V overtaken = hn::Abs((plane.gain[0] * turn[0] + plane.gain[1] * turn[1]) * h);
    const Triple<V> turned =
        direction_ * this->speed + derivatives.axes[0] * turn[0] + derivatives.axes[1] * turn[1];
    if (this->flight->rule) Keep(derivatives);
    this->Hit(hn::And(close, curved + overtaken <= allowed), trial.time + h, turned);

    // The next trial ends at a clock m, not at a time (dynamics/quadrature-inl.h). With m' = w and
    // w' = rate w, a step of h in time is one of w (h + rate h^2 / 2) in m. The second-order term
    // is scaled down where gravity changes the airspeed much within h. The turn also changes the
    // time at a given m, by time_by, which is taken out.
    const V second_order =
        trial.rate * h * h * trial.airspeed /
        (Splat(2) * trial.airspeed + Splat(air_.pull) * hn::Abs(h) + Splat(kTiny));
    clock_ = clock_ + trial.pace * (h + second_order - trial.time_by[0] * turn[0] -
                                    trial.time_by[1] * turn[1]);
    this->GiveUp(hn::Not(clock_ > Splat(0)));
    direction_ = Normalized(D(), turned);
    return this->AnySearching();
  }

  // Those at each lane's hit. They are kept only under a step rule.
  const MissJacobian<D>& derivatives() const { return derivatives_; }

 private:
  // If one cycle takes more than this share of the airspeed, step_error_rate_ is no longer a bound.
  static constexpr double kStiffCycle = 0.1;
  // Below this DentRatio (dynamics/trial_flight.h) the boundary is taken to be convex.
  static constexpr double kNoDent = 0.2;

  struct Trial {
    V time;
    // The derivatives of `time` by the muzzle velocity along the axes, and that of the clock by
    // `time`.
    std::array<V, 2> time_by;
    V pace;
    // No more than the path's length.
    V flown;
    // From the shot to the target.
    Triple<V> miss;
    // Through the air.
    Triple<V> velocity;
    Triple<V> acceleration;
    V airspeed;
    // The share of that which is lost in a second.
    V rate;
    MissJacobian<D> derivatives;
    typename MissJacobian<D>::Vectors jacobian_rate;
  };

  struct Plane {
    Triple<V> normal;
    // How far the end moves for each unit of sideways muzzle velocity.
    V scale;
    // How much faster along the normal the shot becomes with muzzle velocity along the axes.
    std::array<V, 2> gain;
    V gap;
    V closing;
  };

  using Real = Dual<D, 2>;

  // The share of the airspeed that drag and damping take in a second.
  HWY_INLINE V LossRate(V airspeed) const {
    return DragRate(air_, airspeed, 1.0) + Splat(air_.damping);
  }

  // Two unit vectors across the aim. An aim in the plane z = 0 gets one in that plane and one along
  // z, which keeps a planar world planar.
  HWY_INLINE typename MissJacobian<D>::Vectors AxesAcross() const {
    const Triple<V>& d = direction_;
    const Triple<V> first =
        Normalized(D(), Blend(hn::Abs(d.z) < Splat(0.9), Triple<V>{hn::Neg(d.y), d.x, Splat(0)},
                              Triple<V>{Splat(0), hn::Neg(d.z), d.y}));
    return {first, Crossed(d, first)};
  }

  HWY_INLINE Trial Fly() {
    const ProblemLanes<D>& lanes = this->shots;
    const auto [first, second] = AxesAcross();
    const Triple<V> launch = LaunchVelocity(in_air_, direction_ * lanes.speed);
    Quadrature<D> path(air_, {{launch.x, {first.x, second.x}},
                              {launch.y, {first.y, second.y}},
                              {launch.z, {first.z, second.z}}});
    this->searching = path.Fly(this->searching, clock_);

    Trial trial;
    const Triple<Real> position = path.Position();
    const Triple<Real> velocity = path.Velocity(trial.pace);
    const Triple<V> wind = Broadcast(D(), this->flight->wind);
    trial.time = path.time().value;
    trial.time_by = path.time().by;
    const Triple<V> flown = ValueOf(position) + wind * trial.time;
    trial.flown = LargestPart(flown);
    trial.miss = this->TargetAt(trial.time) - flown - MuzzlePosition(lanes.launcher, direction_);
    trial.velocity = ValueOf(velocity);
    trial.airspeed = Norm(trial.velocity);
    if (to_exit_) {
      // A high arc comes back near its start. But gravity alone has built up its airspeed.
      const V falling = hn::Min(trial.time, trial.airspeed / Splat(air_.pull));
      trial.flown = hn::Max(trial.flown, trial.airspeed * falling * Splat(0.5) -
                                             Splat(Length(this->flight->wind)) * trial.time);
    }
    trial.rate = LossRate(trial.airspeed);
    trial.acceleration = Broadcast(D(), air_.gravity) - trial.velocity * trial.rate;
    trial.derivatives.axes = {first, second};
    trial.derivatives.velocity = this->TargetVelocityAt(trial.time) - wind - trial.velocity;
    // The 1e-20 keeps the Jacobian from being zero at the launch, so that the plane has a normal
    // there.
    const V barrel_time = lanes.launcher.barrel / lanes.speed + Splat(1e-20);
#pragma GCC unroll 2
    for (int i = 0; i < 2; ++i) {
      trial.derivatives.jacobian[i] = DerivativeOf(position, i) -
                                      trial.velocity * trial.time_by[i] +
                                      trial.derivatives.axes[i] * barrel_time;
      trial.jacobian_rate[i] = DerivativeOf(velocity, i) - trial.acceleration * trial.time_by[i];
    }
    return trial;
  }

  static HWY_INLINE Plane PlaneAt(const Trial& trial) {
    const Triple<V> area = Crossed(trial.derivatives.jacobian[0], trial.derivatives.jacobian[1]);
    const V size = Norm(area);
    const Triple<V> normal = area * (Splat(1) / size);
    return {normal,
            hn::Sqrt(size),
            {Inner(normal, trial.jacobian_rate[0]), Inner(normal, trial.jacobian_rate[1])},
            Inner(normal, trial.miss),
            hn::Neg(Inner(normal, trial.derivatives.velocity))};
  }

  // `wait` is Newton's step. It also ends the searches that have no arc, or may have passed one.
  HWY_INLINE V StepTowardEntry(const Trial& trial, const Plane& plane, V wait,
                               hn::Mask<D> transversal, hn::Mask<D> close) {
    const V thickness = step_error_rate_ * trial.time;
    // Safe steps would never enter the shell. A target that crosses clearly does so only once, so
    // there Newton's step takes over.
    const auto entering = hn::And(transversal, hn::Abs(plane.gap) < thickness + thickness);

    const V left = Splat(this->flight->max_time) - trial.time;
    // A trial has an error of its own, so a target within the tolerance must not count as missed.
    const V lead = plane.gap - thickness - trial.flown * Splat(kShootingTolerance / 2);
    const V safe = SafeStepFrom(trial, plane, lead, left);
    const auto outside = lead > Splat(0);
    // The time of a trial is known only after it is flown. One that came out later than planned may
    // have skipped the whole stay of the target inside the reachable set.
    this->GiveUp(hn::And(trial.time > cleared_, plane.closing <= Splat(0)));
    // A target that grazes the boundary within a few tolerances is the general solver's to judge.
    this->GiveUp(
        hn::AndNot(close, hn::Abs(plane.gap) < trial.flown * Splat(4 * kShootingTolerance)));
    this->Miss(hn::And(hn::AndNot(close, outside), safe >= left * Splat(kHorizonMargin)));
    const V back = hn::IfThenElseZero(hn::And(plane.closing > Splat(0), wait < Splat(0)),
                                      hn::Max(wait, trial.time * Splat(-0.5)));
    const V h = hn::IfThenElse(hn::Or(close, entering), wait,
                               hn::IfThenElse(outside, hn::Min(safe, left), back));
    // Only the safe part of the step counts as cleared. The 2% allow for the error of the clock.
    const V sure = hn::Min(h, hn::IfThenElseZero(outside, safe));
    cleared_ = trial.time + sure + hn::Abs(sure) * Splat(0.02);
    return h;
  }

  // While the boundary still gains on the target, the exit is later.
  static HWY_INLINE V StepTowardExit(const Trial& trial, const Plane& plane, V wait) {
    const V longest = trial.time * Splat(0.3);
    return hn::IfThenElse(plane.closing < Splat(0),
                          hn::Min(hn::Max(wait, hn::Neg(longest)), longest), longest);
  }

  // Along the normal, drag takes at least drag y^2 from a speed y > 0 through the air, and gives at
  // most drag fastest |y| to one below 0.
  HWY_INLINE V SafeStepFrom(const Trial& trial, const Plane& plane, V lead, V left) const {
    const V fastest = hn::Max(trial.airspeed, Splat(this->flight->terminal_airspeed));
    const V y = Inner(plane.normal, trial.velocity);
    const V slowing = LossRate(hn::IfThenElse(y > Splat(0), y, fastest)) * y -
                      Inner(plane.normal, Broadcast(D(), air_.gravity));
    const V overtaking = (plane.gain[0] * plane.gain[0] + plane.gain[1] * plane.gain[1]) *
                         (this->speed + this->speed) / plane.scale;
    return this->SafeStep(
        lead, hn::Neg(plane.closing + step_error_rate_),
        Inner(plane.normal, this->shots.target.acceleration) * Splat(0.5) - overtaking, slowing,
        Splat(2 * air_.drag) * fastest + Splat(air_.damping), trial.time, left);
  }

  // Extrapolates the trial and its `derivatives` by h, and returns the muzzle velocity along the
  // axes that then brings it nearest, as Tangent::TurnToward does in solve/general/shooting.cc.
  HWY_INLINE std::array<V, 2> TurnAfter(V h, const Trial& trial, const Plane& plane,
                                        MissJacobian<D>& derivatives) const {
    const V decay = (trial.rate + Splat(air_.drag / 2) * trial.airspeed) * hn::Abs(h);
    const Triple<V> miss =
        trial.miss + (derivatives.velocity + this->shots.target.acceleration * (h * Splat(0.5)) -
                      trial.acceleration * (h / (Splat(2) + decay * Splat(2.0 / 3)))) *
                         h;
    const V growth = h / (Splat(1) + decay * Splat(0.5));
    derivatives.velocity =
        derivatives.velocity + (this->shots.target.acceleration - trial.acceleration) * h;
    auto& [first, second] = derivatives.jacobian;
    first = first + trial.jacobian_rate[0] * growth;
    second = second + trial.jacobian_rate[1] * growth;

    V a = Inner(first, first);
    V c = Inner(second, second);
    const V stiffness =
        hn::Max(Inner(plane.normal, miss), Splat(0)) * hn::Sqrt((a + c) * Splat(0.5)) / this->speed;
    a = a + stiffness;
    c = c + stiffness;
    const V b = Inner(first, second);
    const V p = Inner(first, miss);
    const V q = Inner(second, miss);
    const V inverse = Splat(1) / (a * c - b * b);
    return {(c * p - b * q) * inverse, (a * q - b * p) * inverse};
  }

  HWY_INLINE void Keep(const MissJacobian<D>& derivatives) {
    for (int i = 0; i < 2; ++i) {
      derivatives_.axes[i] = Blend(this->searching, derivatives.axes[i], derivatives_.axes[i]);
      derivatives_.jacobian[i] =
          Blend(this->searching, derivatives.jacobian[i], derivatives_.jacobian[i]);
    }
    derivatives_.velocity = Blend(this->searching, derivatives.velocity, derivatives_.velocity);
  }

  // Of the next trial. The clock is the m of quadrature-inl.h.
  Triple<V> direction_;
  V clock_;
  // The time up to which the last step was safe.
  V cleared_;
  // The launcher as seen from the moving air.
  LauncherLanes<D> in_air_;
  // The least airspeed of any launch, and by how much the launches' airspeeds differ.
  V slowest_;
  V airspeed_range_;
  // The target's acceleration and gravity, added as lengths.
  V push_;
  // How fast a stepped flight can move away from the continuous one.
  V step_error_rate_;
  MissJacobian<D> derivatives_;
  AirFrame air_;
  bool to_exit_;
};

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_SOLVE_FAST_DRAG_INL_H_
