// What a weapon's mount permits: its limits on the hull, and the time that it takes to turn.
#ifndef VORHALT_AIM_MOUNT_H_
#define VORHALT_AIM_MOUNT_H_

#include <algorithm>

#include "collide/shot.h"
#include "math/compass.h"
#include "vorhalt/aim.h"

namespace vorhalt::internal {

// In seconds of turning, by how much a barrel fails to be on a direction at some time. Each part is
// at most 0 exactly if it does not fail, and changes smoothly as the direction moves.
struct Lateness {
  double by_turn = kInfinity;
  double by_limits = kInfinity;

  double worst() const { return std::max(by_turn, by_limits); }
};

class Mount {
 public:
  explicit Mount(const Shot& shot);

  const Compass& hull() const { return hull_; }

  // The limits, on the hull.
  const Angles& min() const { return min_; }
  const Angles& max() const { return max_; }

  // The limit that `direction` breaks, or kUnspecified.
  Hindrance LimitBrokenBy(const Vec3& direction) const;

  // The permitted direction that is nearest in each angle.
  Vec3 Clamp(const Vec3& direction) const;

  // Seconds from the present aim.
  double TurnTime(const Vec3& direction) const { return TurnTime(present_, PoseOf(direction)); }
  double LongestTurn() const;

  Lateness LatenessOf(const Vec3& direction, double time) const;
  // By how much the lateness can differ between two directions.
  double LatenessBetween(const Vec3& a, const Vec3& b) const;

 private:
  // The angles on the hull, with the yaw within half a turn of the sector's middle. A vertical
  // aim needs no yaw, and gets the permitted one that is nearest the present.
  Angles PoseOf(const Vec3& direction) const;
  double YawTurn(double from, double to) const;
  double TurnTime(const Angles& from, const Angles& to) const;

  Compass hull_;
  bool limited_;
  bool yaw_limited_;
  Angles min_;
  Angles max_;
  // Seconds a degree. 0: at once.
  Angles slowness_;
  Angles present_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_MOUNT_H_
