// AimingService's handlers.
#ifndef VORHALT_SERVER_SERVICE_H_
#define VORHALT_SERVER_SERVICE_H_

#include <memory>

#include "server/metrics.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace vorhalt::server {

inline constexpr char kServiceName[] = "vorhalt.v1.AimingService";

// `metrics` must outlive the service.
std::unique_ptr<grpc::Service> MakeAimingService(Metrics& metrics);

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_SERVICE_H_
