// The exact aim at each sampled trajectory, with a linear model of the miss for nearby aims.
#ifndef VORHALT_CHANCE_SAMPLE_AIMS_H_
#define VORHALT_CHANCE_SAMPLE_AIMS_H_

#include <optional>
#include <vector>

#include "aim/burst_sites.h"
#include "chance/hit_counter.h"

namespace vorhalt::internal {

struct SampleAim {
  // The squared miss distance of an aim along `direction`, to first order, in units of the contact
  // radius. The weapon's spread enlarges that unit. The linear model would also vanish for the
  // opposite direction, so aims more than 90 degrees away get a huge value.
  double SquaredMiss(const Vec3& direction) const {
    if (Dot(direction, launch.direction) < 0) return 1e12;
    const Vec3 offset = direction - launch.direction;
    return Square(Dot(miss_gradient_x, offset)) + Square(Dot(miss_gradient_y, offset));
  }

  Launch launch = {};
  double flight_time = 0;
  // The gradient of the miss with respect to the aim direction, for each of two axes perpendicular
  // to the projectile's velocity relative to the target.
  Vec3 miss_gradient_x = {};
  Vec3 miss_gradient_y = {};
  // Whether cover blocks the exact aim, and whether the mount's limits or its own
  // blast rule it out.
  bool blocked = false;
  bool outside_limits = false;
};

// Which of the intercepts of each sampled trajectory to solve for. Times are in seconds.
struct ArcFamily {
  // Whether to take the intercept with the longest flight instead of the shortest.
  bool high_arc = false;
  double earliest_launch = 0;
  // The initial guess for the iteration.
  double flight_time = 0;
  // The distance, along the aim, by which the projectile falls short of the target's centre. A
  // positive value gives grazing hits on targets whose centre is out of reach.
  double shortfall = 0;
  // From the target's centre to the point that is aimed at.
  Vec3 offset = {};
  // For a burst: that point is dropped onto this plane, which is measured from the shooter's
  // position in the request.
  std::optional<BurstSite> surface = {};
  // Under varying forces: the initial guess for the aim.
  Vec3 direction = {};
};

// The aims at the first `count` trajectories of the search stream. Those out of reach are omitted.
std::vector<SampleAim> SolveSampleAims(const HitCounter& counter, const ArcFamily& family,
                                       int count);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_SAMPLE_AIMS_H_
