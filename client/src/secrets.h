// The files that hold a client's certificates, key and token. No error quotes their contents.
#ifndef VORHALT_CLIENT_SRC_SECRETS_H_
#define VORHALT_CLIENT_SRC_SECRETS_H_

#include <optional>
#include <string>

#include "vorhalt/client_options.h"
#include "vorhalt/result.h"

namespace vorhalt::internal {

// gRPC would take bad files without a word, and then only fail to connect.
std::optional<Error> CheckTlsFiles(const ClientOptions& options);

Result<std::string> ReadToken(const std::string& token_file);

}  // namespace vorhalt::internal

#endif  // VORHALT_CLIENT_SRC_SECRETS_H_
