// While the target is outside the reachable set, trials are fired at full speed and steered to the
// point of the boundary that is nearest the target. The speed that would hit is never solved for
// there, since under drag it grows exponentially with the distance.
//
// While the target is inside, Newton's method follows the slower muzzle velocity that hits at each
// time. The target leaves the set when that velocity reaches the weapon's speed.
#include "solve/general/shooting.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {

// The tangent plane of the boundary at a full-speed trial. Turning the muzzle velocity along two
// axes across the aim moves the end of the flight along `first_` and `second_`.
class ShootingSolver::Tangent {
 public:
  Tangent(const Matrix& jacobian, const Vec3& direction, double speed)
      : axes_(AxesAbout(direction)),
        first_(jacobian.Times(axes_.x)),
        second_(jacobian.Times(axes_.y)),
        speed_(speed) {
    const Vec3 area = Cross(first_, second_);
    const double size = Length(area) + kTiny;
    normal_ = area / size;
    scale_ = std::sqrt(size);
    curvature_ = std::max(scale_, Dot(normal_, jacobian.Times(direction))) / speed;
  }

  const Vec3& direction() const { return axes_.z; }
  const Vec3& normal() const { return normal_; }
  // How far the end moves for each unit of sideways muzzle velocity.
  double scale() const { return scale_; }

  // The sideways muzzle velocity u that brings the end nearest to `miss`. It minimizes |J u -
  // miss|^2 + stiffness |u|^2, where J has the columns `first_` and `second_`. The second term is
  // the curvature of the boundary, which bends away from a target that is `gap` ahead of it.
  Vec3 TurnToward(const Vec3& miss, double gap) const {
    const double stiffness = std::max(gap, 0.0) * curvature_;
    const double a = Dot(first_, first_) + stiffness;
    const double b = Dot(first_, second_);
    const double c = Dot(second_, second_) + stiffness;
    const double p = Dot(first_, miss);
    const double q = Dot(second_, miss);
    return (axes_.x * (c * p - b * q) + axes_.y * (a * q - b * p)) / (a * c - b * b + kTiny);
  }

  Vec3 Turned(const Vec3& turn) const { return Unit(axes_.z * speed_ + turn); }

 private:
  Matrix axes_;
  Vec3 first_;
  Vec3 second_;
  double speed_;
  Vec3 normal_;
  double scale_;
  double curvature_;
};

namespace {

// The trust region: a change of the muzzle velocity, cut to the size at which the Jacobian still
// predicts its effect.
Vec3 Trusted(const Vec3& change, double nonlinearity) {
  return change / std::max(1.0, Length(change) * nonlinearity / 0.7);
}

// The dent that is assumed wherever the cap has acted, in the measure of DentRatio. It is an
// estimate. PlantedTest with the family SpeedCap loses shots if it is too small.
constexpr double kCapDent = 0.1;

}  // namespace

TrialFlight* ShootingSolver::Prepare(double time, bool allow_coarse) {
  if (time <= sphere_until_) return nullptr;
  if (time == latest_.time) {
    AimFrom(Iterate(latest_), time);
  } else if (sure_.time > 0) {
    AimFrom(sure_, time);
  } else if (suggested_ && latest_.time == 0) {
    latest_.full_speed = true;
    latest_.muzzle_velocity = *suggested_ * problem_->speed;
  } else {
    const SphereView view = GuessViewFromSphere(*model_, *problem_, time);
    const double radius = problem_->launcher.barrel + problem_->speed * view.linear.glide;
    const double share = Length(view.position) / radius;
    latest_.full_speed = !model_->is_linear() || share > 0.9;
    latest_.muzzle_velocity =
        Unit(view.position) * (problem_->speed * (latest_.full_speed ? 1 : share));
  }
  trial_.coarse = allow_coarse && !model_->rule && latest_.time > 0 && time > 1.04 * latest_.time;
  latest_.time = time;
  trial_.time = time;
  trial_.launch_velocity = problem_->launcher.Velocity(latest_.muzzle_velocity);
  return &trial_;
}

