#include "vorhalt/client.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <tuple>
#include <variant>
#include <vector>

#include "client/src/batch_solver.h"
#include "client/src/channel.h"
#include "client/src/exchange.h"
#include "client/src/link.h"
#include "proto/wire/request_writer.h"
#include "proto/wire/response_reader.h"

namespace vorhalt {
namespace internal {
namespace {

constexpr std::chrono::milliseconds kLongestWait = std::chrono::hours(24);
// What a waiting thread may oversleep.
constexpr std::chrono::microseconds kWakeMargin(500);

std::optional<Error> CheckDuration(const char* field, std::chrono::milliseconds value, int least) {
  if (value.count() >= least && value <= kLongestWait) return std::nullopt;
  return Error{field, absl::StrCat("is ", value.count(), " ms; it must be from ", least, " to ",
                                   kLongestWait.count(), " ms")};
}

void Increment(ClientStats::Counts& counts, Source source) {
  counts.service += source == Source::kService;
  counts.local += source == Source::kLocal;
  counts.late += source == Source::kLate;
  counts.unavailable += source == Source::kUnavailable;
  counts.refused += source == Source::kRefused;
}

Source SourceAfter(const absl::Status& status) {
  if (status.ok()) return Source::kService;
  if (absl::IsDeadlineExceeded(status)) return Source::kLate;
  if (absl::IsUnavailable(status) || absl::IsCancelled(status)) return Source::kUnavailable;
  return Source::kRefused;
}

// Every call must have its answer.
BatchAnswers AnswersOf(Solutions solutions, Source source) {
  BatchAnswers answers = {.shots = std::move(solutions.shots),
                          .source = source,
                          .details = std::move(solutions.details)};
  const auto lists = std::tie(answers.intercepts, answers.lobs, answers.hit_chances,
                              answers.trajectories, answers.bounces);
  const auto append = [&]<typename Answer>(Answer& answer) {
    std::get<std::vector<Answer>&>(lists).push_back(std::move(answer));
  };
  for (std::optional<CallAnswer>& call : solutions.calls) std::visit(append, *call);
  return answers;
}

}  // namespace

class ClientState {
 public:
  ClientState(std::unique_ptr<Link> link, Clock::duration call_timeout)
      : link_(std::move(link)), call_timeout_(call_timeout) {}

  // Null without a server.
  Link* link() const { return link_.get(); }

  // A request that the service refuses is solved here too, which gives the core's own Error.
  template <typename RequestMessage, typename ResponseMessage, typename Request, typename Answer>
  Result<Answer> Call(const char* method, Result<Answer> (*solve)(const Request&),
                      std::size_t (InterceptBatch::*add)(Request), const Request& request) {
    Source source = Source::kLocal;
    std::optional<Result<Answer>> answer = CheckLevelId(request.world);
    if (link_ && !answer) {
      const Clock::time_point deadline = Clock::now() + call_timeout_;
      RequestMessage message;
      ResponseMessage response;
      wire::Write(request, &message);
      const absl::Status status = link_->Call(method, message, &response, deadline);
      source = SourceAfter(status);
      if (status.ok()) answer = wire::Read(response);
      if (absl::IsFailedPrecondition(status) && request.world.level) {
        source = CallInBatch(add, request, deadline, answer);
      }
    }
    {
      const std::lock_guard lock(mutex_);
      Increment(stats_.calls, source);
    }
    return answer ? *std::move(answer) : solve(request);
  }

  void CountBatch(Source source, bool overrun) {
    const std::lock_guard lock(mutex_);
    Increment(stats_.batches, source);
    stats_.overruns += overrun;
  }

  ClientStats stats() {
    std::unique_lock lock(mutex_);
    ClientStats stats = stats_;
    lock.unlock();
    if (link_) link_->Report(stats);
    return stats;
  }

 private:
  // Repeats a call whose level was missing, as a batch on the stream. Calls take turns among the
  // replicas, so a second one with the data would miss the replica that asked for it, every time.
  // The stream stays with one, and all threads share its upload, which outlasts `deadline`.
  template <typename Request, typename Answer>
  Source CallInBatch(std::size_t (InterceptBatch::*add)(Request), Request request,
                     Clock::time_point deadline, std::optional<Result<Answer>>& answer) {
    InterceptBatch batch(std::exchange(request.world, {}));
    (batch.*add)(std::move(request));
    const auto exchange = std::make_shared<Exchange>(std::move(batch), deadline);
    link_->Send(exchange);
    exchange->WaitUntilSettled(deadline);
    Settlement settlement = exchange->Take();
    if (settlement.source != Source::kService) return settlement.source;
    std::optional<CallAnswer>& call = settlement.solutions.calls[0];
    if (!call) return Source::kRefused;
    answer = std::get<Result<Answer>>(*std::move(call));
    return Source::kService;
  }

