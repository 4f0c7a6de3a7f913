#include "chance/sampled_trajectory.h"

#include <algorithm>
#include <cmath>

#include "chance/confinement.h"
#include "chance/forecast.h"

namespace vorhalt::internal {
namespace {

// For two pieces that start together. The sum ends with the shorter.
Piece Sum(const Piece& a, const Piece& b) {
  return {a.start,
          std::min(a.duration, b.duration),
          {a.motion.position + b.motion.position, a.motion.velocity + b.motion.velocity,
           a.motion.acceleration + b.motion.acceleration}};
}

Piece CourseFrom(const TargetCurve& course, double time, double tolerance) {
  if (const PiecewiseCurve* pieces = course.piecewise()) {
    const Piece piece = pieces->PieceOf(pieces->IndexAt(time));
    return {time, piece.end() - time, piece.motion.From(time - piece.start)};
  }
  return {time, course.TimeWithin(time, tolerance, kMaxTime), course.At(time)};
}

}  // namespace

void Track::Append(double duration, const Motion& motion) {
  pieces.push_back({end(), duration, motion});
  // The velocity is linear in time, so the speed is greatest at one end of the piece.
  const Vec3 end_velocity = duration < kInfinity ? motion.VelocityAt(duration) : motion.velocity;
  const double square_speed =
      std::max(Dot(motion.velocity, motion.velocity), Dot(end_velocity, end_velocity));
  if (square_speed > Square(max_speed)) max_speed = std::sqrt(square_speed);
}

const Piece& Track::PieceAt(double& time) const {
  if (periodic) time = std::max(0.0, time - end() * std::floor(time / end()));
  // Most tracks have pieces of equal duration, so a division usually finds the piece without a
  // binary search.
  const double guess = time / (pieces.front().duration + kTiny);
  auto piece = pieces.end() - 1;
  if (guess < static_cast<double>(pieces.size())) {
    piece = pieces.begin() + static_cast<std::ptrdiff_t>(guess);
  }
  if (time < piece->start || time >= piece->end()) {
    const auto later = [](double t, const Piece& other) { return t < other.start; };
    piece = std::upper_bound(pieces.begin() + 1, pieces.end(), time, later) - 1;
  }
  return *piece;
}

Piece Track::From(double time) const {
  const Piece& piece = PieceAt(time);
  return {time, std::max(0.0, piece.end() - time), piece.motion.From(time - piece.start)};
}

Piece SampledTrajectory::FreeFrom(double time, Budget& budget) {
  const Motion base = drift.From(time);
  Piece piece = {time, kInfinity, {}};
  if (track != nullptr) {
    piece = track->From(time + time_shift);
    Motion& motion = piece.motion;
    motion = {transform.Times(motion.position), transform.Times(motion.velocity),
              transform.Times(motion.acceleration)};
  } else if (generator != nullptr) {
    while (generated.end() <= time && generated.pieces.size() < kMaxKeptPieces) {
      generator->Extend(*this, time, budget);
    }
    if (generated.end() <= time) {
      budget.Exhaust();
    } else {
      piece = generated.From(time);
    }
  }
  if (course != nullptr) {
    piece = Sum(piece, CourseFrom(*course, time, course_tolerance));
    if (course->gave_up()) budget.Exhaust();
  }
  return Sum({time, kInfinity, base}, piece);
}

Piece SampledTrajectory::ConfinedFrom(double time, Budget& budget) {
  confinement->Extend(*this, time);
  const Piece free = FreeFrom(time, budget);
  return walk->correction.end() > time ? Sum(free, walk->correction.From(time)) : free;
}

void SampledTrajectory::BoundSpeedUntil(double time, Budget& budget) {
  added_speed = 0;
  if (course != nullptr) {
    // What is generated on top of a course has no bound until it is there.
    if (generator != nullptr) FreeFrom(time, budget);
    // The pieces of a turn are a little faster at their ends than the turn.
    added_speed = 1.01 * course->TopSpeedUntil(time);
  }
  if (walk != nullptr) {
    confinement->Extend(*this, time);
    added_speed += walk->correction.max_speed;
  }
}

}  // namespace vorhalt::internal
