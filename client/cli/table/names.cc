#include "client/cli/table/names.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <cstddef>
#include <string>

namespace vorhalt::table {
namespace {

constexpr std::size_t kLongestName = 60;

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
    {Quantity::kLength, "in inch inches"},
    {Quantity::kLength, "yd yard"},
    {Quantity::kLength, "px pixel"},
    {Quantity::kLength, "unit uu"},
};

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

// `name` is simplified.
std::optional<NameMatch> MatchVelocity(absl::string_view name, absl::string_view axis) {
  if (!absl::ConsumeSuffix(&name, axis) && !absl::ConsumePrefix(&name, axis)) return std::nullopt;
  if (name == "v" || name == "vel" || name == "velocity") return NameMatch{};
  return std::nullopt;
}

}  // namespace

const Unit* FindUnit(absl::string_view text, Quantity quantity) {
  const std::string simple = Simplify(text);
  for (const absl::string_view word :
       {absl::string_view(simple), absl::StripPrefix(simple, "in")}) {
    for (const Unit& unit : kUnits) {
      if (unit.quantity != quantity) continue;
      for (const absl::string_view name : absl::StrSplit(unit.names, ' ')) {
        if (word == name || (name.size() > 2 && absl::StripSuffix(word, "s") == name)) return &unit;
      }
    }
  }
  return nullptr;
}

std::optional<NameMatch> MatchName(absl::string_view cell, const Column& column) {
  const bool time = column.quantity == Quantity::kTime;
  if (absl::EqualsIgnoreCase(cell, column.name) || (time && absl::EqualsIgnoreCase(cell, "t"))) {
    return NameMatch{.exact = true};
  }
  if (cell.size() > kLongestName) return std::nullopt;
  const std::size_t bracket = std::min(cell.find_first_of("(["), cell.size());
  const std::string name = Simplify(cell.substr(0, bracket));
  absl::string_view remark = cell.substr(std::min(bracket + 1, cell.size()));
  remark = remark.substr(0, remark.find_first_of(")]"));
  if (column.quantity == Quantity::kVelocity) return MatchVelocity(name, column.name.substr(1));
  // "x (m/s)" is a velocity.
  if (absl::StrContains(remark, '/')) return std::nullopt;

  // Whether the name is these three parts, and then nothing or a unit.
  const auto match = [&](absl::string_view before, absl::string_view stem,
                         absl::string_view after) -> std::optional<NameMatch> {
    absl::string_view rest = name;
    if (!absl::ConsumePrefix(&rest, before) || !absl::ConsumePrefix(&rest, stem) ||
        !absl::ConsumePrefix(&rest, after)) {
      return std::nullopt;
    }
    const Unit* unit = FindUnit(rest.empty() ? remark : rest, column.quantity);
    if (unit == nullptr && !rest.empty()) return std::nullopt;
    return NameMatch{.unit = unit, .remark = !remark.empty()};
  };
  if (const auto naming = match("", column.name, "")) return naming;
  if (column.quantity == Quantity::kLength) {
    for (const absl::string_view word : {"pos", "position", "loc", "location"}) {
      if (const auto naming = match(word, column.name, "")) return naming;
      if (const auto naming = match("", column.name, word)) return naming;
    }
  } else if (column.quantity == Quantity::kLabel) {
    for (const absl::string_view word : {"id", "no", "number", "index", "name"}) {
      if (const auto naming = match("", column.name, word)) return naming;
    }
  } else if (time) {
    if (const auto naming = match("", "t", "")) return naming;
    if (name == "seconds") return NameMatch{.unit = FindUnit(name, column.quantity)};
    // These are as often in milliseconds as in seconds, so they must say which.
    for (const absl::string_view word : {"timestamp", "elapsed"}) {
      if (const auto naming = match("", word, ""); naming && naming->unit != nullptr) return naming;
    }
  }
  return std::nullopt;
}

}  // namespace vorhalt::table
