// The server's settings. The flags that set them are in options.cc, each with its meaning.
#ifndef VORHALT_SERVER_OPTIONS_H_
#define VORHALT_SERVER_OPTIONS_H_

#include <absl/status/statusor.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace vorhalt::server {

struct Address {
  // A name, an IPv4 address, or an IPv6 address in brackets.
  std::string host;
  // 0: any free port.
  int port = 0;

  std::string ToString() const { return host + ":" + std::to_string(port); }
};

struct Options {
  Address listen;
  // Unset: the metrics are not served.
  std::optional<Address> metrics_listen;
  // Unset: health is served on `listen` alone.
  std::optional<Address> health_listen;
  // The lowest level that is logged, by its name in spdlog.
  std::string log_level = "info";
  bool log_json = false;

  int workers = 1;
  std::chrono::nanoseconds max_backlog = {};
  std::int64_t max_held_bytes = 0;
  int max_streams = 0;
  std::chrono::nanoseconds max_batch_work = {};
  std::chrono::nanoseconds stall_timeout = {};

  std::int64_t level_cache_bytes = 0;
  // Empty: no level is preloaded.
  std::string level_dir;

  // Empty: nothing is captured.
  std::string capture_dir;
  std::int64_t capture_max_bytes = 0;
  std::chrono::nanoseconds capture_slow = {};

  std::chrono::nanoseconds drain_delay = {};
  std::chrono::nanoseconds shutdown_timeout = {};
  // 0: no limit.
  std::chrono::nanoseconds max_connection_age = {};

  // Paths. Empty: the feature is off.
  std::string tls_cert_file;
  std::string tls_key_file;
  std::string tls_client_ca_file;
  std::string token_file;

  // The environment variables that start with VORHALT_ and match no flag. They get a warning and
  // not an error, since Kubernetes sets some, such as VORHALT_PORT, for a Service named vorhalt.
  std::vector<std::string> unknown_variables;
};

// Reads the environment and then the command line, which overrides it. The log's options are filled
// in even when another is wrong, so that the error is logged in the format asked for. Ends the
// process for --help, --version and a flag that does not exist or has the wrong type.
absl::Status ParseOptions(int argc, char** argv, Options& options);

// The error for an address, given with `flag`, that could not be bound.
absl::Status CannotListen(const char* flag, const Address& address);

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_OPTIONS_H_
