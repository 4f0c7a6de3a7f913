// What the single shots of a batch cost, which the batch's own time does not show.
#ifndef VORHALT_TESTS_BENCH_TAIL_H_
#define VORHALT_TESTS_BENCH_TAIL_H_

#include <algorithm>
#include <chrono>
#include <span>
#include <vector>

#include "tests/support/percentile.h"
#include "vorhalt/intercept.h"

namespace vorhalt::test {

// In nanoseconds.
struct Tail {
  double median = 0;
  double p99 = 0;
  double worst = 0;
};

// Makes a `Batch` of each shot alone, and times `solve` on it. Each counts with the best of a few
// tries, which leaves out interruptions, and also cold caches.
template <typename Batch, typename Solve>
Tail TailOf(std::span<const InterceptRequest> shots, const Solve& solve) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> times;
  for (const InterceptRequest& shot : shots) {
    Batch alone({&shot, 1});
    Clock::duration best = Clock::duration::max();
    for (int i = 0; i < 4; ++i) {
      const Clock::time_point start = Clock::now();
      solve(alone);
      best = std::min(best, Clock::now() - start);
    }
    times.push_back(std::chrono::duration<double, std::nano>(best).count());
  }
  return {Percentile(times, 50), Percentile(times, 99), Percentile(times, 100)};
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_BENCH_TAIL_H_
