#include "server/metrics.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>
#include <prometheus/exposer.h>
#include <prometheus/gauge.h>
#include <prometheus/metric_family.h>

#include <array>
#include <chrono>
#include <exception>
#include <mutex>
#include <utility>

#include "vorhalt/limits.h"
#include "vorhalt/version.h"

namespace vorhalt::server {
namespace {

using prometheus::Labels;
using prometheus::Registry;

// The status codes in the order of their numbers, spelt as the usual gRPC dashboards expect.
constexpr std::array kCodeNames = {
    "OK",       "Canceled",       "Unknown",          "InvalidArgument",   "DeadlineExceeded",
    "NotFound", "AlreadyExists",  "PermissionDenied", "ResourceExhausted", "FailedPrecondition",
    "Aborted",  "OutOfRange",     "Unimplemented",    "Internal",          "Unavailable",
    "DataLoss", "Unauthenticated"};

prometheus::Counter* AddCounter(Registry& registry, const char* name, const char* help,
                                const Labels& labels = {}) {
  return &prometheus::BuildCounter().Name(name).Help(help).Register(registry).Add(labels);
}

prometheus::Histogram* AddHistogram(Registry& registry, const char* name, const char* help,
                                    const prometheus::Histogram::BucketBoundaries& buckets,
                                    const Labels& labels = {}) {
  return &prometheus::BuildHistogram().Name(name).Help(help).Register(registry).Add(labels,
                                                                                    buckets);
}

// A solve takes microseconds, so the usual buckets from 5 ms would show nothing. A tick ends
// between 10 and 25 ms, so those are finer, with the length of one at 60 Hz and at 30 Hz.
prometheus::Histogram::BucketBoundaries LatencyBuckets() {
  return {10e-6,   25e-6, 50e-6, 100e-6,  250e-6, 500e-6, 1e-3, 2.5e-3, 5e-3, 10e-3, 12.5e-3, 15e-3,
          16.7e-3, 20e-3, 25e-3, 33.3e-3, 50e-3,  0.1,    0.25, 0.5,    1,    2.5,   5,       10};
}

Counters AddByLabel(Registry& registry, const char* name, const char* help, const char* label,
                    const std::vector<const char*>& values, Labels labels = {}) {
  Counters counters;
  for (const char* value : values) {
    labels[label] = value;
    counters.push_back(AddCounter(registry, name, help, labels));
  }
  return counters;
}

Counters AddByCode(Registry& registry, const char* name, const char* help,
                   const Labels& labels = {}) {
  return AddByLabel(registry, name, help, "grpc_code", {kCodeNames.begin(), kCodeNames.end()},
                    labels);
}

// OUTCOME_UNSPECIFIED is never sent and has no counter.
Counters AddShots(Registry& registry, const char* kind) {
  Counters counters = {nullptr};
  for (int outcome = 1; outcome < v1::Outcome_ARRAYSIZE; ++outcome) {
    const std::string name =
        absl::AsciiStrToLower(absl::StripPrefix(v1::Outcome_Name(outcome), "OUTCOME_"));
    counters.push_back(AddCounter(registry, "vorhalt_shots_total", "Shots answered, by outcome.",
                                  {{"kind", kind}, {"outcome", name}}));
  }
  return counters;
}

void CountShots(const Counters& counters, int outcome, int shots) {
  if (shots > 0 && counters[outcome] != nullptr) counters[outcome]->Increment(shots);
}

prometheus::Histogram* AddSolveSeconds(Registry& registry, const char* place) {
  return AddHistogram(registry, "vorhalt_solve_seconds",
                      "Time spent solving a request, on all threads together.", LatencyBuckets(),
                      {{"place", place}});
}

double SecondsSince(Clock::time_point start) { return Seconds(Clock::now() - start); }

}  // namespace

// The series added by Watch, whose values are read at each scrape.
class Metrics::Watched : public prometheus::Collectable {
 public:
  struct Series {
    const char* name;
    const char* help;
    std::function<double()> read;
  };

