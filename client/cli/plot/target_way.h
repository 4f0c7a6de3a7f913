// Where a target goes, as the solver takes it.
#ifndef VORHALT_CLIENT_CLI_PLOT_TARGET_WAY_H_
#define VORHALT_CLIENT_CLI_PLOT_TARGET_WAY_H_

#include <span>
#include <vector>

#include "vorhalt/result.h"
#include "vorhalt/shot.h"
#include "vorhalt/world.h"

namespace vorhalt::plot {

// Enough for one arc to look smooth.
inline constexpr int kPointsOfALine = 129;

// From 0 to `duration`, rising. Straight lines between them show each corner, jump and turn.
std::vector<double> TimesToDraw(const Target& target, double duration);

// The target's centre at each time. A body is stopped by the world, but not by the shooter's own
// obstacle.
Result<std::vector<Vec3>> TargetPositions(const World& world, const Shooter& shooter,
                                          const Target& target, std::span<const double> times);

}  // namespace vorhalt::plot

#endif  // VORHALT_CLIENT_CLI_PLOT_TARGET_WAY_H_
