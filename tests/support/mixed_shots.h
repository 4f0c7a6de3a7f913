// Everyday shots under each flight model. They use no maths library, so their bits are fixed.
#ifndef VORHALT_TESTS_SUPPORT_MIXED_SHOTS_H_
#define VORHALT_TESTS_SUPPORT_MIXED_SHOTS_H_

#include <array>
#include <optional>
#include <ostream>
#include <string_view>
#include <vector>

#include "tests/support/random.h"
#include "vorhalt/intercept.h"

namespace vorhalt::test {

inline constexpr Vec3 kEarthGravity = {0, -9.81, 0};

struct FlightModel {
  std::string_view name;
  std::optional<Stepping> stepping = {};
  Projectile projectile = {};

  friend std::ostream& operator<<(std::ostream& out, const FlightModel& model) {
    return out << model.name;
  }
};

inline constexpr FlightModel kVacuum = {"Vacuum"};
inline constexpr FlightModel kDamped = {"Damped", {}, {.linear_damping = 0.1}};
inline constexpr FlightModel kDrag = {"Drag", {}, {.mass = 1, .drag_factor = 0.001}};
inline constexpr FlightModel kDampedDrag = {
    "DampedDrag", {}, {.mass = 1, .drag_factor = 0.001, .linear_damping = 0.05}};
inline constexpr FlightModel kStepped = {
    "Stepped", Stepping{Integrator::kBullet}, {.linear_damping = 0.1}};
inline constexpr FlightModel kSteppedDrag = {"SteppedDrag", Stepping{Integrator::kPhysx},
                                             kDrag.projectile};
inline constexpr FlightModel kCapped = {"Capped", Stepping{Integrator::kJolt}, {.max_speed = 80}};
// GCC 12 cannot make this constexpr under its sanitizers.
inline const std::array kFlightModels = {kVacuum,  kDamped,      kDrag,  kDampedDrag,
                                         kStepped, kSteppedDrag, kCapped};

// A gun of 80 m/s at rest in the origin, under Earth's gravity in a light wind. It has no target.
InterceptRequest Gun(const FlightModel& model);

// That gun on moving shooters, against moving targets from `nearest` to `farthest` away. It
// reaches 650 m in vacuum and about 400 m under the other models.
std::vector<InterceptRequest> MixedShots(const FlightModel& model, int count, Random& random,
                                         double nearest = 10, double farthest = 800);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_SUPPORT_MIXED_SHOTS_H_
