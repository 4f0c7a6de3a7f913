// A target's history from a table, as a game logs it or a spreadsheet saves it.
#ifndef VORHALT_CLIENT_CLI_HISTORY_H_
#define VORHALT_CLIENT_CLI_HISTORY_H_

#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "vorhalt/hit_chance.h"

namespace vorhalt::cli {

struct HistoryRow {
  // From 1.
  int line;
  Observation observation;
};

// Each line is TIME,X,Y[,Z], or a header names these among its columns. Semicolons, tabs or spaces
// may part the cells instead, which allows decimal commas. An error names the line.
absl::StatusOr<std::vector<HistoryRow>> ParseHistory(const std::string& text);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_HISTORY_H_
