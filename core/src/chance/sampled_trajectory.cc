#include "chance/sampled_trajectory.h"

#include <algorithm>
#include <cmath>

#include "chance/forecast.h"

namespace vorhalt::internal {

void Track::Append(double duration, const Motion& motion) {
  pieces.push_back({end(), duration, motion});
  // The velocity is linear in time, so the speed is greatest at one end of the piece.
  const Vec3 end_velocity = duration < kInfinity ? motion.VelocityAt(duration) : motion.velocity;
  const double square_speed =
      std::max(Dot(motion.velocity, motion.velocity), Dot(end_velocity, end_velocity));
  if (square_speed > Square(max_speed)) max_speed = std::sqrt(square_speed);
}

Piece Track::From(double time) const {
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
  return {time, std::max(0.0, piece->end() - time), piece->motion.From(time - piece->start)};
}

Piece SampledTrajectory::From(double time, Budget& budget) {
  const Motion base = drift.From(time);
  Piece piece = {time, kInfinity, {}};
  if (track != nullptr) {
    piece = track->From(time + time_shift);
    Motion& motion = piece.motion;
    motion = {transform.Times(motion.position), transform.Times(motion.velocity),
              transform.Times(motion.acceleration)};
  } else if (generator != nullptr) {
    while (generated.end() <= time && generated.pieces.size() < kMaxKeptPieces) {
      generator->Extend(*this, budget);
    }
    if (generated.end() <= time) {
      budget.Exhaust();
    } else {
      piece = generated.From(time);
    }
  }
  return {time,
          piece.duration,
          {base.position + piece.motion.position, base.velocity + piece.motion.velocity,
           base.acceleration + piece.motion.acceleration}};
}

}  // namespace vorhalt::internal
