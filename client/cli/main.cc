// vorhalt: the command line, over gRPC.
#include <grpcpp/channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "client/cli/printable.h"
#include "client/cli/run.h"
#include "client/load/load.h"
#include "client/src/channel.h"

namespace vorhalt::cli {
namespace {

using google::protobuf::Message;

absl::Status CallServer(const Options& options, const std::string& method, const Message& request,
                        Message* response) {
  const Result<std::shared_ptr<grpc::Channel>> channel =
      internal::MakeChannel(options, internal::Routing::kDirect);
  if (!channel.ok()) return absl::InvalidArgumentError("--" + channel.error().Message());
  grpc::TemplatedGenericStub<Message, Message> stub(*channel);
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() +
                       std::chrono::ceil<std::chrono::system_clock::duration>(
                           std::chrono::duration<double>(options.timeout)));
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
  std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() > 1 && words[0] == "help" && words[1] == "load") words = {"load", "--help"};
  // gRPC's own log would repeat the command's error, and echo any escape sequence in an address.
  setenv("GRPC_VERBOSITY", "NONE", /*overwrite=*/0);
  // The load generator has flags of its own, and prints while it runs.
  if (!words.empty() && words[0] == "load") {
    vorhalt::cli::PrintableBuffer out_buffer(std::cout), error_buffer(std::cerr);
    std::ostream out(&out_buffer), errors(&error_buffer);
    return vorhalt::load::Run({words.begin() + 1, words.end()}, out, errors);
  }
  return vorhalt::cli::Run(words, vorhalt::cli::CallServer, std::cin, std::cout, std::cerr,
                           isatty(STDERR_FILENO) == 1);
}
