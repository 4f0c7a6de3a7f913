// The bound on the work of one hit chance.
#ifndef VORHALT_CHANCE_BUDGET_H_
#define VORHALT_CHANCE_BUDGET_H_

#include <cstdint>

namespace vorhalt::internal {

// Counted in pieces of a flight or of a future. All of it takes about a second.
class Budget {
 public:
  void Spend(std::int64_t work) { left_ -= work; }
  void SpendAll() { left_ = -1; }
  bool spent() const { return left_ < 0; }

 private:
  std::int64_t left_ = 50'000'000;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_BUDGET_H_
