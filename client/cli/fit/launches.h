// When the logged shots were launched, which may be before their first rows.
#ifndef VORHALT_CLIENT_CLI_FIT_LAUNCHES_H_
#define VORHALT_CLIENT_CLI_FIT_LAUNCHES_H_

#include <vector>

#include "client/cli/fit/least_squares.h"
#include "client/cli/fit/model.h"

namespace vorhalt::fit {

struct LaunchTimes {
  // For each shot, the frames from its launch to its first row.
  std::vector<int> ticks_before;
  // The evidence of the log's clock for this, as in roundness.h.
  double bits = 0;
};

// At time 0, at the first row, and a few frames before that, as far as these differ and can be.
std::vector<LaunchTimes> PossibleLaunchTimes(const Log& log);

// With launches that are a first guess for those times.
Model LaunchedAt(const LaunchTimes& times, Model model, const Log& log);

// The evidence that these are the true launches: their figures are round, or equal from shot to
// shot.
double PositionBits(const Model& model, const Errors& errors, const Log& log);
double VelocityBits(const Model& model, const Errors& errors, const Log& log);

}  // namespace vorhalt::fit

#endif  // VORHALT_CLIENT_CLI_FIT_LAUNCHES_H_
