#include "server/calls.h"

#include <grpc/slice.h>
#include <spdlog/spdlog.h>

#include <deque>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "server/fair_share.h"

namespace vorhalt::server {
namespace {

using grpc::ByteBuffer;
using grpc::CallbackServerContext;

grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())};
}

absl::Status ShuttingDown() { return absl::UnavailableError("the server is shutting down"); }

}  // namespace

// Takes one request through an Exchange to its serialized reply, and charges the memory of both to
// the caller's share of the budget.
class RequestHandler {
 public:
  // `method` and `call` must outlive the handler.
  RequestHandler(const Method& method, Call& call) : method_(method), call_(call) {}

  // Returns true if the reply is ready at once. Otherwise a worker calls Call::Answered, perhaps
  // even before this returns. `request` is emptied, to free its memory.
  bool Begin(ByteBuffer& request) {
    grpc::Slice bytes;
    if (!request.TrySingleSlice(&bytes).ok()) request.DumpToSingleSlice(&bytes);
    request.Clear();
    Backend& backend = method_.backend;
    exchange_ = method_.make_exchange({call_, memory_, backend.pool, backend.metrics});
    return exchange_->Begin({reinterpret_cast<const char*>(bytes.begin()), bytes.size()});
  }

  // Serializes the response into `reply` and destroys the exchange, which must have ended. From
  // here on only the reply's bytes are charged. `also_if_refused` is for streams, where a refusal
  // is a message and not the call's status.
  absl::Status TakeReply(ByteBuffer& reply, bool also_if_refused = false) {
    absl::Status status = exchange_->status();
    std::size_t size = 0;
    if (status.ok() || also_if_refused) {
      size = exchange_->response().ByteSizeLong();
      grpc_slice bytes = grpc_slice_malloc(size);
      exchange_->response().SerializeWithCachedSizesToArray(GRPC_SLICE_START_PTR(bytes));
      const grpc::Slice owned(bytes, grpc::Slice::STEAL_REF);
      ByteBuffer(&owned, 1).Swap(&reply);
    }
    exchange_.reset();
    memory_.ShrinkTo(static_cast<std::int64_t>(size));
    return status;
  }

  // Charges a reply that has to wait behind earlier ones on a stream. Refusals and small replies
  // are otherwise not charged, and could pile up without limit. Returns false if the budget is used
  // up.
  bool CountAsWaiting(const ByteBuffer& reply) {
    constexpr int kOverheadBytes = 512;
    return memory_.Grow(call_.Caller(), kOverheadBytes + static_cast<std::int64_t>(reply.Length()) -
                                            memory_.bytes());
  }

 private:
  const Method& method_;
  Call& call_;
  MemoryBudget::Share memory_{method_.backend.memory};
  std::unique_ptr<Exchange> exchange_;
};

// What SingleCall, BatchCall and StreamCall have in common: the caller, the deadline, the token
// check, the metrics and the log.
class ServedCall {
 public:
  ServedCall(const Method& method, const CallbackServerContext& context)
      : method_(method), backend_(method.backend), context_(context) {
    ++backend_.open_calls;
  }
  ServedCall(const ServedCall&) = delete;
  ServedCall& operator=(const ServedCall&) = delete;

 protected:
  ~ServedCall() { --backend_.open_calls; }

  const std::string& Caller() {
    if (caller_.empty()) caller_ = context_.peer();
    return caller_;
  }

  Clock::time_point Deadline() const {
    const auto left = context_.deadline() - std::chrono::system_clock::now();
    return left > std::chrono::hours(24) ? Clock::time_point::max() : Clock::now() + left;
  }

  bool Cancelled() const { return context_.IsCancelled(); }

  absl::Status CheckToken() const {
    if (backend_.tokens == nullptr) return absl::OkStatus();
    absl::Status status = backend_.tokens->Check(Header("authorization"));
    if (!status.ok()) backend_.metrics.Count(Refusal::kToken);
    return status;
  }

