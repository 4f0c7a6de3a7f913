// gRPC's reflection service, as v1 and as v1alpha, whose messages are the same on the wire. gRPC's
// own has no v1 in release 1.51, and cannot list the methods of a generic service.
#ifndef VORHALT_SERVER_REFLECTION_H_
#define VORHALT_SERVER_REFLECTION_H_

#include <atomic>
#include <string>
#include <vector>

#include "server/calls.h"
#include "server/transfer_monitor.h"

namespace vorhalt::server {

class Reflection {
 public:
  // It lists `services`, health and itself.
  Reflection(TransferMonitor& transfers, std::vector<std::string> services);

  static bool Serves(const std::string& path);
  RawStream* Serve(grpc::CallbackServerContext* context);

 private:
  class Session;

  TransferMonitor& transfers_;
  std::vector<std::string> services_;
  std::atomic<int> sessions_ = 0;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_REFLECTION_H_
