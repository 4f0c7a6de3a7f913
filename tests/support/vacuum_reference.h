// The intercept quartic in 113-bit arithmetic.
#ifndef VORHALT_TESTS_SUPPORT_VACUUM_REFERENCE_H_
#define VORHALT_TESTS_SUPPORT_VACUUM_REFERENCE_H_

#include <array>
#include <vector>

#include "vorhalt/intercept.h"

namespace vorhalt::test {

// The promise in vacuum, for both the miss and the margin from grazing.
inline constexpr double kVacuumTolerance = 1e-12;

// Ignores drag, damping, stepping, cover and limits.
class VacuumReference {
 public:
  struct Root {
    double time = 0;
    // The quartic is monotonic from one to the other, so a time between them means this root.
    double after = 0;
    double before = 0;
  };

  explicit VacuumReference(const InterceptRequest& request);

  Outcome outcome() const;
  // The flight times, in order.
  const std::vector<Root>& roots() const { return roots_; }
  // How near the shot is to gaining or losing a root, in the measure of RelativeMiss.
  double margin() const { return margin_; }

  // As a share of the larger of the target's distance and the shot's reach at that time.
  double RelativeMiss(const Vec3& direction, double flight_time) const;

 private:
#ifdef __SIZEOF_FLOAT128__
  using Wide = __float128;
#else
  using Wide = long double;
#endif
  using WideVector = std::array<Wide, 3>;
  class Polynomial;

  Wide Reach(double time) const { return barrel_ + speed_ * time; }

  // The target, relative to the pivot at launch, the inherited velocity and gravity.
  WideVector position_ = {};
  WideVector velocity_ = {};
  WideVector acceleration_ = {};
  Wide speed_;
  Wide barrel_;
  double distance_ = 0;
  bool point_blank_ = false;
  std::vector<Root> roots_;
  double margin_ = 1;
};

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_SUPPORT_VACUUM_REFERENCE_H_
