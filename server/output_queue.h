// Does output on a thread of its own, so that a full pipe or a hung disk holds up no call.
#ifndef VORHALT_SERVER_OUTPUT_QUEUE_H_
#define VORHALT_SERVER_OUTPUT_QUEUE_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>

namespace vorhalt::server {

class OutputQueue {
 public:
  explicit OutputQueue(std::int64_t max_bytes);
  // Does not wait for the thread, which may be stuck. So a write must own all that it uses.
  ~OutputQueue();

  // Queues a write that holds so many bytes. Returns false, and drops it, if those that are not
  // done would exceed the limit.
  bool Push(std::int64_t bytes, std::function<void()> write);
  // Waits until all are done, but no longer than `timeout`. Safe in a signal handler.
  void Flush(std::chrono::milliseconds timeout) const;

 private:
  struct State;

  const std::int64_t max_bytes_;
  const std::shared_ptr<State> state_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_OUTPUT_QUEUE_H_
