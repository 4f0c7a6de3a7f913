// One StreamIntercepts call, driven by the link's thread alone.
#ifndef VORHALT_CLIENT_SRC_STREAM_H_
#define VORHALT_CLIENT_SRC_STREAM_H_

#include <absl/status/status.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "client/src/batch_wire.h"
#include "client/src/exchange.h"
#include "vorhalt/limits.h"

namespace vorhalt::internal {

using Stub = grpc::TemplatedGenericStub<google::protobuf::Message, google::protobuf::Message>;

inline constexpr char kMethodPrefix[] = "/vorhalt.v1.AimingService/";

// Every tag in the completion queue points to one of these.
using Event = std::function<void(bool ok)>;

inline absl::Status StatusOf(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

// A batch that is to be sent or has no reply yet.
struct Parcel {
  std::weak_ptr<Exchange> exchange = {};
  Clock::time_point deadline = {};
  int attempts = 0;
  // Of the last attempt.
  std::int64_t tick = 0;
  Clock::time_point sent = {};
};

// It opens with an empty batch. The reply proves that the replica works, which an open connection
// does not, so no real batch is spent on finding that out.
class Stream {
 public:
  // Gets each reply but the first, with the exchange that it answers if that still exists, and when
  // that was sent.
  using OnReply =
      std::function<void(Exchange*, Clock::time_point sent, const v1::StreamInterceptsResponse&)>;

  Stream(Stub& stub, grpc::CompletionQueue& queue, OnReply on_reply)
      : on_reply_(std::move(on_reply)),
        call_(
            stub.PrepareCall(&context_, std::string(kMethodPrefix) + "StreamIntercepts", &queue)) {
    call_->StartCall(&started_);
  }

  Clock::time_point opened() const { return opened_; }
  bool proven() const { return proven_; }
  bool used() const { return last_tick_ > 0; }
  bool can_write() const { return proven_ && !writing_ && !closed_; }
  // Set once the call is over.
  const std::optional<absl::Status>& end() const { return end_; }
  // Whether gRPC has let go of this object. A write to a frozen peer outlasts the call's end.
  bool released() const { return end_ && !writing_; }
  std::deque<Parcel>& unanswered() { return unanswered_; }

  // Whether the replica has owed something, that is of no use any more, for over `limit`.
  bool Stalled(Clock::time_point now, Clock::duration limit) const {
    if (cancelled_) return false;
    if (!proven_) return now > opened_ + limit;
    if (unanswered_.empty()) return closed_ && now > *closed_ + limit;
    return now > std::max(unanswered_.front().sent + limit, unanswered_.front().deadline);
  }

  void Write(Parcel parcel, const InterceptBatch& batch) {
    parcel.tick = ++last_tick_;
    parcel.sent = Clock::now();
    ++parcel.attempts;
    v1::StreamInterceptsRequest request;
    WriteBatch(batch, request.mutable_batch());
    request.mutable_batch()->set_tick(parcel.tick);
    const std::chrono::duration<double> left = parcel.deadline - parcel.sent;
    request.set_time_budget(std::clamp(left.count(), kMinTime, kMaxTime));
    unanswered_.push_back(std::move(parcel));
    writing_ = true;
    call_->Write(request, &written_);
  }

  // Ends the call in good order. The replies that are owed still come.
  void Close() {
    closed_ = Clock::now();
    writing_ = true;
    call_->WritesDone(&written_);
  }

  void Cancel() {
    closed_ = Clock::now();
    cancelled_ = true;
    context_.TryCancel();
  }

 private:
  void OnStarted(bool ok) {
    writing_ = ok;
    if (!ok) return Finish();
    v1::StreamInterceptsRequest greeting;
    greeting.mutable_batch();
    call_->Write(greeting, &written_);
    call_->Read(&reply_, &read_);
  }

  void OnRead(bool ok) {
    if (!ok) return Finish();
    if (std::exchange(proven_, true)) {
      std::shared_ptr<Exchange> exchange;
      Clock::time_point sent = opened_;
      if (!unanswered_.empty() && unanswered_.front().tick == reply_.batch().tick()) {
        exchange = unanswered_.front().exchange.lock();
        sent = unanswered_.front().sent;
        unanswered_.pop_front();
      }
      on_reply_(exchange.get(), sent, reply_);
    }
    call_->Read(&reply_, &read_);
  }

  void Finish() {
    closed_ = Clock::now();
    call_->Finish(&status_, &finished_);
  }

  const OnReply on_reply_;
  const Clock::time_point opened_ = Clock::now();
  grpc::ClientContext context_;
  const std::unique_ptr<
      grpc::ClientAsyncReaderWriter<google::protobuf::Message, google::protobuf::Message>>
      call_;
  v1::StreamInterceptsResponse reply_;
  grpc::Status status_;
  Event started_ = [this](bool ok) { OnStarted(ok); };
  Event written_ = [this](bool ok) {
    writing_ = false;
    if (!ok) closed_ = Clock::now();
  };
  Event read_ = [this](bool ok) { OnRead(ok); };
  Event finished_ = [this](bool) { end_ = StatusOf(status_); };

  std::deque<Parcel> unanswered_;
  std::int64_t last_tick_ = 0;
  bool writing_ = true;
  bool proven_ = false;
  bool cancelled_ = false;
  // Since when nothing more may be written.
  std::optional<Clock::time_point> closed_;
  std::optional<absl::Status> end_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CLIENT_SRC_STREAM_H_
