// The gRPC server: the aiming service, health and reflection on one port.
#ifndef VORHALT_SERVER_SERVER_H_
#define VORHALT_SERVER_SERVER_H_

#include <absl/status/statusor.h>

#include <memory>

#include "server/metrics.h"
#include "server/options.h"

namespace grpc {
class Server;
class Service;
}  // namespace grpc

namespace vorhalt::server {

// The largest batch, with every column full and a world at every limit, is 19 MB.
inline constexpr int kMaxRequestBytes = 32 << 20;

class Server {
 public:
  // `metrics` must outlive the server.
  explicit Server(Metrics& metrics);
  // Reports NOT_SERVING, gives running calls a moment to end, and cancels the rest.
  ~Server();

  // Returns the address with the real port. For one use.
  absl::StatusOr<Address> Start(const Options& options);

 private:
  std::unique_ptr<grpc::Service> service_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_SERVER_H_
