#include "server/options.h"

#include <absl/flags/flag.h>
#include <absl/flags/parse.h>
#include <absl/flags/reflection.h>
#include <absl/flags/usage.h>
#include <absl/flags/usage_config.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/time/time.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <limits>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "server/cpus.h"
#include "vorhalt/version.h"

ABSL_FLAG(std::string, listen, "127.0.0.1:50051",
          "HOST:PORT for gRPC. The host 0.0.0.0 is every interface, and port 0 any free port.");
ABSL_FLAG(std::string, metrics_listen, "127.0.0.1:9464",
          "HOST:PORT for Prometheus metrics at /metrics. Empty: none.");
ABSL_FLAG(std::string, health_listen, "",
          "HOST:PORT for plaintext health checks alone, to probe a TLS server. Empty: none.");
ABSL_FLAG(std::string, log_format, "text", "text or json.");
ABSL_FLAG(int, workers, 0, "Threads that solve. 0: the CPUs that affinity and cgroup quota allow.");
ABSL_FLAG(absl::Duration, max_backlog, absl::Milliseconds(250),
          "The estimated work that is admitted, for each worker.");
ABSL_FLAG(int, max_held_mib, 96, "MiB for admitted requests and unsent replies.");
ABSL_FLAG(int, max_streams, 1024, "Open StreamIntercepts calls.");
ABSL_FLAG(absl::Duration, max_batch_work, absl::Seconds(10),
          "The CPU time after which a batch is refused.");
ABSL_FLAG(absl::Duration, stall_timeout, absl::Seconds(10),
          "How long a request may take to arrive, and a reply to be read.");
ABSL_FLAG(int, level_cache_mib, 96,
          "MiB for the levels that callers send. Their builds may take twice that besides.");
ABSL_FLAG(std::string, level_dir, "",
          "A folder whose *.level files are loaded at start, and kept. Empty: none.");
ABSL_FLAG(std::string, capture_dir, "",
          "A folder for refused, undecided and slow requests, for vorhalt replay. Empty: none.");
ABSL_FLAG(int, capture_max_mib, 64, "MiB of captures, beyond which the oldest are deleted.");
ABSL_FLAG(absl::Duration, capture_slow, absl::Milliseconds(100),
          "A request that takes longer is captured as slow.");
ABSL_FLAG(absl::Duration, drain_delay, absl::Milliseconds(500),
          "After SIGTERM, how long it reports NOT_SERVING and still takes calls.");
ABSL_FLAG(absl::Duration, shutdown_timeout, absl::Seconds(10),
          "After that delay, how long admitted calls may take to finish.");
ABSL_FLAG(absl::Duration, max_connection_age, absl::Minutes(5),
          "When callers are asked to reconnect, so that they find new replicas. 0: never.");
ABSL_FLAG(std::string, tls_cert_file, "", "The server's PEM certificate chain. Empty: plaintext.");
ABSL_FLAG(std::string, tls_key_file, "", "The PEM key of that certificate.");
ABSL_FLAG(std::string, tls_client_ca_file, "",
          "PEM authorities, one of which must have signed a caller's certificate.");
ABSL_FLAG(std::string, token_file, "", "Bearer tokens, one a line. Empty: none is needed.");
ABSL_FLAG(std::string, log_level, "info",
          "debug, info, warning or error. At debug each failed call is logged.");

namespace vorhalt::server {
namespace {

// Checked here because gRPC would silently use 443 for a missing port, and reduce one that is too
// large modulo 65536.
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

absl::Status TakeAddress(const char* flag, const std::string& text, std::optional<Address>& to) {
  if (text.empty()) return absl::OkStatus();
  const absl::StatusOr<Address> address = ParseAddress(flag, text);
  if (address.ok()) to = *address;
  return address.status();
}

template <typename T>
absl::Status CheckRange(const absl::Flag<T>& flag, T least, T most) {
  const T value = absl::GetFlag(flag);
  if (value >= least && value <= most) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "--", absl::GetFlagReflectionHandle(flag).Name(), " is ", absl::UnparseFlag<T>(value),
      "; it must be from ", absl::UnparseFlag<T>(least), " to ", absl::UnparseFlag<T>(most)));
}

std::chrono::nanoseconds TimeOf(const absl::Flag<absl::Duration>& flag) {
  return absl::ToChronoNanoseconds(absl::GetFlag(flag));
}

