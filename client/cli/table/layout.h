// Tells a table's header from its title and comments, and finds where its rows begin.
#ifndef VORHALT_CLIENT_CLI_TABLE_LAYOUT_H_
#define VORHALT_CLIENT_CLI_TABLE_LAYOUT_H_

#include <absl/status/statusor.h>

#include <span>
#include <string>
#include <vector>

#include "client/cli/table/cells.h"
#include "client/cli/table/header.h"

namespace vorhalt::table {

struct Layout {
  // How to read the rows. Its separator is theirs. Without a header it has the default order.
  Header header;
  // The lines from the first row on, including comments.
  std::span<const Line> rows;
  // The title and the comments above the first row, without the header.
  std::vector<Line> notes;
  // Empty, or a doubt about the header.
  std::string warning = {};
};

absl::StatusOr<Layout> FindLayout(std::span<const Line> lines, std::span<const Column> columns);

// `problem` continues "line 3 ".
absl::Status ErrorAt(const Line& line, absl::string_view problem);

}  // namespace vorhalt::table

#endif  // VORHALT_CLIENT_CLI_TABLE_LAYOUT_H_
