// The ways in which people write the name of a column or of a unit.
#ifndef VORHALT_CLIENT_CLI_TABLE_NAMES_H_
#define VORHALT_CLIENT_CLI_TABLE_NAMES_H_

#include <absl/strings/string_view.h>

#include <optional>

#include "client/cli/table/column.h"

namespace vorhalt::table {

struct Unit {
  Quantity quantity;
  // Its spellings, with spaces between them. Those of three letters or more may have a plural s.
  absl::string_view names;
  // Zero for a length, which is never converted.
  double per_second = 0;
};

// Takes "ms", "Milliseconds" or "in ms". Null if the text is no unit of that quantity.
const Unit* FindUnit(absl::string_view text, Quantity quantity);

struct NameMatch {
  // The cell is the column's own name and nothing else. Such a cell wins over one like "pos_x".
  bool exact = false;
  // Null if the cell gives none, or one that is not known.
  const Unit* unit = nullptr;
  // The cell has something in brackets.
  bool remark = false;
};

// Empty if the cell does not name the column.
std::optional<NameMatch> MatchName(absl::string_view cell, const Column& column);

}  // namespace vorhalt::table

#endif  // VORHALT_CLIENT_CLI_TABLE_NAMES_H_
