// A rate limit that allows bursts.
#ifndef VORHALT_SERVER_TOKEN_BUCKET_H_
#define VORHALT_SERVER_TOKEN_BUCKET_H_

#include <algorithm>
#include <chrono>
#include <utility>

namespace vorhalt::server {

// Not for two threads at once.
class TokenBucket {
 public:
  // It allows `burst` at once, and `per_second` after that.
  TokenBucket(double burst, double per_second) : burst_(burst), per_second_(per_second) {}

  bool Take() {
    const auto now = std::chrono::steady_clock::now();
    const std::chrono::duration<double> passed = now - std::exchange(updated_, now);
    tokens_ = std::min(burst_, tokens_ + per_second_ * passed.count());
    if (tokens_ < 1) return false;
    --tokens_;
    return true;
  }

 private:
  double burst_;
  double per_second_;
  double tokens_ = burst_;
  std::chrono::steady_clock::time_point updated_ = std::chrono::steady_clock::now();
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_TOKEN_BUCKET_H_
