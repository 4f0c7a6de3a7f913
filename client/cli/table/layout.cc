#include "client/cli/table/layout.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace vorhalt::table {
namespace {

std::size_t CountRequired(std::span<const Column> columns) {
  return std::ranges::count(columns, false, &Column::optional);
}

// As in "TIME,X,Y[,Z]".
std::string DefaultOrder(std::span<const Column> columns) {
  std::string order;
  for (const Column& column : columns) {
    absl::StrAppend(&order, column.optional ? "[" : "", order.empty() ? "" : ",",
                    absl::AsciiStrToUpper(column.name), column.optional ? "]" : "");
  }
  return order;
}

// The index of the first line that can only be a row, or else the number of lines. It has enough
// numbers, and text beside them only if a header has gone before.
std::size_t FindSureRow(std::span<const Line> lines, std::span<const Column> columns) {
  bool after_header = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Cells cells = SplitCells(lines[i].text, FindSeparator(lines[i].text));
    const std::size_t numbers = lines[i].comment ? 0 : CountNumbers(cells);
    if (numbers >= CountRequired(columns) && (after_header || numbers == cells.size())) return i;
    if (after_header) continue;
    const Header header = ReadHeader(lines[i], columns);
    after_header = header.complete && (!lines[i].comment || header.separator != ' ');
  }
  return lines.size();
}

// Whether a line above the first sure row is a row with a mistake in it, and so not a title.
bool LooksLikeRow(const Cells& cells, char separator, std::size_t row_width) {
  const std::size_t numbers = CountNumbers(cells);
  return cells.size() > 1 && (ParseCell(cells[0]) || 2 * numbers > cells.size() ||
                              (numbers > 0 && separator != ' ' && cells.size() == row_width));
}

// A sentence such as "the x of a target over time" also names columns, but few of its words do.
bool ListsColumns(const Header& header, const Line& line, std::size_t row_width) {
  return header.named >= 2 && (header.separator != ' ' || 2 * header.named > header.width ||
                               (header.complete && (!line.comment || header.width == row_width)));
}

struct Candidate {
  std::size_t index;
  Header header;
};

// Of the comments, or of the other lines: the last of those that list the most columns.
std::optional<Candidate> FindHeader(std::span<const Line> lines, bool comment,
                                    std::span<const Column> columns, std::size_t row_width) {
  std::optional<Candidate> best;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].comment != comment) continue;
    Header header = ReadHeader(lines[i], columns);
    if (ListsColumns(header, lines[i], row_width) &&
        (!best || header.named >= best->header.named)) {
      best = {i, std::move(header)};
    }
  }
  return best;
}

// Whether the columns that it names are in the default order, and with `in_place` also each in its
// default cell.
bool HasDefaultOrder(const Header& header, bool in_place) {
  std::optional<std::size_t> last;
  for (std::size_t i = 0; i < header.places.size(); ++i) {
    if (!header.places[i]) continue;
    if (header.places[i] < last || (in_place && header.places[i] != i)) return false;
    last = header.places[i];
  }
  return true;
}

// For rows with no plain header above them. A comment that lists columns is their header if it fits
// them. If it does not, it is prose, unless it contradicts the default order.
absl::StatusOr<Layout> ByCommentOrDefault(std::span<const Line> above, std::span<const Line> rows,
                                          std::span<const Column> columns) {
  const char separator = FindSeparator(rows[0].text);
  const std::size_t width = SplitCells(rows[0].text, separator).size();
  Layout layout = {{.separator = separator, .width = width}, rows};
  if (const auto found = FindHeader(above, /*comment=*/true, columns, width)) {
    const Header& header = found->header;
    const Line& line = above[found->index];
    // A row may leave its last cells empty, unless spaces are all that separates the names.
    const bool fits = header.width == width || (header.width > width && header.separator != ' ' &&
                                                std::ranges::max(header.places) < width);
    if (fits && header.problem.empty()) {
      layout.header = header;
      layout.header.separator = separator;
      return layout;
    }
    if (!HasDefaultOrder(header, /*in_place=*/fits)) {
      return ErrorAt(line, fits ? header.problem
                                : absl::StrCat("is a header of ", header.width, " cells, but line ",
                                               rows[0].number, " has ", width));
    }
    if (fits) {
      layout.warning = absl::StrCat("line ", line.number, " ", header.problem,
                                    "; the rows are read as ", DefaultOrder(columns));
    }
    // "# time (ms), x, y" still gives the unit of rows that also have a z.
    layout.header.time_units_per_second = header.time_units_per_second;
  }
  if (width < CountRequired(columns) || width > columns.size()) {
    return ErrorAt(rows[0], "is not " + DefaultOrder(columns));
  }
  layout.header.places.resize(columns.size());
  for (std::size_t i = 0; i < width; ++i) layout.header.places[i] = i;
  return layout;
}

}  // namespace

absl::StatusOr<Layout> FindLayout(std::span<const Line> lines, std::span<const Column> columns) {
  const std::size_t sure = FindSureRow(lines, columns);
  const absl::string_view row = sure < lines.size() ? lines[sure].text : "";
  const char row_separator = FindSeparator(row);
  const std::size_t row_width = SplitCells(row, row_separator).size();

  if (auto found = FindHeader(lines.first(sure), /*comment=*/false, columns, row_width)) {
    Header& header = found->header;
    const Line& line = lines[found->index];
    if (!header.problem.empty()) return ErrorAt(line, header.problem);
    // NumPy writes the header as it was given, whatever separates the numbers.
    if (!row.empty() && CountNumbers(SplitCells(row, header.separator)) < CountRequired(columns)) {
      header.separator = row_separator;
    }
    return Layout{header, lines.subspan(found->index + 1), &line};
  }

  std::size_t first = 0;
  for (; first < sure; ++first) {
    if (lines[first].comment) continue;
    const char separator = row.empty() ? FindSeparator(lines[first].text) : row_separator;
    const Cells cells = SplitCells(lines[first].text, separator);
    if (LooksLikeRow(cells, separator, row_width)) break;
    // A word for each cell of the rows is a header, although its names are not known.
    if (cells.size() == row_width && CountNumbers(cells) == 0 &&
        std::all_of(&lines[first] + 1, &lines[sure],
                    [](const Line& line) { return line.comment; }) &&
        !FindHeader(lines.subspan(first, sure - first), /*comment=*/true, columns, row_width)) {
      return ErrorAt(lines[first], ReadHeader(lines[first], columns).problem);
    }
  }
  if (first == lines.size()) return Layout{};
  return ByCommentOrDefault(lines.first(first), lines.subspan(first), columns);
}

absl::Status ErrorAt(const Line& line, absl::string_view problem) {
  return absl::InvalidArgumentError(absl::StrCat("line ", line.number, " ", problem));
}

}  // namespace vorhalt::table
