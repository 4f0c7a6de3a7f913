// The target from a launch on, measured from where the pivot is then. Times count from the launch.
#ifndef VORHALT_MOTION_TARGET_TRACK_H_
#define VORHALT_MOTION_TARGET_TRACK_H_

#include <algorithm>

#include "motion/curves.h"
#include "motion/motion.h"

namespace vorhalt::internal {

struct TargetTrack {
  // The parabola that the target is on at this time, with its clock started there.
  Motion From(double time) const {
    if (curve == nullptr) return start.From(time);
    Motion motion = curve->At(launch_time + time);
    motion.position = motion.position + origin;
    return motion;
  }
  Vec3 PositionAt(double time) const { return From(time).position; }
  Vec3 VelocityAt(double time) const { return From(time).velocity; }

  // As in TargetCurve.
  double TimeWithin(double time, double distance, double limit) const {
    return curve != nullptr ? curve->TimeWithin(launch_time + time, distance, limit) : limit;
  }

  // Whether PieceFrom is exact.
  bool is_piecewise() const { return curve == nullptr || curve->piecewise() != nullptr; }

  // The piece from `time` on, up to the next corner. On a turn, it lasts for as long as it is good
  // to within `error`. It always ends after `time`, whatever the rounding.
  Piece PieceFrom(double time, double error) const {
    if (curve == nullptr) return {time, kInfinity, start.From(time)};
    const double clock = launch_time + time;
    const PiecewiseCurve* pieces = curve->piecewise();
    const double duration = pieces != nullptr
                                ? pieces->PieceOf(pieces->IndexAt(clock)).end() - clock
                                : curve->TimeWithin(clock, error, kMaxPathTime);
    return {time, duration + 1e-15 * clock, From(time)};
  }

  // At the launch. Without a curve it holds for ever.
  Motion start = {};
  // May be null. The next two members count only with a curve.
  const TargetCurve* curve = nullptr;
  double launch_time = 0;
  // The point that the curve is measured from.
  Vec3 origin = {};
};

}  // namespace vorhalt::internal

#endif  // VORHALT_MOTION_TARGET_TRACK_H_
