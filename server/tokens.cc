#include "server/tokens.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <utility>

namespace vorhalt::server {

Tokens::Digest Tokens::DigestOf(std::string_view token) {
  Digest digest = {};
  // If hashing failed, every digest would be zeros and any token would match. Stopping is safer.
  if (SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), digest.data()) ==
      nullptr) {
    std::abort();
  }
  return digest;
}

absl::Status Tokens::Replace(std::string_view text) {
  std::vector<Digest> digests;
  int number = 0;
  // Some editors begin a file with the UTF-8 byte order mark.
  const absl::string_view lines = absl::StripPrefix({text.data(), text.size()}, "\xEF\xBB\xBF");
  for (absl::string_view line : absl::StrSplit(lines, '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.front() == '#') continue;
    if (!std::ranges::all_of(line, absl::ascii_isgraph)) {
      return absl::InvalidArgumentError(
          absl::StrCat("line ", number,
                       " of --token_file is no token; it must be printable ASCII without a space"));
    }
    digests.push_back(DigestOf({line.data(), line.size()}));
  }
  const std::lock_guard lock(mutex_);
  digests_ = std::move(digests);
  return absl::OkStatus();
}

int Tokens::size() const {
  const std::shared_lock lock(mutex_);
  return static_cast<int>(digests_.size());
}

absl::Status Tokens::Check(std::string_view header) const {
  constexpr absl::string_view kScheme = "Bearer ";
  if (!absl::StartsWithIgnoreCase({header.data(), header.size()}, kScheme)) {
    return absl::UnauthenticatedError(
        "the call has no token; send the header 'authorization: Bearer TOKEN'");
  }
  const Digest given = DigestOf(header.substr(kScheme.size()));
  int matches = 0;
  const std::shared_lock lock(mutex_);
  for (const Digest& digest : digests_) {
    matches += static_cast<int>(CRYPTO_memcmp(digest.data(), given.data(), given.size()) == 0);
  }
  return matches > 0 ? absl::OkStatus() : absl::UnauthenticatedError("the token is not accepted");
}

}  // namespace vorhalt::server
