// The command line from its arguments to its exit code, with the network handed in.
#ifndef VORHALT_CLIENT_CLI_RUN_H_
#define VORHALT_CLIENT_CLI_RUN_H_

#include <absl/status/status.h>
#include <google/protobuf/message.h>

#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include "client/cli/arguments.h"

namespace vorhalt::cli {

inline constexpr int kExitOk = 0;
inline constexpr int kExitNoHit = 1;
inline constexpr int kExitError = 2;

// Makes one unary call. `method` is gRPC's path, as in "/grpc.health.v1.Health/Check".
using Transport = std::function<absl::Status(
    const Invocation& invocation, const std::string& method,
    const google::protobuf::Message& request, google::protobuf::Message* response)>;

// `words` is the command line without the program's name. Returns the exit code.
int Run(const std::vector<std::string>& words, const Transport& transport, std::istream& in,
        std::ostream& out, std::ostream& errors);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_RUN_H_
