#include "client/cli/table/header.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <utility>

namespace vorhalt::table {
namespace {

// Takes off a pair of quotes or brackets that encloses the whole text.
absl::string_view Unwrap(absl::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  for (const absl::string_view pair : {"[]", "()", "\"\"", "''"}) {
    if (text.size() >= 2 && text.front() == pair[0] && text.find(pair[1], 1) == text.size() - 1) {
      return text.substr(1, text.size() - 2);
    }
  }
  return text;
}

// Takes off what introduces the names, as in "Columns: time x y".
absl::string_view WithoutLabel(absl::string_view text) {
  const std::size_t end = text.find_first_of(":=");
  if (end == absl::string_view::npos) return text;
  const std::string label = absl::AsciiStrToLower(absl::StripAsciiWhitespace(text.substr(0, end)));
  for (const char* known : {"columns", "cols", "fields", "format", "header", "order"}) {
    if (absl::StripPrefix(label, "#") == known) return text.substr(end + 1);
  }
  return text;
}

std::vector<std::string> SplitNames(absl::string_view text, char separator) {
  text = WithoutLabel(text);
  // Python prints a list of names as ['time', 'x', 'y']. A line that is not enclosed keeps its
  // leading tab, which ends an empty cell.
  if (Unwrap(text) != absl::StripAsciiWhitespace(text)) text = Unwrap(text);
  std::vector<std::string> names;
  for (const absl::string_view cell : SplitCells(text, separator)) {
    // Where spaces are the separator, "Time (s)" is still one name.
    if (separator == ' ' && !names.empty() && (cell.front() == '(' || cell.front() == '[')) {
      absl::StrAppend(&names.back(), " ", cell);
    } else {
      // Chinese and Japanese keyboards type full-width brackets.
      names.push_back(absl::StrReplaceAll(Unwrap(cell), {{"\uFF08", "("}, {"\uFF09", ")"}}));
    }
  }
  return names;
}

// Only the first problem is kept.
template <typename... Words>
void Complain(Header* header, const Words&... words) {
  if (header->problem.empty()) header->problem = absl::StrCat(words...);
}

// `cell` is where the unit was found.
void SetUnit(const Unit& unit, absl::string_view cell, Header* header) {
  const bool time = unit.quantity == Quantity::kTime;
  const Unit*& known = time ? header->time_unit : header->length_unit;
  if (known != nullptr && known != &unit) {
    Complain(header, "has '", cell, "' beside another unit; all ", time ? "times" : "lengths",
             " must have one");
  }
  known = &unit;
}

Header ReadNames(const std::vector<std::string>& names, std::span<const Column> columns) {
  Header header = {.width = names.size(), .complete = true};
  for (const Column& column : columns) {
    std::optional<std::size_t>& place = header.places.emplace_back();
    NameMatch best;
    bool twice = false;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const std::optional<NameMatch> match = MatchName(names[i], column);
      if (!match || (best.exact && !match->exact)) continue;
      twice = place && best.exact == match->exact;
      place = i;
      best = *match;
    }
    header.complete &= place || column.need != Need::kRequired;
    if (!place) continue;
    ++header.named;
    if (twice) Complain(&header, "has the column '", column.name, "' twice");
    if (best.unit != nullptr) {
      SetUnit(*best.unit, names[*place], &header);
    } else if (column.quantity == Quantity::kTime && best.remark) {
      Complain(&header, "has '", names[*place], "', whose unit is none of s, ms, us and ns");
    }
  }
  // A cell without a name is the index that pandas and R write.
  const bool others = header.named + std::ranges::count(names, "") < names.size();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    // Beside a cell that is not known an optional column is required too: that might be it,
    // misspelt.
    const bool optional = columns[i].need == Need::kOptional;
    if (header.places[i] || !(optional ? others : columns[i].need == Need::kRequired)) continue;
    Complain(&header, "is a header without the column '", columns[i].name, "'",
             optional ? ", which may be left out only if there are no other columns" : "");
  }
  return header;
}

// Empty unless each column's cell is a unit, or the dashes that stand for none or rule off a
// header.
std::optional<Header> ReadUnits(const Cells& cells, std::span<const Column> columns,
                                Header header) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::optional<std::size_t>& place = header.places[i];
    const Quantity quantity = columns[i].quantity;
    if (!place || quantity == Quantity::kVelocity || quantity == Quantity::kLabel) continue;
    if (*place >= cells.size()) return std::nullopt;
    const absl::string_view cell = Unwrap(cells[*place]);
    if (const Unit* unit = FindUnit(cell, quantity)) {
      SetUnit(*unit, cell, &header);
    } else if (cell.empty() ? quantity != Quantity::kNumber
                            : cell.find_first_not_of("-=:") != absl::string_view::npos) {
      return std::nullopt;
    }
  }
  return header;
}

}  // namespace

Header ReadHeader(const Line& line, std::span<const Column> columns) {
  std::optional<Header> best;
  for (const char separator : kSeparators) {
    if (separator != ' ' && !absl::StrContains(line.text, separator)) continue;
    Header header = ReadNames(SplitNames(line.text, separator), columns);
    header.separator = separator;
    if (!best || header.named > best->named) best = std::move(header);
  }
  return *best;
}

std::optional<Header> WithUnits(const Header& header, const Line& line,
                                std::span<const Column> columns) {
  for (const char separator : kSeparators) {
    if (auto with = ReadUnits(SplitCells(line.text, separator), columns, header)) return with;
  }
  return std::nullopt;
}

}  // namespace vorhalt::table