  std::vector<prometheus::MetricFamily> Collect() const override {
    std::vector<prometheus::MetricFamily> families;
    const std::lock_guard lock(mutex);
    for (const auto& [name, help, read] : series) {
      using Type = prometheus::MetricType;
      prometheus::ClientMetric metric;
      metric.counter.value = metric.gauge.value = read();
      families.push_back(
          {name, help, absl::EndsWith(name, "_total") ? Type::Counter : Type::Gauge, {metric}});
    }
    return families;
  }

  mutable std::mutex mutex;
  std::vector<Series> series;
};

CallMetrics::CallMetrics(Registry& registry, const google::protobuf::MethodDescriptor& method) {
  const Labels labels = {{"grpc_type", method.client_streaming() ? "bidi_stream" : "unary"},
                         {"grpc_service", std::string(method.service()->full_name())},
                         {"grpc_method", std::string(method.name())}};
  started_ = AddCounter(registry, "grpc_server_started_total", "Calls started.", labels);
  handled_ = AddByCode(registry, "grpc_server_handled_total", "Calls ended, by status.", labels);
  seconds_ = AddHistogram(registry, "grpc_server_handling_seconds",
                          "Time from a call's start to its end, whatever the status.",
                          LatencyBuckets(), labels);
}

Clock::time_point CallMetrics::Start() const {
  started_->Increment();
  return Clock::now();
}

void CallMetrics::Finish(Clock::time_point start, absl::StatusCode code) const {
  seconds_->Observe(SecondsSince(start));
  handled_[static_cast<int>(code)]->Increment();
}

Metrics::Metrics()
    : registry_(std::make_shared<Registry>()),
      watched_(std::make_shared<Watched>()),
      intercept_shots_(AddShots(*registry_, "intercept")),
      lob_shots_(AddShots(*registry_, "lob")),
      bounce_shots_(AddShots(*registry_, "bounce")),
      chance_shots_(AddShots(*registry_, "chance")),
      batch_shots_(AddShots(*registry_, "batch")),
      batch_rows_(AddHistogram(*registry_, "vorhalt_batch_rows",
                               "Rows answered in a batch, streamed or not.",
                               {1, 4, 16, 64, 256, 1024, 4096, 16384, kMaxRows})),
      refused_groups_(AddCounter(*registry_, "vorhalt_refused_groups_total",
                                 "Groups that were refused whole in a batch that was answered.")),
      stream_batches_(AddByCode(*registry_, "vorhalt_stream_batches_total",
                                "Batches received on streams, by status.")),
      stream_batch_seconds_(AddHistogram(*registry_, "vorhalt_stream_batch_seconds",
                                         "Time from a streamed batch's arrival to its reply.",
                                         LatencyBuckets())),
      queue_wait_seconds_(AddHistogram(*registry_, "vorhalt_queue_wait_seconds",
                                       "Time that admitted work waited for a worker.",
                                       LatencyBuckets())),
      inline_seconds_(AddSolveSeconds(*registry_, "inline")),
      pool_seconds_(AddSolveSeconds(*registry_, "pool")),
      refusals_(AddByLabel(*registry_, "vorhalt_refusals_total",
                           "Requests and streams that were not worked on.", "reason",
                           {"work", "deadline", "memory", "burst", "streams", "arriving",
                            "connections", "builds", "too_large", "stalled", "token"})),
      abandoned_(AddByLabel(*registry_, "vorhalt_abandoned_total",
                            "Admitted requests that were dropped unfinished.", "reason",
                            {"expired", "cancelled"})) {
  for (const char* file : {"tls", "tokens"}) {
    const Counters results =
        AddByLabel(*registry_, "vorhalt_reloads_total", "Changes to the TLS and token files.",
                   "result", {"failed", "ok"}, {{"file", file}});
    reloads_.insert(reloads_.end(), results.begin(), results.end());
  }
  prometheus::BuildGauge()
      .Name("vorhalt_build_info")
      .Help("1, with the version and the instruction set in use as labels.")
      .Register(*registry_)
      .Add({{"version", Version()}, {"simd", SimdTarget()}})
      .Set(1);
}

void Metrics::Watch(const char* name, const char* help, std::function<double()> read) {
  const std::lock_guard lock(watched_->mutex);
  watched_->series.push_back({name, help, std::move(read)});
}

void Metrics::StopWatching() {
  const std::lock_guard lock(watched_->mutex);
  watched_->series.clear();
}

absl::StatusOr<Address> Metrics::Serve(const Address& address) {
  // Never deleted, because its destructor waits for the web server's thread, which looks for a stop
  // only every two seconds. That would delay the exit.
  static prometheus::Exposer* exposer = nullptr;
  try {
    exposer = new prometheus::Exposer(address.ToString());
  } catch (const std::exception&) {
    absl::Status status = CannotListen("--metrics_listen", address);
    if (!address.host.starts_with("[")) return status;
    return absl::UnavailableError(
        absl::StrCat(status.message(), " (Debian's CivetWeb has no IPv6)"));
  }
  exposer->RegisterCollectable(registry_);
  exposer->RegisterCollectable(watched_);
  return Address{address.host, exposer->GetListeningPorts().front()};
}

void Metrics::Count(Refusal reason) const { refusals_[static_cast<int>(reason)]->Increment(); }

void Metrics::Count(const Task::Report& report) const {
  queue_wait_seconds_->Observe(Seconds(report.waited));
  if (report.worked.count() > 0) pool_seconds_->Observe(Seconds(report.worked));
  // The latter is counted as a refusal.
  if (report.ending == Task::Ending::kDone || report.ending == Task::Ending::kOverLimit) return;
  abandoned_[report.ending == Task::Ending::kExpired ? 0 : 1]->Increment();
}

void Metrics::CountInline(Clock::duration time) const { inline_seconds_->Observe(Seconds(time)); }

void Metrics::CountReload(Secret secret, bool ok) const {
  reloads_[2 * static_cast<int>(secret) + (ok ? 1 : 0)]->Increment();
}

void Metrics::Count(const v1::MaximizeHitChanceResponse& response) const {
  CountShots(chance_shots_, response.outcome(), 1);
}

void Metrics::Count(const v1::SolveInterceptResponse& response) const {
  CountShots(intercept_shots_, response.outcome(), 1);
}

void Metrics::Count(const v1::SolveLobResponse& response) const {
  CountShots(lob_shots_, response.outcome(), 1);
}

void Metrics::Count(const v1::SolveBounceResponse& response) const {
  CountShots(bounce_shots_, response.outcome(), 1);
}

void Metrics::Count(const v1::SolveInterceptBatchResponse& response) const {
  std::array<int, v1::Outcome_ARRAYSIZE> shots = {};
  int rows = 0;
  for (const v1::ShotGroupResult& group : response.groups()) {
    for (const int outcome : group.outcomes()) ++shots[outcome];
    rows += group.outcomes_size();
    if (group.has_error() && !group.error().has_row()) refused_groups_->Increment();
  }
  for (int outcome = 0; outcome < v1::Outcome_ARRAYSIZE; ++outcome) {
    CountShots(batch_shots_, outcome, shots[outcome]);
  }
  // The kinds that a result does not hold have no outcome, and count nothing.
  for (const v1::CallResult& call : response.calls()) {
    Count(call.intercept());
    Count(call.lob());
    Count(call.bounce());
    Count(call.hit_chance());
  }
  batch_rows_->Observe(rows);
}

void Metrics::Count(const v1::StreamInterceptsResponse& response, Clock::time_point arrival) const {
  if (!response.has_error()) Count(response.batch());
  stream_batches_[response.error().code()]->Increment();
  stream_batch_seconds_->Observe(SecondsSince(arrival));
}

}  // namespace vorhalt::server
