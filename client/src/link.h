// The client's connection to the service. A thread of its own does all that involves gRPC, so that
// no caller can be held up by the network.
#ifndef VORHALT_CLIENT_SRC_LINK_H_
#define VORHALT_CLIENT_SRC_LINK_H_

#include <absl/status/status.h>
#include <google/protobuf/message.h>

#include <chrono>
#include <future>
#include <memory>
#include <string>
#include <thread>

#include "client/src/channel.h"
#include "client/src/exchange.h"

namespace vorhalt::internal {

class Link {
 public:
  Link(const ClientOptions& options, const std::shared_ptr<grpc::Channel>& channel);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  // The exchange is settled when the service answers or is known not to. The link holds it weakly.
  void Send(const std::shared_ptr<Exchange>& exchange);

  // One unary call of AimingService.
  absl::Status Call(const std::string& method, const google::protobuf::Message& request,
                    google::protobuf::Message* response, Clock::time_point deadline);

  bool WaitForService(std::chrono::milliseconds timeout);

  // Fills stale_replies and last_failure.
  void Report(ClientStats& stats) const;

 private:
  class Loop;

  std::shared_ptr<Loop> loop_;
  std::future<void> ended_;
  std::thread thread_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CLIENT_SRC_LINK_H_
