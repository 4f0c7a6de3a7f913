// The closest possible shot is where the target is nearest the front. If a limit, cover or the
// turret stands in the way of that shot, a search over directions takes over.
#include "aim/near_miss.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "aim/choice.h"
#include "aim/lobs.h"
#include "aim/shooting.h"
#include "flight/landmarks.h"
#include "flight/sweep.h"
#include "math/elementary.h"
#include "math/search.h"

namespace vorhalt::internal {
namespace {

constexpr int kMaxReadings = 400;
constexpr int kMaxSteerings = 20;
// On the search over directions: its flights, and the pieces that they may have together.
constexpr int kMaxFlights = 3000;
constexpr std::int64_t kMaxPieces = 4'000'000;
// Of the first directions, this many of the best are improved.
constexpr std::size_t kSeeds = 3;

// Marches as the intercept does, with steps that cannot hide a gap below the least so far.
Reading NearestFront(const FlightModel& model, const Engagement& engagement) {
  Front front(model, engagement);
  Reading best = front.Read({});
  const auto read = [&](double time) {
    Reading reading;
    for (int steering = 0; steering < kMaxSteerings && !front.exhausted(); ++steering) {
      if (Probe* probe = front.Prepare(time)) FlyProbe(model, *probe);
      reading = front.Read({.time = time, .margin = best.gap});
      if (reading.place != Reading::Place::kUnsure && reading.direction_error < 1e-5) break;
    }
    // A direction that has not converged makes the gap look smaller than it is.
    const bool sound = reading.place == Reading::Place::kOutside && reading.direction_error < 1e-2;
    if (sound && reading.gap < best.gap) best = reading;
    return reading;
  };

  Reading last = front.Read({.margin = best.gap});
  for (int count = 0; count < kMaxReadings && last.time < model.max_time; ++count) {
    if (last.gap_rate >= 0 && last.time + last.safe_step > model.max_time) break;
    const Reading next = read(std::min(last.time + last.safe_step, model.max_time));
    if (next.place != Reading::Place::kOutside) break;
    if (last.gap_rate < 0 && next.gap_rate > 0) {
      FindZero([&](double time) { return time > 0 ? read(time).gap_rate : last.gap_rate; },
               {last.time, last.gap_rate}, {next.time, next.gap_rate},
               (model.drag > 0 ? 1e-6 : 1e-10) * next.time);
    }
    last = next;
  }
  return best;
}

struct Approach {
  Launch launch = {};
  // The flight time and the distance.
  Point closest = {0, kInfinity};
};

class DirectionSearch {
 public:
  DirectionSearch(const Shot& shot, double speed, double fire_delay)
      : shot_(shot), mount_(shot), speed_(speed), fire_delay_(fire_delay) {}

  // Flies the permitted direction that is nearest to `wish`.
  Approach Fly(const Vec3& wish) {
    Vec3 direction = mount_.Clamp(wish);
    if (shot_.level.planar()) {
      if (std::abs(direction.z) > 1e-12) return {};
      direction.z = 0;
    }
    const Launch launch = {direction, speed_, std::max(fire_delay_, mount_.TurnTime(direction))};
    const Motion target = shot_.TargetAt(launch.time);
    Point closest = ClosestUntil(launch, target, shot_.model.max_time);
    if (shot_.level.has_cover()) {
      const Ending ending = Sweep(shot_, launch, TargetIs::kAbsent, closest.x);
      if (ending.impact) closest = ClosestUntil(launch, target, ending.time);
    }
    ++flights_;
    return {launch, closest};
  }

