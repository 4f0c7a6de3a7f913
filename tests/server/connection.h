// The generated client on a connection of its own, and requests that keep a server busy.
#ifndef VORHALT_TESTS_SERVER_CONNECTION_H_
#define VORHALT_TESTS_SERVER_CONNECTION_H_

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <future>
#include <memory>
#include <string>
#include <utility>

#include "tests/proto/messages.h"
#include "tests/support/eventually.h"
#include "tests/support/server_process.h"
#include "vorhalt/limits.h"
#include "vorhalt/v1/aiming.grpc.pb.h"

namespace vorhalt::test {

using Batch = v1::SolveInterceptBatchRequest;

inline Batch DragBatch(int rows) {
  Batch batch = CannonBatch(rows);
  *batch.mutable_groups(0)->mutable_weapon()->mutable_projectile() =
      FromText<v1::Projectile>("mass: 1 drag_factor: 0.001 max_flight_time: 20");
  return batch;
}

// Its steps are so short that a row takes a millisecond or so, far more than the server expects.
inline Batch SlowBatch(int rows = kMaxRows) {
  Batch batch = DragBatch(rows);
  *batch.mutable_world()->mutable_stepping() =
      FromText<v1::Stepping>("integrator: INTEGRATOR_SEMI_IMPLICIT_EULER frame_time: 2e-5");
  return batch;
}

struct Connection {
  explicit Connection(const std::string& address,
                      const std::shared_ptr<grpc::ChannelCredentials>& credentials =
                          grpc::InsecureChannelCredentials(),
                      grpc::ChannelArguments arguments = {}) {
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    channel = grpc::CreateCustomChannel(address, credentials, arguments);
    stub = v1::AimingService::NewStub(channel);
  }

  grpc::Status Solve(const Batch& batch) const {
    grpc::ClientContext context;
    v1::SolveInterceptBatchResponse response;
    return stub->SolveInterceptBatch(&context, batch, &response);
  }

  std::shared_ptr<grpc::Channel> channel;
  std::unique_ptr<v1::AimingService::Stub> stub;
};

// A batch call in the background, which is cancelled at the end.
class Pending {
 public:
  Pending(const Connection& connection, std::shared_ptr<const Batch> batch)
      : batch_(std::move(batch)) {
    connection.stub->async()->SolveInterceptBatch(
        &context_, batch_.get(), &response_,
        [promise = promise_](const grpc::Status& status) { promise->set_value(status); });
  }
  Pending(const Connection& connection, Batch batch)
      : Pending(connection, std::make_shared<const Batch>(std::move(batch))) {}
  ~Pending() { Cancel(); }

  const grpc::Status& Wait() const { return status_.get(); }
  void Cancel() {
    context_.TryCancel();
    status_.wait();
  }
  const v1::SolveInterceptBatchResponse& response() const { return response_; }

 private:
  const std::shared_ptr<const Batch> batch_;
  grpc::ClientContext context_;
  v1::SolveInterceptBatchResponse response_;
  std::shared_ptr<std::promise<grpc::Status>> promise_ =
      std::make_shared<std::promise<grpc::Status>>();
  std::shared_future<grpc::Status> status_ = promise_->get_future();
};

// A StreamIntercepts call, which is cancelled at the end.
class Stream {
 public:
  explicit Stream(const Connection& connection, const std::string& authorization = "") {
    if (!authorization.empty()) context_.AddMetadata("authorization", authorization);
    stream_ = connection.stub->StreamIntercepts(&context_);
  }
  ~Stream() { context_.TryCancel(); }

  bool Write(const Batch& batch, double time_budget = 0) {
    v1::StreamInterceptsRequest request;
    *request.mutable_batch() = batch;
    request.set_time_budget(time_budget);
    return stream_->Write(request);
  }
  bool Read() { return stream_->Read(&reply_); }
  // OK if a reply came, and otherwise the status that ended the stream.
  grpc::Status Ask(const Batch& batch, double time_budget = 0) {
    Write(batch, time_budget);
    return Read() ? grpc::Status::OK : stream_->Finish();
  }
  grpc::Status Finish() { return stream_->Finish(); }
  void Cancel() { context_.TryCancel(); }
  const v1::StreamInterceptsResponse& reply() const { return reply_; }

 private:
  grpc::ClientContext context_;
  std::unique_ptr<
      grpc::ClientReaderWriter<v1::StreamInterceptsRequest, v1::StreamInterceptsResponse>>
      stream_;
  v1::StreamInterceptsResponse reply_;
};

inline bool Reaches(const ServerProcess& server, const std::string& series, double value) {
  return Eventually([&] { return server.Metric(series) == value; });
}

inline bool HasWork(const ServerProcess& server) {
  return Eventually([&] { return server.Metric("vorhalt_work_in_flight_seconds") > 0; });
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_SERVER_CONNECTION_H_
