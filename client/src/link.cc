#include "client/src/link.h"

#include <grpcpp/alarm.h>
#include <grpcpp/channel.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <utility>

#include "client/src/backoff.h"
#include "client/src/level_uploads.h"
#include "client/src/stream.h"

namespace vorhalt::internal {
namespace {

using std::chrono::milliseconds;

// These bound the memory while the service does not answer. What exceeds them is solved in process.
constexpr std::size_t kMaxWaitingBatches = 64;
constexpr std::size_t kMaxUnansweredBatches = 8;
constexpr std::size_t kMaxStreams = 64;
constexpr std::size_t kMaxCalls = 256;

// A stream stays with its replica, so it is renewed to spread the load and to find new replicas.
constexpr milliseconds kStreamLifetime(1000);
// Of one batch, and of streams in a row before the service counts as down. One failure alone may
// be that of a single replica.
constexpr int kMaxAttempts = 3;
// How often one batch may find its level missing, as it can while other levels are uploaded first.
constexpr int kMaxMisses = 8;
// Between streams while the service is down. They fail without traffic until gRPC has reconnected.
constexpr milliseconds kRetryPause(50);
// How often the timeouts are looked at while any is running.
constexpr milliseconds kTimerPeriod(10);
constexpr milliseconds kExitWait(250);

std::chrono::system_clock::time_point After(milliseconds time) {
  return std::chrono::system_clock::now() + time;
}

}  // namespace

class Link::Loop {
 public:
  Loop(ClientOptions options, const std::shared_ptr<grpc::Channel>& channel)
      : options_(std::move(options)), stub_(channel) {}

  void Run() {
    while (Advance()) {
      const bool idle = streams_.size() == 1 && current_ != nullptr &&
                        current_->unanswered().empty() && current_->can_write();
      void* tag = nullptr;
      bool ok = false;
      if (queue_.AsyncNext(&tag, &ok, After(idle ? kStreamLifetime : kTimerPeriod)) ==
          grpc::CompletionQueue::GOT_EVENT) {
        (*static_cast<Event*>(tag))(ok);
      }
    }
    queue_.Shutdown();
    void* tag = nullptr;
    bool ok = false;
    while (queue_.Next(&tag, &ok)) {
    }
  }

  void Stop() {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    for (const auto& call : calls_) call->context.TryCancel();
    Wake();
  }

  void Send(const std::shared_ptr<Exchange>& exchange) {
    if (batch_backoff_.Paused(Clock::now())) {
      exchange->Settle(Source::kRefused);
      return;
    }
    const std::lock_guard lock(mutex_);
    if (state_ == State::kDown || waiting_.size() >= kMaxWaitingBatches) {
      exchange->Settle(Source::kUnavailable);
      return;
    }
    const World& world = exchange->batch().world();
    waiting_.push_back(
        {exchange,
         exchange->deadline(),
         {.gravity = world.gravity, .up = world.up, .planar = world.planar, .level = world.level}});
    Wake();
  }

  absl::Status Call(const std::string& method, const google::protobuf::Message& request,
                    google::protobuf::Message* response, Clock::time_point deadline) {
    absl::Status status = Attempt(method, request, response, deadline);
    // gRPC does not retry a call whose replica dies after the first bytes of its answer.
    if (absl::IsUnavailable(status)) status = Attempt(method, request, response, deadline);
    return status;
  }

  bool WaitForService(milliseconds timeout) {
    std::unique_lock lock(mutex_);
    return state_changed_.wait_for(lock, timeout, [&] { return state_ == State::kUp; });
  }

  void Report(ClientStats& stats) {
    const std::lock_guard lock(mutex_);
    stats.stale_replies = stale_replies_;
    stats.last_failure = last_failure_;
  }

 private:
  struct UnaryCall {
    grpc::ClientContext context;
    std::unique_ptr<google::protobuf::Message> response;
    std::unique_ptr<grpc::ClientAsyncResponseReader<google::protobuf::Message>> reader;
    grpc::Status status;
    std::promise<void> done;
    Event finished;
  };

