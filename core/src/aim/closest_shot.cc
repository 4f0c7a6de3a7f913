#include "aim/closest_shot.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <tuple>

#include "collide/sweep.h"
#include "dynamics/landmarks.h"
#include "math/elementary.h"

namespace vorhalt::internal {
namespace {

constexpr int kMaxFlights = 3000;
// The flights of the fan. Without obstacles there are no narrow gaps to find.
constexpr int kFanAmidObstacles = 800;
constexpr int kFanInTheOpen = 120;
// Degrees. A larger patch says nothing about its edges, and a smaller one is left to Improve.
constexpr double kLargestPatch = 45;
constexpr double kSmallestPatch = 0.5;
// Of the fan's directions, this many of the best are improved, no two of them within 4 degrees.
constexpr std::size_t kSeedsAmidObstacles = 6;
constexpr std::size_t kSeedsInTheOpen = 2;
constexpr double kSeedCosine = 0.9975;
// Radians: the steps down to which each seed is improved, and then the best of them.
constexpr double kRoughStep = 1e-3;
constexpr double kFineStep = 1e-5;
// How far a rough flight may be from the real one, in units of the slack.
constexpr double kMostRoughError = 3;

// A rectangle of angles on the hull, and the shot through its middle.
struct Patch {
  Angles middle = {};
  Angles size = {};
  Point open = {};

  double width() const { return size.yaw_degrees * SinCosDegrees(middle.elevation_degrees).cos; }
  double longest() const { return std::max(size.elevation_degrees, width()); }
};

// The queue puts the greatest first. No two patches tie, so every library takes them in one order.
struct Waiting {
  double longest;
  int number;
  Patch patch;

