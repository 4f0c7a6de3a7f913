// Whether a response gives the exit code 0.
#ifndef VORHALT_CLIENT_CLI_VERDICT_H_
#define VORHALT_CLIENT_CLI_VERDICT_H_

#include <algorithm>

#include "grpc/health/v1/health.pb.h"
#include "vorhalt/v1/batch.pb.h"

namespace vorhalt::cli {

inline bool HasAim(int outcome) {
  return outcome == v1::OUTCOME_HIT || outcome == v1::OUTCOME_POINT_BLANK;
}

// A part that is not set has no outcome.
inline bool CallHasAim(const v1::CallResult& result) {
  return HasAim(result.intercept().outcome()) || HasAim(result.lob().outcome()) ||
         HasAim(result.hit_chance().outcome()) || HasAim(result.bounce().outcome());
}

template <typename Request, typename Response>
bool Succeeded(const Request&, const Response& response) {
  return HasAim(response.outcome());
}

inline bool Succeeded(const v1::SimulateTrajectoryRequest& request,
                      const v1::SimulateTrajectoryResponse& response) {
  return !request.has_target() || response.ended_by() == v1::FLIGHT_END_TARGET;
}

inline bool Succeeded(const grpc::health::v1::HealthCheckRequest&,
                      const grpc::health::v1::HealthCheckResponse& response) {
  return response.status() == grpc::health::v1::HealthCheckResponse::SERVING;
}

inline bool Succeeded(const v1::Call& call, const v1::CallResult& result) {
  if (result.has_trajectory()) return Succeeded(call.trajectory(), result.trajectory());
  return CallHasAim(result);
}

// Every row has an aim, and every call would succeed on its own.
inline bool Succeeded(const v1::SolveInterceptBatchRequest& request,
                      const v1::SolveInterceptBatchResponse& response) {
  const auto has_aims = [](const v1::ShotGroupResult& group) {
    return !group.has_error() && std::ranges::all_of(group.outcomes(), HasAim);
  };
  const auto succeeded = [](const v1::Call& call, const v1::CallResult& result) {
    return Succeeded(call, result);
  };
  return std::ranges::all_of(response.groups(), has_aims) &&
         std::ranges::equal(request.calls(), response.calls(), succeeded);
}

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_VERDICT_H_
