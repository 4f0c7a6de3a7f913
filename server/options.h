// The server's settings, and the flags that set them.
#ifndef VORHALT_SERVER_OPTIONS_H_
#define VORHALT_SERVER_OPTIONS_H_

#include <absl/status/statusor.h>

#include <optional>
#include <string>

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
  // One of spdlog's names.
  std::string log_level;
};

// Ends the process for --help, --version and a flag that does not exist.
absl::StatusOr<Options> ParseOptions(int argc, char** argv);

// The error for an address, given with `flag`, that could not be bound.
absl::Status CannotListen(const char* flag, const Address& address);

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_OPTIONS_H_
