#include "client/cli/table/doubts.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <vector>

#include "client/cli/table/names.h"

namespace vorhalt::table {
namespace {

std::vector<absl::string_view> SplitWords(const Line& line) {
  return absl::StrSplit(line.text, absl::ByAnyChar(" \t,;|:=._-/#'\"()[]{}<>"), absl::SkipEmpty());
}

// As "Zeit,Ost,Hoch" has. Spaces do not count as separators, since any sentence has them.
bool HasNameForEachCell(const Line& line, std::size_t row_width) {
  return std::ranges::any_of(kSeparators, [&](char separator) {
    const Cells cells = SplitCells(line.text, separator);
    return separator != ' ' && cells.size() == row_width && CountNumbers(cells) == 0;
  });
}

}  // namespace

std::string DoubtOrder(std::span<const Line> above, std::span<const Column> columns,
                       std::size_t row_width) {
  // Kept from line to line, since some logs describe each column on a line of its own.
  std::vector<std::size_t> mentioned;
  for (const Line& line : above) {
    const std::vector<absl::string_view> words = SplitWords(line);
    bool starts_with_name = false;
    for (const absl::string_view& word : words) {
      for (std::size_t i = 0; i < columns.size(); ++i) {
        if (!MatchName(word, columns[i])) continue;
        starts_with_name |= &word == words.data();
        if (std::ranges::count(mentioned, i) == 0) mentioned.push_back(i);
      }
    }
    // Two names are too few to tell: "x over time" is an ordinary title.
    if (mentioned.size() > 2 && !std::ranges::is_sorted(mentioned)) {
      return absl::StrCat("line ", line.number, " mentions the columns in another order");
    }
    if (HasNameForEachCell(line, row_width) ||
        (starts_with_name && SplitCells(line.text, ' ').size() == row_width &&
         mentioned.size() < 2)) {
      return absl::StrCat("line ", line.number, " may be a header, but its names are not known");
    }
  }
  return "";
}

std::string DoubtSeconds(std::span<const Line> above) {
  for (const Line& line : above) {
    // The "16 ms" of a tick says nothing about the column.
    bool after_number = false;
    for (const absl::string_view word : SplitWords(line)) {
      const Unit* unit = FindUnit(word, Quantity::kTime);
      // "us" is far more often the English word.
      if (unit != nullptr && unit->per_second != 1 && !after_number && word != "us" &&
          word != "US") {
        return absl::StrCat("line ", line.number, " mentions '", word,
                            "', but the times are read as seconds; a header such as 'time (ms)' "
                            "gives their unit");
      }
      after_number = ParseCell(word).has_value();
    }
  }
  return "";
}

}  // namespace vorhalt::table
