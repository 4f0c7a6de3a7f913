// The bearer tokens that the server accepts. It keeps only their hashes, and no message quotes one.
#ifndef VORHALT_SERVER_TOKENS_H_
#define VORHALT_SERVER_TOKENS_H_

#include <absl/status/status.h>

#include <array>
#include <shared_mutex>
#include <string_view>
#include <vector>

namespace vorhalt::server {

class Tokens {
 public:
  // Replaces the tokens with those in the text of a token file: one a line, apart from blank lines
  // and those that start with #. After an error nothing has changed.
  absl::Status Replace(std::string_view text);
  int size() const;

  // Checks the value of the authorization header. It compares with every token in constant time, so
  // that timing reveals nothing about them.
  absl::Status Check(std::string_view header) const;

 private:
  using Digest = std::array<unsigned char, 32>;

  static Digest DigestOf(std::string_view token);

  mutable std::shared_mutex mutex_;
  std::vector<Digest> digests_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_TOKENS_H_
