// Draws a log, its fit, and what the fit leaves unexplained.
#ifndef VORHALT_CLIENT_CLI_FIT_CHART_H_
#define VORHALT_CLIENT_CLI_FIT_CHART_H_

#include <string>

#include "client/cli/fit/fit.h"

namespace vorhalt::fit {

// A self-contained SVG picture. The finding must have a model, and `title` no markup.
std::string Chart(const Finding& finding, const std::string& title);

}  // namespace vorhalt::fit

#endif  // VORHALT_CLIENT_CLI_FIT_CHART_H_
