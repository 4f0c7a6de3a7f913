#include "server/exchange.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "proto/wire/answer_batch.h"
#include "proto/wire/answer_single.h"
#include "server/parsed_size.h"

namespace vorhalt::server {
namespace {

// Callers may rely on this prefix, so it must not change.
constexpr char kOverloaded[] = "the server is overloaded: ";
// Up to this size a request, and the reply if it is solved on the spot, are not worth counting.
constexpr std::size_t kUncountedBytes = 2048;
// What gRPC and the exchange hold for a call that waits.
constexpr int kWaitingCallBytes = 24 << 10;
// Rows that are refused cost far more than rows that are solved. A batch that turns out to take
// longer than this on the spot is left to the pool.
constexpr std::chrono::milliseconds kMaxInlineTime(2);

// Work up to this long is done on the thread of the call. Handing it to a worker and back would add
// about as much to its latency under load.
constexpr double kMaxInlineSeconds = 500e-6;

template <typename Request, typename Response>
class Typed : public Exchange {
 public:
  explicit Typed(const Setting& setting)
      : Exchange(setting, Request::default_instance(), Response::default_instance()) {}

 protected:
  Request& request() const { return *static_cast<Request*>(request_); }
  Response* reply() const { return static_cast<Response*>(response_); }

  void Conclude() override {
    if (status_.ok()) setting_.metrics.Count(*reply());
  }
};

template <typename Request, typename Response>
class Single : public Typed<Request, Response> {
 public:
  using Typed<Request, Response>::Typed;

 protected:
  Cost Plan() override {
    this->status_ = work_.Start(this->request());
    return work_.cost();
  }
  bool SolveInline() override { return !Step(); }
  bool Step() override {
    this->status_ = work_.Solve(this->options_, this->reply());
    return false;
  }

  wire::SingleWork<Request> work_;
};

// The verdict may be quick where the near miss is not. So the call is planned and tried on the spot
// without its near miss, and goes to the pool only if it turns out to need one.
class Intercept final : public Single<v1::SolveInterceptRequest, v1::SolveInterceptResponse> {
 public:
  using Single::Single;

 private:
  Cost Plan() override {
    status_ = work_.Start(request());
    work_.request().skip_near_miss = true;
    return work_.cost();
  }

  bool SolveInline() override {
    Single::Step();
    if (request().skip_near_miss() || reply()->outcome() != v1::OUTCOME_OUT_OF_REACH) return true;
    reply()->Clear();
    return false;
  }

  bool Step() override {
    work_.request().skip_near_miss = request().skip_near_miss();
    return Single::Step();
  }
};

// A batch's steps, of which the first checks it as a whole.
class BatchSteps {
 public:
  BatchSteps(const v1::SolveInterceptBatchRequest& request,
             v1::SolveInterceptBatchResponse* response, const CallOptions& options,
             absl::Status& status)
      : work_(request, response, options), status_(status) {}

  const Cost& cost() const { return work_.cost(); }

  bool Step() {
    if (started_) return work_.SolvePiece();
    started_ = true;
    status_ = work_.Start();
    return status_.ok();
  }

  bool FinishInline() {
    const Clock::time_point end = Clock::now() + kMaxInlineTime;
    while (Step()) {
      if (Clock::now() > end) return false;
    }
    return true;
  }

 private:
  wire::BatchWork work_;
  absl::Status& status_;
  bool started_ = false;
};

class Batch final : public Typed<v1::SolveInterceptBatchRequest, v1::SolveInterceptBatchResponse> {
 public:
  using Typed::Typed;

 private:
  Cost Plan() override { return steps_.emplace(request(), reply(), options_, status_).cost(); }
  bool SolveInline() override { return steps_->FinishInline(); }
  bool Step() override { return steps_->Step(); }

  std::optional<BatchSteps> steps_;
};

class StreamedBatch final : public Exchange {
 public:
  explicit StreamedBatch(const Setting& setting)
      : Exchange(setting, v1::StreamInterceptsRequest::default_instance(),
                 v1::StreamInterceptsResponse::default_instance()) {}

 private:
  Cost Plan() override {
    status_ = wire::CheckEnvelope(envelope_);
    if (!status_.ok()) return {};
    budget_end_ = wire::DeadlineOf(envelope_, arrival_);
    deadline_ = std::min(deadline_, budget_end_);
    return steps_.emplace(envelope_.batch(), reply_.mutable_batch(), options_, status_).cost();
  }
  bool SolveInline() override { return steps_->FinishInline(); }
  bool Step() override { return steps_->Step(); }

  void Conclude() override {
    if ((status_.ok() || absl::IsDeadlineExceeded(status_)) && Clock::now() > budget_end_) {
      status_ = wire::OutOfTime();
    }
    if (!status_.ok()) wire::Refuse(status_, envelope_, &reply_);
    setting_.metrics.Count(reply_, arrival_);
  }

