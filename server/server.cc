#include "server/server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <chrono>

#include "server/service.h"

namespace vorhalt::server {
namespace {

// An open stream or health watch would otherwise hold the shutdown for ever.
constexpr std::chrono::seconds kShutdownGrace(1);

}  // namespace

Server::Server(Metrics& metrics) : service_(MakeAimingService(metrics)) {}

Server::~Server() {
  if (!server_) return;
  server_->GetHealthCheckService()->Shutdown();
  server_->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
}

absl::StatusOr<Address> Server::Start(const Options& options) {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();

  Address bound = options.listen;
  grpc::ServerBuilder builder;
  builder.AddListeningPort(options.listen.ToString(), grpc::InsecureServerCredentials(),
                           &bound.port);
  // Otherwise a second server shares a taken port without a word.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  builder.RegisterService(service_.get());
  server_ = builder.BuildAndStart();
  if (!server_) return CannotListen("--listen", options.listen);
  server_->GetHealthCheckService()->SetServingStatus(kServiceName, true);
  return bound;
}

}  // namespace vorhalt::server
