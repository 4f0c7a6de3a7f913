// What each method does in an Exchange.
#include <absl/strings/str_cat.h>
#include <absl/time/time.h>

#include <algorithm>
#include <optional>

#include "proto/wire/answer_batch.h"
#include "proto/wire/answer_single.h"
#include "server/exchange.h"
#include "server/refusals.h"

namespace vorhalt::server {
namespace {

// Rows that are refused cost far more than rows that are solved. A batch that turns out to take
// longer than this on the spot is left to the pool.
constexpr std::chrono::milliseconds kMaxInlineTime(2);

// What in a response makes its request worth capturing.
template <typename Response>
std::optional<Capture::Reason> FlawOf(const Response& response) {
  if (response.outcome() == v1::OUTCOME_UNDECIDED) return Capture::Reason::kUndecided;
  return std::nullopt;
}

std::optional<Capture::Reason> FlawOf(const v1::SimulateTrajectoryResponse& /*has no outcome*/) {
  return std::nullopt;
}

std::optional<Capture::Reason> FlawOf(const v1::SolveInterceptBatchResponse& response) {
  std::optional<Capture::Reason> flaw;
  for (const v1::ShotGroupResult& group : response.groups()) {
    if (std::ranges::count(group.outcomes(), v1::OUTCOME_UNDECIDED) > 0) {
      return Capture::Reason::kUndecided;
    }
    if (group.has_error()) flaw = Capture::Reason::kRefused;
  }
  for (const v1::CallResult& call : response.calls()) {
    if (FlawOf(call.intercept()) || FlawOf(call.lob()) || FlawOf(call.hit_chance()) ||
        FlawOf(call.bounce())) {
      return Capture::Reason::kUndecided;
    }
    if (call.has_error()) flaw = Capture::Reason::kRefused;
  }
  return flaw;
}

// The refusal of a batch that has used its CPU time. `partial` shows how far it got.
absl::Status TooMuchWork(const Exchange::Setting& setting,
                         const v1::SolveInterceptBatchRequest& batch,
                         const v1::SolveInterceptBatchResponse& partial) {
  std::int64_t rows = batch.calls_size();
  for (const v1::ShotGroup& group : batch.groups()) rows += group.target_positions_size() / 3;
  std::int64_t solved = 0;
  for (const v1::ShotGroupResult& group : partial.groups()) {
    solved += group.outcomes_size() - std::ranges::count(group.outcomes(), v1::OUTCOME_UNSPECIFIED);
  }
  for (const v1::CallResult& call : partial.calls()) {
    solved += call.response_case() != v1::CallResult::RESPONSE_NOT_SET;
  }
  return TooLarge(
      setting.metrics,
      absl::StrCat("it holds ", rows, " rows and calls, and the limit of ",
                   absl::FormatDuration(absl::FromChrono(setting.max_batch_work)),
                   " of work for a batch (--max_batch_work) was reached after ", solved,
                   "; split it into batches of at most ", std::max<std::int64_t>(solved / 2, 1)));
}

template <typename Request, typename Response>
class Typed : public Exchange {
 public:
  explicit Typed(const Setting& setting)
      : Exchange(setting, Request::default_instance(), Response::default_instance()) {}

 protected:
  Request& request() const { return *static_cast<Request*>(request_); }
  Response* reply() const { return static_cast<Response*>(response_); }

  LevelLookup::References Inspect() override { return wire::LevelReferencesOf(request()); }
  void Conclude() override {
    if (status_.ok()) setting_.metrics.Count(*reply());
  }
  std::optional<Capture::Reason> Flaw() const override { return FlawOf(*reply()); }
};

template <typename Request, typename Response>
class Single : public Typed<Request, Response> {
 public:
  using Typed<Request, Response>::Typed;

