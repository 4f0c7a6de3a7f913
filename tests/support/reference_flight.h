// The flight of a projectile, written from the definitions and for clarity rather than speed.
#ifndef VORHALT_TESTS_SUPPORT_REFERENCE_FLIGHT_H_
#define VORHALT_TESTS_SUPPORT_REFERENCE_FLIGHT_H_

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "tests/support/reference_forces.h"
#include "vorhalt/shot.h"
#include "vorhalt/trajectory.h"
#include "vorhalt/vec3.h"
#include "vorhalt/world.h"

namespace vorhalt::test {

inline constexpr std::array kIntegrators = {Integrator::kSemiImplicitEuler,
                                            Integrator::kExplicitEuler,
                                            Integrator::kUnreal,
                                            Integrator::kPhysx,
                                            Integrator::kJolt,
                                            Integrator::kBullet,
                                            Integrator::kGodot,
                                            Integrator::kBox2dV2,
                                            Integrator::kBox2dV3,
                                            Integrator::kRapier};

// Three have one of those rules with other defaults. Seeded draws from the list above would change
// if it grew.
inline constexpr std::array kFurtherIntegrators = {Integrator::kHavok, Integrator::kGodotJolt,
                                                   Integrator::kChaos, Integrator::kUnity2d};

// Such as "Box2dV2".
std::string_view IntegratorName(Integrator integrator);

// The forces and the step rule, with the engine's defaults filled in.
struct FlightRules {
  FlightRules(const World& world, const Projectile& projectile);

  double step() const { return frame_time / steps_per_frame; }

  Vec3 gravity;
  Vec3 wind;
  double drag_per_mass = 0;
  double damping = 0;
  // Unset: continuous flight.
  std::optional<Integrator> integrator;
  double frame_time = 1.0 / 60;
  int steps_per_frame = 1;
  // 0: none.
  double max_speed = 0;
};

struct Launch {
  Vec3 position = {};
  Vec3 velocity = {};
  // Of the aim. Unset: along the velocity.
  std::optional<Vec3> direction = {};
};

// `direction` has unit length. The shot leaves after the weapon's fire delay. For a mount that
// moves or a barrel with an offset, see tests/level/reference_turret.h.
Launch LaunchOf(const Shooter& shooter, const Weapon& weapon, const Vec3& direction);

// `time` counts from the state in the request, so it includes any delay. It knows no floors.
Vec3 TargetAt(const Target& target, double time);

// One flight from time 0 to `duration`, through everything: it knows no ground and no obstacle.
// Continuous flight comes from Boost.odeint and is good to about 1e-11 of the path's length.
class ReferenceFlight {
 public:
  ReferenceFlight(const World& world, const Projectile& projectile, const Launch& launch,
                  double duration);

  // With stepping, the velocity is the engine's after its last whole step.
  FlightState At(double time) const;
  Vec3 PositionAt(double time) const { return At(time).position; }
  Vec3 VelocityAt(double time) const { return At(time).velocity; }
  double PathLength(double time) const { return NodeAt(time).length; }

  // From 0 to `duration`. With stepping these are the steps, so the line is the exact path.
  // Continuous flight is cut into `segments` equal times.
  std::vector<FlightState> Polyline(int segments = 2000) const;

 private:
  struct Node {
    double time = 0;
    // From the launch, so that a far origin costs no accuracy.
    Vec3 offset = {};
    Vec3 velocity = {};
    double length = 0;
  };

  void FlySteps();
  void FlyContinuously();
  Node NodeAt(double time) const;

  FlightRules rules_;
  ReferenceForces forces_;
  Vec3 origin_;
  double duration_;
  std::vector<Node> nodes_;
};

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_SUPPORT_REFERENCE_FLIGHT_H_
