// Finds the columns that a line of a table names.
#ifndef VORHALT_CLIENT_CLI_TABLE_HEADER_H_
#define VORHALT_CLIENT_CLI_TABLE_HEADER_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/cli/table/cells.h"
#include "client/cli/table/column.h"
#include "client/cli/table/names.h"

namespace vorhalt::table {

struct Header {
  char separator = ',';
  // The number of its cells, and of those that name a column.
  std::size_t width = 0;
  std::size_t named = 0;
  // For each column, the index of its cell.
  std::vector<std::optional<std::size_t>> places = {};
  // Whether it names every column that is required.
  bool complete = false;
  // Null where it gives none.
  const Unit* time_unit = nullptr;
  const Unit* length_unit = nullptr;
  // Why rows cannot be read by it, as in "has the column 'x' twice". Empty if they can.
  std::string problem = {};

  double TimeUnitsPerSecond() const { return time_unit != nullptr ? time_unit->per_second : 1; }
};

// Reads any line as if it were a header, with the separator that yields the most columns.
Header ReadHeader(const Line& line, std::span<const Column> columns);

// Adds the units of a line such as "ms,m,m" below the header. Empty if it is no such line.
std::optional<Header> WithUnits(const Header& header, const Line& line,
                                std::span<const Column> columns);

}  // namespace vorhalt::table

#endif  // VORHALT_CLIENT_CLI_TABLE_HEADER_H_
