// Direction and speed for a throw whose shape is given instead of its speed.
#ifndef VORHALT_LOB_H_
#define VORHALT_LOB_H_

#include <optional>
#include <variant>
#include <vector>

#include "vorhalt/aim.h"
#include "vorhalt/prepared_world.h"
#include "vorhalt/result.h"
#include "vorhalt/shot.h"
#include "vorhalt/world.h"

namespace vorhalt {

struct LobFlightTime {
  double seconds = 0;
};

// Along `up`, above the pivot at launch. The hit comes at or after the apex. Needs gravity.
struct LobApexHeight {
  double height = 0;
};

// In world space, whatever the hull's orientation.
struct LobElevation {
  double degrees = 0;
};

// The part of the muzzle velocity that lies across `up`.
struct LobHorizontalSpeed {
  double speed = 0;
};

// The slowest throw that is clear and permitted.
struct LobLeastSpeed {};

using LobShape = std::variant<std::monostate, LobFlightTime, LobApexHeight, LobElevation,
                              LobHorizontalSpeed, LobLeastSpeed>;

struct LobRequest {
  World world = {};
  Shooter shooter = {};
  // muzzle_speed * charge is the most that the weapon can give. With a muzzle_speed of 0, the
  // solver sets the limit, and the answer states it.
  Weapon weapon = {};
  Target target = {};
  // Required. Where a whole range of speeds has the shape, as for an elevation of 90 degrees at a
  // target straight above, the answer is the slowest.
  LobShape shape = {};
  // Where several throws have the shape. Not kAll.
  Selection selection = Selection::kEarliest;
};

struct LobAnswer {
  // kOutOfReach: no throw of this shape and up to max_muzzle_speed meets the target.
  Outcome outcome = Outcome::kUnspecified;
  // For kHit and kPointBlank.
  std::optional<Aim> aim = {};
  // As in InterceptAnswer. For LobLeastSpeed: the slowest throw, if that cannot be used.
  std::vector<RuledOutAim> ruled_out = {};
  // No faster throw was considered. It is the weapon's own speed, or without one the most that the
  // engine allows and a game could fly. 0 for kPointBlank.
  double max_muzzle_speed = 0;
};

Result<LobAnswer> SolveLob(const LobRequest& request);

// The same in a world that is already prepared. Leave request.world empty.
Result<LobAnswer> SolveLobIn(const PreparedWorld& world, const LobRequest& request,
                             const CallOptions& options = {});

}  // namespace vorhalt

#endif  // VORHALT_LOB_H_
