#include "server/service.h"

#include <absl/strings/str_cat.h>

#include <functional>

// Included for gRPC's handler templates. Their own headers have moved between gRPC's releases, and
// the generated header always includes the right ones.
#include "vorhalt/v1/aiming.grpc.pb.h"

namespace vorhalt::server {

Service::Service(Backend& backend, Metrics& metrics) {
  namespace rpc = grpc::internal;
  using grpc::ByteBuffer;
  const auto& service =
      *google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(kServiceName);
  for (int i = 0; i < service.method_count(); ++i) {
    const google::protobuf::MethodDescriptor& descriptor = *service.method(i);
    served_.push_back({backend, absl::StrCat("/", kServiceName, "/", descriptor.name()),
                       Exchange::FactoryFor(*descriptor.input_type()),
                       metrics.ForMethod(descriptor)});
    const Method& method = served_.back();
    const bool batch = descriptor.input_type() == v1::SolveInterceptBatchRequest::descriptor();
    if (batch || descriptor.client_streaming()) {
      AddMethod(
          new rpc::RpcServiceMethod(method.path.c_str(), rpc::RpcMethod::BIDI_STREAMING, nullptr));
      MarkMethodRawCallback(i, new rpc::CallbackBidiHandler<ByteBuffer, ByteBuffer>(std::bind_front(
                                   batch ? ServeBatch : ServeStream, std::cref(method))));
    } else {
      AddMethod(
          new rpc::RpcServiceMethod(method.path.c_str(), rpc::RpcMethod::NORMAL_RPC, nullptr));
      MarkMethodRawCallback(i, new rpc::CallbackUnaryHandler<ByteBuffer, ByteBuffer>(
                                   std::bind_front(ServeSingle, std::cref(method))));
    }
  }
}

}  // namespace vorhalt::server
