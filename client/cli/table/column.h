// A column that a caller wants from a table.
#ifndef VORHALT_CLIENT_CLI_TABLE_COLUMN_H_
#define VORHALT_CLIENT_CLI_TABLE_COLUMN_H_

#include <absl/strings/string_view.h>

namespace vorhalt::table {

// Decides how a header may write a column's name: "Time (ms)" or "t", "pos_x" or "X [m]".
// A velocity's name is "v" and its axis. A label's cells may hold any text.
enum class Quantity { kNumber, kTime, kLength, kVelocity, kLabel };

// Rows without a header have the columns in this order.
enum class Need {
  // Rows without a header have it, but a header need not.
  kUnlessLeftOutByHeader,
  kRequired,
  kOptional,
  // Only a header can bring it in.
  kIfNamed,
};

struct Column {
  // In lower case.
  absl::string_view name;
  Quantity quantity = Quantity::kNumber;
  Need need = Need::kRequired;
};

}  // namespace vorhalt::table

#endif  // VORHALT_CLIENT_CLI_TABLE_COLUMN_H_
