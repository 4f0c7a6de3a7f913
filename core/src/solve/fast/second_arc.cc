#include "solve/fast/second_arc.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace vorhalt::internal {
namespace {

// In vacuum, the muzzle velocity that hits at the time t is u = a + b + v, with a = p / t,
// b = -gravity t / 2 and v the target's velocity against the shooter's. Then
//   t^2 (u.u)'' = 6 a.a + 2 b.b + 4 v.a,
// which is positive wherever |u| > 2.5 |v|. So a faster shot has at most two arcs. Under drag the
// same is an estimate, with v measured against the air, and the speed at which a shot falls held to
// the same ratio. KernelForDrag.FindsAllArcsAtTheEdgeOfItsConditions tries it.
constexpr double kLeastSpeedRatio = 2.5;
// The target's acceleration, as a share of gravity.
constexpr double kMostAcceleration = 0.25;

// Whether the target is slow enough up to this time.
bool CrossesOnlyTwice(const FlightModel& model, const ArcProblem& problem, double time) {
  const Motion& target = problem.target.start;
  const double pull = Length(model.gravity - model.wind * model.braking());
  const double push = Length(target.acceleration);
  const double airspeed = model.Airspeed(target.velocity);
  const auto falls_faster_than = [&](double speed) {
    return (model.braking() + model.drag * speed) * speed < pull;
  };
  const double least = kLeastSpeedRatio * (airspeed + model.Airspeed(problem.launcher.inherited));
  return least <= problem.speed && falls_faster_than(least) && push <= kMostAcceleration * pull &&
         falls_faster_than(kLeastSpeedRatio * (airspeed + push * time / 2));
}

// In vacuum the two aims at a still target mirror each other about the line that is halfway between
// up and the line of sight. The guess's `flight_time` is the clock m of dynamics/quadrature-inl.h
// at which that shot is back at the target's height. Drag lengthens the part of m that the descent
// takes, for a vertical shot by sqrt(1 + drag speed^2 / gravity).
Arc GuessAtExit(const FlightModel& model, const ArcProblem& problem, const Arc& first) {
  const Motion& target = problem.target.start;
  const Vec3 gravity = model.gravity - model.wind * model.braking();
  const double pull = Length(gravity);
  const Vec3 up = gravity / -pull;
  const Vec3 lead = target.velocity - problem.launcher.inherited;
  const Vec3 halfway = Unit(up + Unit(target.position), up);
  const Vec3 low = first.direction * first.speed - lead;
  const Vec3 direction = Unit(halfway * (2 * Dot(low, halfway)) - low + lead);
  const double climb =
      Dot(direction * first.speed + problem.launcher.inherited - target.velocity, up);
  const double descent = std::max(0.0, climb * climb - 2 * pull * Dot(target.position, up));
  const double stretch = 1 + (model.braking() + model.drag * first.speed) * std::abs(climb) / pull;
  return {(climb + std::sqrt(descent * stretch)) / pull, direction, first.speed};
}

}  // namespace

void AddSecondArcs(const FlightModel& model, std::span<const ArcProblem> problems,
                   std::span<Arcs> arcs, const Budget& budget) {
  // A guess whose clock is 0 is not searched from.
  std::array<Arcs, kBlockSize> exits;
  std::array<bool, kBlockSize> searched = {};
  for (std::size_t i = 0; i < problems.size(); ++i) {
    searched[i] = arcs[i].rest == Arcs::Rest::kUnwanted && CrossesOnlyTwice(model, problems[i], 0);
    exits[i].Add(searched[i] ? GuessAtExit(model, problems[i], arcs[i].arcs[0])
                             : Arc{0, {1, 0, 0}});
  }
  if (std::ranges::count(searched, true) == 0) return;
  RunKernelToExit(model, problems, std::span(exits).first(problems.size()), budget);
  for (std::size_t i = 0; i < problems.size(); ++i) {
    if (!searched[i]) continue;
    Arcs& answer = arcs[i];
    answer.work += exits[i].work;
    if (exits[i].count == 0) continue;
    const Arc& exit = exits[i].arcs[0];
    // Arcs that all but coincide are a graze, which is the general solver's.
    if (exit.flight_time < 1.01 * answer.arcs[0].flight_time ||
        !CrossesOnlyTwice(model, problems[i], exit.flight_time)) {
      continue;
    }
    answer.Add(exit);
    // A target that speeds up may catch up with the shots again, much later.
    if (problems[i].target.start.acceleration == Vec3{}) answer.rest = Arcs::Rest::kNone;
  }
}

}  // namespace vorhalt::internal
