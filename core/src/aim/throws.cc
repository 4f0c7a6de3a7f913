#include "aim/throws.h"

#include <algorithm>
#include <cmath>

#include "aim/front.h"
#include "aim/shooting.h"
#include "flight/probe.h"

namespace vorhalt::internal {
namespace {

// Throws are still solved this share above the top speed, so that none at its edge is lost.
constexpr double kOverspeed = 1e-3;
constexpr int kMaxNewtonSteps = 60;
constexpr std::size_t kMaxThrowsInStretch = 2000;
// For a closed form or a Newton step, and for a look at the throw.
constexpr int kThrowWork = 30;

}  // namespace

Thrower::Thrower(const FlightModel& model, const Engagement& engagement, Work& work)
    : model_(model),
      engagement_(engagement),
      sphere_lasts_(SphereLasts(model, engagement)),
      work_(work) {}

bool Thrower::CanGive(const Throw& pitch) const {
  return pitch.arc.speed >= 0 && pitch.arc.speed <= engagement_.speed;
}

Throw Thrower::OnSphere(double time) const {
  const Sighting sighting = Sight(model_, engagement_, time);
  const double speed = (Length(sighting.position) - engagement_.barrel) / sighting.response.glide;
  return {{time, Unit(sighting.position), speed}, sighting.position, sighting.velocity};
}

Throw Thrower::ThrowOf(const Arc& arc) const {
  return {arc, arc.direction * (arc.speed * arc.flight_time + engagement_.barrel)};
}

std::optional<Throw> Thrower::At(double time, const Throw& near) {
  work_.Spend(kThrowWork);
  if (work_.spent()) return std::nullopt;
  std::optional<Throw> pitch;
  if (model_.drag > 0) {
    pitch = Shoot(time, near.line + near.line_rate * (time - near.time()));
  } else {
    pitch = OnSphere(time);
    const Vec3 velocity = pitch->arc.direction * pitch->arc.speed + engagement_.inherited;
    if (time > sphere_lasts_ && time > model_.TimeBelowCap(Length(velocity))) {
      pitch = Shoot(time, ThrowOf(pitch->arc).line);
    }
  }
  if (!pitch || pitch->arc.speed > engagement_.speed * (1 + kOverspeed)) return std::nullopt;
  // A speed that is none, or the top one, but for rounding is just that.
  if (pitch->arc.speed < 0 && -pitch->arc.speed * time <= 1e-13 * engagement_.barrel) {
    pitch->arc.speed = 0;
  }
  if (pitch->arc.speed <= engagement_.speed * (1 + 1e-13)) {
    pitch->arc.speed = std::min(pitch->arc.speed, engagement_.speed);
  }
  return pitch;
}

std::optional<Throw> Thrower::At(double time) {
  Engagement guess = engagement_;
  guess.speed = std::min(guess.speed, std::abs(OnSphere(time).arc.speed));
  const Sighting sighting = Estimate(model_, guess, time);
  return At(time, {{time}, sighting.position * (time / sighting.response.glide)});
}

// Newton's method on line = direction (barrel + speed time), in which the end of a flight without
// drag is all but linear, also where the speed is small beside the barrel.
std::optional<Throw> Thrower::Shoot(double time, const Vec3& first_line) {
  const double barrel = engagement_.barrel;
  const double longest = barrel + engagement_.speed * (1 + kOverspeed / 2) * time;
  const Motion target = engagement_.target.From(time);
  const auto throw_of = [&](const Vec3& line) {
    return Throw{{time, Unit(line), (Length(line) - barrel) / time}, line};
  };
  const double first_kick = model_.rule ? Length(model_.gravity) * model_.rule->push : 0;
  Vec3 line = first_line;
  for (int step = 0; step < kMaxNewtonSteps && !work_.spent(); ++step) {
    const bool at_top = Length(line) >= longest;
    if (at_top) line = Unit(line) * longest;
    const Arc arc = throw_of(line).arc;
    Probe probe = {arc.direction * std::max(arc.speed, 0.0) + engagement_.inherited, time};
    FlyProbe(model_, probe);
    work_.Spend(kThrowWork + probe.work);
    if (probe.work > kMaxProbeWork) break;

    if (arc.speed < 0) {
      // No weapon has such a speed, so the line is just that from a dropped shot. Flown backwards
      // from the muzzle, drag would leave a hole about that shot which no throw reaches.
      line = target.position - probe.position;
      if (Length(line) > barrel) continue;
      return Throw{throw_of(line).arc, line, target.velocity - probe.velocity};
    }

    const double length = Length(line) + kTiny;
    const auto effect = [&](const Vec3& change) {
      const Vec3 turn = Across(change, arc.direction) * (barrel / length);
      return probe.spread.Times(change - turn) / time + turn;
    };
    const Matrix axes;
    const Matrix spread = {effect(axes.x), effect(axes.y), effect(axes.z)};
    const Matrix inverse = Invertible(spread).InverseTransposed();
    const Vec3 miss = target.position - probe.position - arc.direction * barrel;
    const Vec3 change = inverse.TransposedTimes(miss);
    const double bending = Nonlinearity(model_, probe) / time + barrel / Square(length);
    const double tolerance = kProbeTolerance * probe.reach;
    const double neglected =
        Length(miss - spread.Times(change)) + spread.Trace() * Dot(change, change) * bending;
    const bool settles = neglected <= tolerance / 16 && !probe.capped;
    // Where the cap takes the launch's first step, more speed has no effect. That is a top too.
    const bool at_cap = probe.capped && Roundness(probe.spread) < 0.01 &&
                        Length(probe.launch_velocity) + first_kick >= model_.cap();
    if (settles || Length(miss) <= tolerance / (at_cap ? 1 : 4)) {
      Throw pitch = throw_of(settles ? line + change : line);
      pitch.line_rate =
          inverse.TransposedTimes(target.velocity - probe.velocity +
                                  probe.spread.Times(arc.direction) * (arc.speed / time));
      return pitch;
    }
    const Vec3 faster = at_cap && !at_top ? Unit(probe.launch_velocity) : arc.direction;
    const double outward = Dot(change, faster);
    const double sideways = Length(Across(change, faster));
    if ((at_top || at_cap) && outward > 0 &&
        sideways * (sideways / length + sideways * bending) < outward / 4) {
      return std::nullopt;
    }
    line = line + change / std::max(1.0, Length(change) * bending / 0.7);
  }
  unfinished_ = true;
  return std::nullopt;
}

// Each step at most doubles the time, and changes the line by about a quarter.
Stretch Thrower::Walk(const Arc& from, double until) {
  Stretch stretch = {ThrowOf(from)};
  const double width = until - from.flight_time;
  double step = 1e-3 * std::min(from.flight_time, width);
  while (stretch.back().time() + step < until - 1e-3 * width) {
    const std::optional<Throw> pitch = At(stretch.back().time() + step, stretch.back());
    // Too fast: this is the gap between two stretches.
    if (!pitch) return stretch;
    stretch.push_back(*pitch);
    const double time = pitch->time();
    const double slow = Length(pitch->line) / (4 * Length(pitch->line_rate) + kTiny);
    step = std::min({time, std::max(slow, 1e-4 * time), width / 4});
    if (stretch.size() == kMaxThrowsInStretch) {
      unfinished_ = true;
      return stretch;
    }
  }
  for (const double time : {until - 1e-3 * width, until}) {
    if (time <= stretch.back().time()) continue;
    if (const std::optional<Throw> pitch = At(time, stretch.back())) stretch.push_back(*pitch);
  }
  return stretch;
}

// The top speed's arcs are the flight times at which a stretch begins or ends.
std::vector<Stretch> Thrower::Survey() {
  if (work_.spent()) return {};
  const Arcs arcs = FindArcs(model_, engagement_, Wanted::kAll);
  work_.Spend(kThrowWork + arcs.work);
  unfinished_ = unfinished_ || arcs.rest != Arcs::Rest::kNone;
  std::vector<Stretch> stretches;
  for (int i = 0; i < arcs.count; ++i) {
    const bool last = i + 1 == arcs.count;
    Stretch stretch = Walk(arcs.arcs[i], last ? model_.max_time : arcs.arcs[i + 1].flight_time);
    const auto within = [&](const Throw& pitch) { return pitch.arc.speed < engagement_.speed; };
    if (std::none_of(stretch.begin(), stretch.end(), within)) {
      stretch.resize(1);
    } else if (!last) {
      if (stretch.back().time() == arcs.arcs[i + 1].flight_time) stretch.pop_back();
      stretch.push_back(ThrowOf(arcs.arcs[i + 1]));
    }
    const bool known =
        !stretches.empty() && stretches.back().back().time() == stretch.back().time();
    if (!known) stretches.push_back(std::move(stretch));
  }
  return stretches;
}

}  // namespace vorhalt::internal
