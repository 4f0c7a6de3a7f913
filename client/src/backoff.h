// Keeps a caller from sending to a server that is overloaded, where even a refusal costs about half
// of what a small batch does.
#ifndef VORHALT_CLIENT_SRC_BACKOFF_H_
#define VORHALT_CLIENT_SRC_BACKOFF_H_

#include <absl/status/status.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <grpcpp/client_context.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <random>
#include <string>

namespace vorhalt::internal {

// The pause that a finished unary call's trailer asks for. 0 if it has none.
inline std::chrono::milliseconds PushbackOf(const grpc::ClientContext& context) {
  const auto& trailers = context.GetServerTrailingMetadata();
  const auto trailer = trailers.find("grpc-retry-pushback-ms");
  int pause = 0;
  if (trailer == trailers.end() ||
      !absl::SimpleAtoi(std::string(trailer->second.data(), trailer->second.size()), &pause)) {
    return {};
  }
  return std::chrono::milliseconds(pause);
}

// A refusal for overload starts a pause. If the first call after it is refused too, the next pause
// is twice as long. Any thread may use it.
class Backoff {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Backoff(Clock::duration max_pause) : max_pause_(max_pause) {}

  bool Paused(Clock::time_point now) const {
    const std::lock_guard lock(mutex_);
    return now < resume_;
  }

  // Takes how a call ended that was sent at `sent`, and any pause that the server asked for.
  void Note(const absl::Status& status, Clock::time_point sent, Clock::time_point now,
            Clock::duration pushback = {}) {
    const std::lock_guard lock(mutex_);
    // It was on its way before the last pause, and says nothing of how that worked.
    if (sent < resume_) return;
    if (status.ok()) pause_ = kFirstPause;
    if (!absl::IsResourceExhausted(status) ||
        !absl::StartsWith(status.message(), "the server is overloaded: ")) {
      return;
    }
    const Clock::duration pause = std::min(std::max(pause_, pushback), max_pause_);
    // From half of it to all, so that callers who were refused together do not return together.
    resume_ = now + Clock::duration(
                        std::uniform_int_distribution(pause.count() / 2, pause.count())(random_));
    pause_ = 2 * pause;
  }

  // The same for a batch on a stream, whose refusal names no pause. But it has waited behind the
  // earlier batches, so its round trip shows how long the queue takes.
  void NoteStreamed(const absl::Status& status, Clock::time_point sent, Clock::time_point now) {
    Note(status, sent, now, now - sent);
  }

 private:
  // About a tick, so that one refusal costs a game little more than that.
  static constexpr Clock::duration kFirstPause = std::chrono::milliseconds(20);

  const Clock::duration max_pause_;
  mutable std::mutex mutex_;
  Clock::duration pause_ = kFirstPause;
  Clock::time_point resume_ = Clock::time_point::min();
  std::minstd_rand random_{std::random_device()()};
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CLIENT_SRC_BACKOFF_H_
