#include "server/tls.h"

#include <absl/strings/str_cat.h>
#include <grpc/grpc.h>
#include <grpc/grpc_security.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/version_info.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <ctime>
#include <vector>

#if __has_include(<grpc/credentials.h>)
#include <grpc/credentials.h>
#endif

namespace vorhalt::server {
namespace {

// Wraps credentials from gRPC's C interface. Only that interface takes a callback that supplies the
// current certificate.
#if GRPC_CPP_VERSION_MINOR >= 64
class CoreCredentials : public grpc::ServerCredentials {
 public:
  explicit CoreCredentials(grpc_server_credentials* core) : ServerCredentials(core) {}
};
#else
class CoreCredentials : public grpc::ServerCredentials {
 public:
  explicit CoreCredentials(grpc_server_credentials* core) : core_(core) {}
  ~CoreCredentials() override { grpc_server_credentials_release(core_); }

 private:
  void SetAuthMetadataProcessor(const std::shared_ptr<grpc::AuthMetadataProcessor>&) override {}
  int AddPortToServer(const std::string& address, grpc_server* server) override {
    return grpc_server_add_http2_port(server, address.c_str(), core_);
  }

  grpc_server_credentials* core_;
};
#endif

// OpenSSL would otherwise ask for a password on the terminal.
int NoPassword(char*, int, int, void*) { return -1; }

std::shared_ptr<BIO> OpenText(const std::string& text) {
  return {BIO_new_mem_buf(text.c_str(), -1), BIO_free};
}

// Every PEM certificate in `text`, or none if any of them is damaged.
std::vector<std::shared_ptr<X509>> ReadCertificates(const std::string& text) {
  std::vector<std::shared_ptr<X509>> certificates;
  const std::shared_ptr<BIO> input = OpenText(text);
  while (X509* next = PEM_read_bio_X509(input.get(), nullptr, NoPassword, nullptr)) {
    certificates.emplace_back(next, X509_free);
  }
  // The loop always ends with an error. NO_START_LINE is the end of the text; any other is damage.
  if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) certificates.clear();
  ERR_clear_error();
  return certificates;
}

// An error that adds OpenSSL's last reason to `problem`, if there is one.
absl::Status BadFile(const char* problem) {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  return absl::InvalidArgumentError(reason == nullptr ? problem
                                                      : absl::StrCat(problem, " (", reason, ")"));
}

}  // namespace

absl::Status Tls::Replace(const std::string& chain, const std::string& key,
                          const std::string& client_authorities) {
  const auto certificates = ReadCertificates(chain);
  if (certificates.empty()) return BadFile("--tls_cert_file must hold whole PEM certificates");
  if (mutual_ && ReadCertificates(client_authorities).empty()) {
    return BadFile("--tls_client_ca_file must hold whole PEM certificates");
  }
  X509* own = certificates.front().get();
  const std::shared_ptr<EVP_PKEY> own_key(
      PEM_read_bio_PrivateKey(OpenText(key).get(), nullptr, NoPassword, nullptr), EVP_PKEY_free);
  if (!own_key) return BadFile("--tls_key_file must hold a PEM private key without a password");
  if (X509_check_private_key(own, own_key.get()) != 1) {
    return BadFile("--tls_key_file is not the key of the first certificate in --tls_cert_file");
  }
  // Try the certificate now, so that one which OpenSSL rejects does not fail every handshake later.
  const std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  std::tm expiry = {};
  if (SSL_CTX_use_certificate(context.get(), own) != 1 ||
      ASN1_TIME_to_tm(X509_get0_notAfter(own), &expiry) != 1) {
    return BadFile("OpenSSL does not accept the certificate in --tls_cert_file");
  }

  const std::lock_guard lock(mutex_);
  chain_ = chain;
  key_ = key;
  client_authorities_ = client_authorities;
  expiry_ = absl::FromTM(expiry, absl::UTCTimeZone());
  needs_fetch_ = true;
  return absl::OkStatus();
}

absl::Time Tls::expiry() const {
  const std::lock_guard lock(mutex_);
  return expiry_;
}

std::shared_ptr<grpc::ServerCredentials> Tls::MakeCredentials() {
  // gRPC calls this before each handshake, to see whether the certificates have changed.
  const auto fetch = [](void* self, grpc_ssl_server_certificate_config** config) {
    Tls& tls = *static_cast<Tls*>(self);
    const std::lock_guard lock(tls.mutex_);
    if (!tls.needs_fetch_) return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED;
    tls.needs_fetch_ = false;
    const grpc_ssl_pem_key_cert_pair pair = {tls.key_.c_str(), tls.chain_.c_str()};
    // gRPC 1.51 aborts if it is given no authorities, even where it asks no caller for a
    // certificate. The server's own chain then serves as a placeholder.
    const std::string& authorities = tls.mutual_ ? tls.client_authorities_ : tls.chain_;
    *config = grpc_ssl_server_certificate_config_create(authorities.c_str(), &pair, 1);
    return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
  };
  return std::make_shared<CoreCredentials>(grpc_ssl_server_credentials_create_with_options(
      grpc_ssl_server_credentials_create_options_using_config_fetcher(
          mutual_ ? GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY
                  : GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE,
          fetch, this)));
}

}  // namespace vorhalt::server
