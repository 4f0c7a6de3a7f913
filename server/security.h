// Loads the TLS and token files that the options name, and reloads them when they change.
#ifndef VORHALT_SERVER_SECURITY_H_
#define VORHALT_SERVER_SECURITY_H_

#include <absl/status/status.h>

#include <memory>
#include <optional>
#include <vector>

#include "server/metrics.h"
#include "server/options.h"
#include "server/tls.h"
#include "server/tokens.h"
#include "server/watched_files.h"

namespace vorhalt::server {

class Security {
 public:
  explicit Security(const Options& options);

  // Reads the files for the first time.
  absl::Status Load();
  // Loads the files that have changed. Bad ones are logged, and the last good ones stay in use.
  void Reload(const Metrics& metrics);

  // The credentials for the gRPC port, with TLS or without. Call it once, after Load.
  std::shared_ptr<grpc::ServerCredentials> MakeCredentials();
  // Null if calls need no token.
  const Tokens* tokens() const { return tokens_ ? &*tokens_ : nullptr; }
  // In seconds since 1970, or 0 without TLS.
  double CertificateExpiry() const;

 private:
  absl::Status TakeTls(const std::vector<std::string>& texts);
  absl::Status TakeTokens(const std::vector<std::string>& texts);

  std::optional<Tls> tls_;
  std::optional<Tokens> tokens_;
  std::vector<std::pair<Secret, WatchedFiles>> files_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_SECURITY_H_
