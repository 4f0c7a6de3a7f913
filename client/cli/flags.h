// The commands and their flags: the one list that parsing, --help and error messages all read.
#ifndef VORHALT_CLIENT_CLI_FLAGS_H_
#define VORHALT_CLIENT_CLI_FLAGS_H_

#include <absl/strings/string_view.h>

#include <span>

namespace vorhalt::cli {

// One bit each, so that a flag can name several.
enum CommandId : unsigned { kSolve = 1, kSimulate = 2, kLob = 4, kChance = 8, kHealth = 16 };

struct Command {
  CommandId id;
  absl::string_view name;
  absl::string_view summary;
  absl::string_view example;
  // When the exit code is 0, and when 1.
  absl::string_view exit_codes;
};

struct Flag {
  absl::string_view name;
  // How the value is written, with its optional end in brackets. Empty: the flag takes none.
  absl::string_view value;
  // The path of the request's field. In a repeated field it means the last entry, and with "+" a
  // new one. Empty: the flag is not part of the request.
  absl::string_view field;
  // The CommandIds that use it.
  unsigned commands;
  absl::string_view help;
};

struct FlagGroup {
  absl::string_view title;
  std::span<const Flag> flags;
};

inline constexpr char kDefaultServer[] = "127.0.0.1:50051";
inline constexpr double kDefaultTimeout = 10;

std::span<const Command> Commands();
std::span<const FlagGroup> FlagGroups();
// The group that only a call to a server uses.
std::span<const Flag> ConnectionFlags();

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_FLAGS_H_
