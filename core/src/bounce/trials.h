// Flies one throw after another for a search, and judges each.
#ifndef VORHALT_BOUNCE_TRIALS_H_
#define VORHALT_BOUNCE_TRIALS_H_

#include <optional>
#include <vector>

#include "aim/mount.h"
#include "bounce/bouncing_flight.h"

namespace vorhalt::internal {

// Positions are measured from the pivot at the launch, and times from the launch.
struct Trial {
  // Whether it has a burst, or a way past the target, that could count.
  bool counts() const { return distance < kInfinity; }

  Launch launch = {};
  bool hits = false;
  // Whether it bursts within the blast radius of the shooter. It then does not hit.
  bool hurts_shooter = false;
  // Of the burst or the contact, or else of the closest approach.
  double time = 0;
  Vec3 position = {};
  // From the point that it goes for, which is the target's centre unless `aim_point` is set. After
  // a contact, it is by how much the throw would have passed that point.
  Vec3 miss = {};
  double distance = kInfinity;
  std::optional<int> aim_point = {};
  // For a burst that hits.
  std::optional<double> blast_distance = {};
  std::vector<Impact> bounces = {};
};

class Trials {
 public:
  // `shot` must outlive it.
  Trials(const Shot& shot, int min_bounces);

  const Mount& mount() const { return mount_; }
  bool has_fuse() const { return shot_.weapon.projectile.fuse_time.has_value(); }

  // The nearest that the limits permit, as soon as the weapon has turned to it. It is the very
  // launch that a simulation makes of its direction and time.
  std::optional<Launch> Permitted(const Vec3& direction, double speed) const;

  // Without a fuse, it follows the throw only for as long as a hit would be of any use.
  Trial Fly(const Launch& launch, std::optional<int> aim_point, Budget& budget) const;

  // Flies it just as a simulation does, and also holds it to the weapon's clearance.
  Trial Confirm(const Trial& trial, Budget& budget) const;

 private:
  Trial Run(Trial trial, bool confirms, Budget& whole) const;
  void JudgeBurst(const BouncedFlight& flown, Trial& trial, Budget& budget) const;

  const Shot& shot_;
  Mount mount_;
  int min_bounces_;
  double horizon_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_BOUNCE_TRIALS_H_
