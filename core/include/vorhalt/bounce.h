// A throw that bounces on its way to the target.
#ifndef VORHALT_BOUNCE_H_
#define VORHALT_BOUNCE_H_

#include <optional>
#include <vector>

#include "vorhalt/aim.h"
#include "vorhalt/prepared_world.h"
#include "vorhalt/result.h"
#include "vorhalt/shot.h"
#include "vorhalt/world.h"

namespace vorhalt {

// With a fuse, a hit is a burst that reaches the target. Without one it is a contact with it.
struct BounceRequest {
  World world = {};
  Shooter shooter = {};
  // Its projectile needs `bounce`.
  Weapon weapon = {};
  Target target = {};
  // The throw may have any charge from this up to the weapon's. Unset: the weapon's alone.
  std::optional<double> min_charge = {};
  // For bank shots: the hit comes after at least this many bounces.
  int min_bounces = 0;
};

struct BounceAnswer {
  // kHit, or kUndecided where the search found none. Any other outcome is certain.
  Outcome outcome = Outcome::kUnspecified;
  // For kHit. Its hit_position and flight_time are those of the burst or the contact.
  std::optional<Aim> aim = {};
  std::vector<Impact> bounces = {};
  // The share of throws that still hit under the weapon's spread, or under half a degree if that is
  // more. Among the throws that it finds, the search prefers a high one.
  double hit_chance = 0;
  // Without a hit: the throw that came closest, and by how much it missed.
  std::optional<Aim> closest = {};
  double closest_distance = 0;
};

Result<BounceAnswer> SolveBounce(const BounceRequest& request);

// The same in a world that is already prepared. Leave request.world empty.
Result<BounceAnswer> SolveBounceIn(const PreparedWorld& world, const BounceRequest& request,
                                   const CallOptions& options = {});

}  // namespace vorhalt

#endif  // VORHALT_BOUNCE_H_
