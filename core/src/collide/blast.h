// Whom a burst reaches. Every call asks here, so they agree on it.
#ifndef VORHALT_COLLIDE_BLAST_H_
#define VORHALT_COLLIDE_BLAST_H_

#include <optional>

#include "base/budget.h"
#include "collide/shot.h"
#include "collide/sweep.h"

namespace vorhalt::internal {

// Positions are measured from the pivot at the launch, and times from the launch.
struct Burst {
  Launch launch = {};
  double time = 0;
  // Of the projectile's centre.
  Vec3 position = {};
  // Of the surface that it has struck, if any.
  Vec3 normal = {};
};

// Whether it goes on from the first thing that it strikes, and so does not burst there.
inline bool Bounces(const Projectile& projectile) {
  return projectile.bounce && projectile.bounce->max_bounces != 0;
}

// Where a flight that does not bounce has this ending.
Burst BurstAt(const Shot& shot, const Launch& launch, const Ending& ending, Budget& budget);

// From the burst to the surface of the target, whose centre is then at `center`, and 0 inside it.
// Empty if that is more than the blast radius, or if cover hides the centre and every aim point.
// The answer is worthless if `budget` is spent afterwards.
std::optional<double> BlastDistance(const Shot& shot, const Burst& burst, const Vec3& center,
                                    Budget& budget);

// Whether the burst is within the blast radius of the shooter's position at that time. Cover does
// not count, since the shooter may not stay behind it.
bool ReachesShooter(const Shot& shot, const Burst& burst);

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_BLAST_H_
