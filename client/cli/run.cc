#include "client/cli/run.h"

#include <ostream>

#include "client/cli/arguments.h"
#include "client/cli/printable.h"
#include "client/cli/replay.h"

namespace vorhalt::cli {
namespace {

absl::StatusOr<Output> Execute(const std::vector<std::string>& words, const Transport& transport,
                               std::istream& in, std::ostream* terminal) {
  // Its files are its requests, so it shares no flags with the other commands.
  if (!words.empty() && words[0] == "replay") return Replay({words.begin() + 1, words.end()});
  if (words.size() > 1 && words[0] == "help" && words[1] == "replay") return Replay({"--help"});
  absl::StatusOr<Invocation> invocation = ParseArguments(words);
  if (!invocation.ok()) return invocation.status();
  if (invocation->command == nullptr) return Output{invocation->text};
  invocation->terminal = terminal;
  return invocation->command->run(*invocation, transport, in);
}

}  // namespace

int Run(const std::vector<std::string>& words, const Transport& transport, std::istream& in,
        std::ostream& out, std::ostream& errors, bool errors_are_terminal) {
  const absl::StatusOr<Output> output =
      Execute(words, transport, in, errors_are_terminal ? &errors : nullptr);
  if (output.ok()) {
    for (const std::string& warning : output->warnings) {
      errors << "vorhalt: warning: " << Printable(warning) << "\n";
    }
  }
  if (output.ok() && out << output->text << std::flush) return output->exit_code;
  errors << "vorhalt: "
         << (output.ok() ? "cannot write the output" : Printable(output.status().message()))
         << "\n";
  return kExitError;
}

}  // namespace vorhalt::cli
