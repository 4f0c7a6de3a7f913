// The flags of all commands: the one list that parsing, --help and error messages read.
#ifndef VORHALT_CLIENT_CLI_FLAGS_H_
#define VORHALT_CLIENT_CLI_FLAGS_H_

#include <absl/status/status.h>
#include <absl/strings/string_view.h>

#include <optional>
#include <span>
#include <string>
#include <variant>

#include "vorhalt/client_options.h"

namespace vorhalt::cli {

// One bit each, so that a flag can name several.
enum CommandId : unsigned {
  kSolve = 1,
  kSimulate = 2,
  kLob = 4,
  kChance = 8,
  kHealth = 16,
  kBatch = 32,
  kLevel = 64,
  kBounce = 128,
  kFit = 256
};

// The flags of `vorhalt level`, as they were typed. A text is empty if its flag is not given.
struct LevelFlags {
  std::string output_file;
  bool list = false;
  std::string up;
  std::string file_up;
  std::string mirror;
  std::string scale;
  std::string size;
  std::string spacing;
  std::string height_range;
  std::string unreal_z_scale;
  std::string origin;
  bool centered = false;
  bool flip_rows = false;
  bool flip_diagonals = false;
  std::string columns;
  bool big_endian = false;
};

// The values of the flags that are not part of the request. A path is empty if it is not given.
struct Options : ClientOptions, LevelFlags {
  Options() { server = "127.0.0.1:50051"; }

  bool json = false;
  bool local = false;
  // Seconds.
  double timeout = 10;
  std::string request_file;
  std::string history_file;
  std::string path_file;
  std::string level_file;
  std::string plot_file;
  std::optional<double> history_now;
  // For `vorhalt fit`.
  std::optional<double> logged_speed;
  double noise = 0;
};

struct Flag {
  // The path of the request's field, or an empty one if the flag sets an option.
  absl::string_view field() const {
    return destination.index() == 0 ? std::get<0>(destination) : absl::string_view();
  }

  // In CLI11's notation: "--name" or "-n,--name".
  absl::string_view name;
  // How the value is written, with its optional end in brackets. Empty: the flag takes none.
  absl::string_view value;
  // A member of Options, or the path of a request's field. In a path, a repeated field stands for
  // its last entry, or with "+" after it for a new entry.
  std::variant<absl::string_view, bool Options::*, double Options::*,
               std::optional<double> Options::*, std::string Options::*>
      destination;
  // The CommandIds that use it.
  unsigned commands;
  absl::string_view help;
};

struct FlagGroup {
  absl::string_view title;
  std::span<const Flag> flags;
};

std::span<const FlagGroup> FlagGroups();
// The group that only a call to a server uses.
std::span<const Flag> ConnectionFlags();

// One use of a flag.
struct Argument {
  const Flag* flag;
  // For a flag that takes no value: "true", unless it was written as --flag=VALUE.
  std::string value;
};

// The error for a value that is not what `expected` describes.
absl::Status BadValue(const Argument& argument, absl::string_view expected);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_FLAGS_H_
