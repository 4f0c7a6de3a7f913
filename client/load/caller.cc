#include "client/load/caller.h"

#include <absl/strings/str_cat.h>
#include <grpcpp/channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/support/byte_buffer.h>

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include "client/src/backoff.h"
#include "client/src/channel.h"

namespace vorhalt::load {
namespace {

using internal::Backoff;

// Every tag in the completion queue is one of these. It gets whether the operation succeeded.
using Completion = std::function<void(bool)>;

// As many as the channel's retry policy gives a unary call.
constexpr int kMaxAttempts = 5;

// Copies nothing, so a thousand open calls cost no more memory for their requests than one.
grpc::ByteBuffer RequestOf(const Sample& sample) {
  const grpc::Slice slice(sample.request.data(), sample.request.size(), grpc::Slice::STATIC_SLICE);
  return {&slice, 1};
}

absl::Status Judge(const Sample& sample, const grpc::ByteBuffer& reply) {
  std::vector<grpc::Slice> slices;
  if (!reply.Dump(&slices).ok()) return {kWrongAnswer, "the call ended without a reply"};
  const auto text = [](const grpc::Slice& slice) {
    return std::string_view(reinterpret_cast<const char*>(slice.begin()), slice.size());
  };
  std::string_view rest = sample.answer;
  bool equal = reply.Length() == rest.size();
  for (std::size_t i = 0; equal && i < slices.size(); ++i) {
    equal = rest.starts_with(text(slices[i]));
    rest.remove_prefix(slices[i].size());
  }
  if (equal) return absl::OkStatus();
  std::string bytes;
  for (const grpc::Slice& slice : slices) bytes += text(slice);
  return JudgeReply(sample, bytes);
}

absl::Status ToAbsl(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

// Deletes itself at its end.
class UnaryCall {
 public:
  UnaryCall(grpc::GenericStub& stub, grpc::CompletionQueue& queue, Ledger& ledger, Backoff& backoff,
            const Sample& sample, Clock::time_point due)
      : ledger_(ledger), backoff_(backoff), sample_(sample), due_(due) {
    context_.set_deadline(std::chrono::system_clock::now() +
                          std::chrono::ceil<std::chrono::system_clock::duration>(
                              due + ledger.timeout() - Clock::now()));
    call_ = stub.PrepareUnaryCall(&context_, sample.method, RequestOf(sample), &queue);
  }

  void Start() {
    call_->StartCall();
    call_->Finish(&reply_, &status_, &finished_);
  }

 private:
  Ledger& ledger_;
  Backoff& backoff_;
  const Sample& sample_;
  const Clock::time_point due_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncResponseReader> call_;
  grpc::ByteBuffer reply_;
  grpc::Status status_;
  Completion finished_ = [this](bool) {
    const absl::Status status = status_.ok() ? Judge(sample_, reply_) : ToAbsl(status_);
    backoff_.Note(status, due_, Clock::now(),
                  status_.ok() ? Clock::duration() : internal::PushbackOf(context_));
    ledger_.Close(due_, sample_.shots, status);
    delete this;
  };
};

// One stream at a time. Where it ends, as when its replica stops, the batches that it owes go to a
// new one, as they do in the C++ client.
class Lane {
 public:
  Lane(grpc::GenericStub& stub, grpc::CompletionQueue& queue, Ledger& ledger, Backoff& backoff)
      : stub_(stub), queue_(queue), ledger_(ledger), backoff_(backoff) {}

  void Send(const Sample& sample, Clock::time_point due) {
    const std::lock_guard lock(mutex_);
    owed_.push_back({&sample, due});
    Advance();
  }

  // Ends the stream, in good order if it owes nothing and the server plays along.
  void Stop() {
    std::unique_lock lock(mutex_);
    stopping_ = true;
    const auto ended = [&] { return stream_ == nullptr; };
    if (owed_.empty()) {
      Advance();
      if (ended_.wait_for(lock, std::chrono::seconds(1), ended)) return;
    }
    if (stream_ != nullptr) stream_->context.TryCancel();
    ended_.wait(lock, ended);
  }

 private:
  struct Owed {
    const Sample* sample;
    Clock::time_point due;
    int attempts = 1;
  };

  struct Stream {
    grpc::ClientContext context;
    std::unique_ptr<grpc::GenericClientAsyncReaderWriter> call;
    // How many of the owed batches, from the front, it has been given.
    std::size_t written = 0;
    // The start counts as a write.
    bool writing = true;
    bool writable = true;
    bool reading = false;
    bool readable = true;
    bool finishing = false;
    grpc::ByteBuffer reply;
    grpc::Status status;
  };

  // Starts whatever operations can be started.
  void Advance() {
    if (stream_ == nullptr) {
      if (owed_.empty()) return;
      stream_ = std::make_unique<Stream>();
      stream_->call = stub_.PrepareCall(&stream_->context, owed_.front().sample->method, &queue_);
      stream_->call->StartCall(&wrote_);
    }
    Stream& stream = *stream_;
    if (stream.readable && !std::exchange(stream.reading, true)) {
      stream.call->Read(&stream.reply, &read_);
    }
    if (stream.writing) return;
    if (!stream.readable) {
      if (!std::exchange(stream.finishing, true)) stream.call->Finish(&stream.status, &finished_);
    } else if (stream.writable && stream.written < owed_.size()) {
      stream.writing = true;
      stream.call->Write(RequestOf(*owed_[stream.written++].sample), &wrote_);
    } else if (stream.writable && stopping_) {
      stream.writing = true;
      stream.writable = false;
      stream.call->WritesDone(&wrote_);
    }
  }

  void OnWrite(bool ok) {
    stream_->writing = false;
    if (!ok) stream_->writable = false;
  }

  void OnRead(bool ok) {
    stream_->reading = false;
    stream_->readable = ok;
    if (!ok || stream_->written == 0) return;
    const Owed& batch = owed_.front();
    const absl::Status status = Judge(*batch.sample, stream_->reply);
    backoff_.NoteStreamed(status, batch.due, Clock::now());
    ledger_.Close(batch.due, batch.sample->shots, status);
    owed_.pop_front();
    --stream_->written;
  }

  void OnFinish(bool) {
    absl::Status status = ToAbsl(stream_->status);
    if (status.ok()) status = absl::UnavailableError("the server ended the stream");
    if (stopping_) status = absl::DeadlineExceededError("no reply came within --timeout");
    // A server's shutdown shows as either.
    const bool gone = absl::IsUnavailable(status) || absl::IsCancelled(status);
    stream_.reset();
    for (Owed& batch : std::exchange(owed_, {})) {
      if (gone && ++batch.attempts <= kMaxAttempts) {
        owed_.push_back(batch);
        ledger_.CountResent();
      } else {
        ledger_.Close(batch.due, 0, status);
      }
    }
    ended_.notify_all();
  }

  Completion Handler(void (Lane::*handle)(bool)) {
    return [this, handle](bool ok) {
      const std::lock_guard lock(mutex_);
      (this->*handle)(ok);
      Advance();
    };
  }

  grpc::GenericStub& stub_;
  grpc::CompletionQueue& queue_;
  Ledger& ledger_;
  Backoff& backoff_;
  Completion wrote_ = Handler(&Lane::OnWrite);
  Completion read_ = Handler(&Lane::OnRead);
  Completion finished_ = Handler(&Lane::OnFinish);

  std::mutex mutex_;
  std::condition_variable ended_;
  std::deque<Owed> owed_;
  std::unique_ptr<Stream> stream_;
  bool stopping_ = false;
};

class GrpcCaller final : public Caller {
 public:
  GrpcCaller(const std::vector<std::shared_ptr<grpc::Channel>>& channels, const Options& options,
             const std::vector<Sample>& samples, Ledger& ledger)
      : samples_(samples), ledger_(ledger), backs_off_(options.backoff) {
    for (const std::shared_ptr<grpc::Channel>& channel : channels) {
      stubs_.emplace_back(channel);
      backoffs_.emplace_back(options.client.max_backoff);
      if (options.call == CallKind::kStream) {
        lanes_.emplace_back(stubs_.back(), queue_, ledger, backoffs_.back());
      }
    }
    receiver_ = std::thread([this] {
      void* tag = nullptr;
      bool ok = false;
      while (queue_.Next(&tag, &ok)) (*static_cast<Completion*>(tag))(ok);
    });
  }

  ~GrpcCaller() override {
    for (Lane& lane : lanes_) lane.Stop();
    queue_.Shutdown();
    receiver_.join();
  }

  void Send(std::int64_t number, Clock::time_point due) override {
    const Sample& sample = samples_[number % samples_.size()];
    const std::size_t connection = number % stubs_.size();
    Backoff& backoff = backoffs_[connection];
    if (backs_off_ && backoff.Paused(due)) return ledger_.CloseBackedOff();
    if (!lanes_.empty()) return lanes_[connection].Send(sample, due);
    (new UnaryCall(stubs_[connection], queue_, ledger_, backoff, sample, due))->Start();
  }

 private:
  const std::vector<Sample>& samples_;
  Ledger& ledger_;
  const bool backs_off_;
  grpc::CompletionQueue queue_;
  // One of each for a connection.
  std::deque<Backoff> backoffs_;
  std::deque<grpc::GenericStub> stubs_;
  std::deque<Lane> lanes_;
  std::thread receiver_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Caller>> Caller::Connect(const Options& options,
                                                        const std::vector<Sample>& samples,
                                                        Ledger& ledger) {
  // A balanced channel would keep a health check from a server that is not serving.
  const internal::Routing routing =
      options.call == CallKind::kHealth ? internal::Routing::kDirect : internal::Routing::kBalanced;
  const auto deadline = std::chrono::system_clock::now() + std::chrono::seconds(10);
  std::vector<std::shared_ptr<grpc::Channel>> channels;
  for (int i = 0; i < options.connections; ++i) {
    const Result<std::shared_ptr<grpc::Channel>> made =
        internal::MakeChannel(options.client, routing);
    if (!made.ok()) return absl::InvalidArgumentError("--" + made.error().Message());
    const std::shared_ptr<grpc::Channel>& channel = channels.emplace_back(*made);
    for (grpc_connectivity_state state; (state = channel->GetState(true)) != GRPC_CHANNEL_READY;) {
      if (state == GRPC_CHANNEL_TRANSIENT_FAILURE || state == GRPC_CHANNEL_SHUTDOWN ||
          !channel->WaitForStateChange(state, deadline)) {
        return absl::UnavailableError(
            absl::StrCat("no server is serving at ", options.client.server,
                         "; start vorhalt-server, or check --server and the TLS flags"));
      }
    }
  }
  return std::make_unique<GrpcCaller>(channels, options, samples, ledger);
}

}  // namespace vorhalt::load
