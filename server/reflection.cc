#include "server/reflection.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include <algorithm>
#include <utility>

#include "grpc/reflection/v1/reflection.pb.h"
#include "server/payload.h"

namespace vorhalt::server {
namespace {

using ReflectionRequest = grpc::reflection::v1::ServerReflectionRequest;
using ReflectionResponse = grpc::reflection::v1::ServerReflectionResponse;

// Reflection needs no token, so what it can hold is kept small.
constexpr int kMaxReflectionSessions = 64;
constexpr int kMaxReflectionRequestBytes = 4096;

// Adds the file, and then all that it imports.
void AddFileDescriptors(const google::protobuf::FileDescriptor* file,
                        grpc::reflection::v1::FileDescriptorResponse* response) {
  std::vector files = {file};
  for (std::size_t next = 0; next < files.size(); ++next) {
    google::protobuf::FileDescriptorProto proto;
    files[next]->CopyTo(&proto);
    response->add_file_descriptor_proto(proto.SerializeAsString());
    for (int i = 0; i < files[next]->dependency_count(); ++i) {
      const google::protobuf::FileDescriptor* imported = files[next]->dependency(i);
      if (std::ranges::count(files, imported) == 0) files.push_back(imported);
    }
  }
}

ReflectionResponse Reflect(const ReflectionRequest& request,
                           const std::vector<std::string>& services) {
  const auto& pool = *google::protobuf::DescriptorPool::generated_pool();
  ReflectionResponse response;
  response.set_valid_host(request.host());
  *response.mutable_original_request() = request;
  const google::protobuf::FileDescriptor* file = nullptr;
  switch (request.message_request_case()) {
    case ReflectionRequest::kListServices:
      for (const std::string& name : services) {
        response.mutable_list_services_response()->add_service()->set_name(name);
      }
      return response;
    case ReflectionRequest::kFileByFilename:
      file = pool.FindFileByName(request.file_by_filename());
      break;
    case ReflectionRequest::kFileContainingSymbol:
      file = pool.FindFileContainingSymbol(request.file_containing_symbol());
      break;
    case ReflectionRequest::kAllExtensionNumbersOfType:
      if (pool.FindMessageTypeByName(request.all_extension_numbers_of_type()) == nullptr) break;
      // These services' messages are proto3, and so have no extensions.
      response.mutable_all_extension_numbers_response()->set_base_type_name(
          request.all_extension_numbers_of_type());
      return response;
    default:
      break;
  }
  if (file != nullptr) {
    AddFileDescriptors(file, response.mutable_file_descriptor_response());
  } else {
    response.mutable_error_response()->set_error_code(grpc::StatusCode::NOT_FOUND);
    response.mutable_error_response()->set_error_message("there is no such file, symbol or type");
  }
  return response;
}

}  // namespace

// One call, which reads and writes in turn.
class Reflection::Session final : public RawStream, TransferMonitor::Call {
 public:
  Session(Reflection& owner, grpc::CallbackServerContext& context)
      : owner_(owner), context_(context) {
    owner_.transfers_.Add(context.peer(), this);
    if (++owner_.sessions_ <= kMaxReflectionSessions) {
      Read();
    } else {
      Finish({grpc::StatusCode::RESOURCE_EXHAUSTED, "too many reflection calls are open"});
    }
  }

 private:
  void Read() {
    ReadStarted(/*idle_is_normal=*/true);
    StartRead(&buffer_);
  }

  void OnReadDone(bool ok) override {
    Payload payload;
    payload.Take(buffer_);
    ReadEnded(payload.size());
    if (!ok) return Finish(grpc::Status::OK);
    ReflectionRequest request;
    if (payload.size() > kMaxReflectionRequestBytes ||
        !request.ParseFromString(std::string(payload.Join()))) {
      return Finish({grpc::StatusCode::INVALID_ARGUMENT,
                     "the request is not a ServerReflectionRequest of at most " +
                         std::to_string(kMaxReflectionRequestBytes) + " bytes"});
    }
    const grpc::Slice reply(Reflect(request, owner_.services_).SerializeAsString());
    grpc::ByteBuffer(&reply, 1).Swap(&buffer_);
    WriteStarted(static_cast<std::int64_t>(reply.size()));
    StartWrite(&buffer_);
  }

  void OnWriteDone(bool ok) override {
    WriteEnded();
    buffer_.Clear();
    if (!ok) return Finish(grpc::Status::CANCELLED);
    Read();
  }

  void Evict(TransferMonitor::Fault /*fault*/) override { context_.TryCancel(); }

  void OnDone() override {
    owner_.transfers_.Remove(this, context_.IsCancelled() ? kMaxRequestBytes : 0);
    --owner_.sessions_;
    delete this;
  }

  Reflection& owner_;
  grpc::CallbackServerContext& context_;
  grpc::ByteBuffer buffer_;
};

Reflection::Reflection(TransferMonitor& transfers, std::vector<std::string> services)
    : transfers_(transfers), services_(std::move(services)) {
  services_.insert(services_.end(), {"grpc.health.v1.Health", "grpc.reflection.v1.ServerReflection",
                                     "grpc.reflection.v1alpha.ServerReflection"});
}

bool Reflection::Serves(const std::string& path) {
  return path == "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo" ||
         path == "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";
}

RawStream* Reflection::Serve(grpc::CallbackServerContext* context) {
  return new Session(*this, *context);
}

}  // namespace vorhalt::server
