#include "client/src/secrets.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <openssl/err.h>
#include <openssl/pem.h>

#include <algorithm>
#include <memory>
#include <sstream>

#include "client/src/read_file.h"

namespace vorhalt::internal {
namespace {

// A server takes 8 KiB of metadata in all.
constexpr std::size_t kMaxTokenSize = 4096;

// The first PEM object of the kind that `parse` takes.
template <typename T, typename Parse>
Result<std::shared_ptr<T>> ReadPem(const char* field, const std::string& path, Parse parse,
                                   void (*release)(T*), const char* kind) {
  const Result<std::string> text = ReadFile(field, path);
  if (!text.ok()) return text.error();
  const std::shared_ptr<BIO> input(BIO_new_mem_buf(text->c_str(), -1), BIO_free);
  // OpenSSL would ask for a password on the terminal.
  const auto no_password = [](char*, int, int, void*) { return -1; };
  std::shared_ptr<T> object(parse(input.get(), nullptr, no_password, nullptr), release);
  ERR_clear_error();
  if (object == nullptr) return FileError(field, path, absl::StrCat("holds no ", kind));
  return object;
}

Result<std::shared_ptr<X509>> ReadCertificate(const char* field, const std::string& path) {
  return ReadPem(field, path, PEM_read_bio_X509, X509_free, "PEM certificate");
}

}  // namespace

std::optional<Error> CheckTlsFiles(const ClientOptions& options) {
  if (!options.tls_ca_file.empty()) {
    const auto authority = ReadCertificate("tls_ca_file", options.tls_ca_file);
    if (!authority.ok()) return authority.error();
  }
  if (options.tls_cert_file.empty() && options.tls_key_file.empty()) return std::nullopt;
  if (options.tls_key_file.empty()) return Error{"tls_key_file", "is required with tls_cert_file"};
  if (options.tls_cert_file.empty()) return Error{"tls_cert_file", "is required with tls_key_file"};
  const auto certificate = ReadCertificate("tls_cert_file", options.tls_cert_file);
  if (!certificate.ok()) return certificate.error();
  const auto key = ReadPem("tls_key_file", options.tls_key_file, PEM_read_bio_PrivateKey,
                           EVP_PKEY_free, "PEM private key without a password");
  if (!key.ok()) return key.error();
  if (X509_check_private_key(certificate->get(), key->get()) == 1) return std::nullopt;
  ERR_clear_error();
  return FileError("tls_key_file", options.tls_key_file,
                   absl::StrCat("is not the key of \"", options.tls_cert_file, "\""));
}

Result<std::string> ReadToken(const std::string& token_file) {
  const Result<std::string> text = ReadFile("token_file", token_file);
  if (!text.ok()) return text.error();
  for (absl::string_view line : absl::StrSplit(absl::StripPrefix(*text, "\xEF\xBB\xBF"), '\n')) {
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.front() == '#') continue;
    if (line.size() <= kMaxTokenSize && std::ranges::all_of(line, absl::ascii_isgraph)) {
      return std::string(line);
    }
    return FileError("token_file", token_file,
                     absl::StrCat("holds a bad token; it must be at most ", kMaxTokenSize,
                                  " printable ASCII characters without a space"));
  }
  return FileError("token_file", token_file, "holds no token");
}

}  // namespace vorhalt::internal
