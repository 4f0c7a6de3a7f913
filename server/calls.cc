#include "server/calls.h"

#include <grpc/slice.h>
#include <spdlog/spdlog.h>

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

// What the three kinds of call have in common.
class ServedCall : protected Call {
 public:
  ServedCall(const Method& method, const CallbackServerContext& context)
      : method_(method), backend_(method.backend), context_(context) {
    ++backend_.open_calls;
  }
  ServedCall(const ServedCall&) = delete;
  ServedCall& operator=(const ServedCall&) = delete;

 protected:
  ~ServedCall() {
    memory_.ShrinkTo(0);
    --backend_.open_calls;
  }

  const std::string& Caller() final {
    if (caller_.empty()) caller_ = context_.peer();
    return caller_;
  }

  Clock::time_point Deadline() const final {
    const auto left = context_.deadline() - std::chrono::system_clock::now();
    return left > std::chrono::hours(24) ? Clock::time_point::max() : Clock::now() + left;
  }

  bool Cancelled() const final { return context_.IsCancelled(); }

  absl::Status CheckToken() const {
    if (backend_.tokens == nullptr) return absl::OkStatus();
    absl::Status status = backend_.tokens->Check(Header("authorization"));
    if (!status.ok()) backend_.metrics.Count(Refusal::kToken);
    return status;
  }

  // As Exchange::Begin. It empties `request`.
  bool Begin(ByteBuffer& request) {
    grpc::Slice bytes;
    if (!request.TrySingleSlice(&bytes).ok()) request.DumpToSingleSlice(&bytes);
    request.Clear();
    exchange_ = method_.make_exchange({*this, memory_, backend_.pool, backend_.metrics});
    return exchange_->Begin({reinterpret_cast<const char*>(bytes.begin()), bytes.size()});
  }

  // Destroys the exchange that has ended. From here on only the reply counts as memory.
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

  void Log(const absl::Status& status) {
    if (status.ok()) return;
    const bool refused = absl::IsResourceExhausted(status) || absl::IsUnauthenticated(status);
    const auto level = refused ? spdlog::level::warn : spdlog::level::debug;
    if (!spdlog::should_log(level)) return;
    spdlog::log(level, "{} from {} ({}): {}", method_.path, Caller(),
                Header("user-agent").substr(0, 100), status.ToString());
  }