  const v1::StreamInterceptsRequest& envelope_ =
      *static_cast<v1::StreamInterceptsRequest*>(request_);
  v1::StreamInterceptsResponse& reply_ = *static_cast<v1::StreamInterceptsResponse*>(response_);
  Clock::time_point budget_end_ = Clock::time_point::max();
  std::optional<BatchSteps> steps_;
};

template <typename Kind>
std::unique_ptr<Exchange> MakeExchange(const Exchange::Setting& setting) {
  return std::make_unique<Kind>(setting);
}

const char* WhyOverloaded(Refusal reason) {
  switch (reason) {
    case Refusal::kDeadline:
      return "the work ahead would outlast this request's deadline";
    case Refusal::kMemory:
      return "this connection has its share of the memory for requests and unread replies";
    case Refusal::kBurst:
      return "too many batches have arrived at once";
    case Refusal::kStreams:
      return "this connection has its share of the open streams";
    default:
      return "this connection has its share of the queued work";
  }
}

}  // namespace

absl::Status Overloaded(const Metrics& metrics, Refusal reason) {
  metrics.Count(reason);
  return absl::ResourceExhaustedError(
      absl::StrCat(kOverloaded, WhyOverloaded(reason), "; try again later or elsewhere"));
}

absl::Status StatusOf(const Metrics& metrics, Pool::Verdict verdict) {
  if (verdict == Pool::Verdict::kAdmitted) return absl::OkStatus();
  return Overloaded(metrics,
                    verdict == Pool::Verdict::kTooLate ? Refusal::kDeadline : Refusal::kWork);
}

bool IsOverload(const absl::Status& status) {
  return absl::StartsWith(status.message(), kOverloaded);
}

Exchange::Factory Exchange::FactoryFor(const google::protobuf::Descriptor& request) {
  using Trajectory = Single<v1::SimulateTrajectoryRequest, v1::SimulateTrajectoryResponse>;
  using Lob = Single<v1::SolveLobRequest, v1::SolveLobResponse>;
  using Chance = Single<v1::MaximizeHitChanceRequest, v1::MaximizeHitChanceResponse>;
  if (&request == v1::SolveInterceptRequest::descriptor()) return MakeExchange<Intercept>;
  if (&request == v1::SimulateTrajectoryRequest::descriptor()) return MakeExchange<Trajectory>;
  if (&request == v1::SolveLobRequest::descriptor()) return MakeExchange<Lob>;
  if (&request == v1::MaximizeHitChanceRequest::descriptor()) return MakeExchange<Chance>;
  if (&request == v1::SolveInterceptBatchRequest::descriptor()) return MakeExchange<Batch>;
  if (&request == v1::StreamInterceptsRequest::descriptor()) return MakeExchange<StreamedBatch>;
  return nullptr;
}

Exchange::Exchange(const Setting& setting, const google::protobuf::Message& request_type,
                   const google::protobuf::Message& response_type)
    : setting_(setting),
      request_(request_type.New(&arena_)),
      response_(response_type.New(&arena_)) {}

bool Exchange::Begin(std::string_view bytes) {
  if (absl::Status status = Parse(bytes); !status.ok()) return End(std::move(status));
  const Cost cost = Plan();
  if (!status_.ok()) return End(status_);

  const std::int64_t needed_bytes = cost.answer_bytes + cost.working_bytes;
  const bool quick = cost.spread == Cost::Spread::kBounded && cost.seconds <= kMaxInlineSeconds;
  if (quick) {
    if (bytes.size() > kUncountedBytes) status_ = Hold(needed_bytes);
    if (!status_.ok()) return End(status_);
    const Clock::time_point start = Clock::now();
    if (SolveInline()) {
      setting_.metrics.CountInline(Clock::now() - start);
      return End(status_);
    }
  }
  const std::int64_t answer_bytes = quick ? 0 : needed_bytes;
  if (absl::Status status = Hold(kWaitingCallBytes + answer_bytes); !status.ok()) {
    return End(std::move(status));
  }
  const auto estimate =
      std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(cost.seconds));
  const Pool::Verdict verdict =
      setting_.pool.Submit(this, setting_.call.Caller(), estimate, deadline_);
  if (verdict == Pool::Verdict::kAdmitted) return false;
  return End(StatusOf(setting_.metrics, verdict));
}

absl::Status Exchange::Parse(std::string_view bytes) {
  absl::Status room;
  if (bytes.size() > kUncountedBytes) {
    const std::int64_t size = ParsedSize(bytes, *request_->GetDescriptor(), kMaxParsedBytes);
    if (size > kMaxParsedBytes) {
      setting_.metrics.Count(Refusal::kTooLarge);
      return absl::ResourceExhaustedError(
          absl::StrCat("the request is too large: its parts would take more than the limit of ",
                       kMaxParsedBytes >> 20, " MiB in memory; split it"));
    }
    room = Hold(size);
  }
  // It is parsed even if there is no room, and then dropped at once, since a refusal on a stream
  // has to carry its tick.
  if (request_->ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) return room;
  request_->Clear();
  return absl::InvalidArgumentError(
      absl::StrCat("the request's bytes are not a ", request_->GetDescriptor()->full_name()));
}

absl::Status Exchange::Hold(std::int64_t bytes) {
  if (setting_.memory.Grow(setting_.call.Caller(), bytes)) return absl::OkStatus();
  return Overloaded(setting_.metrics, Refusal::kMemory);
}

bool Exchange::End(absl::Status status) {
  status_ = std::move(status);
  Conclude();
  return true;
}

void Exchange::Finish(const Report& report) {
  setting_.metrics.Count(report);
  if (report.ending == Ending::kExpired) {
    status_ = absl::DeadlineExceededError("the deadline passed before the request was solved");
  } else if (report.ending == Ending::kCancelled) {
    status_ = absl::CancelledError("the call was cancelled");
  }
  Conclude();
  setting_.call.Answered();
}

}  // namespace vorhalt::server
