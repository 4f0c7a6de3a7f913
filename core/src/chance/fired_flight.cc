#include "chance/fired_flight.h"

#include <algorithm>

#include "chance/sampled_trajectory.h"
#include "collide/sweep.h"

namespace vorhalt::internal {
namespace {

// The widest fan, in standard deviations and in degrees. One shot in 3,000 is outside the first,
// and gets a flight of its own. See With/DragAndSpread in `./dev bench chance`.
constexpr double kFanDeviations = 4;
constexpr double kWidestFan = 20;
// A fan that is too coarse is halved so many times.
constexpr int kFanHalvings = 2;

Vec3 HeadingAt(const Piece& piece, double time) {
  return Unit(piece.motion.VelocityAt(time - piece.start));
}

}  // namespace

FiredFlight::FiredFlight(const Shot& shot, const CandidateAim& candidate, double degrees,
                         double tolerance, Budget& budget)
    : shot_(shot), candidate_(candidate), is_scattered_(degrees > 0), budget_(budget) {
  if (!is_scattered_) {
    StartFlight(candidate.launch);
    bounds_ = BoundsOfFlight();
    return;
  }
  if (shot.model.is_parabola()) return;
  double cone = std::min(kFanDeviations * degrees, kWidestFan);
  for (int halving = 0; halving <= kFanHalvings && !fan_; ++halving, cone /= 2)
    fan_ = FlightFan::Create(shot, candidate.launch, cone, candidate.horizon, tolerance, budget);
  if (!fan_) return;
  const Vec3 axis = HeadingAt(fan_->PieceAt({1}, candidate.flight_time), candidate.flight_time);
  const Span speeds = fan_->SpeedsAlong(axis);
  const auto most_along = [&](const Vec3& way) {
    const Span range = fan_->SpeedsAlong(way);
    return std::max(-range.from, range.to);
  };
  const Matrix axes = AxesAbout(axis);
  fan_bounds_ = {axis, speeds.from, speeds.to, Length({most_along(axes.x), most_along(axes.y), 0})};
}

void FiredFlight::Fire(const Launch& launch) {
  if (!is_scattered_) return;
  // A turret launches later for its error, which changes the flight only through these.
  const bool launches_alike = launch.time == candidate_.launch.time ||
                              !shot_.features.HasAny({Feature::kMovingMount, Feature::kAirLayers});
  terms_ = fan_ && launches_alike ? fan_->TermsOf(launch.direction) : std::nullopt;
  if (terms_) {
    bounds_ = fan_bounds_;
    fan_piece_.duration = -1;
    return;
  }
  StartFlight(launch);
  bounds_ = shot_.model.is_parabola() ? BoundsOfFlight() : AxialSpeedBounds{};
}

void FiredFlight::StartFlight(const Launch& launch) {
  launch_ = launch;
  flight_ = FlightOf(shot_, launch, budget_);
  pieces_.assign(1, flight_->piece());
}

const Piece& FiredFlight::At(double time) {
  if (terms_) {
    if (time < fan_piece_.start || time >= fan_piece_.end())
      fan_piece_ = fan_->PieceAt(*terms_, time);
    return fan_piece_;
  }
  // The kept pieces are dropped when there are too many.
  if (time < pieces_.front().start) StartFlight(launch_);
  while (flight_->piece().end() <= time && !budget_.spent()) {
    flight_->Advance(kInfinity);
    budget_.Spend(flight_->piece_work());
    if (pieces_.size() == kMaxKeptPieces) pieces_.clear();
    pieces_.push_back(flight_->piece());
  }
  if (time >= pieces_.back().start) return pieces_.back();
  // Steps are of equal length, but for rounding.
  if (shot_.model.rule) {
    const auto guess =
        static_cast<std::size_t>((time - pieces_.front().start) / shot_.model.rule->step);
    if (guess + 1 < pieces_.size() && pieces_[guess].start <= time &&
        time < pieces_[guess + 1].start)
      return pieces_[guess];
  }
  return *(std::ranges::upper_bound(pieces_, time, {}, &Piece::start) - 1);
}

AxialSpeedBounds FiredFlight::BoundsOfFlight() {
  const double arrival = candidate_.flight_time;
  AxialSpeedBounds bounds = {HeadingAt(At(arrival), arrival), kInfinity, -kInfinity};
  At(candidate_.horizon);
  if (pieces_.front().start > 0) return {};
  for (const Piece& piece : pieces_) {
    for (const double time : {0.0, std::min(piece.duration, candidate_.horizon - piece.start)}) {
      const Vec3 velocity = piece.motion.VelocityAt(time);
      const double speed = Dot(velocity, bounds.axis);
      if (!shot_.model.is_parabola())
        bounds.across = std::max(bounds.across, Length(Across(velocity, bounds.axis)));
      bounds.slowest = std::min(bounds.slowest, speed);
      bounds.fastest = std::max(bounds.fastest, speed);
    }
  }
  return bounds;
}

// Under varying forces the bound is one on the speed. Drag only draws that towards the wind's. What
// adds to it is gravity, a motor, and the lift of the wind. An engine's steps let the shot's own
// lift add a little too, by a share of (turn * cycle)^2 / 2 in each cycle.
Parabola FiredFlight::MostAdvance(const Vec3& axis, const Motion& now) const {
  const FlightModel& model = shot_.model;
  if (model.is_parabola()) return now.Along(axis);
  if (!model.varies()) return model.MostAdvance(axis, now.velocity);
  const VaryingForces& forces = model.varying;
  const double cycle = model.rule ? model.rule->cycle_time() : 0;
  const double lift = Exp(std::min(50.0, Square(forces.most_turn) * cycle * candidate_.horizon));
  const double gain = Length(model.gravity) + forces.thrust + forces.most_turn * forces.most_wind;
  return {0, lift * (std::max(Length(now.velocity), forces.most_wind) + gain * cycle),
          lift * gain / 2};
}

}  // namespace vorhalt::internal
