#include "client/cli/table/cells.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <algorithm>

namespace vorhalt::table {
namespace {

// A mark needs a space after it, since #N/A is a spreadsheet's error and "#" may name a column.
bool ConsumeCommentMark(absl::string_view* line) {
  for (const absl::string_view mark : {"#", "##", "%", "//"}) {
    absl::string_view rest = absl::StripLeadingAsciiWhitespace(*line);
    if (absl::ConsumePrefix(&rest, mark) && (rest.empty() || rest.front() == ' ')) {
      *line = rest;
      return true;
    }
  }
  // Excel's line that names the separator, and the fence around a table pasted from Markdown.
  return absl::StartsWith(*line, "sep=") || absl::StartsWith(*line, "```");
}

}  // namespace

std::vector<Line> SplitLines(absl::string_view text) {
  std::vector<Line> lines;
  int number = 0;
  for (absl::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    const bool comment = ConsumeCommentMark(&line);
    if (line.find_first_not_of(";\t|, \"\f\v") != absl::string_view::npos) {
      lines.push_back({number, line, comment});
    }
  }
  return lines;
}

Cells SplitCells(absl::string_view line, char separator) {
  Cells cells;
  bool quoted = false;
  for (std::size_t start = 0, end = 0; end <= line.size(); ++end) {
    if (end < line.size()) {
      // Quotes count only in a cell that starts with one: 12" is a length.
      if (line[end] == '"' && line[line.find_first_not_of(" \t", start)] == '"') quoted = !quoted;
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

std::optional<double> ParseCell(absl::string_view cell) {
  double number = 0;
  if (!absl::SimpleAtod(absl::StrReplaceAll(cell, {{",", "."}}), &number)) return std::nullopt;
  return number;
}

std::size_t CountNumbers(const Cells& cells) {
  // The "1," of "1, 2" is a number and a separator.
  return std::ranges::count_if(
      cells, [](absl::string_view cell) { return !absl::EndsWith(cell, ",") && ParseCell(cell); });
}

char FindSeparator(absl::string_view line) {
  return std::ranges::max(
      kSeparators, {}, [&](char separator) { return CountNumbers(SplitCells(line, separator)); });
}

}  // namespace vorhalt::table
