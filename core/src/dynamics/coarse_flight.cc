#include "dynamics/coarse_flight.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>

namespace vorhalt::internal {
namespace {

// The pieces that one parabola is fitted to. With drag it is off by about the cube of this times
// the tolerance of a piece: 2 cm in 30 m.
constexpr int kFittedPieces = 32;
// A flight that takes more Runge-Kutta steps is fitted instead.
constexpr int kMostSteps = 64;
// The most that a step may be, times the rate at which the acceleration changes.
constexpr double kLongestStep = 0.25;
constexpr int kStepWork = 10;

}  // namespace

CoarsePiece FitAhead(Flight& flight, double from, double until, Budget& budget) {
  std::array<Piece, kFittedPieces> all;
  int count = 0;
  do {
    all[count++] = flight.piece();
  } while (count < kFittedPieces && flight.Advance(until));
  budget.Spend(std::int64_t{count} * flight.piece_work());
  const auto pieces = std::span(all).first(count);
  const auto position = [](const Piece& piece, double time) {
    return piece.motion.PositionAt(time - piece.start);
  };
  const double duration = std::min(until, pieces.back().end()) - from;
  const double middle = from + duration / 2;
  if (count == 1 || !(middle > from))
    return {{from, duration, pieces[0].motion.From(from - pieces[0].start)}};

  const Piece& halfway = *std::find_if(pieces.begin(), pieces.end() - 1,
                                       [&](const Piece& piece) { return piece.end() >= middle; });
  const Vec3 start = position(pieces[0], from);
  const Vec3 early_velocity = (position(halfway, middle) - start) * (2 / duration);
  const Vec3 mean_velocity = (position(pieces.back(), from + duration) - start) / duration;
  const Motion fit = {start, early_velocity * 2 - mean_velocity,
                      (mean_velocity - early_velocity) * (4 / duration)};
  // On a piece, the two differ by a parabola, which is off its chord by at most a h^2 / 8.
  double at_ends = 0;
  double sag = 0;
  for (const Piece& piece : pieces) {
    const double to = std::min(from + duration, piece.end());
    at_ends = std::max(at_ends, SumOfSizes(position(piece, to) - fit.PositionAt(to - from)));
    sag = std::max(sag, SumOfSizes(piece.motion.acceleration - fit.acceleration) *
                            Square(to - piece.start) / 8);
  }
  return {{from, duration, fit}, at_ends + sag};
}

CoarseFlight::CoarseFlight(const FlightModel& model, const Launcher& launcher, const Launch& launch,
                           double until, double tolerance, Budget& budget)
    : model_(model),
      budget_(budget),
      until_(until),
      position_(launcher.Muzzle(launch.direction)),
      velocity_(launcher.Velocity(launch.direction * launch.speed)) {
  if (model.is_parabola()) return;
  if (FollowsTolerance(model)) {
    // The error of a parabola is as in Flight::PlanCurve.
    const double push = std::max(Length(model.Acceleration(velocity_)), Length(model.gravity));
    const double rate = model_.ChangeRate(velocity_, push);
    const double whole_error = rate * push * until * until * until / 125;
    for (double n = 1; pieces_ <= kMostSteps; n = ++pieces_) {
      if (rate * until <= kLongestStep * n && whole_error <= tolerance * n * n * n) return;
    }
  }
  fine_.emplace(model, launcher, launch.direction, launch.speed, budget);
}

std::optional<CoarsePiece> CoarseFlight::Next() {
  if (pieces_ == 0 || budget_.spent()) return std::nullopt;
  if (fine_) {
    const CoarsePiece piece = FitAhead(*fine_, time_, until_, budget_);
    if (!fine_->Advance(until_)) pieces_ = 0;
    time_ = fine_->piece().start;
    return piece;
  }
  const double duration = (until_ - time_) / pieces_--;
  if (model_.is_parabola())
    return CoarsePiece{{0, duration, {position_, velocity_, model_.gravity}}};
  return RungeKuttaStep(duration);
}

// The parabola passes through both ends of the step, with the mean acceleration. An acceleration
// that changes by J over the step takes the flight J h^2 / 125 off that, and one whose second
// difference is Q by Q h^2 / 96.
//
// The step's own error is an estimate. Its velocity is off by about a h (rate h)^4 / 120. Where the
// airspeed passes near zero, as at the top of a steep arc, drag is not smooth, and Simpson's rule
// errs by up to drag a^2 h^3 / 80. Drag and damping never enlarge an error of the velocity. All of
// these are taken at least one and a half times over.
CoarsePiece CoarseFlight::RungeKuttaStep(double duration) {
  budget_.Spend(kStepWork);
  const double h = duration;
  const Vec3 v = velocity_;
  const Vec3 a1 = model_.Acceleration(v);
  const Vec3 a2 = model_.Acceleration(v + a1 * (h / 2));
  const Vec3 a3 = model_.Acceleration(v + a2 * (h / 2));
  const Vec3 a4 = model_.Acceleration(v + a3 * h);
  const Vec3 mean_velocity = v + (a1 + a2 + a3) * (h / 6);
  const Vec3 mean = (a1 + (a2 + a3) * 2 + a4) * (1.0 / 6);

  const double push = Length(a1);
  const double gain = Square(push * h);
  const Vec3 air = v + a1 * (h / 2) - model_.wind;
  const double roughness = gain / std::max(gain + kTiny, Dot(air, air));
  velocity_error_ += push * h * Square(Square(model_.ChangeRate(v, push) * h)) / 50 +
                     model_.drag * gain * h * roughness / 50;
  // The second term is for the error of the Flight that this stands in for.
  position_error_ += (velocity_error_ + 1e-6 * SumOfSizes(mean_velocity)) * h;
  const double off_parabola = (Length(a4 - a1) / 80 + SumOfSizes(a1 + a4 - a2 - a3) / 60) * h * h;
  const CoarsePiece piece = {{time_, h, {position_, mean_velocity - mean * (h / 2), mean}},
                             position_error_ + off_parabola};
  time_ += h;
  position_ = position_ + mean_velocity * h;
  velocity_ = v + mean * h;
  return piece;
}

}  // namespace vorhalt::internal
