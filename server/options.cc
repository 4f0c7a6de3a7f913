#include "server/options.h"

#include <absl/flags/flag.h>
#include <absl/flags/parse.h>
#include <absl/flags/reflection.h>
#include <absl/flags/usage.h>
#include <absl/flags/usage_config.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <limits>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "vorhalt/version.h"

ABSL_FLAG(std::string, listen, "127.0.0.1:50051",
          "HOST:PORT for gRPC. The host 0.0.0.0 is every interface, and port 0 any free port.");
ABSL_FLAG(std::string, metrics_listen, "127.0.0.1:9464",
          "HOST:PORT for Prometheus metrics at /metrics. Empty: none.");
ABSL_FLAG(std::string, log_level, "info",
          "debug, info, warning or error. At debug each failed call is logged.");

namespace vorhalt::server {
namespace {

// gRPC itself would take a missing port for 443 and wrap one that is too large.
absl::StatusOr<Address> ParseAddress(const char* flag, const std::string& text) {
  const std::size_t colon = text.rfind(':');
  Address address = {.host = text.substr(0, colon)};
  const std::string& host = address.host;
  const bool bracketed = absl::StartsWith(host, "[") && absl::EndsWith(host, "]");
  const bool plain = host.find_first_of(":/[], ") == std::string::npos;
  if (colon == std::string::npos || host.empty() || !(bracketed || plain) ||
      !absl::SimpleAtoi(text.substr(colon + 1), &address.port) || address.port < 0 ||
      address.port > std::numeric_limits<std::uint16_t>::max()) {
    return absl::InvalidArgumentError(absl::StrCat(
        flag, " is '", text,
        "'; it must be HOST:PORT with a port from 0 to 65535, as in 127.0.0.1:50051 or [::1]:0"));
  }
  return address;
}

// Abseil's own --help counts as a failure, and lists flags by the path of their source file.
[[noreturn]] void ExitWithHelp() {
  std::map<absl::string_view, const absl::CommandLineFlag*> flags;
  for (const auto& [name, flag] : absl::GetAllFlags()) {
    if (absl::EndsWith(flag->Filename(), "server/options.cc")) flags[name] = flag;
  }
  std::cout << "Serves vorhalt.v1.AimingService over gRPC, until SIGINT or SIGTERM.\n\n"
               "Usage: vorhalt-server [FLAG...]\n\n";
  for (const auto& [name, flag] : flags) {
    std::cout << "  --" << name << "=" << flag->DefaultValue() << "\n      " << flag->Help()
              << "\n";
  }
  std::cout << "  --version\n      Print the version.\n";
  std::exit(0);
}

std::vector<char*> ParseFlags(int argc, char** argv) {
  for (const std::string_view word : std::span(argv, argc)) {
    if (word == "--help" || word == "-h") ExitWithHelp();
  }
  absl::SetProgramUsageMessage("serves vorhalt.v1.AimingService over gRPC.");
  absl::FlagsUsageConfig config;
  config.version_string = [] { return absl::StrCat("vorhalt-server ", Version(), "\n"); };
  absl::SetFlagsUsageConfig(config);
  return absl::ParseCommandLine(argc, argv);
}

}  // namespace

absl::StatusOr<Options> ParseOptions(int argc, char** argv) {
  const std::vector<char*> rest = ParseFlags(argc, argv);
  if (rest.size() > 1) {
    return absl::InvalidArgumentError(
        absl::StrCat("'", rest[1], "' is not a flag; --help lists them"));
  }

  Options options;
  const absl::StatusOr<Address> listen = ParseAddress("--listen", absl::GetFlag(FLAGS_listen));
  if (!listen.ok()) return listen.status();
  options.listen = *listen;

  if (const std::string text = absl::GetFlag(FLAGS_metrics_listen); !text.empty()) {
    const absl::StatusOr<Address> metrics_listen = ParseAddress("--metrics_listen", text);
    if (!metrics_listen.ok()) return metrics_listen.status();
    options.metrics_listen = *metrics_listen;
  }

  const std::string& level = options.log_level = absl::GetFlag(FLAGS_log_level);
  if (level != "debug" && level != "info" && level != "warning" && level != "error") {
    return absl::InvalidArgumentError(
        absl::StrCat("--log_level is '", level, "'; it must be debug, info, warning or error"));
  }
  return options;
}

absl::Status CannotListen(const char* flag, const Address& address) {
  return absl::UnavailableError(absl::StrCat(
      "cannot listen on ", address.ToString(),
      ": the port is taken or not permitted, or the host is not this machine; choose another with ",
      flag));
}

}  // namespace vorhalt::server
