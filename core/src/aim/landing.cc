#include "aim/landing.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "dynamics/linear_flight.h"
#include "dynamics/trial_flight.h"

namespace vorhalt::internal {
namespace {

// For one state in closed form, or besides a trial flight.
constexpr int kStateWork = 10;

}  // namespace

bool LandingSearch::Applies(const Shot& shot) {
  const std::optional<double>& ground = shot.scene.ground_height();
  const Vec3& up = shot.scene.compass().up();
  return ground && Dot(shot.model.gravity, up) < 0;
}

LandingSearch::LandingSearch(const Shot& shot, const FlightModel& model, Budget& budget)
    : shot_(shot), model_(model), budget_(budget) {}

FlightState LandingSearch::StateAt(const Launch& launch, double time) {
  budget_.Spend(kStateWork);
  const Vec3 muzzle = shot_.Muzzle(launch);
  const Vec3 velocity = shot_.Velocity(launch);
  if (time == 0 || budget_.spent()) return {0, muzzle, velocity};
  if (model_.is_linear()) {
    const LinearFlight linear = LinearFlightAt(model_, time);
    if (StaysBelowCap(model_, velocity, linear)) {
      return {time, muzzle + velocity * linear.glide + model_.gravity * linear.fall,
              velocity * linear.glide_rate + model_.gravity * linear.fall_rate};
    }
  }
  TrialFlight trial = {velocity, time};
  FlyTrial(model_, trial, budget_);
  budget_.Spend(trial.work);
  return {time, muzzle + trial.position, trial.velocity};
}

// Newton's method on the height. That is concave in time while the shot falls ever faster, so from
// any time after the apex it converges on the landing.
FlightState LandingSearch::Land(const Launch& launch) {
  constexpr int kMaxIterations = 40;
  const Vec3& up = shot_.scene.compass().up();
  const double ground =
      shot_.scene.ground_height().value_or(0) - Dot(shot_.InWorld({}, launch.time), up);
  const Parabola in_vacuum =
      Motion{shot_.Muzzle(launch), shot_.Velocity(launch), model_.gravity}.Along(up).Minus(ground);
  double time =
      Parabola{std::max(in_vacuum.value, 0.0), in_vacuum.slope, in_vacuum.bend}.FirstFall();
  if (last_time_ > 0 && time > 0) time = std::clamp(last_time_, time / 64, 2 * time);
  FlightState state;
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    state = StateAt(launch, std::min(time, model_.max_time));
    const double height = Dot(state.position, up) - ground;
    const double rate = Dot(state.velocity, up);
    if (state.time == 0 || (state.time == model_.max_time && height > 0)) return state;
    const double wait =
        rate < 0 ? std::clamp(-height / rate, -state.time / 2, state.time) : state.time;
    time = state.time + wait;
    // A short rest of the way needs no further flight. The parabola that stands in for it is off by
    // about the cube of this share, and by less as the search settles and its guesses improve.
    if (std::abs(wait) > (model_.is_linear() ? 1e-4 : 0.01) * time) continue;
    Motion rest = {state.position, state.velocity};
    if (!model_.rule || std::abs(wait) > model_.rule->step)
      rest.acceleration = model_.Acceleration(state.velocity);
    const double late = wait - Dot(rest.acceleration, up) * wait * wait / (2 * rate);
    last_time_ = std::min(state.time + late, model_.max_time);
    const Motion end = rest.From(last_time_ - state.time);
    return {last_time_, end.position, end.velocity};
  }
  return state;
}

double LandingSearch::ClosestDistance(const Launch& launch) {
  const TargetTrack target = shot_.TargetAt(launch.time);
  double least = kInfinity;
  // The rate at which the distance grows.
  const auto receding = [&](const FlightState& state) {
    const Vec3 apart = state.position - target.PositionAt(state.time);
    least = std::min(least, Length(apart));
    return Dot(Unit(apart), state.velocity - target.VelocityAt(state.time));
  };
  const FlightState end = Land(launch);
  const Point first = {0, receding(StateAt(launch, 0))};
  const Point last = {end.time, receding(end)};
  if (first.y < 0 && last.y > 0) {
    FindZero([&](double time) { return receding(StateAt(launch, time)); }, first, last,
             1e-4 * end.time);
  }
  return least;
}

double LandingSearch::MinimizeAlong(const Vec3& across, double step, double distance,
                                    Launch& launch) {
  // Radians.
  constexpr double kPrecision = 1e-4;
  const auto at = [&](double turn) {
    const Launch turned = {Unit(launch.direction + across * turn), launch.speed, launch.time};
    return Point{turn, ClosestDistance(turned)};
  };
  Point low = at(-step);
  Point best = {0, distance};
  Point high = at(step);
  while (std::min(low.y, high.y) < best.y && step < 1) {
    Point& ahead = low.y < high.y ? low : high;
    Point& behind = low.y < high.y ? high : low;
    const double way = ahead.x > best.x ? 1 : -1;
    behind = std::exchange(best, ahead);
    step *= 2;
    ahead = at(best.x + way * step);
  }
  if (best.y <= std::min(low.y, high.y)) {
    best = FindSmoothMinimum([&](double turn) { return at(turn).y; }, low, best, high, kPrecision);
  }
  launch.direction = Unit(launch.direction + across * best.x);
  return best.y;
}

// Starts from the best of a few elevations towards the target.
Vec3 LandingSearch::BestDirection(const Launch& first) {
  const Compass& compass = shot_.scene.compass();
  const TargetTrack target = shot_.TargetAt(first.time);
  Launch best = first;
  double distance = ClosestDistance(best);
  for (const double elevation : {5.0, 25.0, 45.0, 65.0, 85.0}) {
    Launch seed = first;
    double yaw = compass.AnglesOf(first.direction).yaw_degrees;
    for (int pass = 0; pass < 2; ++pass) {
      seed.direction = compass.DirectionOf({elevation, yaw});
      if (shot_.scene.planar()) seed.direction = Unit({seed.direction.x, seed.direction.y, 0});
      const double seed_distance = ClosestDistance(seed);
      if (seed_distance < distance) {
        distance = seed_distance;
        best = seed;
      }
      // The second pass heads for where the target is when the first one lands.
      const double ahead = compass.AnglesOf(target.PositionAt(last_time_)).yaw_degrees;
      if (std::abs(ahead - std::exchange(yaw, ahead)) < 1) break;
    }
  }
  return Descend(best, distance, 0.1);
}

Vec3 LandingSearch::BestDirectionNear(const Launch& near) {
  return Descend(near, ClosestDistance(near), 0.02);
}

// One axis after the other.
Vec3 LandingSearch::Descend(Launch best, double distance, double step) {
  constexpr int kMaxRounds = 6;
  const Compass& compass = shot_.scene.compass();
  for (int round = 0; round < kMaxRounds && !budget_.spent(); ++round, step /= 4) {
    const double before = distance;
    const Vec3 side = shot_.scene.planar()
                          ? Vec3{0, 0, 1}
                          : Unit(Cross(compass.up(), best.direction), compass.forward());
    distance = MinimizeAlong(Cross(best.direction, side), step, distance, best);
    if (shot_.scene.planar()) break;
    distance = MinimizeAlong(side, step, distance, best);
    if (distance > before * (1 - 1e-5)) break;
  }
  return best.direction;
}

}  // namespace vorhalt::internal
