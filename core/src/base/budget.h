// The count of work that bounds every search. It reads no clock, so a request has one answer on
// every machine.
#ifndef VORHALT_BASE_BUDGET_H_
#define VORHALT_BASE_BUDGET_H_

#include <atomic>
#include <cstdint>
#include <limits>

namespace vorhalt::internal {

// Work is counted in steps of a stepped trial flight, and everything else is weighed against that
// by its cost. This much is allowed to one stage of a call, such as judging the arcs or searching
// for a lob. `./dev bench worst` measures how long it takes to spend.
inline constexpr std::int64_t kMaxWork = 24'000'000;

// A call has one Budget. Each of its stages takes an allowance from that, so that a stage which
// runs out leaves the next one its own. A loop that can run for long asks spent() in every round.
class Budget {
 public:
  // For a whole call. `cancel` may be null. Once it is true, this and every allowance are spent.
  explicit Budget(const std::atomic<bool>* cancel) : cancel_(cancel) {}

  // An allowance of `limit`. What it uses is added to `whole` when it ends.
  Budget(Budget& whole, std::int64_t limit)
      : whole_(&whole), cancel_(whole.cancel_), limit_(limit) {}

  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;
  ~Budget() {
    if (whole_ != nullptr) whole_->Spend(used_);
  }

  void Spend(std::int64_t work) { used_ += work; }
  // For a search that has reached some other limit of its own.
  void Exhaust() { limit_ = -1; }

  std::int64_t used() const { return used_; }
  bool cancelled() const { return cancel_ != nullptr && cancel_->load(std::memory_order_relaxed); }
  // Once this is true, whatever was given the budget has stopped early, and proves nothing.
  bool spent() const { return used_ > limit_ || cancelled(); }

 private:
  Budget* whole_ = nullptr;
  const std::atomic<bool>* cancel_;
  std::int64_t limit_ = std::numeric_limits<std::int64_t>::max();
  std::int64_t used_ = 0;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_BASE_BUDGET_H_
