// A stream of batches, and the list of the open ones.
#include <algorithm>
#include <cstddef>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

#include "server/calls.h"
#include "server/fair_share.h"
#include "server/refusals.h"
#include "server/request_handler.h"
#include "server/served_call.h"

namespace vorhalt::server {

// StreamIntercepts. Replies are sent in the order of the requests.
//
// It keeps reading while the workers solve earlier batches. A batch's time budget starts when it is
// read, so one left in the network's buffers would age unnoticed. Read at once, it is refused at
// once if there is too much work.
//
// It starts no read while a reply is being written. That is the backpressure on a caller who does
// not read its replies: the write never completes, so no more of its batches are taken. In time
// the transfer monitor evicts such a stream.
class StreamCall final : public RawStream, ServedCall {
 public:
  StreamCall(const Method& method, grpc::CallbackServerContext& context)
      : ServedCall(method, context) {
    absl::Status status = CheckToken();
    if (status.ok()) status = Register();
    backend_.transfers.Add(caller_, this);
    Lock lock(mutex_);
    if (!status.ok()) end_ = std::move(status);
    Advance(std::move(lock));
  }

  void NoticeShutdown() { Advance(Lock(mutex_)); }

 private:
  using Lock = std::unique_lock<std::mutex>;

  // A batch, from its arrival until its reply has been sent.
  struct OpenBatch final : server::Call {
    explicit OpenBatch(StreamCall& owner) : stream(owner) {}

    const std::string& Caller() override { return stream.caller_; }
    Clock::time_point Deadline() const override { return stream.Deadline(); }
    bool Cancelled() const override { return stream.Cancelled(); }
    void Answered() override { stream.Advance(stream.StoreReply(*this)); }

    StreamCall& stream;
    RequestHandler handler{stream.method_, *this};
    grpc::ByteBuffer reply;
    std::size_t request_bytes = 0;
    bool answered = false;
  };

  // Adds the stream to the open ones, unless the caller already has its share of them.
  absl::Status Register() {
    Streams& streams = backend_.streams;
    const std::lock_guard lock(streams.mutex_);
    auto& own = streams.by_caller_[caller_];
    if (streams.size_ > 0 && !FitsFairly(1, std::ssize(own), streams.size_, streams.limit_) &&
        !ReclaimIdleStream(own.size())) {
      if (own.empty()) streams.by_caller_.erase(caller_);
      return Overloaded(backend_.metrics, Refusal::kStreams);
    }
    own.insert(this);
    ++streams.size_;
    registered_ = true;
    return absl::OkStatus();
  }

  // Ends an idle stream of the caller who has the most, if that is far more than this caller has.
  // It runs under the lock of the open streams.
  bool ReclaimIdleStream(std::size_t own) {
    const auto size = [](const auto& entry) { return entry.second.size(); };
    const auto& most = std::ranges::max_element(backend_.streams.by_caller_, {}, size)->second;
    const Clock::time_point cutoff = Clock::now() - backend_.transfers.limits().stall_timeout;
    return most.size() > 2 * own &&
           std::ranges::any_of(most, [&](StreamCall* stream) { return stream->EndIfIdle(cutoff); });
  }

  bool EndIfIdle(Clock::time_point cutoff) {
    Lock lock(mutex_);
    if (!reading_ || end_ || !batches_.empty() || read_start_ > cutoff) return false;
    end_ = Overloaded(backend_.metrics, Refusal::kStreams);
    Advance(std::move(lock));
    return true;
  }

  void Unregister() {
    Streams& streams = backend_.streams;
    const std::lock_guard lock(streams.mutex_);
    const auto own = streams.by_caller_.find(caller_);
    own->second.erase(this);
    if (own->second.empty()) streams.by_caller_.erase(own);
    --streams.size_;
  }

  // Called after every event. Writes the next reply, reads the next request or finishes the call,
  // as far as the state allows. The call may have been deleted when this returns.
  void Advance(Lock lock) {
    if (finished_) return;
    if (!end_ && backend_.streams.closed()) {
      end_ = absl::UnavailableError("the server is shutting down");
    }
    while (!writing_ && !batches_.empty() && batches_.front().answered) {
      if (write_failed_) {
        PopBatch();
      } else {
        writing_ = true;
        large_reply_ = batches_.front().reply.Length() > kWindowBytes / 2;
        WriteStarted(unsent_bytes_);
        StartWrite(&batches_.front().reply);
      }
    }
    if (batches_.empty()) out_of_memory_ = false;
    if (end_ && batches_.empty() && !admitting_ && !Lingers()) {
      finished_ = true;
      lock.unlock();
      Finish(ToGrpc(*end_));
    } else if (!end_ && !reading_ && !admitting_ && !writing_ && !WaitsForMemory()) {
      reading_ = true;
      read_start_ = Clock::now();
      ReadStarted(/*idle_is_normal=*/true);
      StartRead(&request_);
    }
  }

