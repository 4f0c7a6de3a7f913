// Where to aim a weapon of fixed muzzle speed so that it hits a moving target.
#ifndef VORHALT_INTERCEPT_H_
#define VORHALT_INTERCEPT_H_

#include <optional>
#include <vector>

#include "vorhalt/aim.h"
#include "vorhalt/prepared_world.h"
#include "vorhalt/result.h"
#include "vorhalt/shot.h"
#include "vorhalt/world.h"

namespace vorhalt {

struct InterceptRequest {
  World world = {};
  Shooter shooter = {};
  Weapon weapon = {};
  Target target = {};
  Selection selection = Selection::kEarliest;
  // Leaves out the near miss, which costs many times as much as the verdict.
  bool skip_near_miss = false;
};

// The best that can be done for a target out of reach.
struct NearMiss {
  // The shot within the weapon's limits that comes closest before it strikes anything. Its
  // flight_time and hit_position are those of the closest approach.
  Aim aim = {};
  // Between the centres.
  double distance = 0;
  // The least muzzle_speed * charge that has a clear, permitted aim. Unset: none was found.
  std::optional<double> required_muzzle_speed = {};
};

struct InterceptAnswer {
  Outcome outcome = Outcome::kUnspecified;
  // Empty unless the outcome is kHit or kPointBlank.
  std::vector<Aim> aims = {};
  // For kOutOfReach, unless the limits of a planar world's weapon shut out its whole plane.
  std::optional<NearMiss> near_miss = {};
  // For Selection::kAll: the work limit ran out, so there may be more aims than these.
  bool incomplete = false;
  // The aims that the selection would have preferred to its answer, by flight time: all of them
  // for Selection::kAll and where there is no answer.
  std::vector<RuledOutAim> ruled_out = {};
};

Result<InterceptAnswer> SolveIntercept(const InterceptRequest& request);

// The same in a world that is already prepared. Leave request.world empty.
Result<InterceptAnswer> SolveInterceptIn(const PreparedWorld& world,
                                         const InterceptRequest& request,
                                         const CallOptions& options = {});

}  // namespace vorhalt

#endif  // VORHALT_INTERCEPT_H_
