// One Monte Carlo sample of a target's future motion. Times are seconds after the request, and
// positions are relative to the target's position in the request.
#ifndef VORHALT_CHANCE_SAMPLED_TRAJECTORY_H_
#define VORHALT_CHANCE_SAMPLED_TRAJECTORY_H_

#include <cstddef>
#include <memory>
#include <vector>

#include "base/budget.h"
#include "chance/random.h"
#include "dynamics/flight.h"
#include "math/matrix.h"
#include "motion/curves.h"

namespace vorhalt::internal {

// The most pieces that are stored for one sampled trajectory or one flight. It bounds the memory.
inline constexpr std::size_t kMaxKeptPieces = 1 << 14;

// A piecewise quadratic curve that starts at time 0.
struct Track {
  double end() const { return pieces.empty() ? 0 : pieces.back().end(); }

  void Append(double duration, const Motion& motion);

  // The part from `time` on of the piece that contains `time`. Past the end of a track that is not
  // periodic, the last piece is extrapolated.
  Piece From(double time) const;
  Vec3 PositionAt(double time) const {
    const Piece& piece = PieceAt(time);
    return piece.motion.PositionAt(time - piece.start);
  }
  // On a periodic track this also moves `time` into the first period.
  const Piece& PieceAt(double& time) const;

  std::vector<Piece> pieces = {};
  // An upper bound on the speed anywhere on the track.
  double max_speed = 0;
  // Whether the track repeats, with period end().
  bool periodic = false;
};

class Confinement;
class Forecast;
struct ConfinedWalk;

// The position at time t is drift(t), plus those of these that are set:
//   transform * track(t + time_shift), or else generated(t),
//   course(t),
//   the correction of the walk.
struct SampledTrajectory {
  // The part from `time` on of the quadratic piece that contains `time`. Exhausts the budget if
  // that needs more than kMaxKeptPieces generated pieces.
  Piece From(double time, Budget& budget) {
    return walk == nullptr ? FreeFrom(time, budget) : ConfinedFrom(time, budget);
  }
  // Its position alone.
  Vec3 PositionAt(double time, Budget& budget) {
    if (track == nullptr || course != nullptr || walk != nullptr)
      return From(time, budget).motion.position;
    return drift.PositionAt(time) + transform.Times(track->PositionAt(time + time_shift));
  }
  // From without the walk, and with it.
  Piece FreeFrom(double time, Budget& budget);
  Piece ConfinedFrom(double time, Budget& budget);

  // Makes max_speed() hold up to `time`. With neither a course nor a walk it holds for ever.
  void BoundSpeedUntil(double time, Budget& budget);
  // An upper bound on the speed relative to the drift.
  double max_speed() const {
    return (track != nullptr ? track->max_speed : generated.max_speed) + added_speed;
  }

  Motion drift = {};
  // Owned by the forecast and shared by its samples. May be null.
  const Track* track = nullptr;
  double time_shift = 0;
  // A rotation or reflection, scaled by at most 1 so that max_speed() remains an upper bound.
  Matrix transform = {};

  // A track of this sample alone, which `generator` extends on demand. `random` and the turn rate
  // are the generator's state for this sample.
  const Forecast* generator = nullptr;
  Track generated = {};
  Random random = {};
  double degrees_per_second = 0;

  // The target's path, turn or fall. The pieces of a turn are cut off before they are
  // `course_tolerance` away from it.
  const TargetCurve* course = nullptr;
  double course_tolerance = 0;
  // Keeps the trajectory on floors and out of walls. `confinement` extends it on demand.
  std::shared_ptr<ConfinedWalk> walk = nullptr;
  const Confinement* confinement = nullptr;
  // The share of the course and the walk in max_speed().
  double added_speed = 0;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_SAMPLED_TRAJECTORY_H_