  const std::unique_ptr<Link> link_;
  const Clock::duration call_timeout_;
  std::mutex mutex_;
  ClientStats stats_;
};

}  // namespace internal

BatchAnswers PendingBatch::Collect() {
  const std::shared_ptr<internal::Exchange> exchange = std::move(exchange_);
  if (!exchange) return {};
  const InterceptBatch& batch = exchange->batch();

  const auto answered = [&] { return exchange->source() == Source::kService; };
  std::optional<internal::BatchSolver> solver;
  bool overrun = false;
  if (!answered()) {
    solver.emplace(batch);
    if (!exchange->settled()) {
      const Client::Clock::duration reserve = solver->Estimate() * 3 / 2 + internal::kWakeMargin;
      exchange->WaitUntilSettled(exchange->deadline() - reserve);
    }
    // A reply that comes meanwhile still wins, so a batch too heavy for this thread is not lost.
    while (!answered() && solver->Step()) {
    }
    overrun = Client::Clock::now() > exchange->deadline();
  }
  auto [source, solutions] = exchange->Take();
  if (source != Source::kService) solutions = solver->Take();
  // A call that the service refused is solved here, which gives the core's own Error.
  for (std::size_t i = 0; i < solutions.calls.size(); ++i) {
    if (solutions.calls[i]) continue;
    if (!solver) solver.emplace(batch);
    solutions.calls[i] = solver->Solve(batch.calls()[i]);
  }
  BatchAnswers answers = internal::AnswersOf(std::move(solutions), source);
  answers.error = internal::FirstError(batch, answers.shots);
  client_->CountBatch(answers.source, overrun);
  return answers;
}

Result<Client> Client::Create(const ClientOptions& options) {
  for (const std::optional<Error>& error :
       {internal::CheckDuration("call_timeout", options.call_timeout, 1),
        internal::CheckDuration("stall_timeout", options.stall_timeout, 1),
        internal::CheckDuration("max_backoff", options.max_backoff, 100),
        internal::CheckDuration("upload_timeout", options.upload_timeout, 1)}) {
    if (error) return *error;
  }
  std::unique_ptr<internal::Link> link;
  if (!options.server.empty()) {
    const auto channel = internal::MakeChannel(options, internal::Routing::kBalanced);
    if (!channel.ok()) return channel.error();
    link = std::make_unique<internal::Link>(options, *channel);
  }
  return Client(std::make_shared<internal::ClientState>(std::move(link), options.call_timeout));
}

PendingBatch Client::Send(InterceptBatch batch, Clock::time_point deadline) const {
  // Keeps time_point::min() and max() from overflowing.
  const Clock::time_point now = Clock::now();
  auto exchange = std::make_shared<internal::Exchange>(
      std::move(batch), std::clamp<Clock::time_point>(deadline, now, now + internal::kLongestWait));
  const InterceptBatch& sent = exchange->batch();
  const bool has_work = sent.size() > 0 || !sent.calls().empty();
  if (state_->link() != nullptr && has_work && !internal::CheckLevelId(sent.world())) {
    state_->link()->Send(exchange);
  } else {
    exchange->Settle(Source::kLocal);
  }
  return {state_, std::move(exchange)};
}

Result<InterceptAnswer> Client::SolveIntercept(const InterceptRequest& request) const {
  return state_->Call<v1::SolveInterceptRequest, v1::SolveInterceptResponse>(
      "SolveIntercept", vorhalt::SolveIntercept, &InterceptBatch::AddIntercept, request);
}

Result<Trajectory> Client::SimulateTrajectory(const TrajectoryRequest& request) const {
  return state_->Call<v1::SimulateTrajectoryRequest, v1::SimulateTrajectoryResponse>(
      "SimulateTrajectory", vorhalt::SimulateTrajectory, &InterceptBatch::AddTrajectory, request);
}

Result<LobAnswer> Client::SolveLob(const LobRequest& request) const {
  return state_->Call<v1::SolveLobRequest, v1::SolveLobResponse>("SolveLob", vorhalt::SolveLob,
                                                                 &InterceptBatch::AddLob, request);
}

Result<HitChanceAnswer> Client::MaximizeHitChance(const HitChanceRequest& request) const {
  return state_->Call<v1::MaximizeHitChanceRequest, v1::MaximizeHitChanceResponse>(
      "MaximizeHitChance", vorhalt::MaximizeHitChance, &InterceptBatch::AddHitChance, request);
}

Result<BounceAnswer> Client::SolveBounce(const BounceRequest& request) const {
  return state_->Call<v1::SolveBounceRequest, v1::SolveBounceResponse>(
      "SolveBounce", vorhalt::SolveBounce, &InterceptBatch::AddBounce, request);
}

bool Client::WaitForService(std::chrono::milliseconds timeout) const {
  return state_->link() != nullptr &&
         state_->link()->WaitForService(std::clamp(timeout, {}, internal::kLongestWait));
}

ClientStats Client::stats() const { return state_->stats(); }

}  // namespace vorhalt
