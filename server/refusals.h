// The statuses with which the server refuses a request that may be valid. Each function counts the
// refusal too.
#ifndef VORHALT_SERVER_REFUSALS_H_
#define VORHALT_SERVER_REFUSALS_H_

#include <absl/status/status.h>

#include <string>

#include "server/metrics.h"
#include "server/pool.h"

namespace vorhalt::server {

// For a reason that a retry may not meet again.
absl::Status Overloaded(const Metrics& metrics, Refusal reason);
// OK for kAdmitted, and otherwise as above.
absl::Status StatusOf(const Metrics& metrics, Pool::Verdict verdict);
bool IsOverload(const absl::Status& status);

// `why` names the limit, and says what to do.
absl::Status TooLarge(const Metrics& metrics, const std::string& why);

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_REFUSALS_H_
