// A box of elevations, yaws and flight times, and what samples of the miss say about it. The miss
// is the vector from the target to the shot, so an arc is a zero of it.
#ifndef VORHALT_SOLVE_VARYING_CELL_H_
#define VORHALT_SOLVE_VARYING_CELL_H_

#include <array>
#include <optional>

#include "math/matrix.h"

namespace vorhalt::internal {

// The three sides of a box.
inline constexpr int kElevation = 0;
inline constexpr int kYaw = 1;
inline constexpr int kTime = 2;

// The miss at both ends and in the middle of each side: 27 samples.
class CellSamples {
 public:
  // From 0 to 2 along each side.
  using Index = std::array<int, 3>;

  Vec3& operator[](const Index& index) { return misses_[9 * index[0] + 3 * index[1] + index[2]]; }
  const Vec3& middle() const { return misses_[13]; }

  // Calls visit(index) for each sample.
  template <typename Visit>
  static void ForEach(const Visit& visit) {
    for (int i = 0; i < 27; ++i) visit(Index{i / 9, i / 3 % 3, i % 3});
  }

 private:
  friend class CellShape;

  std::array<Vec3, 27> misses_;
};

class CellShape {
 public:
  // `samples` must outlive it.
  explicit CellShape(const CellSamples& samples);

  // A distance that the miss is estimated to exceed all through the box. Zero or less: it may
  // vanish.
  double Clearance() const;

  // The most that the miss changes from the middle to an end, along any side.
  double size() const;
  // The side whose halving tells most.
  int SideToHalve() const;

  // Where the miss is so nearly linear that it has at most one zero in and near the box.
  struct LinearZero {
    // From the middle, in half sides.
    Vec3 place = {};
    // A change of the miss up to this leaves it as nearly linear.
    double slack = 0;
  };
  std::optional<LinearZero> FindLinearZero() const;

 private:
  // Of the nine lines of three samples along one side.
  struct Side {
    std::array<Vec3, 9> second_differences;
    // The mean change from the middle to an end.
    Vec3 slope;
    // The largest such change, the largest second difference, and the error of a parabola.
    double size = 0;
    double bend = 0;
    double doubt = 0;
  };

  double ClearanceAlong(const Vec3& axis) const;

  const CellSamples& samples_;
  std::array<Side, 3> sides_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_SOLVE_VARYING_CELL_H_
