#include "client/cli/table/header.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <utility>

namespace vorhalt::table {
namespace {

constexpr std::size_t kLongestName = 60;

struct Unit {
  Quantity quantity;
  // With spaces between them. Each may also have a plural s.
  absl::string_view names;
  // Zero for a length, which is never converted.
  double per_second = 0;
};

constexpr Unit kUnits[] = {
    {Quantity::kTime, "s sec second", 1},
    {Quantity::kTime, "ms msec milli millisecond", 1e3},
    {Quantity::kTime, "us \u00B5s \u03BCs usec micro microsecond", 1e6},
    {Quantity::kTime, "ns nsec nano nanosecond", 1e9},
    {Quantity::kLength, "m metre meter"},
    {Quantity::kLength, "cm centimetre centimeter"},
    {Quantity::kLength, "mm millimetre millimeter"},
    {Quantity::kLength, "km kilometre kilometer"},
    {Quantity::kLength, "ft foot feet"},
    {Quantity::kLength, "px pixel"},
    {Quantity::kLength, "unit uu"},
};

// `text` is as from Simplify, and may begin with "in". Null if it is no unit of that quantity.
const Unit* FindUnit(absl::string_view text, Quantity quantity) {
  absl::ConsumePrefix(&text, "in");
  for (const Unit& unit : kUnits) {
    if (unit.quantity != quantity) continue;
    for (const absl::string_view name : absl::StrSplit(unit.names, ' ')) {
      if (text == name || (name.size() > 2 && absl::StripSuffix(text, "s") == name)) return &unit;
    }
  }
  return nullptr;
}

// In lower case, and without what stands between words: "Pos_X" and "pos.x" are both "posx". Other
// signs stay, since "-z" is not z, nor "x'" x.
std::string Simplify(absl::string_view text) {
  std::string simple;
  for (const char c : text) {
    if (!absl::StrContains(" \t_./#%", c) && (c != '-' || simple.empty())) {
      simple += absl::ascii_tolower(c);
    }
  }
  return simple;
}

// How a cell names a column.
struct Naming {
  // By the column's own name and nothing else. Such a cell wins over one like "pos_x".
  bool exact = false;
  // Null if it gives none, or one that is not known.
  const Unit* unit = nullptr;
  // Whether it has something in brackets.
  bool remark = false;
};

std::optional<Naming> Match(absl::string_view cell, const Column& column) {
  const bool time = column.quantity == Quantity::kTime;
  if (absl::EqualsIgnoreCase(cell, column.name) || (time && absl::EqualsIgnoreCase(cell, "t"))) {
    return Naming{.exact = true};
  }
  if (cell.size() > kLongestName) return std::nullopt;
  const std::size_t bracket = std::min(cell.find_first_of("(["), cell.size());
  const std::string name = Simplify(cell.substr(0, bracket));
  absl::string_view remark = cell.substr(std::min(bracket + 1, cell.size()));
  remark = remark.substr(0, remark.find_first_of(")]"));
  // "x (m/s)" is a velocity.
  if (absl::StrContains(remark, '/')) return std::nullopt;

  const auto match = [&](absl::string_view before, absl::string_view stem,
                         absl::string_view after) -> std::optional<Naming> {
    absl::string_view rest = name;
    if (!absl::ConsumePrefix(&rest, before) || !absl::ConsumePrefix(&rest, stem) ||
        !absl::ConsumePrefix(&rest, after)) {
      return std::nullopt;
    }
    const Unit* unit = FindUnit(rest.empty() ? Simplify(remark) : rest, column.quantity);
    if (unit == nullptr && !rest.empty()) return std::nullopt;
    return Naming{.unit = unit, .remark = !remark.empty()};
  };
  if (const auto naming = match("", column.name, "")) return naming;
  if (column.quantity == Quantity::kLength) {
    for (const absl::string_view word : {"pos", "position", "loc", "location"}) {
      if (const auto naming = match(word, column.name, "")) return naming;
      if (const auto naming = match("", column.name, word)) return naming;
    }
  } else if (time) {
    if (const auto naming = match("", "t", "")) return naming;
    if (name == "seconds") return Naming{};
    // These are as often in milliseconds as in seconds, so they must say which.
    for (const absl::string_view word : {"timestamp", "elapsed"}) {
      if (const auto naming = match("", word, ""); naming && naming->unit != nullptr) return naming;
    }
  }
  return std::nullopt;
}

std::vector<std::string> SplitNames(absl::string_view text, char separator) {
  // A comment may introduce the names, as in "# Columns: time x y".
  if (const std::size_t colon = text.find(':'); colon != absl::string_view::npos) {
    for (const char* label : {"columns", "fields", "format", "header"}) {
      if (Simplify(text.substr(0, colon)) != label) continue;
      text.remove_prefix(colon + 1);
      break;
    }
  }
  std::vector<std::string> names;
  for (const absl::string_view cell : SplitCells(text, separator)) {
    // Where spaces are the separator, "Time (s)" is still one name.
    if (separator == ' ' && !names.empty() && (cell.front() == '(' || cell.front() == '[')) {
      absl::StrAppend(&names.back(), " ", cell);
    } else {
      // Chinese and Japanese keyboards type full-width brackets.
      names.push_back(absl::StrReplaceAll(cell, {{"\uFF08", "("}, {"\uFF09", ")"}}));
    }
  }
  return names;
}

Header ReadNames(const std::vector<std::string>& names, std::span<const Column> columns) {
  Header header = {.width = names.size(), .complete = true};
  const auto complain = [&](const auto&... words) {
    if (header.problem.empty()) header.problem = absl::StrCat(words...);
  };
  const Unit* length_unit = nullptr;
  for (const Column& column : columns) {
    std::optional<std::size_t>& place = header.places.emplace_back();
    Naming best;
    bool twice = false;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const std::optional<Naming> naming = Match(names[i], column);
      if (!naming || (best.exact && !naming->exact)) continue;
      twice = place && best.exact == naming->exact;
      place = i;
      best = *naming;
    }
    header.complete &= place || column.optional;
    if (!place) continue;
    ++header.named;
    if (twice) complain("has the column '", column.name, "' twice");
    if (column.quantity == Quantity::kTime && best.unit != nullptr) {
      header.time_units_per_second = best.unit->per_second;
    } else if (column.quantity == Quantity::kTime && best.remark) {
      complain("has '", names[*place], "', whose unit is none of s, ms, us and ns");
    } else if (best.unit != nullptr) {
      if (length_unit != nullptr && length_unit != best.unit) {
        complain("has '", names[*place], "' beside another unit; all lengths must have one");
      }
      length_unit = best.unit;
    }
  }
  // A cell without a name is the index that pandas and R write.
  const bool others = header.named + std::ranges::count(names, "") < names.size();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    // Beside a cell that is not known an optional column is required too: that might be it,
    // misspelt.
    if (header.places[i] || (columns[i].optional && !others)) continue;
    complain(
        "is a header without the column '", columns[i].name, "'",
        columns[i].optional ? ", which may be left out only if there are no other columns" : "");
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

}  // namespace vorhalt::table
