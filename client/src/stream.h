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
#include <string>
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

// It opens with an empty batch. The reply proves that the replica works, which an open connection
// does not, so no real batch is spent on finding that out.
class Stream {
 public:
  // Gets each reply but the first, with the parcel that it answers, or else with an empty one.
  using OnReply = std::function<void(Stream&, Parcel, const v1::StreamInterceptsResponse&)>;

  Stream(Stub& stub, grpc::CompletionQueue& queue, OnReply on_reply)
      : on_reply_(std::move(on_reply)),
        call_(
            stub.PrepareCall(&context_, std::string(kMethodPrefix) + "StreamIntercepts", &queue)) {
    call_->StartCall(&started_);
  }

  Clock::time_point opened() const { return opened_; }
  bool proven() const { return proven_; }
  // The replica's address, once the stream is proven.
  const std::string& replica() const { return replica_; }
  bool closed() const { return closed_.has_value(); }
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
    v1::StreamInterceptsRequest request;
    WriteBatch(batch, request.mutable_batch());
    Send(std::move(parcel), request);
  }

  // Sends the level of `world` in a batch without shots, as soon as the stream is free.
  void Upload(World world, Clock::time_point deadline) {
    upload_ = Parcel{.deadline = deadline, .world = std::move(world), .is_upload = true};
    SendUpload();
  }

  // From now on it counts as just opened.
  void Renew() { opened_ = Clock::now(); }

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
  void Send(Parcel parcel, v1::StreamInterceptsRequest& request) {
    parcel.tick = ++last_tick_;
    parcel.sent = Clock::now();
    ++parcel.attempts;
    request.mutable_batch()->set_tick(parcel.tick);
    const std::chrono::duration<double> left = parcel.deadline - parcel.sent;
    request.set_time_budget(std::clamp(left.count(), kMinTime, kMaxTime));
    unanswered_.push_back(std::move(parcel));
    writing_ = true;
    call_->Write(request, &written_);
  }

  void SendUpload() {
    if (!upload_ || !can_write()) return;
    v1::StreamInterceptsRequest request;
    WriteUpload(upload_->world, request.mutable_batch());
    Send(*std::exchange(upload_, std::nullopt), request);
  }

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
      Parcel parcel = {.sent = opened_};
      if (!unanswered_.empty() && unanswered_.front().tick == reply_.batch().tick()) {
        parcel = std::move(unanswered_.front());
        unanswered_.pop_front();
      }
      on_reply_(*this, std::move(parcel), reply_);
    } else {
      replica_ = context_.peer();
    }
    call_->Read(&reply_, &read_);
  }

  void Finish() {
    closed_ = Clock::now();
    call_->Finish(&status_, &finished_);
  }

  const OnReply on_reply_;
  Clock::time_point opened_ = Clock::now();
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
    SendUpload();
  };
  Event read_ = [this](bool ok) { OnRead(ok); };
  Event finished_ = [this](bool) { end_ = StatusOf(status_); };

  std::string replica_;
  std::deque<Parcel> unanswered_;
  // Waits for the running write.
  std::optional<Parcel> upload_;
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
