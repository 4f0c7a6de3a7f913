// What a call will roughly cost, told without solving it. For a caller who schedules work.
#ifndef VORHALT_COST_H_
#define VORHALT_COST_H_

#include <cstdint>

#include "vorhalt/batch.h"
#include "vorhalt/bounce.h"
#include "vorhalt/hit_chance.h"
#include "vorhalt/intercept.h"
#include "vorhalt/lob.h"
#include "vorhalt/trajectory.h"

namespace vorhalt {

struct Cost {
  // How far above `seconds` the real time can be, from the most predictable to the least.
  enum class Spread {
    // A few times, whatever the figures in the request are.
    kBounded,
    // One shot can take a hundred times as long as the next, but milliseconds at most.
    kWide,
    // One shot can take a microsecond and the next one a second.
    kExtreme,
  };

  // Typical, on one core of a server.
  double seconds = 0;
  Spread spread = Spread::kBounded;
  // The memory of the answer, and the further memory that the call needs while it runs.
  std::int64_t answer_bytes = 0;
  std::int64_t working_bytes = 0;
};

// None of these checks its request, and each takes far less time than checking would.

// Of PreparedWorld::Create. The five below include its time, but not its memory.
Cost EstimateCost(const World& world);

// The time is that of a target in reach. A near miss shows only in the spread.
Cost EstimateCost(const InterceptRequest& request);
Cost EstimateCost(const LobRequest& request);
Cost EstimateCost(const TrajectoryRequest& request);
Cost EstimateCost(const HitChanceRequest& request);
Cost EstimateCost(const BounceRequest& request);

// Of the calls whose names end in "In", once `world` is prepared.
Cost EstimateCost(const World& world, const InterceptRequest& request);
Cost EstimateCost(const World& world, const LobRequest& request);
Cost EstimateCost(const World& world, const TrajectoryRequest& request);
Cost EstimateCost(const World& world, const HitChanceRequest& request);
Cost EstimateCost(const World& world, const BounceRequest& request);

// Of SolveShotGroup, once `world` is prepared. The answers go into the caller's memory.
Cost EstimateCost(const World& world, const ShotGroup& group);

}  // namespace vorhalt

#endif  // VORHALT_COST_H_
