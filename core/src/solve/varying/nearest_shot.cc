#include "solve/varying/nearest_shot.h"

#include <algorithm>
#include <array>

#include "math/roots.h"
#include "solve/varying/direct_arc.h"
#include "solve/varying/newton.h"

namespace vorhalt::internal {
namespace {

// Degrees: the spacing of the fan of aims that the search starts from, and its last step.
constexpr int kFanSpacing = 30;
constexpr double kLastStep = 1e-3;
// Seconds. Times grow by a ratio, so they cannot start at or next to 0. They would for a target at
// the pivot, and where the search follows a nearest point back to the launch.
constexpr double kEarliestTime = 1e-12;

struct Attempt {
  Angles angles = {};
  // The flight time and the distance.
  Point nearest = {0, kInfinity};
};

// Looks at times that grow by `ratio`, and then about the best of them.
Attempt Try(const ShotFamily& family, const Angles& angles, const Span& times, double ratio) {
  DenseFlight flight = family.Fly(angles);
  const auto distance = [&](double time) {
    return Length(flight.At(time).position - family.problem.target.PositionAt(time));
  };
  const double first = std::max(times.from, kEarliestTime);
  Point best = {first, distance(first)};
  for (double time = first; time < times.to;) {
    time = std::min(time * ratio, times.to);
    const Point next = {time, distance(time)};
    if (next.y < best.y) best = next;
  }
  return {angles, FindMinimum(distance, best.x / ratio, best,
                              std::min(best.x * ratio, family.model.max_time), 1e-5 * best.x)};
}

}  // namespace

Proximity FindNearestShot(const FlightModel& model, const ArcProblem& problem, Budget& budget) {
  const bool planar = model.varying.planar;
  const Vec3& start = problem.target.start.position;
  std::int64_t work = 0;
  const ShotFamily family = {model, problem, CompassAbout(model, Unit(start)), work, budget};
  const double ahead = family.compass.AnglesOf(start).yaw_degrees;
  const Span all_times = {SoonestMeeting(model, problem) / 64, model.max_time};

  Attempt best;
  const auto improves = [&](const Attempt& attempt) {
    const bool better = attempt.nearest.y < best.nearest.y && !family.exhausted();
    if (better) best = attempt;
    return better;
  };
  for (int yaw = 0; yaw < 360; yaw += kFanSpacing) {
    for (const double elevation : {0, 45, -45}) {
      if (elevation != 0 && (planar || yaw % 90 != 0)) break;
      improves(Try(family, {elevation, ahead + yaw}, all_times, 1.2));
    }
  }
  // A pattern search.
  constexpr std::array<Angles, 4> kWays = {{{0, 1}, {0, -1}, {1, 0}, {-1, 0}}};
  for (double step = kFanSpacing / 2.0; step > kLastStep && !family.exhausted();) {
    const auto improves_by = [&](const Angles& way) {
      const Angles angles = {best.angles.elevation_degrees + way.elevation_degrees * step,
                             best.angles.yaw_degrees + way.yaw_degrees * step};
      const double time = best.nearest.x;
      return improves(Try(family, angles, {time / 1.5, std::min(time * 1.5, model.max_time)}, 1.1));
    };
    if (std::none_of(kWays.begin(), kWays.end() - (planar ? 2 : 0), improves_by)) step /= 3;
  }
  budget.Spend(work);

  const Vec3 toward = Unit(start);
  const double gap_at_launch = Length(start - problem.launcher.Muzzle(toward));
  if (gap_at_launch <= best.nearest.y)
    return {.side = Proximity::Side::kOutside, .gap = gap_at_launch, .direction = toward};
  return {.side = Proximity::Side::kOutside,
          .time = best.nearest.x,
          .gap = best.nearest.y,
          .direction = family.compass.DirectionOf(best.angles)};
}

}  // namespace vorhalt::internal