  // While kConnecting batches wait for a stream. While kDown they are solved in process at once.
  enum class State { kConnecting, kUp, kDown };

  absl::Status Attempt(const std::string& method, const google::protobuf::Message& request,
                       google::protobuf::Message* response, Clock::time_point deadline) {
    const Clock::time_point sent = Clock::now();
    if (call_backoff_.Paused(sent)) return absl::ResourceExhaustedError("backing off");
    const auto call = std::make_shared<UnaryCall>();
    call->context.set_deadline(After(std::chrono::ceil<milliseconds>(deadline - Clock::now())));
    call->response.reset(response->New());
    {
      const std::lock_guard lock(mutex_);
      if (state_ == State::kDown || calls_.size() >= kMaxCalls) return absl::UnavailableError("");
      call->finished = [this, place = calls_.insert(calls_.end(), call)](bool) {
        const std::lock_guard finish_lock(mutex_);
        (*place)->done.set_value();
        // This very function is part of the call, so the call must outlive it.
        finished_calls_.splice(finished_calls_.end(), calls_, place);
      };
    }
    const std::future<void> done = call->done.get_future();
    call->reader = stub_.PrepareUnaryCall(&call->context, kMethodPrefix + method, request, &queue_);
    call->reader->StartCall();
    call->reader->Finish(call->response.get(), &call->status, &call->finished);
    // gRPC's own deadline does not end a call whose write is stuck.
    absl::Status status = absl::DeadlineExceededError("no answer within call_timeout");
    if (done.wait_until(deadline) == std::future_status::ready) {
      status = StatusOf(call->status);
      call_backoff_.Note(status, sent, Clock::now(), PushbackOf(call->context));
    }
    if (status.ok()) {
      response->GetReflection()->Swap(response, call->response.get());
    } else if (!absl::IsFailedPrecondition(status)) {
      // A missing level is no failure yet: the caller goes on to have it uploaded.
      NoteFailure(status);
    }
    return status;
  }

  // Needs the mutex.
  void Wake() {
    if (std::exchange(waking_, true)) return;
    alarm_.Set(&queue_, gpr_inf_past(GPR_CLOCK_MONOTONIC), &woken_);
  }

  // Does all that is due. Returns false when the link has stopped and gRPC holds nothing of it.
  bool Advance() {
    bool stopping = false;
    bool busy = false;
    std::list<std::shared_ptr<UnaryCall>> finished_calls;
    {
      const std::lock_guard lock(mutex_);
      stopping = stopping_;
      busy = waking_ || !calls_.empty();
      finished_calls.swap(finished_calls_);
    }
    const Clock::time_point now = Clock::now();
    for (Stream& stream : streams_) Tend(stream, now, stopping);
    streams_.remove_if([](const Stream& stream) { return stream.released(); });
    if (stopping) return busy || !streams_.empty();

    if (WantsStream(now) && next_ == nullptr && now >= next_attempt_ &&
        streams_.size() < kMaxStreams) {
      next_ = &streams_.emplace_back(stub_, queue_, std::bind_front(&Loop::Deliver, this));
    }
    Dispatch(now);
    return true;
  }

  bool WantsStream(Clock::time_point now) const {
    if (current_ == nullptr) return true;
    // A new stream might lead to the replica that is still waiting for its level.
    if (uploading_ != nullptr && uploading_->replica() != current_->replica()) return false;
    return current_->used() && now > current_->opened() + kStreamLifetime;
  }

  void Tend(Stream& stream, Clock::time_point now, bool stopping) {
    if (stream.end()) {
      if (&stream == current_) uploads_.NoteRestart(stream.replica());
      Drop(stream, stream.end()->ok() ? absl::UnavailableError("the service ended the stream")
                                      : *stream.end());
    } else if (stream.Stalled(now, options_.stall_timeout)) {
      stream.Cancel();
      if (&stream == current_ || &stream == next_) failures_ = kMaxAttempts;
      Drop(stream,
           absl::DeadlineExceededError(&stream == uploading_ ? "no reply within upload_timeout"
                                                             : "no reply within stall_timeout"));
    } else if (stopping) {
      stream.Cancel();
    } else if (&stream == next_ && stream.proven()) {
      MakeCurrent(*std::exchange(next_, nullptr));
    } else if (&stream != current_ && stream.can_write() && stream.unanswered().empty()) {
      // Not before the last reply, which may call for an upload.
      stream.Close();
    }
  }