  void Log(const absl::Status& status) {
    if (status.ok()) return;
    const bool refused = absl::IsResourceExhausted(status) || absl::IsUnauthenticated(status);
    const auto level = refused ? spdlog::level::warn : spdlog::level::debug;
    if (!spdlog::should_log(level)) return;
    spdlog::log(level, "{} from {} ({}): {}", method_.path, Caller(),
                Header("user-agent").substr(0, 100), status.ToString());
  }

  // Counts and logs the end of the call, and returns the status to send.
  grpc::Status Record(absl::Status status) {
    if (Cancelled()) {
      // gRPC reports an expired deadline as a cancellation too, so the clock has to tell them
      // apart. The caller's timer may fire a little before ours, which started only when the call
      // arrived, and gRPC rounds to milliseconds. Hence the margin.
      status = Deadline() < Clock::now() + std::chrono::milliseconds(2)
                   ? absl::DeadlineExceededError("the deadline passed")
                   : absl::CancelledError("the call was cancelled");
    }
    method_.metrics.Finish(start_, status.code());
    Log(status);
    return ToGrpc(status);
  }

  const Method& method_;
  Backend& backend_;

 private:
  std::string_view Header(const char* name) const {
    const auto& headers = context_.client_metadata();
    const auto header = headers.find(name);
    if (header == headers.end()) return {};
    return {header->second.data(), header->second.size()};
  }

  const CallbackServerContext& context_;
  const Clock::time_point start_ = method_.metrics.Start();
  std::string caller_;
};

// A call with one request and one reply.
class UnaryCall : public ServedCall, protected Call {
 public:
  using ServedCall::ServedCall;

 protected:
  ~UnaryCall() = default;

  const std::string& Caller() final { return ServedCall::Caller(); }
  Clock::time_point Deadline() const final { return ServedCall::Deadline(); }
  bool Cancelled() const final { return ServedCall::Cancelled(); }

  RequestHandler handler_{method_, *this};
};

// A unary call whose request gRPC has already read: every method but the batch and the stream.
class SingleCall final : public grpc::ServerUnaryReactor, UnaryCall {
 public:
  SingleCall(const Method& method, CallbackServerContext& context, ByteBuffer& reply)
      : UnaryCall(method, context), reply_(reply) {}

  // Returns the status if the call was answered or refused on this thread. Otherwise a worker
  // finishes it.
  std::optional<grpc::Status> Serve(ByteBuffer& request) {
    if (absl::Status status = CheckToken(); !status.ok()) return Record(std::move(status));
    if (!request.Valid()) return Record(absl::InvalidArgumentError("the call has no request"));
    if (handler_.Begin(request)) return Record(handler_.TakeReply(reply_));
    return std::nullopt;
  }

 private:
  void Answered() override { Finish(Record(handler_.TakeReply(reply_))); }
  void OnDone() override { delete this; }

  ByteBuffer& reply_;
};

// SolveInterceptBatch. Its request can be megabytes, so it is read only when the read limiter
// permits, and not at all if the pool would refuse it anyway.
class BatchCall final : public RawStream, UnaryCall, ReadLimiter::Reader {
 public:
  BatchCall(const Method& method, const CallbackServerContext& context)
      : UnaryCall(method, context) {
    absl::Status status = CheckToken();
    // Reading a batch only to refuse it would cost a fifth of what solving it does.
    if (status.ok()) {
      status = StatusOf(backend_.metrics, backend_.pool.Foresee(Caller(), Deadline()));
    }
    if (status.ok()) {
      backend_.read_limiter.Acquire(Caller(), this);
    } else {
      Finish(Record(std::move(status)));
    }
  }

 private:
  void OnReadPermitted() override { StartRead(&request_); }
  void OnReadRefused() override { Finish(Record(Overloaded(backend_.metrics, Refusal::kBurst))); }

