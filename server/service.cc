#include "server/service.h"

#include <absl/strings/str_cat.h>

namespace vorhalt::server {

Service::Service(Backend& backend, Metrics& metrics)
    : health_(backend.transfers, kServiceName), reflection_(backend.transfers, {kServiceName}) {
  const auto& service =
      *google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(kServiceName);
  for (int i = 0; i < service.method_count(); ++i) {
    const google::protobuf::MethodDescriptor& descriptor = *service.method(i);
    methods_.push_back({backend, absl::StrCat("/", kServiceName, "/", descriptor.name()),
                        Exchange::FactoryFor(*descriptor.input_type()),
                        metrics.ForMethod(descriptor), descriptor});
  }
}

RawStream* Service::CreateReactor(grpc::GenericCallbackServerContext* context) {
  for (const Method& method : methods_) {
    if (method.path != context->method()) continue;
    return (method.descriptor.client_streaming() ? ServeStream : ServeUnary)(method, context);
  }
  if (Health::Serves(context->method())) return health_.Serve(context);
  if (Reflection::Serves(context->method())) return reflection_.Serve(context);
  // Answers UNIMPLEMENTED.
  return CallbackGenericService::CreateReactor(context);
}

}  // namespace vorhalt::server
