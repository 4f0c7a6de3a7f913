// The server's settings, and the flags that set them.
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
  // 0: any free one.
  int port = 0;

  std::string ToString() const { return host + ":" + std::to_string(port); }
};

struct Options {
  Address listen;
  // Unset: the metrics are not served.
  std::optional<Address> metrics_listen;
  // Unset: health is served on `listen` alone.
  std::optional<Address> health_listen;
  // One of spdlog's names.
  std::string log_level = "info";
  bool log_json = false;

  int workers = 1;
  std::chrono::nanoseconds max_backlog = {};
  std::int64_t max_held_bytes = 0;
  int max_streams = 0;

  std::chrono::nanoseconds drain_delay = {};
  std::chrono::nanoseconds shutdown_timeout = {};
  // 0: no limit.
  std::chrono::nanoseconds max_connection_age = {};

  // Each may be empty.
  std::string tls_cert_file;
  std::string tls_key_file;
  std::string tls_client_ca_file;
  std::string token_file;

  // The environment's names that start with VORHALT_ and set no flag. They are no error, since
  // Kubernetes makes such names for a Service.
  std::vector<std::string> unknown_variables;
};

// Reads the environment and then the command line. The log's options are set first, so that they
// can apply to an error in the others. Ends the process for --help, --version and a flag that does
// not exist or has the wrong type.
absl::Status ParseOptions(int argc, char** argv, Options& options);

// The error for an address, given with `flag`, that could not be bound.
absl::Status CannotListen(const char* flag, const Address& address);

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_OPTIONS_H_
