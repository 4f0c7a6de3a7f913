// What `vorhalt fit` has found, as text.
#ifndef VORHALT_CLIENT_CLI_FIT_REPORT_H_
#define VORHALT_CLIENT_CLI_FIT_REPORT_H_

#include <string>
#include <vector>

#include "client/cli/fit/fit.h"

namespace vorhalt::cli {

// Whole sentences.
struct Doubt {
  std::string problem;
  std::string remedy;
};

// Why the finding is not settled.
std::vector<Doubt> DoubtsOf(const fit::Finding& finding, const fit::Known& known);

// What lies beyond the logged shots, and matters only to those who go there.
std::vector<std::string> BeyondLog(const fit::Finding& finding);

std::string FitReport(const fit::Finding& finding, const fit::Known& known);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_FIT_REPORT_H_
