#include "server/output_queue.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

namespace vorhalt::server {

struct OutputQueue::State {
  void Run() {
    std::unique_lock lock(mutex);
    for (;;) {
      changed.wait(lock, [this] { return closed || !writes.empty(); });
      if (writes.empty()) return;
      const auto [size, write] = std::move(writes.front());
      writes.pop_front();
      lock.unlock();
      write();
      lock.lock();
      bytes -= size;
      --unfinished;
    }
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::pair<std::int64_t, std::function<void()>>> writes;
  // Both count the write that is running too.
  std::int64_t bytes = 0;
  std::atomic<int> unfinished = 0;
  bool closed = false;
};

OutputQueue::OutputQueue(std::int64_t max_bytes)
    : max_bytes_(max_bytes), state_(std::make_shared<State>()) {
  std::thread([state = state_] { state->Run(); }).detach();
}

OutputQueue::~OutputQueue() {
  const std::lock_guard lock(state_->mutex);
  state_->closed = true;
  state_->changed.notify_one();
}

bool OutputQueue::Push(std::int64_t bytes, std::function<void()> write) {
  const std::lock_guard lock(state_->mutex);
  if (state_->bytes + bytes > max_bytes_) return false;
  state_->bytes += bytes;
  ++state_->unfinished;
  state_->writes.emplace_back(bytes, std::move(write));
  state_->changed.notify_one();
  return true;
}

void OutputQueue::Flush(std::chrono::milliseconds timeout) const {
  const auto end = std::chrono::steady_clock::now() + timeout;
  while (state_->unfinished > 0 && std::chrono::steady_clock::now() < end) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace vorhalt::server
