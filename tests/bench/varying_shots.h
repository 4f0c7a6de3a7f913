// Rockets and spinning balls in the open, each solved as a single call.
#ifndef VORHALT_TESTS_BENCH_VARYING_SHOTS_H_
#define VORHALT_TESTS_BENCH_VARYING_SHOTS_H_

#include <string>
#include <vector>

#include "vorhalt/intercept.h"

namespace vorhalt::test {

class VaryingShots {
 public:
  static std::vector<std::string> Names();

  // Solves once, and checks the answers.
  VaryingShots(const std::string& name, int count);

  // Solves each again, and returns the median of their times in nanoseconds.
  double MedianTime() const;

  // Whether none is undecided, most hit, and each aim does so in the reference's flight.
  bool is_right() const { return right_; }
  double hit_share() const { return hit_share_; }

 private:
  std::vector<InterceptRequest> shots_;
  bool right_ = true;
  double hit_share_ = 0;
};

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_BENCH_VARYING_SHOTS_H_
