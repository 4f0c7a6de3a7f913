#include "tests/chance/referee.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

#include "tests/level/reference_cover.h"
#include "tests/support/aim_judge.h"
#include "tests/support/vectors.h"
#include "vorhalt/intercept.h"

namespace vorhalt::test {
namespace {

Scene SceneOf(const HitChanceRequest& request) {
  return {request.world, request.shooter, request.weapon, request.target};
}

// The slope of a least-squares line through the last 0.2 s. For a drifter that is seen with a noise
// of 0.05 m, that span balances the noise against the lag.
Vec3 FittedVelocity(const HitChanceRequest& request) {
  std::vector<Observation> latest = {{0, request.target.position}};
  std::ranges::copy_if(request.history, std::back_inserter(latest),
                       [](const Observation& seen) { return seen.time > -0.21; });
  double middle = 0;
  for (const Observation& seen : latest) middle += seen.time / static_cast<double>(latest.size());
  Vec3 sum;
  double squares = 0;
  for (const auto& [time, position] : latest) {
    sum = sum + position * (time - middle);
    squares += (time - middle) * (time - middle);
  }
  return sum / squares;
}

}  // namespace

// Over a two-hundredth of a flight, the line between the two is as good as straight.
bool Hits(const HitChanceRequest& request, const Aim& aim, const Trail& trail, double seconds) {
  constexpr int kSteps = 200;
  const Scene scene = SceneOf(request);
  Aim whole = aim;
  whole.flight_time = seconds = std::min(seconds, request.weapon.projectile.max_flight_time);
  const FlownShot shot(scene, whole);
  const double radii = request.target.radius + request.weapon.projectile.radius;
  const auto apart_at = [&](double step) {
    const double time = seconds * (step / kSteps);
    return shot.flight().PositionAt(time) - trail(aim.launch_time + time);
  };
  Vec3 from = apart_at(0);
  if (Length(from) <= radii) return true;
  for (int step = 0; step < kSteps; ++step) {
    const Vec3 to = apart_at(step + 1);
    const Vec3 way = to - from;
    const double nearest = -Dot(from, way) / Dot(way, way);
    const double room = radii * radii - std::pow(Length(from + way * nearest), 2);
    const double entry = nearest - std::sqrt(std::max(room, 0.0)) / Length(way);
    if (room >= 0 && nearest >= 0 && entry <= 1) {
      return !shot.FirstContact(seconds * (step + entry) / kSteps, 0);
    }
    from = to;
  }
  return false;
}

Aim WithSpread(const HitChanceRequest& request, Aim aim, Random& random) {
  if (request.weapon.spread_degrees == 0) return aim;
  const Across across(aim.direction);
  Vec3 error = across.first * Normal(random);
  error = error + across.second * Normal(random);
  if (request.world.planar) error = Cross({0, 0, 1}, aim.direction) * Normal(random);
  const double angle = Length(error) * request.weapon.spread_degrees * kDegree;
  aim.direction = aim.direction * std::cos(angle) + Unit(error) * std::sin(angle);
  return aim;
}

std::optional<Aim> PlainLead(const HitChanceRequest& request) {
  const Result<InterceptAnswer> answer = SolveIntercept(SceneOf(request));
  if (answer->aims.empty()) return std::nullopt;
  return answer->aims.front();
}

std::optional<Aim> SightedLead(HitChanceRequest request) {
  request.target.velocity = FittedVelocity(request);
  return PlainLead(request);
}

Record Play(Habit habit, const Sight& sight, int shots, int futures, Random& random,
            const std::function<void(HitChanceRequest&)>& change) {
  Record sum;
  for (int shot = 0; shot < shots; ++shot) {
    const std::vector<Trail> trails = MakeFutures(habit, futures, random);
    HitChanceRequest request = Watch(trails.front(), sight, random);
    if (change) change(request);
    const auto hits = [&](const std::optional<Aim>& aim) {
      const auto hit = [&](const Trail& trail) {
        return aim && Hits(request, WithSpread(request, *aim, random), trail);
      };
      return static_cast<double>(std::ranges::count_if(trails, hit)) / futures;
    };
    const HitChanceAnswer answer = *MaximizeHitChance(request);
    sum.hits += hits(answer.aim);
    sum.stated += answer.hit_chance;
    if (!sight.gives_velocity) sum.sighted_plain_hits += hits(SightedLead(request));
    request.target.position = trails.front()(0);
    request.target.velocity = VelocityOf(trails.front());
    sum.plain_hits += hits(PlainLead(request));
  }
  if (sight.gives_velocity) sum.sighted_plain_hits = sum.plain_hits;
  return {sum.hits / shots, sum.stated / shots, sum.plain_hits / shots,
          sum.sighted_plain_hits / shots};
}

}  // namespace vorhalt::test
