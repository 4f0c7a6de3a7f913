// The server's certificate, its key, and the authorities for callers, all replaceable as it runs.
// gRPC's own file watcher is not used: it loads a certificate and a key that do not match, as
// happens while they are being replaced, and then fails every handshake.
#ifndef VORHALT_SERVER_TLS_H_
#define VORHALT_SERVER_TLS_H_

#include <absl/status/status.h>
#include <absl/time/time.h>

#include <memory>
#include <mutex>
#include <string>

namespace grpc {
class ServerCredentials;
}  // namespace grpc

namespace vorhalt::server {

class Tls {
 public:
  // With `mutual` each caller must show a certificate.
  explicit Tls(bool mutual) : mutual_(mutual) {}

  // The arguments are PEM text. They apply from the next handshake on. After an error nothing has
  // changed.
  absl::Status Replace(const std::string& chain, const std::string& key,
                       const std::string& client_authorities);
  // When the server's own certificate expires.
  absl::Time expiry() const;

  // Call it once, after the first Replace. The credentials refer to this object, which must outlive
  // the server that uses them.
  std::shared_ptr<grpc::ServerCredentials> MakeCredentials();

 private:
  const bool mutual_;
  mutable std::mutex mutex_;
  std::string chain_;
  std::string key_;
  std::string client_authorities_;
  absl::Time expiry_;
  // Set by Replace, and cleared when gRPC has fetched the new certificates.
  bool needs_fetch_ = false;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_TLS_H_
