// The one place where the client, the command line and the load generator make a gRPC channel.
#ifndef VORHALT_CLIENT_SRC_CHANNEL_H_
#define VORHALT_CLIENT_SRC_CHANNEL_H_

#include <memory>

#include "vorhalt/client_options.h"
#include "vorhalt/result.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace vorhalt::internal {

enum class Routing {
  // To the first address that connects, healthy or not, and with no retry: for asking a server.
  kDirect,
  // In turn to the replicas that report SERVING. A unary call that finds one gone tries the next.
  kBalanced,
};

// Does not connect yet. The channel shares no connection with another, and itself puts the token on
// each call and stream. Of the durations only max_backoff counts. An error names the option.
Result<std::shared_ptr<grpc::Channel>> MakeChannel(const ClientOptions& options, Routing routing);

}  // namespace vorhalt::internal

#endif  // VORHALT_CLIENT_SRC_CHANNEL_H_
