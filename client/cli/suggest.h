// Guesses which name a mistyped one stands for.
#ifndef VORHALT_CLIENT_CLI_SUGGEST_H_
#define VORHALT_CLIENT_CLI_SUGGEST_H_

#include <absl/strings/string_view.h>

#include <string>
#include <vector>

namespace vorhalt::cli {

// As in " (did you mean --gravity?)", to follow an error. Empty if no name is near.
std::string Suggest(absl::string_view typed, const std::vector<std::string>& names);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_SUGGEST_H_
