// The server's Prometheus metrics. Looking up a label allocates and locks, so every series is made
// at start-up, and a call touches a few of them however many shots it has.
#ifndef VORHALT_SERVER_METRICS_H_
#define VORHALT_SERVER_METRICS_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <google/protobuf/descriptor.h>
#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <memory>
#include <vector>

#include "proto/wire/answer.h"
#include "server/options.h"

namespace vorhalt::server {

// Counters by the value of an enum.
using Counters = std::vector<prometheus::Counter*>;

// The grpc_server_* series of one method.
class CallMetrics {
 public:
  CallMetrics(prometheus::Registry& registry, const google::protobuf::MethodDescriptor& method);

  // Returns the time of the start.
  wire::Clock::time_point Start() const;
  void Finish(wire::Clock::time_point start, absl::StatusCode code) const;

 private:
  prometheus::Counter* started_;
  Counters handled_;
  prometheus::Histogram* seconds_;
};

class Metrics {
 public:
  Metrics();

  // Serves /metrics until the process ends, and returns the address with the real port. For one
  // use.
  absl::StatusOr<Address> Serve(const Address& address);

  // For start-up.
  CallMetrics ForMethod(const google::protobuf::MethodDescriptor& method) {
    return {*registry_, method};
  }

  // Each counts what is in a response that is about to be sent.
  void Count(const v1::SolveInterceptResponse& response) const;
  void Count(const v1::SimulateTrajectoryResponse& /*holds no aim*/) const {}
  void Count(const v1::SolveLobResponse& response) const;
  void Count(const v1::SolveInterceptBatchResponse& response) const;
  void Count(const v1::StreamInterceptsResponse& response, wire::Clock::time_point arrival) const;

 private:
  // The exposer holds it only weakly.
  std::shared_ptr<prometheus::Registry> registry_;
  Counters intercept_shots_;
  Counters lob_shots_;
  Counters batch_shots_;
  prometheus::Histogram* batch_rows_;
  prometheus::Counter* refused_groups_;
  Counters stream_batches_;
  prometheus::Histogram* stream_batch_seconds_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_METRICS_H_
