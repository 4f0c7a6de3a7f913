// vorhalt: the command line, over gRPC.
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/security/credentials.h>

#include <chrono>
#include <iostream>
#include <memory>
#include <string>

#include "client/cli/run.h"

namespace vorhalt::cli {
namespace {

using google::protobuf::Message;

std::shared_ptr<grpc::Channel> Connect(const std::string& server) {
  grpc::ChannelArguments arguments;
  // gRPC would send even a call to this machine through http_proxy.
  if (server.starts_with("127.") || server.starts_with("localhost:") ||
      server.starts_with("[::1]:")) {
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  }
  return grpc::CreateCustomChannel(server, grpc::InsecureChannelCredentials(), arguments);
}

absl::Status CallServer(const Invocation& invocation, const std::string& method,
                        const Message& request, Message* response) {
  grpc::TemplatedGenericStub<Message, Message> stub(Connect(invocation.server));
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() +
                       std::chrono::ceil<std::chrono::system_clock::duration>(
                           std::chrono::duration<double>(invocation.timeout)));
  grpc::CompletionQueue queue;
  const auto call = stub.PrepareUnaryCall(&context, method, request, &queue);
  grpc::Status status;
  call->StartCall();
  call->Finish(response, &status, &status);
  // The call is the only thing in the queue, so it has ended when the queue is drained.
  queue.Shutdown();
  void* tag = nullptr;
  bool ok = false;
  while (queue.Next(&tag, &ok)) {
  }
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

}  // namespace
}  // namespace vorhalt::cli

int main(int argc, char** argv) {
  return vorhalt::cli::Run({argv + 1, argv + argc}, vorhalt::cli::CallServer, std::cin, std::cout,
                           std::cerr);
}
