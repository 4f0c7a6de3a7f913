// A target's history from a table.
#ifndef VORHALT_CLIENT_CLI_HISTORY_H_
#define VORHALT_CLIENT_CLI_HISTORY_H_

#include <absl/status/statusor.h>

#include <string>

#include "client/cli/table/table.h"
#include "vorhalt/v1/hit_chance.pb.h"

namespace vorhalt::cli {

// Replaces the request's history with the columns time, x, y and, if there is one, z. The times
// stay in the table's own unit. Returns the table, which has a row for each observation.
absl::StatusOr<table::Table> ParseHistory(const std::string& text,
                                          v1::MaximizeHitChanceRequest* request);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_HISTORY_H_