  bool Lingers() const { return backend_.streams.closed() && Clock::now() < linger_until_; }

  // After a hiccup a game's ticks arrive all at once. While others have taken the memory, they are
  // read as their forerunners are answered, and not refused.
  bool WaitsForMemory() const {
    return out_of_memory_ || (!batches_.empty() && backend_.memory.IsShortFor(caller_));
  }

  void PopBatch() {
    unsent_bytes_ -= batches_.front().handler.charged_bytes();
    batches_.pop_front();
  }

  // Serializes the reply to a batch that is solved or refused. Returns the lock, for Advance.
  Lock StoreReply(OpenBatch& batch) {
    const bool solved_inline = batch.handler.solved_inline();
    const absl::Status status = batch.handler.TakeReply(batch.reply, /*also_if_refused=*/true);
    if (status.ok() && solved_inline) backend_.pool.NoteSmall(caller_);
    Log(status);
    Lock lock(mutex_);
    // Compression is set for a whole stream, so its later batches would fare no better.
    if (absl::IsUnimplemented(status) && !end_) end_ = status;
    if (IsOverload(status)) refused_bytes_ = batch.request_bytes;
    batch.answered = true;
    if (&batch != &batches_.front() && !batch.handler.CountAsWaiting(batch.reply)) {
      out_of_memory_ = true;
    }
    unsent_bytes_ += batch.handler.charged_bytes();
    return lock;
  }

  void OnReadDone(bool ok) override {
    ReadEnded(static_cast<std::int64_t>(request_.Length()));
    Lock lock(mutex_);
    reading_ = false;
    if (!end_) {
      // The token may have been withdrawn since the stream opened.
      absl::Status status = ok ? CheckToken() : absl::OkStatus();
      if (!ok || !status.ok()) end_ = std::move(status);
    }
    if (end_) return Advance(std::move(lock));
    admitting_ = true;
    OpenBatch& batch = batches_.emplace_back(*this);
    batch.request_bytes = request_.Length();
    const bool like_refused = refused_bytes_ > 0 && 2 * batch.request_bytes >= refused_bytes_;
    lock.unlock();
    // Parsing a batch only to refuse it would take the workers' CPU.
    batch.handler.Begin(request_, like_refused ? ForeseeOverload() : absl::OkStatus(), [this] {
      Lock admitted(mutex_);
      admitting_ = false;
      Advance(std::move(admitted));
    });
  }

  void Evict(TransferMonitor::Fault fault) override {
    if (fault == TransferMonitor::Fault::kUnreadReply) return CancelUnread();
    Lock lock(mutex_);
    if (!reading_ || end_) return;
    end_ = RefuseRead(fault);
    Advance(std::move(lock));
  }

  void OnWriteDone(bool ok) override {
    WriteEnded();
    Lock lock(mutex_);
    // A caller answers a large reply with window updates, which a closed socket would reset.
    if (ok && large_reply_) linger_until_ = Clock::now() + kLinger;
    PopBatch();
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
    const bool closed_by_caller = !Cancelled() && end_->ok();
    backend_.transfers.Remove(this, closed_by_caller ? 0 : kMaxRequestBytes);
    Record(end_.value_or(absl::OkStatus()));
    delete this;
  }

  grpc::ByteBuffer request_;
  bool registered_ = false;

  // Guards the members below. It may be held across StartRead and StartWrite, since gRPC never
  // calls OnReadDone or OnWriteDone from within them.
  std::mutex mutex_;
  // In the order of their arrival.
  std::deque<OpenBatch> batches_;
  // Once this is set no more batches are accepted. The call ends with this status when those in
  // batches_ have been replied to.
  std::optional<absl::Status> end_;
  // What the replies in batches_ are charged.
  std::int64_t unsent_bytes_ = 0;
  // The last request that was refused for overload.
  std::size_t refused_bytes_ = 0;
  bool reading_ = false;
  Clock::time_point read_start_;
  // The last batch is being parsed. The next is not read meanwhile, so that they queue in order.
  bool admitting_ = false;
  bool writing_ = false;
  bool large_reply_ = false;
  Clock::time_point linger_until_;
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

RawStream* ServeStream(const Method& method, grpc::CallbackServerContext* context) {
  return new StreamCall(method, *context);
}

}  // namespace vorhalt::server
