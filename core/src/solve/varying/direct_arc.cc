#include "solve/varying/direct_arc.h"

#include <algorithm>
#include <cmath>

#include "solve/varying/newton.h"

namespace vorhalt::internal {
namespace {

// The shots of all aims form a surface at each time, the wavefront. Newton's method finds some arc.
// Along that arc's flight, the wavefront has a tangent plane at each earlier time. If the target
// was always well ahead of those planes, and the wavefront is nearly convex, no other shot can have
// met it. The constants say what "well" and "nearly" are. With laxer ones, RocketAccuracy finds
// planted shots that come before the answer.

// The least lead over the plane, as a share of the target's distance along it.
constexpr double kLeastLead = 0.25;
// The most that one way of turning the aim may move the shot, over another.
constexpr double kMostStretch = 2.5;
// Radians: the most that spin may turn the velocity.
constexpr double kMostTurn = 1.5;
// The times at which the planes are looked at: at least, and at most where the target is on a
// curve.
constexpr int kLeastLooks = 6;
constexpr int kMostLooks = 200;

// Degrees: the longest step of Newton's method.
constexpr double kReach = 25;

// The target as seen from the wavefront's tangent plane at one shot.
struct View {
  // Ahead of the plane, and along it.
  double lead = 0;
  double aside = 0;
  double lead_rate = 0;
  // The ratio of the Jacobian's singular values s, as s1 / s2 + s2 / s1.
  double stretch = 0;
};

View ViewAt(NewtonSolver& newton, const TargetTrack& track, double time) {
  const FlightState shot = newton.flight().At(time);
  const Motion target = track.From(time);
  const auto [by_elevation, by_yaw] = newton.jacobian().At(time);
  const Vec3 area = Cross(by_yaw, by_elevation);
  const Vec3 normal = Unit(area);
  const Vec3 apart = target.position - shot.position;
  return {Dot(apart, normal), Length(Across(apart, normal)),
          Dot(target.velocity - shot.velocity, normal),
          (Dot(by_elevation, by_elevation) + Dot(by_yaw, by_yaw)) / (Length(area) + kTiny)};
}

// Roughly when the first aim's plane overtakes the target. Empty if it falls behind.
std::optional<double> TimeOfPassing(NewtonSolver& newton, const ShotFamily& family, double time) {
  constexpr int kMaxTimes = 20;
  const double horizon = family.model.max_time;
  for (int i = 0, receding = 0; i < kMaxTimes && receding < 3 && !family.exhausted(); ++i) {
    const View view = ViewAt(newton, family.problem.target, time);
    const double wait = view.lead_rate < 0 ? -view.lead / view.lead_rate : kInfinity;
    if (view.lead <= 0 || wait < 0.1 * time || time == horizon) return time;
    receding += view.lead_rate < 0 ? 0 : 1;
    time = std::min(time + std::min(wait, time), horizon);
  }
  return std::nullopt;
}

// Backspin has the opposite axis beyond the vertical, so the wavefront overlaps itself there. If
// spin moves a shot by at most d, it does so only within 2 d of where a vertical shot would be.
bool IsClearOfOverlap(NewtonSolver& newton, const VaryingForces& forces, const Arc& arc) {
  const double end = arc.flight_time;
  const double way = newton.flight().PathTo(newton.flight().At(end)) + forces.most_wind * end;
  const Spin& spin = forces.spin;
  const double rate = forces.most_turn * std::abs(spin.backspin) /
                      std::sqrt(Square(spin.backspin) + Square(spin.sidespin));
  const double moved = rate * end * DecayOver(spin.decay * end).second * way;
  const double reach = Length(newton.jacobian().At(end).by_elevation) / kRadiansPerDegree;
  return Length(Across(arc.direction, forces.up)) * reach > 2 * moved;
}

bool IsFirst(NewtonSolver& newton, const ShotFamily& family, const Arc& arc) {
  const VaryingForces& forces = family.model.varying;
  const double end = arc.flight_time;
  if (forces.most_turn * end * DecayOver(forces.spin.decay * end).first > kMostTurn ||
      (forces.spin.backspin != 0 && !IsClearOfOverlap(newton, forces, arc))) {
    return false;
  }
  const TargetTrack& target = family.problem.target;
  const Vec3 start = target.start.position - family.problem.launcher.Muzzle(arc.direction);
  View view = {Dot(start, arc.direction), Length(Across(start, arc.direction))};
  double time = 0;
  for (int look = 0; look < kMostLooks; ++look) {
    const double spare = view.lead - kLeastLead * view.aside;
    if (!(spare > 0 && view.stretch < kMostStretch + 1 / kMostStretch)) return false;
    // The last look is close to the end, where lead and distance both shrink in step.
    const double left = end - time;
    const double wanted =
        left < end / (4 * kLeastLooks) ? left : std::min(end / kLeastLooks, 0.8 * left);
    const double step = target.TimeWithin(time, spare / 4, wanted);
    if (step >= left) return true;
    time += step;
    view = ViewAt(newton, target, time);
  }
  return false;
}

}  // namespace

double SoonestMeeting(const FlightModel& model, const ArcProblem& problem) {
  const Motion& target = problem.target.start;
  const Launcher& launcher = problem.launcher;
  const double distance = Length(target.position);
  const double gap = std::max(
      distance - std::sqrt(Square(launcher.barrel) + launcher.offset_squared()), 1e-9 * distance);
  const double speed = problem.speed + Length(launcher.inherited) + Length(target.velocity) +
                       model.varying.most_wind;
  const double push = model.varying.thrust + Length(model.gravity) + Length(target.acceleration);
  return std::min(Parabola{gap, -speed, -push / 2}.FirstFall(), model.max_time);
}

std::optional<Arc> FindDirectArc(const FlightModel& model, const ArcProblem& problem,
                                 std::int64_t& work, const Budget& budget) {
  const double soonest = SoonestMeeting(model, problem);
  const Motion unpowered = {
      {}, problem.launcher.inherited, model.varying.ignores_gravity ? Vec3{} : model.gravity};
  const Vec3 ahead = Unit(problem.target.PositionAt(soonest) - unpowered.PositionAt(soonest));
  const ShotFamily family = {model, problem, CompassAbout(model, ahead), work, budget};
  NewtonSolver newton(family, family.compass.AnglesOf(ahead), {kReach, kReach}, Precision::kCoarse);
  const std::optional<double> guess = TimeOfPassing(newton, family, soonest);
  const std::optional<Arc> arc = guess ? newton.Solve(*guess) : std::nullopt;
  return arc && IsFirst(newton, family, *arc) && !family.exhausted() ? arc : std::nullopt;
}

std::optional<Arc> FindArcNear(const FlightModel& model, const ArcProblem& problem,
                               const Arc& guess, std::int64_t& work, const Budget& budget) {
  const ShotFamily family = {model, problem, CompassAbout(model, guess.direction), work, budget};
  return NewtonSolver(family, family.compass.AnglesOf(guess.direction), {kReach, kReach},
                      Precision::kCoarse)
      .Solve(guess.flight_time);
}

}  // namespace vorhalt::internal