  // Gives up a stream, and puts its batches back in line.
  void Drop(Stream& stream, const absl::Status& reason) {
    Requeue(std::exchange(stream.unanswered(), {}));
    if (&stream == uploading_) EndUpload(reason);
    if (&stream != current_ && &stream != next_) return;
    (&stream == current_ ? current_ : next_) = nullptr;
    NoteFailure(reason);
    failures_ = std::min(failures_ + 1, kMaxAttempts);
    const bool down = failures_ == kMaxAttempts;
    // A service that ends each stream right after its first reply must not make this loop spin.
    if (down || (stream.proven() && !stream.used())) next_attempt_ = Clock::now() + pause_;
    // A refusal, as of a token, has reached a server, where gRPC's own backoff does not apply.
    if (down && !absl::IsUnavailable(reason) && !absl::IsDeadlineExceeded(reason)) {
      pause_ = std::min(2 * pause_, options_.max_backoff);
    }
    if (current_ == nullptr) SetState(down ? State::kDown : State::kConnecting);
  }

  template <typename Parcels>
  void Requeue(const Parcels& parcels) {
    const std::lock_guard lock(mutex_);
    waiting_.insert(waiting_.begin(), parcels.begin(), parcels.end());
  }

  // Sends or settles the waiting batches, as far as the stream allows.
  void Dispatch(Clock::time_point now) {
    for (;;) {
      std::unique_lock lock(mutex_);
      if (waiting_.empty()) return;
      const Parcel parcel = waiting_.front();
      const std::shared_ptr<Exchange> exchange = parcel.Wanted(now);
      const bool wanted = exchange != nullptr;
      const bool hopeless = state_ == State::kDown || parcel.attempts >= kMaxAttempts;
      const bool room = current_ != nullptr && current_->can_write() &&
                        current_->unanswered().size() < kMaxUnansweredBatches;
      if (wanted && !hopeless && !room) return;
      waiting_.pop_front();
      lock.unlock();
      if (!wanted) continue;
      if (hopeless) {
        exchange->Settle(Source::kUnavailable);
      } else if (uploads_.Awaits(parcel, current_->replica())) {
        uploads_.Hold(parcel);
      } else {
        current_->Write(parcel, exchange->batch());
      }
    }
  }

  void Deliver(Stream& stream, Parcel parcel, const v1::StreamInterceptsResponse& reply) {
    const absl::Status status = StatusOfReply(reply);
    if (parcel.is_upload) return EndUpload(status);
    if (absl::IsFailedPrecondition(status) && parcel.world.level) {
      return SupplyLevel(stream, std::move(parcel));
    }
    batch_backoff_.NoteStreamed(status, parcel.sent, Clock::now());
    const std::shared_ptr<Exchange> exchange = parcel.exchange.lock();
    if (exchange != nullptr && !exchange->settled()) {
      absl::StatusOr<Solutions> solutions = ReadReply(reply, exchange->batch());
      if (!solutions.ok()) NoteFailure(solutions.status());
      const Source fault =
          absl::IsDeadlineExceeded(solutions.status()) ? Source::kLate : Source::kRefused;
      if (solutions.ok() ? exchange->Settle(Source::kService, *std::move(solutions))
                         : exchange->Settle(fault)) {
        return;
      }
    }
    const std::lock_guard lock(mutex_);
    ++stale_replies_;
  }

