// The flights of all aims in a narrow cone, interpolated between six of them. It spares a scattered
// shot a flight of its own.
#ifndef VORHALT_CHANCE_FLIGHT_FAN_H_
#define VORHALT_CHANCE_FLIGHT_FAN_H_

#include <array>
#include <optional>
#include <vector>

#include "base/budget.h"
#include "collide/shot.h"
#include "math/matrix.h"

namespace vorhalt::internal {

// With (u, v) the aim's part across the cone's axis, scaled to the unit disc, the position at any
// time is a quadratic in u and v. Positions and times count from the pivot at the launch.
class FlightFan {
 public:
  // 1, u, v, u^2, v^2 and u v.
  using Terms = std::array<double, 6>;

  // For aims within `degrees` of the launch's, up to `horizon` seconds. Empty if one of two further
  // flights on the cone's rim is more than `tolerance` from its interpolation.
  static std::optional<FlightFan> Create(const Shot& shot, const Launch& launch, double degrees,
                                         double horizon, double tolerance, Budget& budget);

  // Empty outside the cone.
  std::optional<Terms> TermsOf(const Vec3& direction) const;

  // The piece that contains `time`. The last one has no end.
  Piece PieceAt(const Terms& terms, double time) const;

  // The least and the most velocity along a unit vector, over all its aims and times.
  Span SpeedsAlong(const Vec3& axis) const;

 private:
  static constexpr int kPieces = 48;

  FlightFan(const Vec3& direction, double degrees, double horizon);

  Vec3 DirectionAt(double u, double v) const;

  Matrix axes_;
  // The sine of the cone's half angle.
  double rim_;
  double piece_time_;
  // For each piece, the factors on the terms.
  std::vector<std::array<Motion, 6>> factors_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_FLIGHT_FAN_H_
