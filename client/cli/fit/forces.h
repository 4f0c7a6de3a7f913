// Finds the fewest forces that explain a log.
#ifndef VORHALT_CLIENT_CLI_FIT_FORCES_H_
#define VORHALT_CLIENT_CLI_FIT_FORCES_H_

#include <vector>

#include "client/cli/fit/model.h"

namespace vorhalt::fit {

// The simplest models that explain the log, closest first, each under some step rule that suits
// it. If none does, the one that comes closest.
std::vector<Model> FindForces(const Log& log);

}  // namespace vorhalt::fit

#endif  // VORHALT_CLIENT_CLI_FIT_FORCES_H_