  // Records the end of the call.
  grpc::Status Record(absl::Status status) {
    if (Cancelled()) {
      // The caller's timer and ours differ by the way here, and gRPC rounds to milliseconds.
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
  MemoryBudget::Share memory_{backend_.memory};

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
  std::unique_ptr<Exchange> exchange_;
};

class SingleCall final : public grpc::ServerUnaryReactor, ServedCall {
 public:
  SingleCall(const Method& method, CallbackServerContext& context, ByteBuffer& reply)
      : ServedCall(method, context), reply_(reply) {}

  // Returns the status if the call has ended on the spot.
  std::optional<grpc::Status> Serve(ByteBuffer& request) {
    if (absl::Status status = CheckToken(); !status.ok()) return Record(std::move(status));
    if (!request.Valid()) return Record(absl::InvalidArgumentError("the call has no request"));
    if (Begin(request)) return Record(TakeReply(reply_));
    return std::nullopt;
  }

 private:
  void Answered() override { Finish(Record(TakeReply(reply_))); }
  void OnDone() override { delete this; }

  ByteBuffer& reply_;
};

class BatchCall final : public RawStream, ServedCall, Turnstile::Visitor {
 public:
  BatchCall(const Method& method, const CallbackServerContext& context)
      : ServedCall(method, context) {
    if (absl::Status status = CheckToken(); status.ok()) {
      backend_.turnstile.Arrive(Caller(), this);
    } else {
      Finish(Record(std::move(status)));
    }
  }

 private:
  void Enter() override { StartRead(&request_); }
  void TurnAway() override { Finish(Record(Overloaded(backend_.metrics, Refusal::kBurst))); }

  // gRPC keeps the call until this returns, even if a worker has finished it meanwhile.
  void OnReadDone(bool ok) override {
    if (!ok) {
      Finish(Record(absl::InvalidArgumentError("the call has no request")));
    } else if (Begin(request_)) {
      Answered();
    }
    backend_.turnstile.Leave(this);
  }

  void Answered() override {
    const absl::Status status = TakeReply(reply_);
    if (status.ok()) return StartWriteAndFinish(&reply_, {}, Record(status));
    // The batches behind it would be read only to be refused too.
    if (IsOverload(status)) backend_.turnstile.Shed(Caller());
    Finish(Record(status));
  }

  void OnDone() override { delete this; }

  ByteBuffer request_;
  ByteBuffer reply_;
};

// It reads the next batch only when the last reply is on its way, which keeps the replies in order
// and holds back a caller who does not read them.
class StreamCall final : public RawStream, ServedCall {
 public:
  StreamCall(const Method& method, const CallbackServerContext& context)
      : ServedCall(method, context) {
    absl::Status status = CheckToken();
    if (status.ok()) status = Join();
    if (status.ok()) {
      ReadNext();
    } else {
      End(std::move(status));
    }
  }

  void EndIfIdle() {
    if (StopWaiting()) End(ShuttingDown());
  }

 private:
  absl::Status Join() {
    Streams& streams = backend_.streams;
    const std::lock_guard lock(streams.mutex_);
    auto& own = streams.by_caller_[Caller()];
    if (streams.size_ > 0 && !FitsFairly(1, std::ssize(own), streams.size_, streams.limit_)) {
      if (own.empty()) streams.by_caller_.erase(Caller());
      return Overloaded(backend_.metrics, Refusal::kStreams);
    }
    own.insert(this);
    ++streams.size_;
    joined_ = true;
    return absl::OkStatus();
  }

  void Leave() {
    Streams& streams = backend_.streams;
    const std::lock_guard lock(streams.mutex_);
    const auto own = streams.by_caller_.find(Caller());
    own->second.erase(this);
    if (own->second.empty()) streams.by_caller_.erase(own);
    --streams.size_;
  }

  void ReadNext() {
    std::unique_lock lock(mutex_);
    waiting_ = !backend_.streams.closed();
    if (waiting_) return StartRead(&request_);
    lock.unlock();
    End(ShuttingDown());
  }

  // The next batch and the shutdown race for a stream that waits. Returns true to the winner.
  bool StopWaiting() {
    const std::lock_guard lock(mutex_);
    return std::exchange(waiting_, false);
  }

  void End(absl::Status status) {
    status_ = std::move(status);
    Finish(ToGrpc(status_));
  }

  void OnReadDone(bool ok) override {
    if (!StopWaiting()) return;
    if (!ok) return End(absl::OkStatus());
    // The token may have been withdrawn since the stream opened.
    if (absl::Status status = CheckToken(); !status.ok()) return End(std::move(status));
    if (Begin(request_)) Answered();
  }

  void Answered() override {
    Log(TakeReply(reply_, /*also_if_refused=*/true));
    StartWrite(&reply_);
  }

  void OnWriteDone(bool ok) override {
    reply_.Clear();
    memory_.ShrinkTo(0);
    if (!ok) return End(absl::CancelledError("the call was cancelled"));
    ReadNext();
  }

  // A read fails alike for an orderly end and for a broken call. Only now can they be told apart.
  void OnDone() override {
    if (joined_) Leave();
    Record(status_);
    delete this;
  }

  ByteBuffer request_;
  ByteBuffer reply_;
  absl::Status status_;
  bool joined_ = false;
  std::mutex mutex_;
  bool waiting_ = false;
};

void Streams::Close() {
  closed_ = true;
  const std::lock_guard lock(mutex_);
  for (const auto& [caller, streams] : by_caller_) {
    for (StreamCall* stream : streams) stream->EndIfIdle();
  }
}

int Streams::size() const {
  const std::lock_guard lock(mutex_);
  return size_;
}

grpc::ServerUnaryReactor* ServeSingle(const Method& method, CallbackServerContext* context,
                                      const ByteBuffer* request, ByteBuffer* reply) {
  auto call = std::make_unique<SingleCall>(method, *context, *reply);
  // The request is this call's own, and would otherwise stay in memory for as long as the call.
  const std::optional<grpc::Status> status = call->Serve(const_cast<ByteBuffer&>(*request));
  if (!status) return call.release();
  // Any other reactor is told of its end by a further thread.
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
