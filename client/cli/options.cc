#include "client/cli/options.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "vorhalt/limits.h"

namespace vorhalt::cli {
namespace {

absl::Status SetOption(const Argument& argument, Options* options) {
  const auto& [flag, value] = argument;
  if (const auto* on = std::get_if<bool Options::*>(&flag->destination)) {
    if (!absl::SimpleAtob(value, &(options->**on))) return BadValue(argument, "true or false");
  } else if (const auto* text = std::get_if<std::string Options::*>(&flag->destination)) {
    // A value that is shown as FILE.svg must end in .svg.
    const auto ending = flag->value.substr(std::min(flag->value.find('.'), flag->value.size()));
    if (value.empty() || !absl::EndsWithIgnoreCase(value, ending)) {
      return BadValue(argument, flag->value);
    }
    options->** text = value;
  } else if (double number = 0; !absl::SimpleAtod(value, &number) || !std::isfinite(number)) {
    return BadValue(argument, "a number");
  } else if (flag->name == "--timeout" && (number <= 0 || number > kMaxTime)) {
    return BadValue(argument, absl::StrCat("seconds, above 0 and at most ", kMaxTime));
  } else if (const auto* plain = std::get_if<double Options::*>(&flag->destination)) {
    options->** plain = number;
  } else {
    options->*std::get<std::optional<double> Options::*>(flag->destination) = number;
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Options> ReadOptions(const std::vector<Argument>& arguments) {
  Options options;
  std::set<const Flag*> given;
  for (const Argument& argument : arguments) {
    if (!argument.flag->field().empty()) continue;
    if (!given.insert(argument.flag).second) {
      return absl::InvalidArgumentError(absl::StrCat(argument.flag->name, " is given twice"));
    }
    if (absl::Status status = SetOption(argument, &options); !status.ok()) return status;
  }
  for (const Flag& flag : ConnectionFlags()) {
    if (options.local && given.contains(&flag)) {
      return absl::InvalidArgumentError(
          absl::StrCat("--local and ", flag.name, " exclude each other"));
    }
  }
  if (options.request_file == "-" && options.history_file == "-") {
    return absl::InvalidArgumentError("--request and --history cannot both read stdin");
  }
  if (options.path_file == "-" && (options.request_file == "-" || options.history_file == "-")) {
    return absl::InvalidArgumentError(
        absl::StrCat(options.request_file == "-" ? "--request" : "--history",
                     " and --target_path cannot both read stdin"));
  }
  return options;
}

}  // namespace vorhalt::cli
