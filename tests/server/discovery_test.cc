// What other gRPC clients rely on: reflection, and the service config in the docs.
#include <gmock/gmock.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/descriptor_database.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <atomic>
#include <future>
#include <string>

#include "grpc/reflection/v1/reflection.pb.h"
#include "tests/server/connection.h"
#include "tests/support/read_file.h"

namespace vorhalt::test {
namespace {

namespace reflection = grpc::reflection::v1;

// On the wire, a unary call is a stream of one request and one reply.
grpc::Status AskOnce(const Connection& connection, const std::string& path, const char* text,
                     reflection::ServerReflectionResponse* response) {
  grpc::TemplatedGenericStub<reflection::ServerReflectionRequest,
                             reflection::ServerReflectionResponse>
      stub(connection.channel);
  const auto request = FromText<reflection::ServerReflectionRequest>(text);
  grpc::ClientContext context;
  const auto status = std::make_shared<std::promise<grpc::Status>>();
  stub.UnaryCall(&context, path, {}, &request, response,
                 [status](const grpc::Status& end) { status->set_value(end); });
  return status->get_future().get();
}

TEST(Reflection, DescribesTheServiceInBothVersions) {
  const ServerProcess server;
  const Connection connection(server.address());
  reflection::ServerReflectionResponse response;
  for (const std::string version : {"v1", "v1alpha"}) {
    const std::string path =
        "/grpc.reflection." + version + ".ServerReflection/ServerReflectionInfo";
    ASSERT_TRUE(AskOnce(connection, path, "list_services: ''", &response).ok());
    const reflection::ListServiceResponse list = response.list_services_response();
    ASSERT_EQ(list.service_size(), 4);
    EXPECT_EQ(list.service(0).name(), "vorhalt.v1.AimingService");
    for (const reflection::ServiceResponse& service : list.service()) {
      const std::string ask = "file_containing_symbol: '" + service.name() + "'";
      ASSERT_TRUE(AskOnce(connection, path, ask.c_str(), &response).ok());
      google::protobuf::SimpleDescriptorDatabase files;
      for (const std::string& bytes : response.file_descriptor_response().file_descriptor_proto()) {
        google::protobuf::FileDescriptorProto file;
        ASSERT_TRUE(file.ParseFromString(bytes) && files.Add(file));
      }
      EXPECT_NE(google::protobuf::DescriptorPool(&files).FindServiceByName(service.name()),
                nullptr);
    }
    ASSERT_TRUE(AskOnce(connection, path, "file_by_filename: 'none.proto'", &response).ok());
    EXPECT_EQ(response.error_response().error_code(), grpc::NOT_FOUND);
  }
  EXPECT_EQ(AskOnce(connection, "/vorhalt.v1.AimingService/None", "", &response).error_code(),
            grpc::UNIMPLEMENTED);
}

// Fails two calls in three, as a replica does that is stopping.
struct FlakyService final : v1::AimingService::Service {
  grpc::Status SolveInterceptBatch(grpc::ServerContext*, const Batch*,
                                   v1::SolveInterceptBatchResponse*) override {
    return ++calls % 3 == 0 ? grpc::Status::OK : grpc::Status(grpc::UNAVAILABLE, "stopping");
  }
  std::atomic<int> calls = 0;
};

TEST(ServiceConfig, OfTheOperationsPageRetriesAsItIsPasted) {
  const std::string page = ReadFile(VORHALT_SOURCE_DIR "/docs/operations.md");
  const std::size_t start = page.find("```json\n", page.find("use this service config")) + 8;
  grpc::ChannelArguments pasted;
  pasted.SetServiceConfigJSON(page.substr(start, page.find("```", start) - start));

  FlakyService service;
  int port = 0;
  const auto flaky = grpc::ServerBuilder()
                         .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
                         .RegisterService(&service)
                         .BuildAndStart();
  const std::string address = "127.0.0.1:" + std::to_string(port);
  EXPECT_TRUE(Connection(address, grpc::InsecureChannelCredentials(), pasted).Solve({}).ok());
  EXPECT_EQ(service.calls, 3);
  EXPECT_EQ(Connection(address).Solve({}).error_code(), grpc::UNAVAILABLE);

  const ServerProcess server;
  const Connection real(server.address(), grpc::InsecureChannelCredentials(), pasted);
  EXPECT_TRUE(real.Solve(CannonBatch(1)).ok());
}

}  // namespace
}  // namespace vorhalt::test
