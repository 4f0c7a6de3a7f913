// Waiting for something that another thread or process does.
#ifndef VORHALT_TESTS_SUPPORT_EVENTUALLY_H_
#define VORHALT_TESTS_SUPPORT_EVENTUALLY_H_

#include <chrono>
#include <functional>
#include <thread>

namespace vorhalt::test {

// Polls until `condition` holds. Returns false after a minute, to turn a hang into a failure.
inline bool Eventually(const std::function<bool()>& condition,
                       std::chrono::microseconds period = std::chrono::milliseconds(2)) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(period);
  }
  return true;
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_SUPPORT_EVENTUALLY_H_
