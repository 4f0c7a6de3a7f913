#include "chance/hit_counter.h"

#include <algorithm>
#include <cmath>

#include "collide/sweep.h"
#include "collide/time_of_impact.h"

namespace vorhalt::internal {
namespace {

// A target wins a tie with the surface that it is on, to within this share of the flight time.
constexpr double kTie = 1e-5;
// The work of drawing a sample, and of one look at the shot and the target.
constexpr int kSampleWork = 6;
constexpr int kLookWork = 8;

}  // namespace

// The solver's own miss is added to the radii, so that an exact aim hits a point.
HitCounter::HitCounter(const Shot& shot, const Forecast& forecast, Budget& budget,
                       std::int64_t seed, double lead)
    : shot_(shot),
      forecast_(forecast),
      budget_(budget),
      seed_(seed),
      mount_(shot),
      radius_(shot.target.radius + shot.weapon.projectile.radius + 1e-30) {
  const double fastest = MuzzleSpeedOf(shot.weapon) + Length(shot.launcher().inherited) +
                         Length(shot.model.gravity) * lead;
  radius_ += (shot.model.is_parabola() ? 1e-9 : kFlightTolerance) * fastest * lead;
}

// The search has few samples, so it takes each alternative as often as is its due. Those of an
// estimate are independent, as its standard error assumes.
Random HitCounter::Draw(Stream stream, int sample, Future& future) const {
  Random random(seed_, stream, sample);
  const bool for_search = stream == Stream::kSearch;
  const Lot lot = {for_search ? Random::Spaced(seed_, sample) : random.Uniform(), for_search};
  forecast_.Draw(lot, random.Fork(), future);
  return random;
}

Piece HitCounter::TargetFrom(Future& future, double launch_time, double flight_time) const {
  Piece piece = future.From(launch_time + flight_time, budget_);
  piece.motion.position = (shot_.target.position - shot_.shooter.position) -
                          shot_.shooter.velocity * launch_time + piece.motion.position;
  return piece;
}

std::optional<Launch> HitCounter::Permitted(const Launch& wish) const {
  Launch launch = {mount_.Clamp(wish.direction), wish.speed, wish.time};
  if (shot_.scene.planar()) {
    if (std::abs(launch.direction.z) > 1e-12) return std::nullopt;
    launch.direction.z = 0;
  }
  if (shot_.features.Has(Feature::kTurnRate)) {
    launch.time = std::max(launch.time, mount_.TurnTime(launch.direction));
  }
  return launch;
}

Launch HitCounter::WithError(const Launch& launch, double error_degrees, Random& random) const {
  if (error_degrees == 0) return launch;
  return Permitted({Scattered(launch.direction, error_degrees, random), launch.speed, launch.time})
      .value_or(launch);
}

Vec3 HitCounter::Scattered(const Vec3& direction, double degrees, Random& random) const {
  if (degrees == 0) return direction;
  auto [aside, across] = random.Normals();
  if (shot_.scene.planar()) across = 0;
  const double size = std::sqrt(aside * aside + across * across);
  const SinCos turn = SinCosDegrees(degrees * size);
  const double scale = turn.sin / (size + kTiny);
  return AxesAbout(direction).Times({aside * scale, across * scale, turn.cos});
}

void HitCounter::Fire(const Launch& launch) {
  flight_ = FlightOf(shot_, launch, budget_);
  pieces_.assign(1, flight_->piece());
}

const Piece& HitCounter::FlightAt(double time) {
  // A flight of very many pieces keeps only the latest, and is fired anew for each sample.
  while (flight_->piece().end() <= time && !budget_.spent()) {
    flight_->Advance(kInfinity);
    budget_.Spend(flight_->piece_work());
    if (pieces_.size() == kMaxKeptPieces) pieces_.clear();
    pieces_.push_back(flight_->piece());
  }
  if (time >= pieces_.back().start) return pieces_.back();
  return *(std::ranges::upper_bound(pieces_, time, {}, &Piece::start) - 1);
}

// While the two are far apart, it skips for as long as they cannot close the gap. Otherwise it
// tests the stretch on which both keep their parabolas.
std::optional<double> HitCounter::FirstContact(double launch_time, const Span& span) {
  const double until = span.to;
  for (double time = span.from; time <= until && !budget_.spent();) {
    budget_.Spend(kLookWork);
    const Piece& piece = FlightAt(time);
    const Motion projectile = piece.motion.From(time - piece.start);
    const Piece target = TargetFrom(future_, launch_time, time);
    const Motion apart = projectile.RelativeTo(target.motion);
    const double distance = Length(apart.position);
    if (distance <= radius_) return time;

    const Vec3 toward = apart.position * (-1 / distance);
    const Parabola advance = shot_.model.is_parabola()
                                 ? projectile.Along(toward)
                                 : shot_.model.MostAdvance(toward, projectile.velocity);
    const Parabola flees = future_.drift.From(launch_time + time).Along(toward);
    const double safe =
        Parabola{distance - radius_, flees.slope - future_.top_speed() - advance.slope,
                 flees.bend - advance.bend}
            .FirstFall();
    const double stretch = std::min({piece.end() - time, target.duration, until - time});
    if (safe < stretch) {
      if (const auto touch =
              FindTimeOfImpact({.radius = radius_}, apart, stretch, 1e-14 * distance, budget_)) {
        return time + touch->time;
      }
    }
    // The least step gets past the end of a piece in spite of rounding.
    time += std::max(safe, stretch) + 1e-13 * (until + launch_time + future_.shift);
  }
  return std::nullopt;
}

double HitCounter::ClearUntil(const Launch& launch, double until) {
  if (!shot_.scene.has_cover()) return kInfinity;
  const Ending ending = Sweep(shot_, launch, TargetIs::kAbsent, until, budget_);
  return ending.impact ? ending.time * (1 + kTie) : kInfinity;
}

HitCounter::Advance HitCounter::AdvanceOf(const Plan& plan) {
  const Piece& arrival = FlightAt(plan.flight_time);
  Advance advance = {Unit(arrival.motion.VelocityAt(plan.flight_time - arrival.start)), kInfinity,
                     -kInfinity};
  FlightAt(plan.horizon);
  if (pieces_.front().start > 0) return {};
  for (const Piece& piece : pieces_) {
    for (const double time : {0.0, std::min(piece.duration, plan.horizon - piece.start)}) {
      const double speed = Dot(piece.motion.VelocityAt(time), advance.axis);
      advance.slowest = std::min(advance.slowest, speed);
      advance.fastest = std::max(advance.fastest, speed);
    }
  }
  return advance;
}

// Where the shot always gains on the target along the axis, it is level with it only once.
Span HitCounter::Passing(const Plan& plan, const Advance& advance, const Vec3& apart) const {
  const Parabola drift = future_.drift.Along(advance.axis).From(plan.launch.time);
  const auto [least, most] = std::minmax({drift.slope, drift.SlopeAt(plan.horizon)});
  const double slowest = advance.slowest - most - future_.top_speed();
  const double fastest = advance.fastest - least + future_.top_speed();
  if (!(slowest > 0)) return {0, plan.horizon};
  const double gap = -Dot(apart, advance.axis);
  const double first = (gap - radius_) / (gap > radius_ ? fastest : slowest);
  const double last = (gap + radius_) / (gap > -radius_ ? slowest : fastest);
  return {std::max(0.0, plan.flight_time + first), std::min(plan.horizon, plan.flight_time + last)};
}

// The axis is the shot's direction at the planned arrival, so in vacuum only gravity takes it
// aside.
bool HitCounter::PassesWide(const Plan& plan, const Vec3& axis, const Vec3& apart,
                            const Span& span) const {
  if (!shot_.model.is_parabola()) return false;
  const double time = std::max(plan.flight_time - span.from, span.to - plan.flight_time);
  const Motion& drift = future_.drift;
  const double speed =
      future_.top_speed() + Length(drift.VelocityAt(plan.launch.time + plan.flight_time));
  const double bend = SumOfSizes(shot_.model.gravity - drift.acceleration) / 2;
  const Vec3 aside = Across(apart, axis);
  return Dot(aside, aside) > Square(radius_ + (speed + bend * time) * time);
}

Tally HitCounter::Run(const Plan& plan, double error_degrees, Stream stream, int count) {
  const double spread = shot_.weapon.spread_degrees;
  const bool same_flight = spread == 0 && error_degrees == 0;
  Fire(plan.launch);
  Advance advance = same_flight ? AdvanceOf(plan) : Advance{};
  const double clear = same_flight ? ClearUntil(plan.launch, plan.horizon) : 0;
  Tally tally = {.shots = count};
  Plan fired = plan;
  const auto is_clear = [&](double time) {
    return time <= (same_flight ? clear : ClearUntil(fired.launch, time));
  };
  for (int sample = 0; sample < count && !budget_.spent(); ++sample) {
    budget_.Spend(kSampleWork);
    Random random = Draw(stream, sample, future_);
    if (!same_flight) {
      Random for_spread = random.Fork();
      fired.launch = WithError(plan.launch, error_degrees, random);
      fired.launch.direction = Scattered(fired.launch.direction, spread, for_spread);
      Fire(fired.launch);
      if (shot_.model.is_parabola()) advance = AdvanceOf(fired);
    } else if (pieces_.front().start > 0) {
      Fire(plan.launch);
    }

    // One look at the planned arrival settles most hits, and tells when to look for the rest.
    Span span = {0, plan.horizon};
    if (advance.slowest > 0) {
      const Piece& piece = FlightAt(plan.flight_time);
      const Vec3 apart = piece.motion.PositionAt(plan.flight_time - piece.start) -
                         TargetFrom(future_, fired.launch.time, plan.flight_time).motion.position;
      if (Dot(apart, apart) <= Square(radius_) && is_clear(plan.flight_time)) {
        ++tally.hits;
        continue;
      }
      span = Passing(fired, advance, apart);
      if (PassesWide(fired, advance.axis, apart, span)) continue;
    }
    if (const auto contact = FirstContact(fired.launch.time, span)) {
      ++(is_clear(*contact) ? tally.hits : tally.blocked);
    }
  }
  return tally;
}

}  // namespace vorhalt::internal