  bool operator<(const Waiting& other) const {
    return std::tie(longest, other.number) < std::tie(other.longest, number);
  }
};

}  // namespace

bool ClosestShotSearch::spent() const { return flights_ >= kMaxFlights || budget_.spent(); }

Point ClosestShotSearch::ClosestUntil(const Launch& launch, double until) {
  Flight flight = FlightOf(shot_, launch, budget_);
  const Point closest = ClosestPoint(flight, shot_.TargetAt(launch.time), until);
  budget_.Spend(flight.work());
  return closest;
}

// A little after the ground, so that a flat shot's open distance does not leap with its aim.
double ClosestShotSearch::LastTimeOf(const Launch& launch) {
  const std::optional<double>& ground = shot_.scene.ground_height();
  const Vec3& up = shot_.scene.compass().up();
  const double life = shot_.model.max_time;
  if (!ground || Dot(shot_.model.gravity, up) >= 0) return life;
  Flight flight = FlightOf(shot_, launch, budget_);
  // A muzzle that rounding has left under the ground is on it.
  const double height = std::min(*ground - Dot(shot_.InWorld({}, launch.time), up),
                                 Dot(flight.piece().motion.position, up));
  const double landing = TimeOfFall(flight, up, height, {0, life});
  budget_.Spend(flight.work());
  return std::min(life, 1.1 * landing + 2 * (shot_.model.rule ? shot_.model.rule->step : 0));
}

TriedShot ClosestShotSearch::Fly(const Vec3& wish, double to_beat) {
  const std::optional<Launch> possible = mount_.LaunchToward({wish, speed_, fire_delay_});
  if (!possible) return {};
  const Launch& launch = *possible;
  ++flights_;
  const Point open = ClosestUntil(launch, LastTimeOf(launch));
  if (open.y >= to_beat) return {.launch = launch, .open = open};
  if (!shot_.scene.has_cover()) return {launch, open, open};
  const Ending ending = Sweep(shot_, launch, TargetIs::kAbsent, open.x, budget_);
  return {launch, ending.by == FlightEnd::kTime ? open : ClosestUntil(launch, ending.time), open};
}

TriedShot ClosestShotSearch::FlyToImpact(const Launch& launch) {
  const Ending ending = Sweep(shot_, launch, TargetIs::kAbsent, shot_.model.max_time, budget_);
  return {launch, ClosestUntil(launch, ending.time)};
}

void ClosestShotSearch::FanInPlane(std::vector<TriedShot>& seeds, double least) {
  const int apart = shot_.scene.has_obstacles() ? 1 : 3;
  double best = seeds.front().closest.y;
  for (int degrees = 0; degrees < 360 && best > least + slack_ && !spent(); degrees += apart) {
    const SinCos turn = SinCosDegrees(degrees);
    best = std::min(best, seeds.emplace_back(Fly({turn.cos, turn.sin, 0}, best)).closest.y);
  }
}

// Cuts the permitted angles into ever smaller patches, the largest first. Cover can only make a
// shot worse, so a patch is dropped once even its open flights could not beat the best so far.
void ClosestShotSearch::FanInSpace(std::vector<TriedShot>& seeds, double least) {
  const Point ideal = seeds.front().open;
  double best = seeds.front().closest.y;
  std::priority_queue<Waiting> patches;
  int number = 0;
  const auto wait = [&](const Patch& patch) { patches.push({patch.longest(), ++number, patch}); };
  const auto fly = [&](Patch patch) {
    const TriedShot& shot = seeds.emplace_back(Fly(mount_.hull().DirectionOf(patch.middle), best));
    best = std::min(best, shot.closest.y);
    patch.open = shot.open;
    wait(patch);
  };

  const Angles& low = mount_.min();
  const Angles& high = mount_.max();
  const Angles size = {high.elevation_degrees - low.elevation_degrees,
                       high.yaw_degrees - low.yaw_degrees};
  fly({{low.elevation_degrees + size.elevation_degrees / 2, low.yaw_degrees + size.yaw_degrees / 2},
       size});
  const int flights = flights_ + (shot_.scene.has_obstacles() ? kFanAmidObstacles : kFanInTheOpen);
  while (!patches.empty() && patches.top().longest > kSmallestPatch && flights_ < flights &&
         best > least + slack_ && !spent()) {
    Patch patch = patches.top().patch;
    const double longest = patches.top().longest;
    patches.pop();
    // A turn of the barrel moves the shot by no more than it would in vacuum, and no corner of the
    // patch is farther from its middle than 0.71 of its longest side.
    const double lever = shot_.weapon.barrel_length + speed_ * std::max(patch.open.x, ideal.x);
    const double gain = lever * 0.71 * longest * kRadiansPerDegree;
    if (longest <= kLargestPatch && patch.open.y - gain >= best - slack_) continue;

    const auto side =
        longest == patch.size.elevation_degrees ? &Angles::elevation_degrees : &Angles::yaw_degrees;
    patch.size.*side /= 3;
    wait(patch);
    for (const double way : {-1.0, 1.0}) {
      Patch third = patch;
      third.middle.*side += way * patch.size.*side;
      fly(third);
    }
  }
}

// A pattern search. The pattern turns after each failure, so that it can follow the edge of cover.
TriedShot ClosestShotSearch::Improve(TriedShot best, double step, double least_step, double least) {
  const bool planar = shot_.scene.planar();
  double heading = 0;
  while (step > least_step && best.closest.y > least + slack_ && !spent()) {
    const Matrix axes = AxesAbout(best.launch.direction);
    const double to_beat = best.closest.y * (1 - 1e-12);
    bool improved = false;
    for (int turn = 0; turn < 360 && !improved && !spent(); turn += planar ? 180 : 60) {
      const SinCos way = SinCosDegrees(heading + turn);
      const TriedShot tried = Fly(Unit(axes.Times({step * way.cos, step * way.sin, 1})), to_beat);
      improved = tried.closest.y < to_beat;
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

TriedShot ClosestShotSearch::SearchAll(const TriedShot& ideal, double least) {
  std::vector<TriedShot> seeds = {ideal};
  if (shot_.scene.planar()) {
    FanInPlane(seeds, least);
  } else {
    FanInSpace(seeds, least);
  }
  std::stable_sort(seeds.begin(), seeds.end(), [](const TriedShot& a, const TriedShot& b) {
    return a.closest.y < b.closest.y;
  });

  TriedShot best = seeds.front();
  const std::size_t wanted = shot_.scene.has_obstacles() ? kSeedsAmidObstacles : kSeedsInTheOpen;
  std::vector<Vec3> started;
  for (const TriedShot& seed : seeds) {
    if (started.size() == wanted || seed.closest.y == kInfinity || best.closest.y <= least + slack_)
      break;
    const auto close = [&](const Vec3& d) { return Dot(d, seed.launch.direction) > kSeedCosine; };
    if (std::any_of(started.begin(), started.end(), close)) continue;
    started.push_back(seed.launch.direction);
    const TriedShot improved = Improve(seed, 0.05, kRoughStep);
    if (improved.closest.y < best.closest.y) best = improved;
  }
  return best.closest.y == kInfinity ? best : Improve(best, 4 * kRoughStep, kFineStep);
}

// The best rough shot often grazes cover that the real one strikes, so that one is moved until it
// comes as close.
std::optional<TriedShot> ClosestShotSearch::SearchRoughly(const TriedShot& ideal, double least) {
  const FlightModel model = shot_.model.Roughened();
  const Shot rough_shot = shot_.With(model, shot_.features);
  const auto flies_alike = [&](const TriedShot& tried) {
    const auto end_of = [&](const Shot& shot) {
      Flight flight = FlightOf(shot, tried.launch, budget_);
      const Vec3 end = flight.SkipTo(tried.open.x).position;
      budget_.Spend(flight.work());
      return end;
    };
    return Length(end_of(shot_) - end_of(rough_shot)) <= kMostRoughError * slack_;
  };
  if (ideal.closest.y == kInfinity || !flies_alike(ideal)) return std::nullopt;
  ClosestShotSearch rough(rough_shot, call_budget_);
  const TriedShot found = rough.SearchAll(rough.Fly(ideal.launch.direction), least);
  const double promised = found.closest.y + kMostRoughError * slack_ / 2;
  const TriedShot real = Improve(Fly(found.launch.direction), kRoughStep, kRoughStep / 8, promised);
  if (real.closest.y > promised + slack_ || !flies_alike(real)) return std::nullopt;
  return real.closest.y < ideal.closest.y ? real : ideal;
}

TriedShot ClosestShotSearch::Search(const TriedShot& ideal, double least) {
  const std::optional<TriedShot> found =
      shot_.model.is_parabola() ? std::nullopt : SearchRoughly(ideal, least);
  return found ? *found : SearchAll(ideal, least);
}

}  // namespace vorhalt::internal
