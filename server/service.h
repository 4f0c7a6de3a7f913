// Routes each call to its handler: those of AimingService to calls.h, and the others to
// health.h and reflection.h.
#ifndef VORHALT_SERVER_SERVICE_H_
#define VORHALT_SERVER_SERVICE_H_

#include <grpcpp/generic/async_generic_service.h>

#include <string>
#include <vector>

#include "server/calls.h"
#include "server/health.h"
#include "server/metrics.h"
#include "server/reflection.h"

namespace vorhalt::server {

inline constexpr char kServiceName[] = "vorhalt.v1.AimingService";

// Replaces the generated service class, which cannot serve a unary method as a stream, as
// ServeUnary does.
class Service final : public grpc::CallbackGenericService {
 public:
  // For the health port, which has health and reflection alone. Every argument must outlive the
  // service.
  explicit Service(TransferMonitor& transfers)
      : health_(transfers, kServiceName), reflection_(transfers, {}) {}
  Service(Backend& backend, Metrics& metrics);

  Health& health() { return health_; }

 private:
  RawStream* CreateReactor(grpc::GenericCallbackServerContext* context) override;

  Health health_;
  Reflection reflection_;
  std::vector<Method> methods_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_SERVICE_H_
