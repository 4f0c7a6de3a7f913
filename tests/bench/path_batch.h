// The benchmark's vacuum shots, with each target on a path of its own.
#ifndef VORHALT_TESTS_BENCH_PATH_BATCH_H_
#define VORHALT_TESTS_BENCH_PATH_BATCH_H_

#include <cstdint>
#include <vector>

#include "tests/support/shot_batch.h"

namespace vorhalt::test {

class PathBatch {
 public:
  static constexpr int kPoints = 16;

  // Solves once, and checks the answers.
  explicit PathBatch(int rows);

  // Asks for directions and flight times. Returns false if a row was refused.
  bool Solve();

  // Whether each verdict is the reference's, and each aim is the earliest and hits.
  bool is_right() const { return right_; }
  double hit_share() const { return hit_share_; }

 private:
  std::vector<InterceptRequest> shots_;
  std::vector<TimedPath> paths_;
  std::vector<std::int32_t> path_indices_;
  ShotBatch batch_;
  bool right_ = false;
  double hit_share_ = 0;
};

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_BENCH_PATH_BATCH_H_
