// The shot that comes closest to a target, where limits, cover or a turret have a say.
#ifndef VORHALT_AIM_CLOSEST_SHOT_H_
#define VORHALT_AIM_CLOSEST_SHOT_H_

#include <vector>

#include "aim/landing.h"
#include "aim/mount.h"
#include "base/budget.h"
#include "math/roots.h"

namespace vorhalt::internal {

struct TriedShot {
  Launch launch = {};
  // The flight time and the distance, before the shot strikes anything. Infinite: no such shot.
  Point closest = {0, kInfinity};
  // The same if there were no cover, up to a little after the ground.
  Point open = {0, kInfinity};
};

// A bounded search over directions. Whatever it returns is a real shot, but a better one may pass
// through a gap that is narrower than its fan.
class ClosestShotSearch {
 public:
  // `landing` is null where it does not apply.
  ClosestShotSearch(const Shot& shot, LandingSearch* landing, Budget& budget)
      : shot_(shot),
        mount_(shot, shot.weapon.fire_delay),
        landing_(landing),
        speed_(MuzzleSpeedOf(shot.weapon)),
        fire_delay_(shot.weapon.fire_delay),
        budget_(budget, kMaxWork / 2) {}

  // Flies the permitted direction that is nearest to `wish`. Unless it could come closer than
  // `to_beat`, only `open` is set.
  TriedShot Fly(const Vec3& wish, double to_beat = kInfinity);

  // For a weapon without limits or a turret, and with `open` left unset.
  TriedShot FlyToImpact(const Launch& launch);

  // `ideal` is the best shot of the open world, as Fly returned it.
  TriedShot Search(const TriedShot& ideal);

 private:
  bool spent() const;
  Point ClosestUntil(const Launch& launch, double until);
  void FanInPlane(std::vector<TriedShot>& seeds);
  void FanInSpace(std::vector<TriedShot>& seeds);
  TriedShot Improve(TriedShot best, double step, double least_step);

  const Shot& shot_;
  Mount mount_;
  LandingSearch* landing_;
  double speed_;
  double fire_delay_;
  int flights_ = 0;
  Budget budget_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_CLOSEST_SHOT_H_
