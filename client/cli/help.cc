#include "client/cli/help.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "client/cli/request_flags.h"
#include "vorhalt/v1/world.pb.h"

namespace vorhalt::cli {

std::string ProgramHelp() {
  std::string text =
      "Asks a vorhalt-server where to aim, or with --local works it out itself.\n\n"
      "Usage: vorhalt COMMAND [FLAG...]\n"
      "       vorhalt COMMAND --help\n"
      "       vorhalt --version\n\nCommands\n";
  for (const Command& command : Commands()) {
    absl::StrAppendFormat(&text, "  %-9s %s\n", command.name, command.summary);
  }
  text += "  load      Puts a server under load, and reports its rate and latency\n\nExamples\n";
  for (const Command& command : Commands()) {
    absl::StrAppendFormat(&text, "  vorhalt %s %s\n", command.name, command.example);
  }
  return text + "\nThe exit code is 0 for a hit, 1 for no hit and 2 for an error.\n";
}

std::string CommandHelp(const Command& command) {
  std::string text = absl::StrFormat("%s.\n\nUsage: vorhalt %s [FLAG...]\n       vorhalt %s %s\n",
                                     command.summary, command.name, command.name, command.example);
  for (const FlagGroup& group : FlagGroups()) {
    std::string lines;
    for (const Flag& flag : group.flags) {
      if ((flag.commands & command.id) == 0) continue;
      absl::StrAppendFormat(&lines, "  --%-38s %s\n", absl::StrCat(flag.name, " ", flag.value),
                            flag.help);
    }
    if (!lines.empty()) absl::StrAppend(&text, "\n", group.title, "\n", lines);
  }
  if (command.id != kHealth) {
    absl::StrAppend(&text, "\nIntegrators\n  ", ShortNames(*v1::Integrator_descriptor()),
                    "\n\nLengths are in any one unit, times in seconds and angles in degrees.");
  }
  return absl::StrCat(text, "\nThe exit code is ", command.exit_codes, ". An error gives 2.\n");
}

}  // namespace vorhalt::cli