  // A worker may finish the call while this runs. That is safe, since gRPC calls OnDone, which
  // deletes the call, only after this has returned.
  void OnReadDone(bool ok) override {
    if (!ok) {
      Finish(Record(absl::InvalidArgumentError("the call has no request")));
    } else if (handler_.Begin(request_)) {
      Reply(/*solved_inline=*/true);
    }
    backend_.read_limiter.Release(this);
  }

  void Answered() override { Reply(/*solved_inline=*/false); }

  void Reply(bool solved_inline) {
    const absl::Status status = handler_.TakeReply(reply_);
    if (status.ok() && solved_inline) backend_.pool.NoteSmall(Caller());
    if (status.ok()) return StartWriteAndFinish(&reply_, {}, Record(status));
    // The caller's batches that still wait to be read would be refused too, so spare the reading.
    if (IsOverload(status)) backend_.read_limiter.RefuseWaiting(Caller());
    Finish(Record(status));
  }

  void OnDone() override { delete this; }

  ByteBuffer request_;
  ByteBuffer reply_;
};

// StreamIntercepts. Replies are sent in the order of the requests.
//
// It keeps reading while the workers solve earlier batches. A batch's time budget starts when it is
// read, so one left in the network's buffers would age unnoticed. Read at once, it is refused at
// once if there is too much work.
//
// It starts no read while a reply is being written. That is the backpressure on a caller who does
// not read its replies: the write never completes, so no more of its batches are taken.
class StreamCall final : public RawStream, ServedCall {
 public:
  StreamCall(const Method& method, const CallbackServerContext& context)
      : ServedCall(method, context) {
    // gRPC builds the metadata map on first use, without a lock. Build it now, before several
    // threads can use this call.
    context.client_metadata();
    absl::Status status = CheckToken();
    if (status.ok()) status = Register();
    Lock lock(mutex_);
    if (!status.ok()) end_ = std::move(status);
    Advance(std::move(lock));
  }

  void NoticeShutdown() { Advance(Lock(mutex_)); }

 private:
  using Lock = std::unique_lock<std::mutex>;

  // A batch, from its arrival until its reply has been sent.
  struct OpenBatch final : Call {
    explicit OpenBatch(StreamCall& owner) : stream(owner) {}

    const std::string& Caller() override { return stream.Caller(); }
    Clock::time_point Deadline() const override { return stream.Deadline(); }
    bool Cancelled() const override { return stream.Cancelled(); }
    void Answered() override { stream.Advance(stream.StoreReply(*this)); }

    StreamCall& stream;
    RequestHandler handler{stream.method_, *this};
    ByteBuffer reply;
    bool answered = false;
  };

  // Adds the stream to the open ones, unless the caller already has its share of them.
  absl::Status Register() {
    Streams& streams = backend_.streams;
    const std::lock_guard lock(streams.mutex_);
    auto& own = streams.by_caller_[Caller()];
    if (streams.size_ > 0 && !FitsFairly(1, std::ssize(own), streams.size_, streams.limit_)) {
      if (own.empty()) streams.by_caller_.erase(Caller());
      return Overloaded(backend_.metrics, Refusal::kStreams);
    }
    own.insert(this);
    ++streams.size_;
    registered_ = true;
    return absl::OkStatus();
  }

  void Unregister() {
    Streams& streams = backend_.streams;
    const std::lock_guard lock(streams.mutex_);
    const auto own = streams.by_caller_.find(Caller());
    own->second.erase(this);
    if (own->second.empty()) streams.by_caller_.erase(own);
    --streams.size_;
  }

  // Called after every event. Writes the next reply, reads the next request or finishes the call,
  // as far as the state allows. The call may have been deleted when this returns.
  void Advance(Lock lock) {
    if (finished_) return;
    if (!end_ && backend_.streams.closed()) end_ = ShuttingDown();
    while (!writing_ && !batches_.empty() && batches_.front().answered) {
      if (write_failed_) {
        batches_.pop_front();
      } else {
        writing_ = true;
        StartWrite(&batches_.front().reply);
      }
    }
    if (batches_.empty()) out_of_memory_ = false;
    if (end_ && batches_.empty()) {
      finished_ = true;
      lock.unlock();
      Finish(ToGrpc(*end_));
    } else if (!end_ && !reading_ && !writing_ && !out_of_memory_) {
      reading_ = true;
      StartRead(&request_);
    }
  }

