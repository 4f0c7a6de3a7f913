#include "chance/future.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {

void Track::Append(double duration, const Motion& motion) {
  pieces.push_back({end(), duration, motion});
  const Vec3 last = duration < kInfinity ? motion.VelocityAt(duration) : motion.velocity;
  const double square = std::max(Dot(motion.velocity, motion.velocity), Dot(last, last));
  if (square > Square(top_speed)) top_speed = std::sqrt(square);
}

Piece Track::From(double time) const {
  if (loops) time = std::max(0.0, time - end() * std::floor(time / end()));
  // Most tracks have pieces of one length, which spares the search.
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

Piece Future::From(double time, Budget& budget) {
  const Motion base = drift.From(time);
  Piece piece = {time, kInfinity, {}};
  if (track != nullptr) {
    piece = track->From(time + shift);
    Motion& motion = piece.motion;
    motion = {turn.Times(motion.position), turn.Times(motion.velocity),
              turn.Times(motion.acceleration)};
  } else if (grower != nullptr) {
    while (own.end() <= time && own.pieces.size() < kMaxKeptPieces) grower->Grow(*this, budget);
    if (own.end() <= time) {
      budget.Exhaust();
    } else {
      piece = own.From(time);
    }
  }
  return {time,
          piece.duration,
          {base.position + piece.motion.position, base.velocity + piece.motion.velocity,
           base.acceleration + piece.motion.acceleration}};
}

}  // namespace vorhalt::internal
