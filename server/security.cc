#include "server/security.h"

#include <absl/time/clock.h>
#include <grpcpp/security/server_credentials.h>
#include <spdlog/spdlog.h>

#include <functional>
#include <string>

namespace vorhalt::server {

Security::Security(const Options& options) {
  if (!options.tls_cert_file.empty()) {
    tls_.emplace(!options.tls_client_ca_file.empty());
    files_.emplace_back(Secret::kTls, WatchedFiles({options.tls_cert_file, options.tls_key_file,
                                                    options.tls_client_ca_file},
                                                   std::bind_front(&Security::TakeTls, this)));
  }
  if (!options.token_file.empty()) {
    tokens_.emplace();
    files_.emplace_back(
        Secret::kTokens,
        WatchedFiles({options.token_file}, std::bind_front(&Security::TakeTokens, this)));
  }
}

absl::Status Security::TakeTls(const std::vector<std::string>& texts) {
  if (absl::Status status = tls_->Replace(texts[0], texts[1], texts[2]); !status.ok())
    return status;
  spdlog::log(tls_->expiry() < absl::Now() ? spdlog::level::err : spdlog::level::info,
              "loaded the TLS files; the certificate is valid until {}",
              absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", tls_->expiry(), absl::UTCTimeZone()));
  return absl::OkStatus();
}

absl::Status Security::TakeTokens(const std::vector<std::string>& texts) {
  if (absl::Status status = tokens_->Replace(texts[0]); !status.ok()) return status;
  spdlog::info("loaded the token file; tokens accepted: {}", tokens_->size());
  return absl::OkStatus();
}

absl::Status Security::Load() {
  for (auto& [secret, files] : files_) {
    if (absl::Status status = files.Load(); !status.ok()) return status;
  }
  // An empty file is an error only at start-up. A reload accepts one, since that is the only way to
  // withdraw the last token.
  if (tokens_ && tokens_->size() == 0) {
    return absl::InvalidArgumentError("--token_file holds no token");
  }
  if (tokens_ && !tls_) spdlog::warn("tokens travel in the clear without --tls_cert_file");
  return absl::OkStatus();
}

void Security::Reload(const Metrics& metrics) {
  for (auto& [secret, files] : files_) {
    const std::optional<absl::Status> status = files.Poll();
    if (!status) continue;
    metrics.CountReload(secret, status->ok());
    if (status->ok()) continue;
    spdlog::error("keeping the last good {}: {}", secret == Secret::kTls ? "TLS files" : "tokens",
                  std::string(status->message()));
  }
}

std::shared_ptr<grpc::ServerCredentials> Security::MakeCredentials() {
  return tls_ ? tls_->MakeCredentials() : grpc::InsecureServerCredentials();
}

double Security::CertificateExpiry() const {
  return tls_ ? static_cast<double>(absl::ToUnixSeconds(tls_->expiry())) : 0;
}

}  // namespace vorhalt::server