  // The stream's replica lacks the batch's level. The upload goes on this very stream, since any
  // other call might reach another replica. A new stream takes the batches meanwhile, and also
  // this one, since it may lead to a replica that has the level.
  void SupplyLevel(Stream& stream, Parcel parcel) {
    --parcel.attempts;
    if (++parcel.misses > kMaxMisses) return parcel.Settle(Source::kRefused);
    if (!uploads_.running()) {
      if (stream.closed() || uploads_.ArrivedSince(parcel, stream.replica())) {
        return Requeue(std::array{std::move(parcel)});
      }
      const absl::Status status =
          uploads_.Start(parcel.world.level->serialized(), stream.replica());
      if (!status.ok()) {
        NoteFailure(status);
        return parcel.Settle(Source::kRefused);
      }
      stream.Upload(parcel.world, Clock::now() + options_.upload_timeout);
      uploading_ = &stream;
      if (current_ == &stream) current_ = nullptr;
    }
    if (uploads_.Awaits(parcel, stream.replica())) return Requeue(std::array{std::move(parcel)});
    uploads_.Hold(std::move(parcel));
  }

  void EndUpload(const absl::Status& status) {
    Stream* stream = std::exchange(uploading_, nullptr);
    Requeue(uploads_.End(status));
    if (!status.ok()) {
      return NoteFailure(
          {status.code(), "a level's upload failed: " + std::string(status.message())});
    }
    // The batches that waited go to the replica that is now known to have their level.
    stream->Renew();
    next_ = nullptr;
    MakeCurrent(*stream);
  }

  void MakeCurrent(Stream& stream) {
    current_ = &stream;
    failures_ = 0;
    pause_ = kRetryPause;
    SetState(State::kUp);
  }

  void SetState(State state) {
    const std::lock_guard lock(mutex_);
    state_ = state;
    state_changed_.notify_all();
  }

  void NoteFailure(const absl::Status& status) {
    std::string text = status.ToString();
    const std::lock_guard lock(mutex_);
    last_failure_ = std::move(text);
  }

  const ClientOptions options_;
  grpc::CompletionQueue queue_;
  Stub stub_;
  // Apart, since a server that refuses a caller's long calls may well have room for its ticks.
  Backoff batch_backoff_{options_.max_backoff};
  Backoff call_backoff_{options_.max_backoff};

  // The loop's thread alone uses these.
  std::list<Stream> streams_;
  // The stream that takes batches, and the one that will once it is proven.
  Stream* current_ = nullptr;
  Stream* next_ = nullptr;
  // The stream of the running upload. It is neither of those.
  Stream* uploading_ = nullptr;
  LevelUploads uploads_;
  int failures_ = 0;
  milliseconds pause_ = kRetryPause;
  Clock::time_point next_attempt_;

  // Guards the rest. It is never held while waiting, converting or writing.
  std::mutex mutex_;
  std::condition_variable state_changed_;
  State state_ = State::kConnecting;
  bool stopping_ = false;
  std::deque<Parcel> waiting_;
  std::list<std::shared_ptr<UnaryCall>> calls_;
  std::list<std::shared_ptr<UnaryCall>> finished_calls_;
  std::int64_t stale_replies_ = 0;
  std::string last_failure_;
  grpc::Alarm alarm_;
  bool waking_ = false;
  Event woken_ = [this](bool) {
    const std::lock_guard lock(mutex_);
    waking_ = false;
  };
};

Link::Link(const ClientOptions& options, const std::shared_ptr<grpc::Channel>& channel)
    : loop_(std::make_shared<Loop>(options, channel)) {
  std::promise<void> ended;
  ended_ = ended.get_future();
  thread_ = std::thread([loop = loop_, ended = std::move(ended)]() mutable {
    loop->Run();
    ended.set_value();
  });
}

Link::~Link() {
  loop_->Stop();
  // Nothing can recall a write to a frozen replica. The thread then ends with that connection.
  if (ended_.wait_for(kExitWait) == std::future_status::ready) {
    thread_.join();
  } else {
    thread_.detach();
  }
}

void Link::Send(const std::shared_ptr<Exchange>& exchange) { loop_->Send(exchange); }

absl::Status Link::Call(const std::string& method, const google::protobuf::Message& request,
                        google::protobuf::Message* response, Clock::time_point deadline) {
  return loop_->Call(method, request, response, deadline);
}

bool Link::WaitForService(milliseconds timeout) { return loop_->WaitForService(timeout); }

void Link::Report(ClientStats& stats) const { loop_->Report(stats); }

}  // namespace vorhalt::internal
