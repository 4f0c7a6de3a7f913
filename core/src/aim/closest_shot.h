// The shot that comes closest to a target, where limits, cover or a turret have a say.
#ifndef VORHALT_AIM_CLOSEST_SHOT_H_
#define VORHALT_AIM_CLOSEST_SHOT_H_

#include <optional>
#include <vector>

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
  // `shot` must outlive the search.
  ClosestShotSearch(const Shot& shot, Budget& budget)
      : shot_(shot),
        mount_(shot, shot.weapon.fire_delay),
        speed_(MuzzleSpeedOf(shot.weapon)),
        fire_delay_(shot.weapon.fire_delay),
        slack_(kSlack * Length(shot.TargetAt(fire_delay_).start.position)),
        call_budget_(budget),
        budget_(budget, kMaxWork / 2) {}

  // Flies the permitted direction that is nearest to `wish`. Unless it could come closer than
  // `to_beat`, only `open` is set.
  TriedShot Fly(const Vec3& wish, double to_beat = kInfinity);

  // For a weapon without limits or a turret, and with `open` left unset.
  TriedShot FlyToImpact(const Launch& launch);

  // `ideal` is the best shot of the open world, as Fly returned it. No shot comes closer than
  // `least`.
  TriedShot Search(const TriedShot& ideal, double least);

 private:
  // Shots whose distances differ by this share of the target's range count as equally close. It is
  // a tenth of what docs/cover.md promises.
  static constexpr double kSlack = 1e-3;

  bool spent() const;
  Point ClosestUntil(const Launch& launch, double until);
  double LastTimeOf(const Launch& launch);
  // Search, on flights of the rough model. Empty if the real ones do not bear its result out.
  std::optional<TriedShot> SearchRoughly(const TriedShot& ideal, double least);
  // Once a shot is within the slack of `least`, these look for no other.
  TriedShot SearchAll(const TriedShot& ideal, double least);
  void FanInPlane(std::vector<TriedShot>& seeds, double least);
  void FanInSpace(std::vector<TriedShot>& seeds, double least);
  // It stops there too.
  TriedShot Improve(TriedShot best, double step, double least_step, double least = -kInfinity);

  const Shot& shot_;
  Mount mount_;
  double speed_;
  double fire_delay_;
  double slack_;
  int flights_ = 0;
  Budget& call_budget_;
  Budget budget_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_CLOSEST_SHOT_H_
