// Points of the surfaces about a target at which a burst would hit it.
#ifndef VORHALT_AIM_BURST_SITES_H_
#define VORHALT_AIM_BURST_SITES_H_

#include <vector>

#include "base/budget.h"
#include "collide/shot.h"

namespace vorhalt::internal {

// Points that follow each other at this angle cover a disc or a sphere evenly.
inline constexpr double kGoldenDegrees = 137.50776405003785;

struct BurstSite {
  // Of the centre of a projectile that touches the surface there.
  Vec3 position = {};
  Vec3 normal = {};
};

// For the target as it is `time` after the launch. They are measured from the pivot at the launch,
// and the nearest to the target comes first. None is within the blast of the shooter.
std::vector<BurstSite> FindBurstSites(const Shot& shot, const Launch& launch, double time,
                                      Budget& budget);

// One of `count` evenly spread directions: on a Fibonacci spiral, or a circle in a planar world.
Vec3 SpreadDirection(int index, int count, bool planar);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_BURST_SITES_H_
