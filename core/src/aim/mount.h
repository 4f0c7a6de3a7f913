// What a weapon's mount permits: its limits on the hull, and the time that it takes to turn.

#ifndef VORHALT_AIM_MOUNT_H_
#define VORHALT_AIM_MOUNT_H_

#include <optional>
#include <vector>

#include "collide/shot.h"
#include "math/compass.h"
#include "math/parabola.h"

namespace vorhalt::internal {

// By how many degrees a barrel falls short of a direction at some time. Each part is at most 0
// exactly if it does not.
struct Shortfall {
  double by_turn = kInfinity;
  double by_limits = kInfinity;
};

// A direction that the barrel is to have at a launch time.
struct TimedAim {
  double time = 0;
  // From Mount::PoseOf.
  Angles pose = {};
};

// One of the four limits, as a surface that directions lie on or off.
struct AimLimit {
  bool is_yaw = false;
  double degrees = 0;
};

class Mount {
 public:
  // With the hull as it is at this time. `shot` must outlive the mount.
  Mount(const Shot& shot, double time);

  // The same at another time.
  Mount At(double time) const;

  const Compass& hull() const { return hull_; }
  // The limits, on the hull.
  const Angles& min() const { return min_; }
  const Angles& max() const { return max_; }

  // The angles on the hull, with the yaw within half a turn of the sector's middle. A vertical
  // aim needs no yaw, and gets the permitted one that is nearest the present.
  Angles PoseOf(const Vec3& direction) const;

  // The limit that `direction` breaks, or kUnspecified.
  Hindrance LimitBrokenBy(const Vec3& direction) const;
  // Whether it is permitted, but only just.
  bool IsOnLimit(const Vec3& direction) const;
  // The permitted direction that is nearest in each angle.
  Vec3 Clamp(const Vec3& direction) const;

  // The same, but right on `limit`, which is one of the four.
  Vec3 ClampOnto(Hindrance limit, const Vec3& direction) const;
  // Those that rule out any direction.
  std::vector<AimLimit> Limits() const;
  // About the radians from the limit. It is smooth in the direction, and changes sign on the limit.
  // For a yaw it does so on the opposite heading too.
  double OffsetFrom(const AimLimit& limit, const Vec3& direction) const;

  // The first launch from wanted.time on at which the barrel can have the permitted direction that
  // is nearest to the wanted one. Empty if that leaves the plane of a planar world.
  std::optional<Launch> LaunchToward(const Launch& wanted) const;
  // Seconds from the present aim.
  double LongestTurn() const;
  Shortfall ShortfallOf(const TimedAim& aim) const;

  // An aim moves from `from` to `to`, at constant rates but for up to `margin` halfway. This is the
  // part of that way, from 0 to 1, on which the barrel may be able to have it, if `spare` degrees
  // are added to each turn. Empty: nowhere.
  std::optional<Span> ChanceBetween(const TimedAim& from, const TimedAim& to, const Angles& margin,
                                    double spare) const;

  // `weapon`, with limits that permit only what the barrel can turn to by `time`, and without turn
  // rates. Empty if that is nothing.
  std::optional<Weapon> NarrowedTo(double time, Weapon weapon) const;

 private:
  double YawTurn(double from, double to) const;
  double TurnTime(const Angles& from, const Angles& to) const;
  // Negative within the limits.
  double DegreesBeyondLimits(const Angles& pose) const;

  const Shot* shot_;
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