// The flags defined above, without those that Abseil and gRPC define.
std::map<absl::string_view, absl::CommandLineFlag*> OwnFlags() {
  std::map<absl::string_view, absl::CommandLineFlag*> flags;
  for (const auto& [name, flag] : absl::GetAllFlags()) {
    if (absl::EndsWith(flag->Filename(), "server/options.cc")) flags[name] = flag;
  }
  return flags;
}

// Replaces Abseil's --help, which exits with 1 and groups the flags by the path of their source
// file.
[[noreturn]] void ExitWithHelp() {
  std::cout << "Serves vorhalt.v1.AimingService over gRPC, until SIGINT or SIGTERM.\n\n"
               "Usage: vorhalt-server [FLAG...]\n\n";
  for (const auto& [name, flag] : OwnFlags()) {
    std::cout << "  --" << name << "=" << flag->DefaultValue() << "\n      " << flag->Help()
              << "\n";
  }
  std::cout << "  --version\n      Print the version.\n\n"
               "Each flag can also be set in the environment, as in VORHALT_LOG_LEVEL=debug.\n"
               "Changes to the TLS and token files take effect within a second.\n";
  std::exit(0);
}

constexpr char kVariablePrefix[] = "VORHALT_";

std::string VariableOf(absl::string_view flag) {
  return kVariablePrefix + absl::AsciiStrToUpper(flag);
}

absl::Status ReadEnvironment() {
  absl::Status status;
  for (const auto& [name, flag] : OwnFlags()) {
    const std::string variable = VariableOf(name);
    const char* value = std::getenv(variable.c_str());
    std::string error;
    if (value == nullptr || flag->ParseFrom(value, &error)) continue;
    status.Update(absl::InvalidArgumentError(
        absl::StrCat(variable, " is '", value, "'; it must be ",
                     flag->IsOfType<int>() ? "a whole number" : "a time such as 500ms or 5s")));
  }
  return status;
}

// The VORHALT_ variables that match no flag. It returns only names, since they are logged and a
// value may be a secret.
std::vector<std::string> UnknownVariables() {
  const auto flags = OwnFlags();
  std::vector<std::string> unknown;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    const auto sets = [&](const auto& flag) { return name == VariableOf(flag.first); };
    if (name.starts_with(kVariablePrefix) && std::ranges::none_of(flags, sets)) {
      unknown.push_back(name);
    }
  }
  return unknown;
}

absl::Status ReadCommandLine(int argc, char** argv) {
  for (const std::string_view word : std::span(argv, argc)) {
    if (word == "--help" || word == "-h") ExitWithHelp();
  }
  absl::SetProgramUsageMessage("serves vorhalt.v1.AimingService over gRPC.");
  absl::FlagsUsageConfig config;
  config.version_string = [] { return absl::StrCat("vorhalt-server ", Version(), "\n"); };
  absl::SetFlagsUsageConfig(config);
  const std::vector<char*> rest = absl::ParseCommandLine(argc, argv);
  if (rest.size() <= 1) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("'", rest[1], "' is not a flag; --help lists them"));
}

absl::Status TakeLog(Options& options) {
  const std::string format = absl::GetFlag(FLAGS_log_format);
  options.log_json = format == "json";
  if (format != "text" && format != "json") {
    return absl::InvalidArgumentError(
        absl::StrCat("--log_format is '", format, "'; it must be text or json"));
  }
  const std::string level = absl::GetFlag(FLAGS_log_level);
  if (level != "debug" && level != "info" && level != "warning" && level != "error") {
    return absl::InvalidArgumentError(
        absl::StrCat("--log_level is '", level, "'; it must be debug, info, warning or error"));
  }
  options.log_level = level;
  return absl::OkStatus();
}

absl::Status TakeAddresses(Options& options) {
  const absl::StatusOr<Address> listen = ParseAddress("--listen", absl::GetFlag(FLAGS_listen));
  if (!listen.ok()) return listen.status();
  options.listen = *listen;
  absl::Status status =
      TakeAddress("--metrics_listen", absl::GetFlag(FLAGS_metrics_listen), options.metrics_listen);
  status.Update(
      TakeAddress("--health_listen", absl::GetFlag(FLAGS_health_listen), options.health_listen));
  return status;
}