  // From `ideal`, and from a fan of directions all round.
  Approach Search(const Approach& ideal, const Vec3& ideal_direction) {
    std::vector<Approach> seeds = {ideal};
    const Compass& compass = shot_.level.compass();
    const double yaw = compass.AnglesOf(ideal_direction).yaw_degrees;
    if (shot_.level.planar()) {
      for (int degrees = 0; degrees < 360 && !spent(); degrees += 3) {
        const SinCos turn = SinCosDegrees(degrees);
        seeds.push_back(Fly({turn.cos, turn.sin, 0}));
      }
    } else {
      for (const int aside : {0, -8, 8, -20, 20, -45, 45, -90, 90, -135, 135, 180}) {
        for (int elevation = -85; elevation < 90 && !spent(); elevation += aside == 0 ? 5 : 17) {
          seeds.push_back(Fly(compass.DirectionOf({static_cast<double>(elevation), yaw + aside})));
        }
      }
    }
    std::stable_sort(seeds.begin(), seeds.end(), [](const Approach& a, const Approach& b) {
      return a.closest.y < b.closest.y;
    });

    Approach best = seeds.front();
    std::vector<Vec3> started;
    for (const Approach& seed : seeds) {
      if (started.size() == kSeeds || seed.closest.y == kInfinity) break;
      const auto close = [&](const Vec3& d) { return Dot(d, seed.launch.direction) > 0.97; };
      if (std::any_of(started.begin(), started.end(), close)) continue;
      started.push_back(seed.launch.direction);
      const Approach improved = Improve(seed);
      if (improved.closest.y < best.closest.y) best = improved;
    }
    return best;
  }

 private:
  bool spent() const { return flights_ >= kMaxFlights || pieces_ >= kMaxPieces; }

  Point ClosestUntil(const Launch& launch, const Motion& target, double until) {
    Flight flight = FlightOf(shot_, launch);
    const Point closest = ClosestPoint(flight, target, until);
    pieces_ += flight.pieces();
    return closest;
  }

  // A pattern search. The pattern turns after each failure, so that it can follow the edge of
  // cover.
  Approach Improve(Approach best) {
    const bool planar = shot_.level.planar();
    double heading = 0;
    for (double step = 0.05; step > 1e-7 && !spent();) {
      const Matrix axes = AxesAbout(best.launch.direction);
      bool improved = false;
      for (int turn = 0; turn < 360 && !improved; turn += planar ? 180 : 60) {
        const SinCos way = SinCosDegrees(heading + turn);
        const Approach tried = Fly(Unit(axes.Times({step * way.cos, step * way.sin, 1})));
        improved = tried.closest.y < best.closest.y * (1 - 1e-12);
        if (improved) {
          best = tried;
          heading += turn;
        }
      }
      step = improved ? std::min(1.5 * step, 0.1) : 0.6 * step;
      if (!improved && !planar) heading += 23;
    }
    return best;
  }

  const Shot& shot_;
  Mount mount_;
  double speed_;
  double fire_delay_;
  int flights_ = 0;
  std::int64_t pieces_ = 0;
};

}  // namespace

std::optional<NearMiss> FindNearMiss(const Shot& shot, double speed, double top_speed,
                                     double fire_delay) {
  const Reading nearest = NearestFront(shot.model, EngagementOf(shot, speed, fire_delay));
  DirectionSearch search(shot, speed, fire_delay);
  Approach approach = search.Fly(nearest.direction);
  const double slack = 1e-6 * nearest.gap + kFlightTolerance * speed * nearest.time;
  const bool as_good =
      approach.launch.time == fire_delay && approach.closest.y <= nearest.gap + slack;
  if (!as_good) approach = search.Search(approach, nearest.direction);
  // The limits of a planar world's weapon may permit no direction in its plane.
  if (approach.closest.y == kInfinity) return std::nullopt;

  NearMiss miss = {AimOf(shot, {approach.launch, approach.closest.x}), approach.closest.y};
  const Vec3 position = FlightOf(shot, approach.launch).SkipTo(approach.closest.x).position;
  miss.aim.hit_position = shot.InWorld(position, approach.launch.time);
  const Choice gentlest =
      ChooseLob(shot, LobLeastSpeed{}, Selection::kEarliest, top_speed, fire_delay);
  if (const Candidate* chosen = gentlest.chosen())
    miss.required_muzzle_speed = chosen->launch.speed;
  return miss;
}

}  // namespace vorhalt::internal
