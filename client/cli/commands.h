// The commands, what each is given, and what it returns.
#ifndef VORHALT_CLIENT_CLI_COMMANDS_H_
#define VORHALT_CLIENT_CLI_COMMANDS_H_

#include <absl/status/statusor.h>
#include <google/protobuf/message.h>

#include <functional>
#include <iosfwd>
#include <span>
#include <string>
#include <vector>

#include "client/cli/flags.h"

namespace vorhalt::cli {

inline constexpr int kExitOk = 0;
inline constexpr int kExitNoHit = 1;
inline constexpr int kExitError = 2;

struct Command;

// A parsed command line.
struct Invocation {
  // Null if it only asks for help or the version, which is then in `text`.
  const Command* command = nullptr;
  std::string text = {};
  Options options = {};
  // The flags that set a field of the request, in order.
  std::vector<Argument> fields = {};
  // The words that follow no flag.
  std::vector<std::string> files = {};
  // Where progress is shown. Null: nowhere.
  std::ostream* terminal = nullptr;
};

struct Output {
  std::string text;
  int exit_code = kExitOk;
  // For stderr.
  std::vector<std::string> warnings = {};
};

// Makes one unary call. `method` is gRPC's path, as in "/grpc.health.v1.Health/Check".
using Transport = std::function<absl::Status(const Options& options, const std::string& method,
                                             const google::protobuf::Message& request,
                                             google::protobuf::Message* response)>;

struct Command {
  CommandId id;
  absl::string_view name;
  absl::StatusOr<Output> (*run)(const Invocation&, const Transport&, std::istream& in);
  absl::string_view summary;
  absl::string_view example;
  // When the exit code is 0, and when 1.
  absl::string_view exit_codes;
  // What the words that follow no flag are. Empty: it takes none.
  absl::string_view files = {};
};

std::span<const Command> Commands();

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_COMMANDS_H_
