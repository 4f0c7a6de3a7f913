// Looks through the title and comments of a table for signs that its rows are being misread.
#ifndef VORHALT_CLIENT_CLI_TABLE_DOUBTS_H_
#define VORHALT_CLIENT_CLI_TABLE_DOUBTS_H_

#include <cstddef>
#include <span>
#include <string>

#include "client/cli/table/cells.h"
#include "client/cli/table/column.h"

namespace vorhalt::table {

// Each takes the lines above the rows, and returns nothing or a remark that starts with "line 3 ".

// For rows that are read in the default order: finds what may be a header in an unknown form.
std::string DoubtOrder(std::span<const Line> above, std::span<const Column> columns,
                       std::size_t row_width);

// For times that are read as seconds by default: finds a mention of another unit.
std::string DoubtSeconds(std::span<const Line> above);

}  // namespace vorhalt::table

#endif  // VORHALT_CLIENT_CLI_TABLE_DOUBTS_H_