  // Serializes the reply to a batch that is solved or refused. Returns the lock, for Advance.
  Lock StoreReply(OpenBatch& batch) {
    Log(batch.handler.TakeReply(batch.reply, /*also_if_refused=*/true));
    Lock lock(mutex_);
    batch.answered = true;
    if (&batch != &batches_.front() && !batch.handler.CountAsWaiting(batch.reply))
      out_of_memory_ = true;
    return lock;
  }

  // A worker may finish the call while this runs. That is safe, since gRPC calls OnDone, which
  // deletes the call, only after this has returned.
  void OnReadDone(bool ok) override {
    Lock lock(mutex_);
    if (!end_) {
      // The token may have been withdrawn since the stream opened.
      absl::Status status = ok ? CheckToken() : absl::OkStatus();
      if (!ok || !status.ok()) end_ = std::move(status);
    }
    if (!end_) {
      OpenBatch& batch = batches_.emplace_back(*this);
      lock.unlock();
      lock = batch.handler.Begin(request_) ? StoreReply(batch) : Lock(mutex_);
    }
    reading_ = false;
    Advance(std::move(lock));
  }

  void OnWriteDone(bool ok) override {
    Lock lock(mutex_);
    batches_.pop_front();
    writing_ = false;
    if (!ok) {
      write_failed_ = true;
      end_ = absl::CancelledError("the call was cancelled");
    }
    Advance(std::move(lock));
  }

  // The call is recorded here and not when a read fails, because a read fails in the same way
  // whether the caller closed its side or cancelled. Only by now is IsCancelled sure to say which.
  void OnDone() override {
    if (registered_) Unregister();
    Record(end_.value_or(absl::OkStatus()));
    delete this;
  }

  ByteBuffer request_;
  bool registered_ = false;

  // Guards the members below. It may be held across StartRead and StartWrite, since gRPC never
  // calls OnReadDone or OnWriteDone from within them.
  std::mutex mutex_;
  // In the order of their arrival.
  std::deque<OpenBatch> batches_;
  // Once this is set no more batches are accepted. The call ends with this status when those in
  // batches_ have been replied to.
  std::optional<absl::Status> end_;
  bool reading_ = false;
  bool writing_ = false;
  // A waiting reply did not fit the memory budget, so reading pauses until batches_ is empty.
  bool out_of_memory_ = false;
  // The caller is gone, so the remaining replies are dropped.
  bool write_failed_ = false;
  bool finished_ = false;
};

void Streams::Close() {
  closed_ = true;
  const std::lock_guard lock(mutex_);
  for (const auto& [caller, streams] : by_caller_) {
    for (StreamCall* stream : streams) stream->NoticeShutdown();
  }
}

int Streams::size() const {
  const std::lock_guard lock(mutex_);
  return size_;
}

grpc::ServerUnaryReactor* ServeSingle(const Method& method, CallbackServerContext* context,
                                      const ByteBuffer* request, ByteBuffer* reply) {
  auto call = std::make_unique<SingleCall>(method, *context, *reply);
  // Serve empties the request, which would otherwise stay in memory until the call ends. The cast
  // is safe, since the buffer belongs to this call alone.
  const std::optional<grpc::Status> status = call->Serve(const_cast<ByteBuffer&>(*request));
  if (!status) return call.release();
  // gRPC runs the default reactor's OnDone inline, but hands that of any other reactor to another
  // thread. A call that is already answered avoids the cost of that switch.
  grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
  reactor->Finish(*status);
  return reactor;
}

RawStream* ServeBatch(const Method& method, CallbackServerContext* context) {
  return new BatchCall(method, *context);
}

RawStream* ServeStream(const Method& method, CallbackServerContext* context) {
  return new StreamCall(method, *context);
}

}  // namespace vorhalt::server
