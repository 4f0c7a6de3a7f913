// Splits a command line into a command and its flags.
#ifndef VORHALT_CLIENT_CLI_ARGUMENTS_H_
#define VORHALT_CLIENT_CLI_ARGUMENTS_H_

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

#include "client/cli/flags.h"
#include "vorhalt/client_options.h"

namespace vorhalt::cli {

struct Argument {
  const Flag* flag;
  // For a flag that takes no value: "true", unless it was written as --flag=VALUE.
  std::string value;
};

struct Invocation {
  // Unset only with `help` or `version`.
  const Command* command = nullptr;
  bool help = false;
  bool version = false;

  bool json = false;
  bool local = false;
  ClientOptions connection = {.server = kDefaultServer};
  // Seconds.
  double timeout = kDefaultTimeout;
  // Each is empty where its flag is not given.
  std::string request_file;
  std::string history_file;
  std::string plot_file;
  std::optional<double> history_now;
  // The flags that set a field of the request, in order.
  std::vector<Argument> fields;
};

// `words` is the command line without the program's name. A flag is --name VALUE or --name=VALUE,
// with "_" or "-" within the name. Abseil's parser knows neither commands nor repeated flags.
absl::StatusOr<Invocation> ParseArguments(const std::vector<std::string>& words);

// The error for a value that is not what `expected` describes.
absl::Status BadValue(const Argument& argument, absl::string_view expected);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_ARGUMENTS_H_
