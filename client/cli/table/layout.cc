#include "client/cli/table/layout.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "client/cli/table/doubts.h"

namespace vorhalt::table {
namespace {

std::size_t CountRequired(std::span<const Column> columns) {
  return std::ranges::count(columns, Need::kRequired, &Column::need);
}

// The columns of rows without a header, up to those of this need.
std::size_t CountUpTo(Need need, std::span<const Column> columns) {
  return std::ranges::count_if(columns, [&](const Column& column) { return column.need <= need; });
}

// As in "TIME,X,Y[,Z]".
std::string DefaultOrder(std::span<const Column> columns) {
  std::string order;
  for (const Column& column : columns.first(CountUpTo(Need::kOptional, columns))) {
    const bool optional = column.need == Need::kOptional;
    absl::StrAppend(&order, optional ? "[" : "", order.empty() ? "" : ",",
                    absl::AsciiStrToUpper(column.name), optional ? "]" : "");
  }
  return order;
}

// Whether a line of numbers, such as a date, is the title of a header of another width below it.
bool IsTitleOf(const Cells& cells, const Line& next, std::span<const Column> columns) {
  const Header header = ReadHeader(next, columns);
  return !next.comment && header.problem.empty() && header.width != cells.size();
}

// The index of the first line that can only be a row, or else the number of lines. It has enough
// numbers, and text beside them only if a header has gone before.
std::size_t FindSureRow(std::span<const Line> lines, std::span<const Column> columns) {
  bool after_header = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Cells cells = SplitCells(lines[i].text, FindSeparator(lines[i].text));
    const std::size_t numbers = lines[i].comment ? 0 : CountNumbers(cells);
    if (numbers >= CountRequired(columns) && (after_header || numbers == cells.size())) {
      if (after_header || i > 0 || lines.size() == 1 || !IsTitleOf(cells, lines[1], columns)) {
        return i;
      }
    }
    if (after_header) continue;
    const Header header = ReadHeader(lines[i], columns);
    after_header = header.complete && (!lines[i].comment || header.separator != ' ');
  }
  return lines.size();
}

// Whether a line above the first sure row is a row with a mistake in it, and so not a title.
bool LooksLikeRow(const Cells& cells, char separator, std::size_t row_width) {
  const std::size_t numbers = CountNumbers(cells);
  if (cells.size() < 2) return false;
  if (2 * numbers > cells.size()) return true;
  // Spaces also separate the words of a title such as "60 Hz log", so they need more evidence.
  return separator == ' ' ? ParseCell(cells[0]) && cells.size() == row_width
                          : ParseCell(cells[0]) || (numbers > 0 && cells.size() == row_width);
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

// The last of the lines that list the most columns. Looks only at comments, or only at the others.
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

// Whether a header in a comment has the cells of a row. A row may leave its last cells empty,
// unless spaces are all that separates the names.
bool Fits(const Header& header, std::size_t row_width) {
  return header.width == row_width || (header.width > row_width && header.separator != ' ' &&
                                       std::ranges::max(header.places) < row_width);
}

absl::Status WidthError(const Line& line, const Header& header, const Line& row,
                        std::size_t row_width) {
  return ErrorAt(line, absl::StrCat("is a header of ", header.width, " cells, but line ",
                                    row.number, " has ", row_width));
}

// For a line that is not a comment, and fails as a header.
absl::Status HeaderError(const Line& line, const Header& header) {
  return ErrorAt(line,
                 absl::StrCat(header.problem,
                              header.complete ? "" : "; if it is a title, start it with '# '"));
}

// The first line that can only be a row.
struct SureRow {
  // The number of lines if there is none.
  std::size_t index;
  absl::string_view text;
  char separator;
  std::size_t width;
};

// The rows follow the header, and its line of units if it has one.
absl::StatusOr<Layout> BelowHeader(std::span<const Line> lines, const Candidate& found,
                                   std::span<const Column> columns) {
  Header header = found.header;
  std::size_t first = found.index + 1;
  if (first < lines.size()) {
    if (const std::optional<Header> with_units = WithUnits(header, lines[first], columns)) {
      header = *with_units;
      if (!header.problem.empty()) return ErrorAt(lines[first], header.problem);
      ++first;
    }
  }
  std::vector<Line> notes(lines.data(), &lines[found.index]);
  for (; first < lines.size() && lines[first].comment; ++first) notes.push_back(lines[first]);
  return Layout{header, lines.subspan(first), notes};
}

// For a header that is not a comment.
absl::StatusOr<Layout> ByPlainHeader(std::span<const Line> lines, Candidate found,
                                     const SureRow& row, std::span<const Column> columns) {
  Header& header = found.header;
  const Line& line = lines[found.index];
  if (!header.problem.empty()) return HeaderError(line, header);
  if (row.text.empty()) return BelowHeader(lines, found, columns);

  // Before a tab, "#" is either a column's name or a comment mark. The width of the rows decides.
  if (absl::StartsWith(line.text, "#\t") && std::ranges::max(header.places) == row.width) {
    header = ReadHeader({line.number, line.text.substr(2), /*comment=*/true}, columns);
  }
  // A name of two words, as in "Frame no time x y", would shift all columns after it.
  if (header.separator == ' ' && header.width > row.width &&
      std::ranges::max(header.places) >= header.named) {
    return WidthError(line, header, lines[row.index], row.width);
  }
  // NumPy writes the header as it was given, whatever separates the numbers.
  if (CountNumbers(SplitCells(row.text, header.separator)) < CountRequired(columns)) {
    header.separator = row.separator;
  }
  return BelowHeader(lines, found, columns);
}

// For rows with no usable header. A comment that lists columns but does not fit the rows is prose,
// unless it contradicts the default order.
absl::StatusOr<Layout> ByDefaultOrder(std::span<const Line> above, std::span<const Line> rows,
                                      std::span<const Column> columns) {
  const char separator = FindSeparator(rows[0].text);
  const std::size_t width = SplitCells(rows[0].text, separator).size();
  Layout layout = {{.separator = separator, .width = width}, rows, {above.begin(), above.end()}};
  std::string doubt = DoubtOrder(above, columns, width);
  if (const auto found = FindHeader(above, /*comment=*/true, columns, width)) {
    const Header& header = found->header;
    const Line& line = above[found->index];
    const bool fits = Fits(header, width);
    // It fits although no row is a sure one, as when each row starts with a word.
    if (fits && header.problem.empty()) {
      layout.header = header;
      layout.header.separator = separator;
      return layout;
    }
    if (!HasDefaultOrder(header, /*in_place=*/fits)) {
      return fits ? ErrorAt(line, header.problem) : WidthError(line, header, rows[0], width);
    }
    if (fits) doubt = absl::StrCat("line ", line.number, " ", header.problem);
    // "# time (ms), x, y" still gives the unit of rows that also have a z.
    layout.header.time_unit = header.time_unit;
  }
  if (width < CountUpTo(Need::kRequired, columns) || width > CountUpTo(Need::kOptional, columns)) {
    return ErrorAt(rows[0], "is not " + DefaultOrder(columns));
  }
  if (!doubt.empty()) layout.warning = doubt + "; the rows are read as " + DefaultOrder(columns);
  layout.header.places.resize(columns.size());
  for (std::size_t i = 0; i < width; ++i) layout.header.places[i] = i;
  return layout;
}

// For a table with no usable header: the index of the first line that is neither title nor comment.
absl::StatusOr<std::size_t> SkipTitle(std::span<const Line> lines, const SureRow& row,
                                      std::span<const Column> columns) {
  for (std::size_t i = 0; i < row.index; ++i) {
    if (lines[i].comment) continue;
    const char separator = row.text.empty() ? FindSeparator(lines[i].text) : row.separator;
    const Cells cells = SplitCells(lines[i].text, separator);
    if (LooksLikeRow(cells, separator, row.width)) return i;
    // A word for each cell, right above the rows, is a header whose names are not known.
    const std::span<const Line> below = lines.first(row.index).subspan(i + 1);
    if (cells.size() == row.width && CountNumbers(cells) == 0 &&
        std::ranges::all_of(below, &Line::comment) &&
        !FindHeader(below, /*comment=*/true, columns, row.width)) {
      return HeaderError(lines[i], ReadHeader(lines[i], columns));
    }
  }
  return row.index;
}

}  // namespace

absl::StatusOr<Layout> FindLayout(std::span<const Line> lines, std::span<const Column> columns) {
  const std::size_t sure = FindSureRow(lines, columns);
  const absl::string_view text = sure < lines.size() ? lines[sure].text : "";
  const char separator = FindSeparator(text);
  const SureRow row = {sure, text, separator, SplitCells(text, separator).size()};

  const auto plain = FindHeader(lines.first(sure), /*comment=*/false, columns, row.width);
  auto comment = FindHeader(lines.first(sure), /*comment=*/true, columns, row.width);
  // A plain header wins, unless it lacks a column and stands above the comment: then it is a title.
  if (comment && comment->header.problem.empty() && Fits(comment->header, row.width) &&
      (!plain || (!plain->header.complete && plain->index < comment->index))) {
    comment->header.separator = row.separator;
    return BelowHeader(lines, *comment, columns);
  }
  if (plain) return ByPlainHeader(lines, *plain, row, columns);

  const absl::StatusOr<std::size_t> first = SkipTitle(lines, row, columns);
  if (!first.ok()) return first.status();
  if (*first == lines.size()) return Layout{};
  return ByDefaultOrder(lines.first(*first), lines.subspan(*first), columns);
}

absl::Status ErrorAt(const Line& line, absl::string_view problem) {
  return absl::InvalidArgumentError(absl::StrCat("line ", line.number, " ", problem));
}

}  // namespace vorhalt::table
