// What a request will cost, as far as that can be told without solving it.
#ifndef VORHALT_SERVER_COST_H_
#define VORHALT_SERVER_COST_H_

#include <google/protobuf/descriptor.h>

#include <chrono>
#include <cstdint>
#include <string_view>

#include "proto/wire/answer.h"

namespace vorhalt::server {

struct Cost {
  // Typical on one core. An odd request can take a thousand times as long.
  std::chrono::nanoseconds time = {};
  // It is short whatever its figures are. For an intercept that leaves out the near miss.
  bool surely_small = false;
  // The memory that the answer needs.
  std::int64_t bytes = 0;
};

// The request need not be valid.
Cost CostOf(const v1::SolveInterceptRequest& request);
Cost CostOf(const v1::SimulateTrajectoryRequest& request);
Cost CostOf(const v1::SolveLobRequest& request);
Cost CostOf(const v1::MaximizeHitChanceRequest& request);
Cost CostOf(const v1::SolveInterceptBatchRequest& request);

// The memory that these bytes will take as a parsed message, which for empty parts is a hundred
// times their size. It stops counting above `limit`, and at bytes that cannot be parsed.
std::int64_t ParsedSize(std::string_view bytes, const google::protobuf::Descriptor& type,
                        std::int64_t limit);

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_COST_H_
