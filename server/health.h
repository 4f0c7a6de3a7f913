// gRPC's health service. gRPC's own would read requests of any size, unseen by the transfer
// monitor.
#ifndef VORHALT_SERVER_HEALTH_H_
#define VORHALT_SERVER_HEALTH_H_

#include <grpcpp/generic/async_generic_service.h>

#include <mutex>
#include <string>
#include <unordered_set>

#include "server/calls.h"
#include "server/transfer_monitor.h"

namespace vorhalt::server {

class Health {
 public:
  // It answers for "" and for `service`.
  Health(TransferMonitor& transfers, std::string service);

  static bool Serves(const std::string& path);
  RawStream* Serve(grpc::GenericCallbackServerContext* context);

  // For good. Those who watch are told.
  void ReportNotServing();

 private:
  class Session;

  TransferMonitor& transfers_;
  const std::string service_;
  // Guards these two, and the state of every watcher.
  std::mutex mutex_;
  bool serving_ = true;
  std::unordered_set<Session*> watchers_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_HEALTH_H_
