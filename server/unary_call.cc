// A call with one request and one reply.
#include <algorithm>
#include <atomic>
#include <mutex>
#include <string>
#include <utility>

#include "server/calls.h"
#include "server/refusals.h"
#include "server/request_handler.h"
#include "server/served_call.h"

namespace vorhalt::server {
namespace {

// The request can be megabytes, so it is read only when a read limiter permits. A batch is not read
// at all if the pool would refuse it anyway.
class UnaryCall final : public RawStream, ServedCall, server::Call, ReadLimiter::Reader {
 public:
  UnaryCall(const Method& method, grpc::CallbackServerContext& context)
      : ServedCall(method, context) {
    backend_.transfers.Add(caller_, this);
    absl::Status status = CheckToken();
    // Reading a batch only to refuse it would cost a fifth of what solving it does.
    if (status.ok() && is_batch_) status = ForeseeOverload();
    if (status.ok() && is_batch_ && WouldWaitTooLong()) {
      status = Overloaded(backend_.metrics, Refusal::kBurst);
    }
    if (status.ok()) {
      state_ = State::kWaiting;
      limiter_.Acquire(caller_, this);
    } else {
      Fail(std::move(status));
    }
  }

 private:
  // Of the request. Whoever takes it out of kReading, the read or an eviction, answers the call.
  enum class State { kUnread, kWaiting, kReading, kRead, kAbandoned };

  const std::string& Caller() override { return caller_; }
  Clock::time_point Deadline() const override { return ServedCall::Deadline(); }
  bool Cancelled() const override { return ServedCall::Cancelled(); }

  // Small batches can arrive faster than gRPC's threads read them, while the pool still has room.
  // They would then use up their deadlines in the limiter's queue. That queue is still growing, so
  // the newest will wait several times what the oldest has: `./dev stress overload` with 256 rows
  // shows a share that is too high. Refusing the oldest instead would waste their transport.
  bool WouldWaitTooLong() {
    constexpr std::chrono::milliseconds kLeastWait(50);
    const Clock::time_point now = Clock::now();
    const Clock::duration waited = limiter_.LongestWait(caller_, now);
    return waited > kLeastWait && waited > (Deadline() - now) / 8;
  }

  void OnReadPermitted() override {
    // An eviction may finish the call at any time from kReading on, and no read may start after
    // that.
    const std::lock_guard lock(start_mutex_);
    ReadStarted(/*idle_is_normal=*/false);
    ++holds_;
    state_ = State::kReading;
    StartRead(&request_);
  }

  void OnReadRefused() override {
    state_ = State::kUnread;
    Fail(Overloaded(backend_.metrics, Refusal::kBurst));
  }

  bool LeaveReading(State next) {
    // This also waits for OnReadPermitted to be done with the call.
    const std::lock_guard lock(start_mutex_);
    State reading = State::kReading;
    return state_.compare_exchange_strong(reading, next);
  }

  void OnReadDone(bool ok) override {
    ReadEnded(static_cast<std::int64_t>(request_.Length()));
    const bool evicted = !LeaveReading(ok ? State::kRead : State::kAbandoned);
    if (!evicted && ok)
      return handler_.Begin(request_, absl::OkStatus(), [this] { ReturnPermit(); });
    if (!evicted) Fail(absl::InvalidArgumentError("the call has no request"));
    ReturnPermit();
  }

  void ReturnPermit() {
    limiter_.Release(this);
    DropHold();
  }

  void Evict(TransferMonitor::Fault fault) override {
    if (fault == TransferMonitor::Fault::kUnreadReply) return CancelUnread();
    if (fault == TransferMonitor::Fault::kOverrun && state_ == State::kWaiting) {
      limiter_.RefuseWaiting(caller_);
    }
    if (LeaveReading(State::kAbandoned)) Fail(RefuseRead(fault));
  }

  void Answered() override {
    const bool solved_inline = handler_.solved_inline();
    const absl::Status status = handler_.TakeReply(reply_);
    if (!status.ok()) {
      // The caller's batches that still wait to be read would be refused too, so spare the reading.
      if (is_batch_ && IsOverload(status)) limiter_.RefuseWaiting(caller_);
      return Fail(status);
    }
    if (is_batch_ && solved_inline) backend_.pool.NoteSmall(caller_);
    WriteStarted(static_cast<std::int64_t>(reply_.Length()));
    StartWriteAndFinish(&reply_, {}, Record(status));
  }

  void Fail(absl::Status status) {
    if (IsOverload(status)) {
      // gRPC's standard trailer for how long to stay away: the time that the queued work and reads
      // will take. Each return to a full queue costs a round trip's worth of refusals.
      const std::chrono::milliseconds queued = std::chrono::ceil<std::chrono::milliseconds>(
          backend_.pool.in_flight() / backend_.pool.workers() +
          limiter_.LongestWait(caller_, Clock::now()));
      context_.AddTrailingMetadata(
          "grpc-retry-pushback-ms",
          std::to_string(std::clamp<std::int64_t>(queued.count(), 10, 1000)));
    }
    Finish(Record(std::move(status)));
  }

  void OnDone() override {
    const int unread_bytes = state_ == State::kAbandoned ? kMaxRequestBytes : kWindowBytes;
    backend_.transfers.Remove(this, state_ == State::kRead ? 0 : unread_bytes);
    DropHold();
  }

  void DropHold() {
    if (--holds_ == 0) delete this;
  }

  const bool is_batch_ =
      method_.descriptor.input_type() == v1::SolveInterceptBatchRequest::descriptor();
  ReadLimiter& limiter_ = is_batch_ ? backend_.batch_reads : backend_.single_reads;
  std::mutex start_mutex_;
  std::atomic<State> state_ = State::kUnread;
  // gRPC holds the call until OnDone, and a permit until it is returned, which may be later.
  std::atomic<int> holds_ = 1;
  RequestHandler handler_{method_, *this};
  grpc::ByteBuffer request_;
  grpc::ByteBuffer reply_;
};

}  // namespace

RawStream* ServeUnary(const Method& method, grpc::CallbackServerContext* context) {
  return new UnaryCall(method, *context);
}

}  // namespace vorhalt::server
