// A column that a caller wants from a table.
#ifndef VORHALT_CLIENT_CLI_TABLE_COLUMN_H_
#define VORHALT_CLIENT_CLI_TABLE_COLUMN_H_

#include <absl/strings/string_view.h>

namespace vorhalt::table {

// Decides how a header may write a column's name: "Time (ms)" or "t", "pos_x" or "X [m]".
enum class Quantity { kNumber, kTime, kLength };

struct Column {
  // In lower case.
  absl::string_view name;
  Quantity quantity = Quantity::kNumber;
  // Optional columns come last.
  bool optional = false;
};

}  // namespace vorhalt::table

#endif  // VORHALT_CLIENT_CLI_TABLE_COLUMN_H_
