#include "client/cli/table/table.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <cstddef>
#include <map>
#include <optional>

#include "client/cli/table/cells.h"
#include "client/cli/table/doubts.h"
#include "client/cli/table/header.h"
#include "client/cli/table/layout.h"

namespace vorhalt::table {
namespace {

constexpr std::size_t kLongestCellShown = 40;

// Logs that were joined each have their header. Empty if the line is a row or an ordinary comment.
std::optional<Header> ReadLaterHeader(const Line& line, const Cells& cells, const Header& first,
                                      std::span<const Column> columns) {
  if (!line.comment && CountNumbers(cells) > 0) return std::nullopt;
  Header header = ReadHeader(line, columns);
  const bool prose = header.separator == ' ' && header.width != first.width;
  if (prose || !header.problem.empty()) return std::nullopt;
  return header;
}

bool Agree(const Header& a, const Header& b) {
  return a.places == b.places && a.TimeUnitsPerSecond() == b.TimeUnitsPerSecond() &&
         (a.length_unit == b.length_unit || a.length_unit == nullptr || b.length_unit == nullptr);
}

}  // namespace

absl::StatusOr<Table> Read(absl::string_view text, std::span<const Column> columns) {
  const std::vector<Line> lines = SplitLines(text);
  const absl::StatusOr<Layout> layout = FindLayout(lines, columns);
  if (!layout.ok()) return layout.status();
  const Header& header = layout->header;
  Table table = {{}, header.TimeUnitsPerSecond(), layout->warning};
  if (table.warning.empty() && header.time_unit == nullptr) {
    table.warning = DoubtSeconds(layout->notes);
  }

  table.present.resize(columns.size());
  for (std::size_t i = 0; i < header.places.size(); ++i) {
    table.present[i] = header.places[i].has_value();
  }

  std::map<absl::string_view, std::size_t> labels;
  // Where numbers have both, one of the two groups thousands, and nothing says which.
  bool has_comma = false;
  bool has_point = false;
  for (const Line& line : layout->rows) {
    const Cells cells = SplitCells(line.text, header.separator);
    if (const std::optional<Header> later = ReadLaterHeader(line, cells, header, columns)) {
      if (Agree(*later, header)) continue;
      return ErrorAt(line, "is a header that does not fit the rows above it");
    }
    if (line.comment) continue;
    if (cells.size() > header.width) {
      return ErrorAt(
          line, absl::StrCat("has ", cells.size(), " cells, and the first has ", header.width));
    }
    Row& row = table.rows.emplace_back(Row{line.number, std::vector<double>(columns.size())});
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::optional<std::size_t>& place = header.places[i];
      if (!place) continue;
      const absl::string_view cell = *place < cells.size() ? cells[*place] : "";
      if (columns[i].quantity == Quantity::kLabel) {
        if (cell.empty()) return ErrorAt(line, absl::StrCat("has no ", columns[i].name));
        const auto [label, is_new] = labels.try_emplace(cell, labels.size());
        if (is_new) table.labels.emplace_back(cell);
        row.numbers[i] = static_cast<double>(label->second);
        continue;
      }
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
