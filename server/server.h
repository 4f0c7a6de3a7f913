// The whole server: it owns the ports, the service and the workers, and starts and stops them.
#ifndef VORHALT_SERVER_SERVER_H_
#define VORHALT_SERVER_SERVER_H_

#include <absl/status/status.h>
#include <grpcpp/server.h>

#include <memory>
#include <thread>

#include "server/calls.h"
#include "server/capture.h"
#include "server/listener.h"
#include "server/metrics.h"
#include "server/options.h"
#include "server/security.h"
#include "server/service.h"

namespace vorhalt::server {

class Server {
 public:
  explicit Server(const Options& options);
  ~Server();

  // Opens the ports and logs their addresses. Call it once.
  absl::Status Start();
  // Reloads changed TLS and token files. To be called a few times a second.
  void RunPeriodicTasks();
  // From here on health checks say NOT_SERVING, while calls are still answered.
  void ReportNotServing();
  // Takes no more calls, ends the streams and waits for the admitted calls, which are cancelled at
  // the shutdown timeout. If a solve is still running shortly after that, this exits the process
  // with 0.
  void Stop();

 private:
  void WatchLoad();
  void WatchLevels();
  absl::Status StartHealth(Address address);
  void MonitorTransfers(const std::stop_token& stop);

  const Options options_;
  Metrics metrics_;
  Security security_;
  // Null without --capture_dir.
  const std::unique_ptr<Capture> capture_;
  Listener listener_;
  Listener health_listener_;
  Backend backend_;
  Service service_;
  Service health_service_;
  std::unique_ptr<grpc::Server> server_;
  // Null without --health_listen.
  std::unique_ptr<grpc::Server> health_server_;
  std::jthread transfer_thread_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_SERVER_H_
