// Reads named columns of numbers, as a game logs them or a spreadsheet or NumPy saves them.
#ifndef VORHALT_CLIENT_CLI_TABLE_TABLE_H_
#define VORHALT_CLIENT_CLI_TABLE_TABLE_H_

#include <absl/status/statusor.h>
#include <absl/strings/string_view.h>

#include <span>
#include <string>
#include <vector>

#include "client/cli/table/column.h"

namespace vorhalt::table {

struct Row {
  // From 1.
  int line;
  // In the order of the columns that were asked for. Zero for one that is missing. For a label,
  // its index in Table::labels.
  std::vector<double> numbers;
};

struct Table {
  // There may be none.
  std::vector<Row> rows;
  // The times are as written. This is 1000 under the header "Time (ms)".
  double time_units_per_second = 1;
  // Empty, or a doubt about the header. It names the line.
  std::string warning;
  // For each column, whether the table has it.
  std::vector<bool> present = {};
  // In the order in which they first appear.
  std::vector<std::string> labels = {};
};

// A header may name the columns in any order and among others, may be a comment, and may have a
// title above it. Without one the cells are in the order of `columns`. An error names the line.
absl::StatusOr<Table> Read(absl::string_view text, std::span<const Column> columns);

}  // namespace vorhalt::table

#endif  // VORHALT_CLIENT_CLI_TABLE_TABLE_H_
