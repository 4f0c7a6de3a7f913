// Routes each call to its handler: those of AimingService to calls.h, and reflection to
// reflection.h. gRPC itself serves the health checks.
#ifndef VORHALT_SERVER_SERVICE_H_
#define VORHALT_SERVER_SERVICE_H_

#include <grpcpp/generic/async_generic_service.h>

#include <string>
#include <vector>

#include "server/calls.h"
#include "server/metrics.h"
#include "server/reflection.h"

namespace vorhalt::server {

inline constexpr char kServiceName[] = "vorhalt.v1.AimingService";

// Replaces the generated service class, which cannot serve a unary method as a stream, as
// ServeUnary does.
class Service final : public grpc::CallbackGenericService {
 public:
  // For the health port, which has reflection alone. Every argument must outlive the service.
  explicit Service(TransferMonitor& transfers) : reflection_(transfers, {}) {}
  Service(Backend& backend, Metrics& metrics);

 private:
  RawStream* CreateReactor(grpc::GenericCallbackServerContext* context) override;

  Reflection reflection_;
  std::vector<Method> methods_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_SERVICE_H_
