// A target's timed positions from a table: those of its past, and those of its path.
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

// Replaces the target's path with the same columns, in seconds. A first row at time 0 is no point
// of the path, but the target's position. Returns the table, which has a row for each point.
absl::StatusOr<table::Table> ParsePath(const std::string& text, v1::Target* target);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_HISTORY_H_
