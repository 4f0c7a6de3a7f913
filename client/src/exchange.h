// One batch, between the thread that collects it and the thread that talks to the service.
#ifndef VORHALT_CLIENT_SRC_EXCHANGE_H_
#define VORHALT_CLIENT_SRC_EXCHANGE_H_

#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "vorhalt/client.h"

namespace vorhalt::internal {

using Clock = Client::Clock;

class Exchange {
 public:
  Exchange(InterceptBatch batch, Clock::time_point deadline)
      : batch_(std::move(batch)), deadline_(deadline) {}

  const InterceptBatch& batch() const { return batch_; }
  Clock::time_point deadline() const { return deadline_; }

  // Says who solves the batch; `shots` come with kService. Only the first call counts, and the
  // others return false.
  bool Settle(Source source, std::vector<ShotAnswer> shots = {}) {
    {
      const std::lock_guard lock(mutex_);
      if (answers_) return false;
      answers_ = {.shots = std::move(shots), .source = source};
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
  BatchAnswers Take() {
    Settle(Source::kLate);
    const std::lock_guard lock(mutex_);
    return std::move(*answers_);
  }

 private:
  const InterceptBatch batch_;
  const Clock::time_point deadline_;
  mutable std::mutex mutex_;
  std::condition_variable settled_;
  std::optional<BatchAnswers> answers_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CLIENT_SRC_EXCHANGE_H_
