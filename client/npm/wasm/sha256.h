// The hash that names a level. The browser's own is asynchronous, and absent from pages on HTTP.
#ifndef VORHALT_CLIENT_NPM_WASM_SHA256_H_
#define VORHALT_CLIENT_NPM_WASM_SHA256_H_

#include <string>
#include <string_view>

namespace vorhalt::wasm {

// In 64 hex digits of lower case.
std::string Sha256(std::string_view data);

}  // namespace vorhalt::wasm

#endif  // VORHALT_CLIENT_NPM_WASM_SHA256_H_
