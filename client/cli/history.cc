#include "client/cli/history.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>

namespace vorhalt::cli {
namespace {

using Cells = std::vector<absl::string_view>;

constexpr std::array<absl::string_view, 4> kColumns = {"time", "x", "y", "z"};
constexpr std::size_t kLongestCellShown = 40;

char FindSeparator(absl::string_view line) {
  for (const char separator : {';', '\t', ','}) {
    if (absl::StrContains(line, separator)) return separator;
  }
  return ' ';
}

// Without their spaces and quotes, and without the empty ones at the end.
Cells SplitCells(absl::string_view line, char separator) {
  Cells cells;
  bool quoted = false;
  for (std::size_t start = 0, end = 0; end <= line.size(); ++end) {
    if (end < line.size()) {
      if (line[end] == '"') quoted = !quoted;
      if (quoted || line[end] != separator) continue;
    }
    absl::string_view cell = absl::StripAsciiWhitespace(line.substr(start, end - start));
    start = end + 1;
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') {
      cell = cell.substr(1, cell.size() - 2);
    }
    if (separator != ' ' || !cell.empty()) cells.push_back(cell);
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

bool IsNumber(absl::string_view cell) {
  return !cell.empty() && cell.find_first_not_of("+-.,0123456789eE") == absl::string_view::npos;
}

// Excel may name the separator first. Its errors, such as #N/A, are no comments.
bool IsComment(absl::string_view line) {
  return line == "#" || absl::StartsWith(line, "# ") || absl::StartsWith(line, "sep=");
}

// The index in kColumns of what a header's cell names, or else their number.
std::size_t ColumnOf(absl::string_view cell) {
  const std::string name = absl::AsciiStrToLower(cell);
  return name == "t" ? 0 : std::ranges::find(kColumns, name) - kColumns.begin();
}

class HistoryParser {
 public:
  // Returns what is wrong with the line, or nothing.
  std::string Take(absl::string_view text, int line) {
    if (width_ == 0) separator_ = FindSeparator(text);
    const Cells cells = SplitCells(text, separator_);
    if (cells.empty()) return "";
    if (width_ == 0) {
      width_ = cells.size();
      if (std::ranges::none_of(cells, IsNumber)) return TakeHeader(cells);
      if (width_ != 3 && width_ != 4) return "is not TIME,X,Y[,Z]";
      for (std::size_t i = 0; i < width_; ++i) places_[i] = i;
    }
    if (cells.size() > width_) {
      return absl::StrCat("has ", cells.size(), " cells, and the first has ", width_);
    }
    std::array<double, kColumns.size()> numbers = {};
    for (std::size_t i = 0; i < kColumns.size(); ++i) {
      if (!places_[i]) continue;
      const absl::string_view cell = *places_[i] < cells.size() ? cells[*places_[i]] : "";
      has_comma_ |= absl::StrContains(cell, ',');
      has_point_ |= absl::StrContains(cell, '.');
      const bool mixed = has_comma_ && has_point_;
      if (mixed || !absl::SimpleAtod(absl::StrReplaceAll(cell, {{",", "."}}), &numbers[i])) {
        return absl::StrCat("has '", cell.substr(0, kLongestCellShown), "' for ", kColumns[i],
                            "; it must be a number",
                            mixed ? ", and a file's numbers cannot have both , and . in them" : "");
      }
    }
    rows.push_back({line, {numbers[0], {numbers[1], numbers[2], numbers[3]}}});
    return "";
  }

  std::vector<HistoryRow> rows;

 private:
  std::string TakeHeader(const Cells& cells) {
    std::size_t known = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::size_t column = ColumnOf(cells[i]);
      if (column == kColumns.size()) continue;
      if (places_[column]) return absl::StrCat("has the column '", kColumns[column], "' twice");
      places_[column] = i;
      ++known;
    }
    for (std::size_t i = 0; i < kColumns.size(); ++i) {
      // Beside a column that is not known, z is required too: that might be it, misspelt.
      if (places_[i] || (kColumns[i] == "z" && known == cells.size())) continue;
      return absl::StrCat("is a header without the column '", kColumns[i], "'");
    }
    return "";
  }

  // The first line sets these.
  char separator_ = ',';
  std::size_t width_ = 0;
  // For each of kColumns, its index among the cells.
  std::array<std::optional<std::size_t>, kColumns.size()> places_;
  // Where numbers have both, one of the two parts thousands, and which is a guess.
  bool has_comma_ = false;
  bool has_point_ = false;
};

// A report may have a title above its header: lines without a number. Returns how many.
std::size_t TitleLines(const std::vector<absl::string_view>& lines) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (IsComment(lines[i])) continue;
    const Cells cells = SplitCells(lines[i], FindSeparator(lines[i]));
    if (std::ranges::any_of(cells, IsNumber)) break;
    if (std::ranges::any_of(cells, [](auto cell) { return ColumnOf(cell) == 0; }) &&
        std::ranges::any_of(cells, [](auto cell) { return ColumnOf(cell) == 1; })) {
      return i;
    }
  }
  return 0;
}

}  // namespace

absl::StatusOr<std::vector<HistoryRow>> ParseHistory(const std::string& text) {
  HistoryParser parser;
  const std::vector<absl::string_view> lines = absl::StrSplit(text, '\n');
  for (std::size_t i = TitleLines(lines); i < lines.size(); ++i) {
    const int number = static_cast<int>(i) + 1;
    if (IsComment(lines[i])) continue;
    if (const std::string problem = parser.Take(lines[i], number); !problem.empty()) {
      return absl::InvalidArgumentError(absl::StrCat("line ", number, " ", problem));
    }
  }
  if (parser.rows.empty()) return absl::InvalidArgumentError("no line has an observation");
  return std::move(parser.rows);
}

}  // namespace vorhalt::cli
