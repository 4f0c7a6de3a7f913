#include "client/cli/table/table.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <cstddef>
#include <optional>

#include "client/cli/table/cells.h"
#include "client/cli/table/layout.h"

namespace vorhalt::table {
namespace {

constexpr std::size_t kLongestCellShown = 40;

// Two logs that were joined each have their header, and may disagree.
bool Contradicts(const Header& later, const Header& first) {
  return later.problem.empty() && later.width == first.width &&
         (later.places != first.places ||
          later.time_units_per_second != first.time_units_per_second);
}

}  // namespace

absl::StatusOr<Table> Read(absl::string_view text, std::span<const Column> columns) {
  const std::vector<Line> lines = SplitLines(text);
  const absl::StatusOr<Layout> layout = FindLayout(lines, columns);
  if (!layout.ok()) return layout.status();
  const Header& header = layout->header;
  Table table = {{}, header.time_units_per_second, layout->warning};

  // Where numbers have both, one of the two groups thousands, and nothing says which.
  bool has_comma = false;
  bool has_point = false;
  for (const Line& line : layout->rows) {
    if (layout->plain_header != nullptr) {
      if (line.comment || line.text == layout->plain_header->text) continue;
    } else if (line.comment) {
      if (!Contradicts(ReadHeader(line, columns), header)) continue;
      return ErrorAt(line, "is a header that does not fit the rows above it");
    }
    const Cells cells = SplitCells(line.text, header.separator);
    if (cells.size() > header.width) {
      return ErrorAt(
          line, absl::StrCat("has ", cells.size(), " cells, and the first has ", header.width));
    }
    Row& row = table.rows.emplace_back(Row{line.number, std::vector<double>(columns.size())});
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::optional<std::size_t>& place = header.places[i];
      if (!place) continue;
      const absl::string_view cell = *place < cells.size() ? cells[*place] : "";
      has_comma |= absl::StrContains(cell, ',');
      has_point |= absl::StrContains(cell, '.');
      const bool mixed = has_comma && has_point;
      const std::optional<double> number = ParseCell(cell);
      if (mixed || !number) {
        return ErrorAt(
            line,
            absl::StrCat("has '", cell.substr(0, kLongestCellShown), "' for ", columns[i].name,
                         "; it must be a number",
                         mixed ? ", and a file's numbers cannot have both , and . in them" : ""));
      }
      row.numbers[i] = *number;
    }
  }
  return table;
}

}  // namespace vorhalt::table
