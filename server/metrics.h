// The server's Prometheus metrics. Looking up a series by its labels allocates and locks, so every
// series is made at start-up and kept by pointer. A batch adds up its shots first, so that the
// number of updates does not grow with its size.
#ifndef VORHALT_SERVER_METRICS_H_
#define VORHALT_SERVER_METRICS_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <google/protobuf/descriptor.h>
#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <functional>
#include <memory>
#include <vector>

#include "proto/wire/answer.h"
#include "server/options.h"
#include "server/pool.h"

namespace vorhalt::server {

inline double Seconds(Clock::duration time) { return std::chrono::duration<double>(time).count(); }

// One counter for each value of an enum, indexed by that value.
using Counters = std::vector<prometheus::Counter*>;

// Why a request was refused. All before kTooLarge mean that the server is overloaded, so a retry
// may succeed. The order is that of the labels of vorhalt_refusals_total in metrics.cc.
enum class Refusal {
  kWork,
  kDeadline,
  kMemory,
  kBurst,
  kStreams,
  kArriving,
  kConnections,
  kBuilds,
  kTooLarge,
  kStalled,
  kToken
};

// Which files were reloaded.
enum class Secret { kTls, kTokens };

// The grpc_server_* series of one method.
class CallMetrics {
 public:
  CallMetrics(prometheus::Registry& registry, const google::protobuf::MethodDescriptor& method);

  // Counts a call as started, and returns the time to pass to Finish.
  Clock::time_point Start() const;
  void Finish(Clock::time_point start, absl::StatusCode code) const;

 private:
  prometheus::Counter* started_;
  Counters handled_;
  prometheus::Histogram* seconds_;
};

class Metrics {
 public:
  Metrics();

  // Serves /metrics until the process ends, and returns the address with the port that was bound.
  // Call it at most once.
  absl::StatusOr<Address> Serve(const Address& address);

  // Creates a method's series. Call it at start-up, and keep the result.
  CallMetrics ForMethod(const google::protobuf::MethodDescriptor& method) {
    return {*registry_, method};
  }

  // Adds a series whose value comes from `read` at each scrape, until StopWatching. It is a counter
  // if its name ends in _total, and otherwise a gauge.
  void Watch(const char* name, const char* help, std::function<double()> read);
  void StopWatching();

  void Count(Refusal reason) const;
  void Count(const Task::Report& report) const;
  void CountInline(Clock::duration time) const;
  void CountReload(Secret secret, bool ok) const;

  // Each counts what is in a response that is about to be sent.
  void Count(const v1::SolveInterceptResponse& response) const;
  void Count(const v1::SimulateTrajectoryResponse& /*holds no aim*/) const {}
  void Count(const v1::SolveLobResponse& response) const;
  void Count(const v1::SolveBounceResponse& response) const;
  void Count(const v1::MaximizeHitChanceResponse& response) const;
  void Count(const v1::SolveInterceptBatchResponse& response) const;
  void Count(const v1::StreamInterceptsResponse& response, Clock::time_point arrival) const;

 private:
  class Watched;

  // prometheus::Exposer takes weak pointers to these two, so they are owned here.
  std::shared_ptr<prometheus::Registry> registry_;
  std::shared_ptr<Watched> watched_;
  Counters intercept_shots_;
  Counters lob_shots_;
  Counters bounce_shots_;
  Counters chance_shots_;
  Counters batch_shots_;
  prometheus::Histogram* batch_rows_;
  prometheus::Counter* refused_groups_;
  Counters stream_batches_;
  prometheus::Histogram* stream_batch_seconds_;
  prometheus::Histogram* queue_wait_seconds_;
  prometheus::Histogram* inline_seconds_;
  prometheus::Histogram* pool_seconds_;
  Counters refusals_;
  Counters abandoned_;
  Counters reloads_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_METRICS_H_
