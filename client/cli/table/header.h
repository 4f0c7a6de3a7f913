// Finds the columns that a line of a table names.
#ifndef VORHALT_CLIENT_CLI_TABLE_HEADER_H_
#define VORHALT_CLIENT_CLI_TABLE_HEADER_H_

#include <absl/strings/string_view.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/cli/table/cells.h"

namespace vorhalt::table {

// It decides how a header may write a column's name: "Time (ms)" or "t", "pos_x" or "X [m]".
enum class Quantity { kNumber, kTime, kLength };

struct Column {
  // In lower case.
  absl::string_view name;
  Quantity quantity = Quantity::kNumber;
  // Optional columns come last.
  bool optional = false;
};

struct Header {
  char separator = ',';
  // The number of its cells, and of those that name a column.
  std::size_t width = 0;
  std::size_t named = 0;
  // For each column, the index of its cell.
  std::vector<std::optional<std::size_t>> places = {};
  // Whether it names every column that is not optional.
  bool complete = false;
  double time_units_per_second = 1;
  // Why rows cannot be read by it, as in "has the column 'x' twice". Empty if they can.
  std::string problem = {};
};

// Reads any line as if it were a header, with the separator that yields the most columns.
Header ReadHeader(const Line& line, std::span<const Column> columns);

}  // namespace vorhalt::table

#endif  // VORHALT_CLIENT_CLI_TABLE_HEADER_H_