// Chooses the next muzzle velocity. It extrapolates the flight of `known` to `time`, and corrects
// for the miss that this predicts. Drag and damping make the acceleration decay meanwhile, by about
// exp(-decay).
void ShootingSolver::AimFrom(const Iterate& known, double time) {
  const double speed = problem_->speed;
  const double h = time - known.time;
  const double decay = model_->SlowingRate(known.velocity, 1.5) * std::abs(h);
  const Vec3 miss = known.miss + problem_->target.PositionAt(time) -
                    problem_->target.PositionAt(known.time) -
                    (known.velocity + known.acceleration * (h / (2 + decay * 2 / 3))) * h;
  const Matrix jacobian = h < 0 ? Matrix{{}, {}, {}}.Plus(known.jacobian, time / known.time)
                                : known.jacobian.Plus(known.jacobian_rate, h / (1 + decay / 2));
  // The change of speed over which the flight is about linear. A target that is inside by only a
  // small share of it still gets a trial at full speed.
  const double range = speed / std::max(1.0, speed * known.nonlinearity);
  if (known.full_speed) {
    const Tangent tangent(jacobian, known.muzzle_velocity / speed, speed);
    const double gap = Dot(tangent.normal(), miss);
    if (gap > -0.02 * range * tangent.scale()) {
      const Vec3 turn = Trusted(tangent.TurnToward(miss, gap), known.nonlinearity);
      latest_.muzzle_velocity = tangent.Turned(turn) * speed;
      latest_.full_speed = true;
      return;
    }
  }
  const Vec3 change = InverseOf(known, jacobian).TransposedTimes(miss);
  const Vec3& inherited = problem_->launcher.inherited;
  const double cap = model_->cap() > 0 ? model_->cap() : kInfinity;
  Vec3 next = known.muzzle_velocity;
  if (Length(next + inherited) > cap) next = Unit(next + inherited) * cap - inherited;
  next = next + Trusted(change, known.nonlinearity);

  const bool at_cap = Length(next + inherited) > cap - 0.005 * range;
  latest_.full_speed = at_cap || !(Length(next) < speed - 0.005 * range);
  if (at_cap) {
    // All launches along one line that are above the cap fly alike, so take the full-speed one.
    const Vec3 line = Unit(next + inherited);
    const double aside = Length(Across(inherited, line));
    const double forward = std::sqrt(std::max(0.0, speed * speed - aside * aside));
    next = line * (Dot(inherited, line) + forward) - inherited;
  }
  latest_.muzzle_velocity = latest_.full_speed ? Unit(next) * speed : next;
}

// A matrix whose TransposedTimes turns a miss into a change of the muzzle velocity. Above the cap
// more speed has no effect and the Jacobian is singular, so its column along the aim is replaced by
// the one that a sphere would have.
Matrix ShootingSolver::InverseOf(const Iterate& iterate, Matrix jacobian) const {
  if (iterate.capped && iterate.full_speed) {
    const Vec3 d = iterate.muzzle_velocity / problem_->speed;
    const Tangent tangent(jacobian, d, problem_->speed);
    const Vec3 mend = tangent.normal() * tangent.scale() - jacobian.Times(d);
    jacobian = jacobian.Plus({mend * d.x, mend * d.y, mend * d.z}, 1);
  }
  return Regularized(jacobian).InverseTransposed();
}