absl::Status TakeLimits(Options& options) {
  const int workers = absl::GetFlag(FLAGS_workers);
  options.workers = workers == 0 ? UsableCpus() : workers;
  options.max_backlog = TimeOf(FLAGS_max_backlog);
  options.max_held_bytes = std::int64_t{1 << 20} * absl::GetFlag(FLAGS_max_held_mib);
  options.max_streams = absl::GetFlag(FLAGS_max_streams);
  options.max_batch_work = TimeOf(FLAGS_max_batch_work);
  options.stall_timeout = TimeOf(FLAGS_stall_timeout);
  options.drain_delay = TimeOf(FLAGS_drain_delay);
  options.shutdown_timeout = TimeOf(FLAGS_shutdown_timeout);
  options.max_connection_age = TimeOf(FLAGS_max_connection_age);

  absl::Status status = CheckRange(FLAGS_workers, 0, 1024);
  status.Update(CheckRange(FLAGS_max_backlog, absl::Milliseconds(1), absl::Hours(1)));
  status.Update(CheckRange(FLAGS_max_held_mib, 1, 1 << 20));
  status.Update(CheckRange(FLAGS_max_streams, 1, 1'000'000));
  status.Update(CheckRange(FLAGS_max_batch_work, absl::Milliseconds(10), absl::Hours(24)));
  status.Update(CheckRange(FLAGS_stall_timeout, absl::Milliseconds(100), absl::Hours(1)));
  status.Update(CheckRange(FLAGS_drain_delay, absl::ZeroDuration(), absl::Hours(1)));
  status.Update(CheckRange(FLAGS_shutdown_timeout, absl::ZeroDuration(), absl::Hours(1)));
  if (options.max_connection_age.count() != 0) {
    status.Update(CheckRange(FLAGS_max_connection_age, absl::Seconds(1), absl::Hours(240)));
  }
  return status;
}

absl::Status TakeLevels(Options& options) {
  options.level_cache_bytes = std::int64_t{1 << 20} * absl::GetFlag(FLAGS_level_cache_mib);
  options.level_dir = absl::GetFlag(FLAGS_level_dir);
  return CheckRange(FLAGS_level_cache_mib, 1, 1 << 20);
}

absl::Status TakeCapture(Options& options) {
  options.capture_dir = absl::GetFlag(FLAGS_capture_dir);
  options.capture_max_bytes = std::int64_t{1 << 20} * absl::GetFlag(FLAGS_capture_max_mib);
  options.capture_slow = TimeOf(FLAGS_capture_slow);
  absl::Status status = CheckRange(FLAGS_capture_max_mib, 1, 1 << 20);
  status.Update(CheckRange(FLAGS_capture_slow, absl::ZeroDuration(), absl::Hours(1)));
  return status;
}

absl::Status TakeSecrets(Options& options) {
  options.tls_cert_file = absl::GetFlag(FLAGS_tls_cert_file);
  options.tls_key_file = absl::GetFlag(FLAGS_tls_key_file);
  options.tls_client_ca_file = absl::GetFlag(FLAGS_tls_client_ca_file);
  options.token_file = absl::GetFlag(FLAGS_token_file);
  if (options.tls_cert_file.empty() != options.tls_key_file.empty()) {
    return absl::InvalidArgumentError("--tls_cert_file and --tls_key_file need each other");
  }
  if (options.tls_cert_file.empty() && !options.tls_client_ca_file.empty()) {
    return absl::InvalidArgumentError(
        "--tls_client_ca_file needs --tls_cert_file and --tls_key_file");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ParseOptions(int argc, char** argv, Options& options) {
  options.unknown_variables = UnknownVariables();
  absl::Status status = ReadEnvironment();
  status.Update(ReadCommandLine(argc, argv));
  for (const auto take :
       {TakeLog, TakeAddresses, TakeLimits, TakeLevels, TakeCapture, TakeSecrets}) {
    status.Update(take(options));
  }
  return status;
}

absl::Status CannotListen(const char* flag, const Address& address) {
  return absl::UnavailableError(absl::StrCat(
      "cannot listen on ", address.ToString(),
      ": the port is taken or not permitted, or the host is not this machine; choose another with ",
      flag));
}

}  // namespace vorhalt::server
