#include "client/cli/arguments.h"

#include <absl/algorithm/container.h>
#include <absl/strings/str_cat.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "client/cli/enum_names.h"
#include "client/cli/options.h"
#include "client/cli/replay.h"
#include "client/cli/suggest.h"
#include "vorhalt/v1/world.pb.h"
#include "vorhalt/version.h"

namespace vorhalt::cli {
namespace {

// Put before a value that follows "=". Without it CLI11 would give an empty --name= the next word,
// and --name=--json could not be told from --name --json. No word of a command line can hold it.
constexpr char kAttached = '\0';

void AddCommands(CLI::App* program) {
  std::string footer = "Examples:\n";
  for (const Command& command : Commands()) {
    const std::string example =
        absl::StrCat("  vorhalt ", command.name, " ", command.example, "\n");
    footer += example;
    program->add_subcommand(std::string(command.name), std::string(command.summary))
        ->footer(absl::StrCat("Example:\n", example, "\nThe exit code is ", command.exit_codes,
                              ". An error gives 2."));
  }
  program->add_subcommand("load", "Puts a server under load, and reports its rate and latency");
  program->add_subcommand("replay", kReplaySummary);
  program->footer(footer + "\nThe exit code is 0 for a hit, 1 for no hit and 2 for an error.");
  program->require_subcommand(1)->set_version_flag("--version", Version(), "Print the version");
}

// `app` will add each use of a flag to `arguments`, in the order in which they are typed.
void AddFlags(const Command& command, CLI::App* app, std::vector<Argument>* arguments) {
  app->allow_extras()->set_help_flag();
  app->get_formatter()->column_width(43);
  for (const FlagGroup& group : FlagGroups()) {
    for (const Flag& flag : group.flags) {
      if ((flag.commands & command.id) == 0) continue;
      const auto take = [&flag, arguments](const CLI::results_t& values) {
        arguments->push_back({&flag, values[0].substr(values[0].starts_with(kAttached) ? 1 : 0)});
        return !values[0].starts_with("--");
      };
      app->add_option(std::string(flag.name), take, std::string(flag.help))
          ->group(std::string(group.title))
          ->type_name(std::string(flag.value))
          ->expected(flag.value.empty() ? 0 : 1)
          ->trigger_on_parse();
    }
  }
  if (app->get_option_no_throw("--integrator") == nullptr) return;
  app->footer(absl::StrCat("Integrators:\n  ", ShortNames(*v1::Integrator_descriptor()), "\n  ",
                           kUnityAdvice,
                           "\n\nLengths are in any one unit, times in seconds and angles in "
                           "degrees.\n\n",
                           app->get_footer()));
}

// What is wrong with a word that `app` does not know.
std::string Unknown(const CLI::App& app, const std::string& word) {
  const std::string name = word.substr(0, word.find('='));
  std::vector<std::string> names = {"--help", "--version"};
  for (const CLI::Option* option : app.get_options()) names.push_back(option->get_name());
  const std::string guess = Suggest(name, names);
  if (!word.starts_with("--") && app.get_option_no_throw("FILE") == nullptr) {
    // A file such as target.json is no mistyped flag.
    const bool like_flag = !guess.empty() && name.find_first_of("./") == std::string::npos;
    return absl::StrCat(
        "'", word, "' is not a flag",
        like_flag ? guess : "; write a vector as 1,2,3 and a file as --request FILE");
  }
  const bool exists = absl::c_any_of(FlagGroups(), [&](const FlagGroup& group) {
    return std::ranges::count(group.flags, name, &Flag::name) > 0;
  });
  return absl::StrCat(exists ? app.get_name() + " does not use " : "there is no flag ", name, guess,
                      "; 'vorhalt ", app.get_name(), " --help' lists its flags");
}

absl::Status ParseFlags(std::vector<std::string> words, CLI::App* app) {
  for (std::string& word : words) {
    if (!word.starts_with("--")) continue;
    const auto equals = std::ranges::find(word, '=');
    std::replace(word.begin() + 2, equals, '-', '_');
    if (equals != word.end()) word.insert(equals + 1, kAttached);
  }
  const CLI::Option* bare = nullptr;
  try {
    app->parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::ArgumentMismatch&) {  // The words end where a value is due.
    bare = app->get_option(words.back());
  } catch (const CLI::ConversionError&) {  // A flag stands where a value is due.
    bare = app->parse_order().back();
  }
  if (!app->remaining().empty())
    return absl::InvalidArgumentError(Unknown(*app, app->remaining()[0]));
  if (bare == nullptr) return absl::OkStatus();
  return absl::InvalidArgumentError(bare->get_name() + " needs a value: " + bare->get_type_name());
}

}  // namespace

absl::StatusOr<Invocation> ParseArguments(const std::vector<std::string>& words) {
  if (words.empty()) {
    return absl::InvalidArgumentError("a command is required; 'vorhalt --help' lists them");
  }
  CLI::App program("Asks a vorhalt-server where to aim, or with --local works it out itself",
                   "vorhalt");
  AddCommands(&program);
  // These count anywhere, even where a flag's value is due, and come before any mistake in a flag.
  const auto has = [&](const char* word) { return absl::c_linear_search(words, word); };
  const bool help = words[0] == "help" || has("--help") || has("-h");
  const bool only_asks = help || has("--version");
  const auto answer = [&](const std::string& help_text) {
    return Invocation{.text = help ? help_text : absl::StrCat("vorhalt ", Version(), "\n")};
  };
  const auto name = words.begin() + (words[0] == "help" ? 1 : 0);
  if (only_asks && (name == words.end() || name->starts_with("-"))) return answer(program.help());

  const auto command = std::ranges::find(Commands(), *name, &Command::name);
  if (command == Commands().end()) {
    std::vector<std::string> names = {"help", "--version"};
    for (const CLI::App* app : program.get_subcommands({})) names.push_back(app->get_name());
    return absl::InvalidArgumentError(absl::StrCat(
        "'", *name, "' is not a command", Suggest(*name, names), "; 'vorhalt --help' lists them"));
  }
  CLI::App* app = program.get_subcommand(*name);
  std::vector<Argument> arguments;
  std::vector<std::string> files;
  if (!command->files.empty()) {
    app->add_option("FILE", files, std::string(command->files))->type_name("");
  }
  AddFlags(*command, app, &arguments);
  if (only_asks) return answer(app->help("vorhalt"));

  if (absl::Status status = ParseFlags({name + 1, words.end()}, app); !status.ok()) return status;
  absl::StatusOr<Options> options = ReadOptions(arguments);
  if (!options.ok()) return options.status();
  if (command->id == kBatch) {
    if (!options->request_file.empty()) files.push_back(options->request_file);
    if (files.size() != 1) {
      return absl::InvalidArgumentError(
          absl::StrCat("batch is given ", files.size(), " files; it needs one, or - for stdin"));
    }
    options->request_file = files[0];
  }
  std::erase_if(arguments, [](const Argument& used) { return used.flag->field().empty(); });
  return Invocation{.command = &*command, .options = *options, .fields = arguments, .files = files};
}

}  // namespace vorhalt::cli
