// Accepts the connections of one port, and hands them to gRPC.
//
// gRPC's own listener cannot keep connections below the limit on open files, and in release 1.51 it
// closes the port for good when one accept fails. Nor does it tell what a socket has received.
#ifndef VORHALT_SERVER_LISTENER_H_
#define VORHALT_SERVER_LISTENER_H_

#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "server/metrics.h"
#include "server/options.h"

namespace vorhalt::server {

// Raises the soft limit on open files to the hard one.
void RaiseOpenFileLimit();

class Listener {
 public:
  // Takes ownership of `socket`, which was accepted on `listening_socket`.
  using Handler = std::function<void(int listening_socket, int socket)>;

  // A connection that would leave fewer than `spare_files` to open is closed at once.
  Listener(const Metrics& metrics, int spare_files)
      : metrics_(metrics), spare_files_(spare_files) {}
  ~Listener() { Stop(); }

  // Listens on every address of the host, and fills in a port of 0. Returns false if it cannot.
  bool Bind(Address& address);
  // After Bind: whether only this machine can connect.
  bool loopback_only() const { return loopback_only_; }
  // Calls the handler on a thread of its own, until Stop.
  void Start(Handler handler);
  // Closes the port. The connections stay.
  void Stop();

  // What has arrived on the connection that gRPC calls `peer`. 0 if there is none.
  std::int64_t BytesReceived(const std::string& peer) const;

 private:
  void Accept(int listening_socket, const Handler& handler);

  const Metrics& metrics_;
  const int spare_files_;
  std::vector<int> listening_sockets_;
  bool loopback_only_ = true;
  std::jthread thread_;

  // gRPC closes sockets without a word, so an entry lasts until its number is used again.
  mutable std::mutex mutex_;
  std::unordered_map<std::string, int> socket_of_;
  std::unordered_map<int, std::string> peer_of_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_LISTENER_H_
