// The bound on one search. It counts and reads no clock, so that a request has one answer.
#ifndef VORHALT_BASE_BUDGET_H_
#define VORHALT_BASE_BUDGET_H_

#include <cstdint>

namespace vorhalt::internal {

// Work is counted in steps of a trial flight, and all else is weighed against that by its cost.
// tests/fuzz/worst_bench.cc measures how long it takes to spend this much.
inline constexpr std::int64_t kMaxWork = 24'000'000;

class Budget {
 public:
  explicit Budget(std::int64_t limit = kMaxWork) : left_(limit) {}
  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;

  void Spend(std::int64_t work) { left_ -= work; }
  void Exhaust() { left_ = -1; }
  // From then on, whatever was given this Work has stopped short.
  bool spent() const { return left_ < 0; }

 private:
  std::int64_t left_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_BASE_BUDGET_H_
