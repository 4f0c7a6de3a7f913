#include "server/service.h"

#include <absl/strings/str_cat.h>
#include <google/protobuf/arena.h>
#include <spdlog/spdlog.h>

#include <string>

#include "proto/wire/answer.h"
#include "vorhalt/v1/aiming.grpc.pb.h"

namespace vorhalt::server {
namespace {

using google::protobuf::Arena;
using google::protobuf::Message;
using grpc::ByteBuffer;
using grpc::CallbackServerContext;
using grpc::ServerUnaryReactor;

// The handlers take bytes and parse them here. Where gRPC does the parsing, a malformed request
// never reaches the metrics, and on a stream it looks like the caller's orderly end.
absl::Status Parse(ByteBuffer bytes, Message* request) {
  if (!bytes.Valid()) return absl::InvalidArgumentError("the call has no request");
  if (grpc::SerializationTraits<Message>::Deserialize(&bytes, request).ok()) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("the request's bytes are not a ", request->GetDescriptor()->full_name()));
}

// It cannot fail: the limits keep a response far below Protobuf's 2 GiB.
void Serialize(const Message& response, ByteBuffer* bytes) {
  bool owned = false;
  bytes->Clear();
  grpc::SerializationTraits<Message>::Serialize(response, bytes, &owned);
}

template <typename M>
M* Make(Arena& arena) {
  return M::default_instance().New(&arena);
}

// What the calls of one method share.
class Method {
 public:
  Method(Metrics& metrics, const char* name)
      : name_(name),
        calls_(
            metrics.ForMethod(*google::protobuf::DescriptorPool::generated_pool()->FindMethodByName(
                absl::StrCat(kServiceName, ".", name)))) {}

  wire::Clock::time_point Start() const { return calls_.Start(); }

  // Records the end of a call.
  void Record(const CallbackServerContext& context, wire::Clock::time_point start,
              absl::Status status) const {
    if (context.IsCancelled()) status = absl::CancelledError("the call was cancelled");
    calls_.Finish(start, status.code());
    if (!status.ok() && spdlog::should_log(spdlog::level::debug)) {
      spdlog::debug("{} from {}: {}", name_, context.peer(), status.ToString());
    }
  }

 private:
  const char* name_;
  CallMetrics calls_;
};

// One StreamIntercepts call. It reads the next batch only when the last reply is on its way, which
// keeps the replies in order and holds back a caller who does not read them.
class InterceptStream final : public grpc::ServerBidiReactor<ByteBuffer, ByteBuffer> {
 public:
  InterceptStream(const CallbackServerContext& context, const Method& method,
                  const Metrics& metrics)
      : context_(context), method_(method), metrics_(metrics), start_(method.Start()) {
    StartRead(&request_);
  }

  void OnReadDone(bool ok) override {
    if (!ok) return Finish(grpc::Status::OK);
    const wire::Clock::time_point arrival = wire::Clock::now();
    Arena arena;
    auto* request = Make<v1::StreamInterceptsRequest>(arena);
    auto* response = Make<v1::StreamInterceptsResponse>(arena);
    if (const absl::Status status = Parse(request_, request); status.ok()) {
      wire::Answer(*request, arrival, response);
    } else {
      wire::Refuse(status, response->mutable_error());
    }
    request_.Clear();
    Serialize(*response, &response_);
    metrics_.Count(*response, arrival);
    StartWrite(&response_);
  }

  void OnWriteDone(bool ok) override {
    if (!ok) return Finish(grpc::Status::CANCELLED);
    StartRead(&request_);
  }

  // A read fails alike for an orderly end and for a broken call. Only now can they be told apart.
  void OnDone() override {
    method_.Record(context_, start_, absl::OkStatus());
    delete this;
  }

 private:
  const CallbackServerContext& context_;
  const Method& method_;
  const Metrics& metrics_;
  const wire::Clock::time_point start_;
  ByteBuffer request_;
  ByteBuffer response_;
};

using Generated = v1::AimingService;
using RawService = Generated::WithRawCallbackMethod_SolveIntercept<
    Generated::WithRawCallbackMethod_SimulateTrajectory<
        Generated::WithRawCallbackMethod_SolveInterceptBatch<
            Generated::WithRawCallbackMethod_StreamIntercepts<
                Generated::WithRawCallbackMethod_SolveLob<Generated::Service>>>>>;

class AimingService final : public RawService {
 public:
  explicit AimingService(Metrics& metrics)
      : metrics_(metrics),
        intercept_(metrics, "SolveIntercept"),
        trajectory_(metrics, "SimulateTrajectory"),
        batch_(metrics, "SolveInterceptBatch"),
        stream_(metrics, "StreamIntercepts"),
        lob_(metrics, "SolveLob") {}

  ServerUnaryReactor* SolveIntercept(CallbackServerContext* context, const ByteBuffer* in,
                                     ByteBuffer* out) override {
    return Handle<v1::SolveInterceptRequest, v1::SolveInterceptResponse>(intercept_, context, *in,
                                                                         out);
  }

  ServerUnaryReactor* SimulateTrajectory(CallbackServerContext* context, const ByteBuffer* in,
                                         ByteBuffer* out) override {
    return Handle<v1::SimulateTrajectoryRequest, v1::SimulateTrajectoryResponse>(trajectory_,
                                                                                 context, *in, out);
  }

  ServerUnaryReactor* SolveInterceptBatch(CallbackServerContext* context, const ByteBuffer* in,
                                          ByteBuffer* out) override {
    return Handle<v1::SolveInterceptBatchRequest, v1::SolveInterceptBatchResponse>(batch_, context,
                                                                                   *in, out);
  }

  grpc::ServerBidiReactor<ByteBuffer, ByteBuffer>* StreamIntercepts(
      CallbackServerContext* context) override {
    return new InterceptStream(*context, stream_, metrics_);
  }

  ServerUnaryReactor* SolveLob(CallbackServerContext* context, const ByteBuffer* in,
                               ByteBuffer* out) override {
    return Handle<v1::SolveLobRequest, v1::SolveLobResponse>(lob_, context, *in, out);
  }

 private:
  template <typename Request, typename Response>
  ServerUnaryReactor* Handle(const Method& method, CallbackServerContext* context,
                             const ByteBuffer& in, ByteBuffer* out) const {
    ServerUnaryReactor* reactor = context->DefaultReactor();
    const wire::Clock::time_point start = method.Start();
    Arena arena;
    auto* request = Make<Request>(arena);
    auto* response = Make<Response>(arena);
    absl::Status status = Parse(in, request);
    if (status.ok()) status = wire::Answer(*request, response);
    if (status.ok()) {
      Serialize(*response, out);
      metrics_.Count(*response);
    }
    method.Record(*context, start, status);
    reactor->Finish({static_cast<grpc::StatusCode>(status.code()), std::string(status.message())});
    return reactor;
  }

  const Metrics& metrics_;
  const Method intercept_;
  const Method trajectory_;
  const Method batch_;
  const Method stream_;
  const Method lob_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeAimingService(Metrics& metrics) {
  return std::make_unique<AimingService>(metrics);
}

}  // namespace vorhalt::server