Proximity ShootingSolver::Read(const ProximityQuery& query) {
  if (query.time <= sphere_until_) {
    Proximity proximity = ProximityToSphere(*model_, *problem_, query);
    // From inside, the sphere's safe step does not allow for the cap, so it ends where the cap may
    // begin to act.
    if (model_->rule &&
        (proximity.side == Proximity::Side::kInside ||
         (proximity.side == Proximity::Side::kOnBoundary && proximity.gap_rate <= 0))) {
      proximity.safe_step =
          std::min(proximity.safe_step, sphere_until_ - proximity.time + model_->rule->step);
    }
    return proximity;
  }
  work_ += trial_.work;
  Proximity proximity = {.time = query.time, .tolerance = kShootingTolerance * trial_.reach};
  if (trial_.work > kMaxTrialWork) return proximity;

  const double speed = problem_->speed;
  const double barrel_time = problem_->launcher.barrel / speed;
  const Motion target = problem_->target.From(query.time);
  Iterate& iterate = latest_;
  iterate.miss = target.position - trial_.position - iterate.muzzle_velocity * barrel_time;
  iterate.velocity = trial_.velocity;
  iterate.acceleration = model_->Acceleration(trial_.velocity);
  if (trial_.capped && Length(iterate.velocity) > 0.999 * model_->cap()) {
    iterate.acceleration = Across(iterate.acceleration, Unit(iterate.velocity));
  }
  iterate.jacobian = trial_.jacobian.Plus({}, barrel_time);
  iterate.jacobian_rate = trial_.jacobian_rate;
  if (problem_->launcher.has_offset()) AddBarrelOffset();
  iterate.capped = trial_.capped;
  iterate.nonlinearity = Nonlinearity(*model_, trial_);
  if (iterate.capped && !iterate.full_speed) {
    // The effect of the speed fades as the launch nears the cap.
    const double faded = std::max(0.0, 1 - Isotropy(trial_.jacobian));
    iterate.nonlinearity += faded / (1.1 * model_->cap() - Length(trial_.launch_velocity));
  }

  // `doubt` below is how much nearer the boundary could be at the aim to which this one has yet to
  // turn.
  if (iterate.full_speed) {
    const Tangent tangent(iterate.jacobian, iterate.muzzle_velocity / speed, speed);
    proximity.gap = Dot(tangent.normal(), iterate.miss);
    proximity.gap_rate = Dot(tangent.normal(), target.velocity - iterate.velocity);
    proximity.direction = tangent.direction();
    if (Settle(tangent, query, proximity)) {
      proximity.side = Proximity::Side::kOnBoundary;
      if (proximity.gap_rate > 0) {
        proximity.safe_step = SafeStepFrom(SupportPlaneAt(tangent), proximity, proximity.tolerance);
      }
    } else if (proximity.gap > 0) {
      const SupportPlane plane = SupportPlaneAt(tangent);
      const double turn = Length(tangent.TurnToward(iterate.miss, proximity.gap));
      const double doubt =
          std::min(plane.dent_depth, Square(turn) * plane.dent_depth / Square(speed) * 4);
      proximity.direction_error = turn / speed;
      if (proximity.gap > 2 * doubt + proximity.tolerance / 2) {
        proximity.side = Proximity::Side::kOutside;
        proximity.safe_step =
            SafeStepFrom(plane, proximity, SpareLead(proximity.gap - doubt, query));
      }
    }
  }
  const bool entering = proximity.side == Proximity::Side::kOnBoundary && proximity.gap_rate <= 0;
  if (entering || (proximity.side == Proximity::Side::kUnsure && proximity.gap <= 0)) {
    ReadFromInside(proximity);
  }
  // A coarse flight cannot tell the side of a target that is close to the boundary.
  if (trial_.coarse && (proximity.side == Proximity::Side::kOnBoundary ||
                        std::abs(proximity.gap) < 30 * kCoarseTrialError * trial_.reach)) {
    proximity.side = Proximity::Side::kUnsure;
  }
  if (proximity.side != Proximity::Side::kUnsure) sure_ = iterate;
  return proximity;
}

// Like the barrel, its offset is scaled with the muzzle velocity.
void ShootingSolver::AddBarrelOffset() {
  const Launcher& launcher = problem_->launcher;
  const double speed = problem_->speed;
  const Vec3 direction = Unit(latest_.muzzle_velocity);
  const Vec3 offset = launcher.Offset(direction);
  const double reach = speed * latest_.jacobian.Trace() / 3;
  const auto column = [&](const Vec3& axis) {
    return launcher.OffsetChange(direction, Across(axis, direction), reach) +
           offset * Dot(axis, direction);
  };
  const Matrix axes;
  latest_.miss = latest_.miss - offset * (Length(latest_.muzzle_velocity) / speed);
  latest_.jacobian =
      latest_.jacobian.Plus({column(axes.x), column(axes.y), column(axes.z)}, 1 / speed);
}

double ShootingSolver::SafeStepFrom(const SupportPlane& plane, const Proximity& proximity,
                                    double lead) const {
  return SafeStepOnCurve(*model_, problem_->target, proximity, lead,
                         [&](double share) { return SafeStepOutside(plane, share * lead); });
}

