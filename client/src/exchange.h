// One batch, between the thread that collects it and the thread that talks to the service.
#ifndef VORHALT_CLIENT_SRC_EXCHANGE_H_
#define VORHALT_CLIENT_SRC_EXCHANGE_H_

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "client/src/solutions.h"
#include "vorhalt/client.h"

namespace vorhalt::internal {

using Clock = Client::Clock;

struct Settlement {
  Source source = Source::kLate;
  // With kService alone.
  Solutions solutions = {};
};

class Exchange {
 public:
  Exchange(InterceptBatch batch, Clock::time_point deadline)
      : batch_(std::move(batch)), deadline_(deadline) {}

  const InterceptBatch& batch() const { return batch_; }
  Clock::time_point deadline() const { return deadline_; }

  // Says who solves the batch; `solutions` come with kService. Only the first call counts, and the
  // others return false.
  bool Settle(Source source, Solutions solutions = {}) {
    {
      const std::lock_guard lock(mutex_);
      if (answers_) return false;
      answers_ = {source, std::move(solutions)};
    }
    settled_.notify_one();
    return true;
  }

  // Unset until the batch is settled.
  std::optional<Source> source() const {
    const std::lock_guard lock(mutex_);
    return answers_ ? std::optional(answers_->source) : std::nullopt;
  }
  bool settled() const { return source().has_value(); }

  void WaitUntilSettled(Clock::time_point limit) {
    std::unique_lock lock(mutex_);
    settled_.wait_until(lock, limit, [&] { return answers_.has_value(); });
  }

  // A batch that is not settled yet is late.
  Settlement Take() {
    Settle(Source::kLate);
    const std::lock_guard lock(mutex_);
    return std::move(*answers_);
  }

 private:
  const InterceptBatch batch_;
  const Clock::time_point deadline_;
  mutable std::mutex mutex_;
  std::condition_variable settled_;
  std::optional<Settlement> answers_;
};

// A batch that is to be sent or has no reply yet.
struct Parcel {
  // Null unless somebody still waits for the service's answer.
  std::shared_ptr<Exchange> Wanted(Clock::time_point now) const {
    std::shared_ptr<Exchange> held = exchange.lock();
    return held != nullptr && !held->settled() && now < deadline ? held : nullptr;
  }

  void Settle(Source source) const {
    if (const std::shared_ptr<Exchange> held = exchange.lock()) held->Settle(source);
  }

  std::weak_ptr<Exchange> exchange = {};
  Clock::time_point deadline = {};
  // The batch's level, and as much of its world as a server needs to accept that. It is kept here
  // because the batch may be gone by the time that a replica asks for its level.
  World world = {};
  // It has no batch, and carries the level's data.
  bool is_upload = false;
  // How often it was sent: to a replica that lacked its level, and otherwise.
  int misses = 0;
  int attempts = 0;
  // Of the last attempt.
  std::int64_t tick = 0;
  Clock::time_point sent = {};
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CLIENT_SRC_EXCHANGE_H_
