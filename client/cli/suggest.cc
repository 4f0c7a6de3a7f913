#include "client/cli/suggest.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cstddef>
#include <map>

namespace vorhalt::cli {
namespace {

// A longer list is no help, and the error already says where all names are.
constexpr std::size_t kMaxSuggestions = 5;
// No name is near a longer word, and the work grows with the length.
constexpr std::size_t kMaxTypedLetters = 100;

// In lower case, so that muzzleSpeed and -muzzle-speed both equal --muzzle_speed.
std::string LettersAndDigits(absl::string_view name) {
  std::string letters = absl::AsciiStrToLower(name);
  std::erase_if(letters, [](char c) { return !absl::ascii_isalnum(c); });
  return letters;
}

// The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`:
// the optimal string alignment distance. d[i][j] is that of their first i and j letters.
std::size_t EditDistance(const std::string& a, const std::string& b) {
  std::vector d(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      d[i][j] = i == 0 || j == 0 ? i + j
                                 : std::min({d[i - 1][j] + 1, d[i][j - 1] + 1,
                                             d[i - 1][j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        d[i][j] = std::min(d[i][j], d[i - 2][j - 2] + 1);
      }
    }
  }
  return d[a.size()][b.size()];
}

}  // namespace

std::string Suggest(absl::string_view typed, const std::vector<std::string>& names) {
  const std::string word = LettersAndDigits(typed);
  if (word.size() < 2 || word.size() > kMaxTypedLetters) return "";
  const std::string synonym = absl::StrReplaceAll(word, {{"velocity", "speed"},
                                                         {"speed", "velocity"},
                                                         {"engine", "integrator"},
                                                         {"ue4", "unreal"},
                                                         {"ue5", "unreal"}});
  // By rank: first a synonym (--muzzle_velocity) or a slip in up to a quarter of the letters, then
  // a part of a name (--drag, --radius), and last a name with something added (unreal_engine).
  const std::size_t max_slips = (word.size() + 1) / 4;
  std::map<std::size_t, std::vector<absl::string_view>> ranked;
  for (const std::string& name : names) {
    const std::string letters = LettersAndDigits(name);
    const std::size_t slips = letters == synonym ? 0 : EditDistance(word, letters);
    if (slips <= max_slips) {
      ranked[slips].push_back(name);
    } else if (word.size() > 2 ? absl::StrContains(letters, word) : letters.starts_with(word)) {
      ranked[max_slips + 1].push_back(name);
    } else if (letters.size() > 2 && absl::StrContains(word, letters)) {
      ranked[max_slips + 2 + word.size() - letters.size()].push_back(name);
    }
  }
  if (ranked.empty() || ranked.begin()->second.size() > kMaxSuggestions) return "";
  return absl::StrCat(" (did you mean ", absl::StrJoin(ranked.begin()->second, " or "), "?)");
}

}  // namespace vorhalt::cli