// Returns whether the trial hits, or one Newton step in time and aim from it does. That step needs
// no further flight if its second-order terms, summed in `neglected`, are well below the tolerance.
bool ShootingSolver::Settle(const Tangent& tangent, const ProximityQuery& query,
                            Proximity& proximity) const {
  const Iterate& iterate = latest_;
  const double miss = Length(iterate.miss);
  const bool hits = miss <= proximity.tolerance;
  if (trial_.capped || problem_->launcher.has_offset() ||
      !(std::abs(proximity.gap) < query.leeway * std::abs(proximity.gap_rate))) {
    return hits;
  }
  const double wait = -proximity.gap / proximity.gap_rate;
  const double time = iterate.time + wait;
  const Motion target = problem_->target.From(iterate.time);
  double lag = std::abs(wait) / 2;
  if (model_->rule &&
      ClockAt(*model_->rule, time).steps != ClockAt(*model_->rule, iterate.time).steps) {
    lag += model_->rule->cycle_time();
  }
  const double push = Length(target.acceleration) + Length(model_->gravity) +
                      Length(iterate.acceleration - model_->gravity);
  const double allowed = hits ? miss / 4 : proximity.tolerance / 4;
  double neglected = push * std::abs(wait) * lag;
  if (time > model_->max_time || neglected > allowed) return hits;
  if (problem_->target.curve != nullptr) {
    neglected += Length(problem_->target.PositionAt(time) - target.PositionAt(wait));
  }

  const Vec3 closing = target.velocity - iterate.velocity;
  const Vec3 turn = tangent.TurnToward(iterate.miss + closing * wait, 0);
  neglected += Length(iterate.jacobian_rate.Times(turn)) * std::abs(wait) +
               tangent.scale() * Dot(turn, turn) * (1 / problem_->speed + 2 * iterate.nonlinearity);
  if (!(neglected <= allowed)) return hits;
  // The turned launch may be clipped by a cap that the trial only just stayed under.
  const double fastest = Length(trial_.launch_velocity) + Length(turn) +
                         Length(model_->gravity) * model_->rule.value_or(StepRule{}).cycle_time();
  if (model_->cap() > 0 && fastest > model_->cap()) return hits;
  proximity.time = time;
  proximity.direction = tangent.Turned(turn);
  return true;
}

// The nearest shot is the farthest along the normal. A neighbour whose muzzle velocity is turned by
// u is behind it by about scale |u|^2 / (2 speed), and gains on it by (gain . u) h. The best u
// gains |gain|^2 speed h^2 / (2 scale), and no u gains more than speed (|gain| - gain . aim) h. For
// safety the first bound is taken four times and the second twice.
//
// The boundary is dented where the wind's DentRatio exceeds its own curvature. A cap also creases
// it, between the shots that are clipped in one step and those that are clipped in the next.
SupportPlane ShootingSolver::SupportPlaneAt(const Tangent& tangent) const {
  const Iterate& iterate = latest_;
  const double speed = problem_->speed;
  const Motion target = problem_->target.From(iterate.time);
  SupportPlane plane =
      SupportPlaneOf(*model_, target, tangent.normal(), iterate.velocity, iterate.time);
  const Vec3 gain = iterate.jacobian_rate.TransposedTimes(tangent.normal());
  const Vec3 sideways_gain = Across(gain, tangent.direction());
  plane.overtaking_bend = 2 * Dot(sideways_gain, sideways_gain) * speed / tangent.scale();
  plane.overtaking_slope = 2 * speed * (Length(gain) - Dot(gain, tangent.direction()));

  const double by_wind = DentRatio(*model_, speed, problem_->launcher.inherited, iterate.time);
  const double dent =
      std::max(0.0, by_wind - Isotropy(iterate.jacobian) / 2) + (iterate.capped ? kCapDent : 0);
  const double size = tangent.scale() * speed;
  const Vec3 sliding = Across(target.velocity - iterate.velocity, tangent.normal());
  plane.dent_bend = dent * Dot(sliding, sliding) / size;
  plane.dent_depth = std::min(dent, 1.0) * size / 2;
  return plane;
}

