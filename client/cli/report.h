// Responses as text for people.
#ifndef VORHALT_CLIENT_CLI_REPORT_H_
#define VORHALT_CLIENT_CLI_REPORT_H_

#include <string>

#include "grpc/health/v1/health.pb.h"
#include "vorhalt/v1/bounce.pb.h"
#include "vorhalt/v1/hit_chance.pb.h"
#include "vorhalt/v1/intercept.pb.h"
#include "vorhalt/v1/lob.pb.h"
#include "vorhalt/v1/trajectory.pb.h"

namespace vorhalt::cli {

std::string Report(const v1::SolveInterceptResponse& response);
std::string Report(const v1::SimulateTrajectoryResponse& response);
std::string Report(const v1::SolveLobResponse& response);
std::string Report(const v1::SolveBounceResponse& response);
std::string Report(const v1::MaximizeHitChanceResponse& response);
std::string Report(const grpc::health::v1::HealthCheckResponse& response);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_REPORT_H_
