// Registers each method of AimingService with its handler from calls.h.
#ifndef VORHALT_SERVER_SERVICE_H_
#define VORHALT_SERVER_SERVICE_H_

#include <grpcpp/impl/service_type.h>

#include <deque>

#include "server/calls.h"
#include "server/metrics.h"

namespace vorhalt::server {

inline constexpr char kServiceName[] = "vorhalt.v1.AimingService";

// Replaces the generated service class, which cannot serve a unary method as a stream, as
// ServeBatch does.
class Service final : public grpc::Service {
 public:
  // Both must outlive the service.
  Service(Backend& backend, Metrics& metrics);

 private:
  // A deque, since the handlers keep references to its elements.
  std::deque<Method> served_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_SERVICE_H_
