// Single requests, solved as the rows of one group.
#ifndef VORHALT_TESTS_SUPPORT_SHOT_BATCH_H_
#define VORHALT_TESTS_SUPPORT_SHOT_BATCH_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "vorhalt/batch.h"
#include "vorhalt/intercept.h"

namespace vorhalt::test {

// What a batch says about one shot.
struct RowAnswer {
  Outcome outcome = Outcome::kUnspecified;
  Vec3 direction = {};
  double flight_time = 0;
  Vec3 launch_position = {};
  Vec3 launch_velocity = {};
  double launch_time = 0;

  // Unlike ==, this tells 0 from -0.
  std::array<std::uint64_t, 12> Bits() const;
};

// The row that stands for a single call's answer, with its first aim.
RowAnswer AsRow(const InterceptAnswer& answer);
RowAnswer AsRow(const ShotAnswer& answer);

Vec3 VectorInColumn(std::span<const double> column, std::size_t row);

// Takes the world and the weapon from the first shot, and from each shot its shooter's and
// target's motion, its charge and its fire delay. The world must be valid.
class ShotBatch {
 public:
  explicit ShotBatch(std::span<const InterceptRequest> shots);
  // The spans point into this object.
  ShotBatch(const ShotBatch&) = delete;
  ShotBatch& operator=(const ShotBatch&) = delete;

  [[nodiscard]] std::optional<Error> Solve(Selection selection);
  // Before the first Solve: kUnspecified and NaN.
  RowAnswer Row(std::size_t row) const;

  // For changes before Solve.
  ShotGroup& group() { return group_; }
  AimColumns& aims() { return aims_; }

 private:
  PreparedWorld world_;
  std::vector<std::vector<double>> columns_;
  std::vector<Outcome> outcomes_;
  ShotGroup group_;
  AimColumns aims_;
};

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_SUPPORT_SHOT_BATCH_H_