// Works in the space of muzzle velocities. There the target is the velocity u that hits it, and the
// boundary is the sphere |u| = speed. Scaled by the mean growth of the Jacobian, u moves much as a
// target does in vacuum, so SafeStepInside applies.
void ShootingSolver::ReadFromInside(Proximity& proximity) const {
  const Iterate& iterate = latest_;
  const double speed = problem_->speed;
  const Motion target = problem_->target.From(iterate.time);
  const Matrix inverse = InverseOf(iterate, iterate.jacobian);
  const auto undo = [&](const Vec3& v) { return inverse.TransposedTimes(v); };
  const bool on_boundary = proximity.side == Proximity::Side::kOnBoundary;
  const Vec3 change = on_boundary ? Vec3{} : undo(iterate.miss);
  const Vec3 needed = iterate.muzzle_velocity + change;
  const Vec3 drift = undo(target.velocity - iterate.velocity);
  const Vec3 outward = Unit(needed);
  // Muzzle speed for each unit of gap.
  const double exchange = Length(inverse.Times(outward));

  // No launch gets past the cap either, which is a second sphere.
  const bool below_cap = model_->cap() > 0 && !iterate.full_speed;
  const Vec3 launch = problem_->launcher.Velocity(needed);
  const double under_cap = model_->cap() - Length(launch);
  const double cap_spare = below_cap ? under_cap : kInfinity;
  // A cap that clips the shot's fall can take all effect from a faster launch, which this trial's
  // derivatives do not show. Only a trial that almost hits proves anything then.
  const double doubt =
      Dot(change, change) * iterate.nonlinearity +
      (below_cap && model_->MayReachCap(speed, problem_->launcher.inherited) ? 2 * Length(change)
                                                                             : 0);
  double depth = proximity.tolerance * exchange;
  if (!on_boundary) {
    const double spare = speed - Length(needed);
    const bool sure = std::min(spare, cap_spare) > 2 * doubt + depth / 4;
    if (!sure || Length(change) * iterate.nonlinearity > 0.5) {
      ReadWithinBarrel(proximity);
      return;
    }
    depth = spare - doubt;
    proximity.side = Proximity::Side::kInside;
    proximity.gap = -spare / exchange;
    proximity.gap_rate = Dot(outward, drift) / exchange;
  }

  const Matrix& rate = iterate.jacobian_rate;
  const double growth = (undo(rate.x).x + undo(rate.y).y + undo(rate.z).z) / 3;
  const double own = Length(undo(target.acceleration)) +
                     2 * Length(drift * growth - undo(rate.Times(drift))) +
                     Dot(drift, drift) * iterate.nonlinearity;
  // Other shots differ from this one in velocity by up to 2 speed growth, so drag and damping slow
  // them differently.
  const double slowing = model_->SlowingRate(iterate.velocity, 1);
  const double pull = Length(undo(iterate.acceleration)) + 2 * slowing * speed * std::abs(growth);
  const EnclosingSphere sphere = {.position = needed,
                                  .velocity = drift + needed * growth,
                                  .radius = speed,
                                  .growth = speed * growth,
                                  .target_push = own,
                                  .push = own + pull,
                                  .force = model_->rule && model_->rule->cycle_steps > 1
                                               ? pull + Length(undo(model_->gravity))
                                               : pull};
  EnclosingSphere cap = sphere;
  cap.position = launch;
  cap.velocity = drift + launch * growth;
  cap.radius = model_->cap();
  cap.growth = model_->cap() * growth;
  const double gap = std::max(0.0, std::min(depth, cap_spare - doubt)) / exchange;
  proximity.safe_step =
      SafeStepOnCurve(*model_, problem_->target, proximity, gap, [&](double share) {
        const double step = SafeStepInside(*model_, sphere, share * depth, iterate.time);
        // A target that enters at full speed may still leave through the cap.
        if (!below_cap && under_cap <= 2 * doubt + 1e-3 * model_->cap()) return step;
        return std::min(step,
                        SafeStepInside(*model_, cap, share * (under_cap - doubt), iterate.time));
      });
}

// Clipped launches along one line fly alike, but leave a barrel from different points. So just
// inside the boundary lies a shell, up to two barrels thick, that no launch below the cap reaches
// and in which Newton's method finds nothing. There the gap is taken from the full-speed trial, and
// the target may close half of it at the speeds of both.
void ShootingSolver::ReadWithinBarrel(Proximity& proximity) const {
  const double depth = -proximity.gap;
  if (!latest_.full_speed || model_->cap() == 0 || Length(trial_.launch_velocity) < model_->cap() ||
      depth > 2 * problem_->launcher.barrel || Length(latest_.miss) > 1.1 * depth) {
    return;
  }
  const Motion target = problem_->target.From(latest_.time);
  proximity.side = Proximity::Side::kInside;
  proximity.safe_step =
      SafeStepOnCurve(*model_, problem_->target, proximity, depth / 2, [&](double share) {
        return Parabola{share * depth / 2, -Length(target.velocity) - model_->cap(),
                        -Length(target.acceleration) / 2}
            .FirstFall();
      });
}

}  // namespace vorhalt::internal