 protected:
  Cost Plan(const wire::RequestLevels& levels) override {
    this->status_ = work_.Start(this->request(), levels);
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
  Cost Plan(const wire::RequestLevels& levels) override {
    status_ = work_.Start(request(), levels);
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
             const wire::RequestLevels& levels, absl::Status& status)
      : work_(request, response, options, levels), status_(status) {}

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
  Cost Plan(const wire::RequestLevels& levels) override {
    return steps_.emplace(request(), reply(), options_, levels, status_).cost();
  }
  bool SolveInline() override { return steps_->FinishInline(); }
  bool Step() override { return steps_->Step(); }
  Clock::duration CpuLimit() const override { return setting_.max_batch_work; }
  absl::Status OverLimit() const override { return TooMuchWork(setting_, request(), *reply()); }

  std::optional<BatchSteps> steps_;
};

class StreamedBatch final : public Exchange {
 public:
  explicit StreamedBatch(const Setting& setting)
      : Exchange(setting, v1::StreamInterceptsRequest::default_instance(),
                 v1::StreamInterceptsResponse::default_instance()) {}

 private:
  LevelLookup::References Inspect() override {
    status_ = wire::CheckEnvelope(envelope_);
    if (!status_.ok()) return {};
    budget_end_ = wire::DeadlineOf(envelope_, arrival_);
    deadline_ = std::min(deadline_, budget_end_);
    return wire::LevelReferencesOf(envelope_.batch());
  }
  Cost Plan(const wire::RequestLevels& levels) override {
    return steps_.emplace(envelope_.batch(), reply_.mutable_batch(), options_, levels, status_)
        .cost();
  }
  bool SolveInline() override { return steps_->FinishInline(); }
  bool Step() override { return steps_->Step(); }
  Clock::duration CpuLimit() const override { return setting_.max_batch_work; }
  absl::Status OverLimit() const override {
    return TooMuchWork(setting_, envelope_.batch(), reply_.batch());
  }
  std::optional<Capture::Reason> Flaw() const override { return FlawOf(reply_.batch()); }

  // A refusal on a stream has to carry its tick.
  void Skim(Payload& payload) override { envelope_.mutable_batch()->set_tick(payload.PeekTick()); }

  void Conclude() override {
    if ((status_.ok() || absl::IsDeadlineExceeded(status_)) && Clock::now() > budget_end_) {
      status_ = wire::OutOfTime();
    }
    if (!status_.ok()) wire::Refuse(status_, envelope_, &reply_);
    setting_.metrics.Count(reply_, arrival_);
  }

  v1::StreamInterceptsRequest& envelope_ = *static_cast<v1::StreamInterceptsRequest*>(request_);
  v1::StreamInterceptsResponse& reply_ = *static_cast<v1::StreamInterceptsResponse*>(response_);
  Clock::time_point budget_end_ = Clock::time_point::max();
  std::optional<BatchSteps> steps_;
};

template <typename Kind>
std::unique_ptr<Exchange> MakeExchange(const Exchange::Setting& setting) {
  return std::make_unique<Kind>(setting);
}

}  // namespace

Exchange::Factory Exchange::FactoryFor(const google::protobuf::Descriptor& request) {
  using Trajectory = Single<v1::SimulateTrajectoryRequest, v1::SimulateTrajectoryResponse>;
  using Lob = Single<v1::SolveLobRequest, v1::SolveLobResponse>;
  using Bounce = Single<v1::SolveBounceRequest, v1::SolveBounceResponse>;
  using Chance = Single<v1::MaximizeHitChanceRequest, v1::MaximizeHitChanceResponse>;
  if (&request == v1::SolveInterceptRequest::descriptor()) return MakeExchange<Intercept>;
  if (&request == v1::SimulateTrajectoryRequest::descriptor()) return MakeExchange<Trajectory>;
  if (&request == v1::SolveLobRequest::descriptor()) return MakeExchange<Lob>;
  if (&request == v1::SolveBounceRequest::descriptor()) return MakeExchange<Bounce>;
  if (&request == v1::MaximizeHitChanceRequest::descriptor()) return MakeExchange<Chance>;
  if (&request == v1::SolveInterceptBatchRequest::descriptor()) return MakeExchange<Batch>;
  if (&request == v1::StreamInterceptsRequest::descriptor()) return MakeExchange<StreamedBatch>;
  return nullptr;
}

}  // namespace vorhalt::server
