#include "client/cli/arguments.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <cmath>
#include <cstddef>
#include <map>
#include <set>

#include "vorhalt/limits.h"

namespace vorhalt::cli {
namespace {

absl::StatusOr<const Command*> FindCommand(const std::string& name) {
  for (const Command& command : Commands()) {
    if (command.name == name) return &command;
  }
  return absl::InvalidArgumentError(
      absl::StrCat("'", name, "' is not a command; 'vorhalt --help' lists them"));
}

absl::StatusOr<const Flag*> FindFlag(const Command& command, const std::string& name) {
  bool exists = false;
  for (const FlagGroup& group : FlagGroups()) {
    for (const Flag& flag : group.flags) {
      if (flag.name != name) continue;
      if ((flag.commands & command.id) != 0) return &flag;
      exists = true;
    }
  }
  return absl::InvalidArgumentError(
      absl::StrCat(exists ? absl::StrCat(command.name, " does not use") : "there is no flag", " --",
                   name, "; 'vorhalt ", command.name, " --help' lists its flags"));
}

// Reads the flag at words[*next] and its value, and moves *next past them.
absl::StatusOr<Argument> TakeArgument(const Command& command, const std::vector<std::string>& words,
                                      std::size_t* next) {
  const std::string& word = words[(*next)++];
  if (!absl::StartsWith(word, "--")) {
    return absl::InvalidArgumentError(absl::StrCat(
        "'", word, "' is not a flag; write a vector as 1,2,3 and a file as --request FILE"));
  }
  const std::size_t equals = word.find('=');
  const std::string name = absl::StrReplaceAll(word.substr(0, equals).substr(2), {{"-", "_"}});
  const absl::StatusOr<const Flag*> flag = FindFlag(command, name);
  if (!flag.ok()) return flag.status();

  if (equals != std::string::npos) return Argument{*flag, word.substr(equals + 1)};
  if ((*flag)->value.empty()) return Argument{*flag, "true"};
  if (*next == words.size() || absl::StartsWith(words[*next], "--")) {
    return absl::InvalidArgumentError(absl::StrCat("--", name, " needs a value: ", (*flag)->value));
  }
  return Argument{*flag, words[(*next)++]};
}

// For the flags that are not part of the request.
absl::Status SetOption(const Argument& argument, Invocation* invocation) {
  const absl::string_view name = argument.flag->name;
  const std::string& value = argument.value;
  ClientOptions& connection = invocation->connection;
  const std::map<absl::string_view, bool*> switches = {
      {"json", &invocation->json}, {"local", &invocation->local}, {"tls", &connection.tls}};
  const std::map<absl::string_view, std::string*> texts = {
      {"request", &invocation->request_file},     {"history", &invocation->history_file},
      {"plot", &invocation->plot_file},           {"server", &connection.server},
      {"tls_ca_file", &connection.tls_ca_file},   {"tls_cert_file", &connection.tls_cert_file},
      {"tls_key_file", &connection.tls_key_file}, {"tls_server_name", &connection.tls_server_name},
      {"token_file", &connection.token_file}};

  if (switches.contains(name)) {
    if (!absl::SimpleAtob(value, switches.at(name))) return BadValue(argument, "true or false");
  } else if (texts.contains(name)) {
    if (value.empty() || (name == "plot" && !absl::EndsWithIgnoreCase(value, ".svg"))) {
      return BadValue(argument, argument.flag->value);
    }
    *texts.at(name) = value;
  } else if (name == "history_now") {
    double& now = invocation->history_now.emplace();
    if (!absl::SimpleAtod(value, &now) || !std::isfinite(now)) return BadValue(argument, "seconds");
  } else if (double& timeout = invocation->timeout;
             !(absl::SimpleAtod(value, &timeout) && timeout > 0 && timeout <= kMaxTime)) {
    return BadValue(argument, absl::StrCat("seconds, above 0 and at most ", kMaxTime));
  }
  return absl::OkStatus();
}

absl::Status RefuseConflicts(const Invocation& invocation, const std::set<const Flag*>& options) {
  for (const Flag& flag : ConnectionFlags()) {
    if (invocation.local && options.contains(&flag)) {
      return absl::InvalidArgumentError(
          absl::StrCat("--local and --", flag.name, " exclude each other"));
    }
  }
  if (invocation.request_file == "-" && invocation.history_file == "-") {
    return absl::InvalidArgumentError("--request and --history cannot both read stdin");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Invocation> ParseArguments(const std::vector<std::string>& words) {
  if (words.empty()) {
    return absl::InvalidArgumentError("a command is required; 'vorhalt --help' lists them");
  }
  Invocation invocation;
  for (const std::string& word : words) {
    invocation.help |= word == "--help" || word == "-h";
    invocation.version |= word == "--version";
  }
  std::size_t next = words[0] == "help" ? 1 : 0;
  invocation.help |= next == 1;
  const bool only_asks = invocation.help || invocation.version;
  if (only_asks && (next == words.size() || absl::StartsWith(words[next], "-"))) return invocation;

  const absl::StatusOr<const Command*> command = FindCommand(words[next++]);
  if (!command.ok()) return command.status();
  invocation.command = *command;
  if (only_asks) return invocation;

  std::set<const Flag*> options;
  while (next < words.size()) {
    const absl::StatusOr<Argument> argument = TakeArgument(**command, words, &next);
    if (!argument.ok()) return argument.status();
    if (!argument->flag->field.empty()) {
      invocation.fields.push_back(*argument);
    } else if (!options.insert(argument->flag).second) {
      return absl::InvalidArgumentError(
          absl::StrCat("--", argument->flag->name, " is given twice"));
    } else if (absl::Status status = SetOption(*argument, &invocation); !status.ok()) {
      return status;
    }
  }
  if (absl::Status status = RefuseConflicts(invocation, options); !status.ok()) return status;
  return invocation;
}

absl::Status BadValue(const Argument& argument, absl::string_view expected) {
  return absl::InvalidArgumentError(
      absl::StrCat("--", argument.flag->name, " is '", argument.value, "'; it must be ", expected));
}

}  // namespace vorhalt::cli
