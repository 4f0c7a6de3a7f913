#include "client/load/options.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <set>
#include <type_traits>
#include <utility>

#include "vorhalt/limits.h"

namespace vorhalt::load {
namespace {

// How a flag's text becomes an option.
struct Binding {
  std::function<bool(const std::string&)> set;
  // Completes "it must be ...".
  std::string expected;
  // The option's present value, for the help. Empty: not worth showing.
  std::string shown = {};
};

struct LoadFlag {
  std::string name;
  // Empty: the flag takes no value.
  std::string value;
  Binding binding;
  std::string help;
};

template <typename T>
Binding Number(T* option, T low, T high) {
  const auto set = [=](const std::string& text) {
    if constexpr (std::is_integral_v<T>) {
      if (!absl::SimpleAtoi(text, option)) return false;
    } else if (!absl::SimpleAtod(text, option)) {
      return false;
    }
    return *option >= low && *option <= high;
  };
  return {set,
          absl::StrCat(std::is_integral_v<T> ? "a whole number" : "a number", " from ", low, " to ",
                       high),
          *option == 0 ? "" : absl::StrCat(*option)};
}

template <typename Enum, typename Names>
Binding Choice(Enum* option, const Names& names) {
  const auto set = [=](const std::string& text) {
    const auto found = std::find(names.begin(), names.end(), text);
    if (found != names.end()) *option = static_cast<Enum>(found - names.begin());
    return found != names.end();
  };
  return {set, absl::StrCat("one of ", absl::StrJoin(names, ", ")),
          names[static_cast<std::size_t>(*option)]};
}

Binding Text(std::string* option, const char* expected) {
  return {[=](const std::string& text) { return !(*option = text).empty(); }, expected, *option};
}

Binding Switch(bool* option) {
  return {[=](const std::string& text) { return absl::SimpleAtob(text, option); }, "true or false"};
}

std::vector<LoadFlag> FlagsOf(Options* options) {
  ClientOptions& client = options->client;
  return {
      {"call", "KIND", Choice(&options->call, kCallNames),
       "unary, batch, stream, chance or health"},
      {"shots", "KIND", Choice(&options->shots, kShotNames),
       "mixed, vacuum, engine, drag or cover"},
      {"rows", "N", Number(&options->rows, 1, kMaxRows), "Shots in a batch, streamed or not"},
      {"rate", "N", Number(&options->rate, 0.01, 1e6), "Calls a second, evenly spaced"},
      {"duration", "SECONDS", Number(&options->duration, 0.001, kMaxTime), "How long to send"},
      {"burst", "N", Number(&options->burst, 1, kMaxOpenCalls), "Send N calls at once, and stop"},
      {"concurrency", "N", Number(&options->concurrency, 1, kMaxOpenCalls),
       "Keep N calls open: finds the capacity, but hides queueing"},
      {"timeout", "SECONDS", Number(&options->timeout, 0.001, kMaxTime),
       "A call's deadline, from when it was due"},
      {"backoff", "", Switch(&options->backoff),
       "Pause after a refusal for overload, as the C++ client does"},
      {"server", "HOST:PORT", Text(&client.server, "HOST:PORT"), "Or any gRPC target"},
      {"connections", "N", Number(&options->connections, 1, 256),
       "To each replica; also the number of streams"},
      {"tls", "", Switch(&client.tls), "Use TLS. Each of the next four implies it"},
      {"tls_ca_file", "FILE", Text(&client.tls_ca_file, "a path"),
       "The authorities to trust, in place of the system's"},
      {"tls_cert_file", "FILE", Text(&client.tls_cert_file, "a path"),
       "This client's certificate, for mutual TLS"},
      {"tls_key_file", "FILE", Text(&client.tls_key_file, "a path"), "Its key"},
      {"tls_server_name", "NAME", Text(&client.tls_server_name, "a name"),
       "The name on the server's certificate"},
      {"token_file", "FILE", Text(&client.token_file, "a path"), "Holds the bearer token"},
      {"json", "", Switch(&options->json), "Report as JSON"},
      {"quiet", "", Switch(&options->quiet), "Show no progress"},
  };
}

// Refuses a flag that would have no effect.
absl::Status CheckCombination(const Options& options, const std::set<std::string>& given) {
  for (const auto& [first, second] : {std::pair{"burst", "rate"},
                                      {"burst", "duration"},
                                      {"burst", "concurrency"},
                                      {"concurrency", "rate"},
                                      {"concurrency", "backoff"}}) {
    if (given.contains(first) && given.contains(second)) {
      return absl::InvalidArgumentError(
          absl::StrCat("--", first, " and --", second, " exclude each other"));
    }
  }
  if (given.contains("rows") && options.call != CallKind::kBatch &&
      options.call != CallKind::kStream) {
    return absl::InvalidArgumentError("--rows needs --call batch or --call stream");
  }
  if (given.contains("shots") && options.call == CallKind::kHealth) {
    return absl::InvalidArgumentError("--call health does not use --shots");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Options> ParseOptions(const std::vector<std::string>& words) {
  Options options;
  for (const std::string& word : words) options.help |= word == "--help" || word == "-h";
  if (options.help) return options;

  const std::vector<LoadFlag> flags = FlagsOf(&options);
  std::set<std::string> given;
  for (std::size_t next = 0; next < words.size();) {
    const std::string& word = words[next++];
    const std::size_t equals = word.find('=');
    const std::string written = word.substr(0, equals);
    const auto flag = std::find_if(flags.begin(), flags.end(), [&](const LoadFlag& candidate) {
      return absl::StartsWith(written, "--") &&
             absl::StrReplaceAll(written.substr(2), {{"-", "_"}}) == candidate.name;
    });
    if (flag == flags.end()) {
      return absl::InvalidArgumentError(
          absl::StrCat("load has no flag '", written, "'; 'vorhalt load --help' lists its flags"));
    }
    if (!given.insert(flag->name).second) {
      return absl::InvalidArgumentError(absl::StrCat("--", flag->name, " is given twice"));
    }
    std::string value = "true";
    if (equals != std::string::npos) {
      value = word.substr(equals + 1);
    } else if (!flag->value.empty()) {
      if (next == words.size() || absl::StartsWith(words[next], "--")) {
        return absl::InvalidArgumentError(
            absl::StrCat("--", flag->name, " needs a value: ", flag->binding.expected));
      }
      value = words[next++];
    }
    if (!flag->binding.set(value)) {
      return absl::InvalidArgumentError(
          absl::StrCat("--", flag->name, " is '", value, "'; it must be ", flag->binding.expected));
    }
  }
  if (absl::Status status = CheckCombination(options, given); !status.ok()) return status;
  return options;
}

std::string Help() {
  std::string text =
      "Loads a server at a fixed rate, however slowly it answers. Each call is timed from when it\n"
      "was due, and each answer is compared with this program's own.\n\n"
      "Usage: vorhalt load [FLAG...]\n"
      "       vorhalt load --call stream --rows 500 --rate 60 --duration 30\n\nFlags\n";
  Options defaults;
  for (const LoadFlag& flag : FlagsOf(&defaults)) {
    const std::string& shown = flag.binding.shown;
    absl::StrAppendFormat(&text, "  --%-22s %s%s\n", absl::StrCat(flag.name, " ", flag.value),
                          flag.help, shown.empty() ? "" : absl::StrCat(". Default ", shown));
  }
  return text +
         "\nThe exit code is 0 if every call got the right answer, and 1 if not. An error gives "
         "2.\n";
}

}  // namespace vorhalt::load
