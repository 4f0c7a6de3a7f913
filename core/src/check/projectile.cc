#include "check/projectile.h"

#include <cstddef>
#include <string>

#include "check/bounce.h"
#include "vorhalt/limits.h"

namespace vorhalt::internal {
namespace {

void CheckMotor(const Motor& motor, Checker& check) {
  check.Range("weapon.projectile.motor.acceleration", motor.acceleration, kMinMuzzleSpeed,
              kMaxAcceleration);
  check.Range("weapon.projectile.motor.burn_time", motor.burn_time, kMinTime, kMaxTime);
}

void CheckDragCurve(const DragCurve& curve, Checker& check) {
  constexpr char kAirspeeds[] = "weapon.projectile.drag_curve.airspeeds";
  constexpr char kFactors[] = "weapon.projectile.drag_curve.factors";
  const auto& [airspeeds, factors] = curve;
  if (airspeeds.size() > kMaxTableRows) {
    check.Fail(kAirspeeds, "holds " + std::to_string(airspeeds.size()) + " values; the limit is " +
                               Text(kMaxTableRows));
  } else if (factors.size() != airspeeds.size()) {
    check.Fail(kFactors, "holds " + std::to_string(factors.size()) +
                             " values; it needs one for each of the " +
                             std::to_string(airspeeds.size()) + " airspeeds");
  }
  for (std::size_t i = 0; i < airspeeds.size() && check.ok(); ++i) {
    if (!(airspeeds[i] >= 0 && airspeeds[i] <= kMaxSpeed)) {
      check.Range(Indexed(kAirspeeds, i), airspeeds[i], 0, kMaxSpeed);
    } else if (i > 0 && airspeeds[i] <= airspeeds[i - 1]) {
      check.Fail(Indexed(kAirspeeds, i), "is " + Text(airspeeds[i]) +
                                             "; airspeeds must rise, so it must be above " +
                                             Text(airspeeds[i - 1]));
    } else if (!(factors[i] >= 0 && factors[i] <= kMaxDragMultiple)) {
      check.Range(Indexed(kFactors, i), factors[i], 0, kMaxDragMultiple);
    }
  }
}

void CheckSpin(const Spin& spin, const Scene& scene, Checker& check) {
  check.Range("weapon.projectile.spin.backspin", spin.backspin, -kMaxSpin, kMaxSpin);
  check.Range("weapon.projectile.spin.sidespin", spin.sidespin, -kMaxSpin, kMaxSpin);
  check.Range("weapon.projectile.spin.decay", spin.decay, 0, kMaxDamping);
  if (scene.compass().up().z == 0) {
    check.InPlane("weapon.projectile.spin.sidespin", spin.sidespin);
  } else {
    check.InPlane("weapon.projectile.spin.backspin", spin.backspin);
  }
}

// A force that is held for a cycle h pushes along a tangent, so a turn at the rate w also lengthens
// the velocity, by about (w h)^2 / 2 of itself. Unless something takes that away again, the speed
// grows exponentially.
void CheckSteppedSpin(const FlightModel& model, const StepRule& rule, Checker& check) {
  constexpr double kLargestTurn = 0.5;
  // The logarithm of the factor by which the speed may grow.
  constexpr double kLargestGrowth = 20;
  const VaryingForces& forces = model.varying;
  const double cycle = rule.cycle_time();
  const double growth_rate = Square(forces.most_turn) * cycle / 2 - model.braking();
  const double duration = model.max_time * DecayOver(2 * forces.spin.decay * model.max_time).first;
  const bool held = rule.cap > 0 || model.drag * forces.least_drag_multiple > 0;
  if (forces.most_turn * cycle > kLargestTurn) {
    check.Fail("weapon.projectile.spin",
               "turns the velocity at " + RoughText(forces.most_turn) +
                   " radians a second, too fast for a force that is set every " + RoughText(cycle) +
                   " s; the limit is " + RoughText(kLargestTurn / cycle));
  } else if (!held && growth_rate * duration > kLargestGrowth) {
    check.Fail("weapon.projectile.max_flight_time",
               "is " + Text(model.max_time) + ", in which steps of " + RoughText(cycle) +
                   " s would let this spin speed the shot up without bound; the limit is " +
                   RoughText(kLargestGrowth / growth_rate) + " s without drag or a cap");
  }
}

}  // namespace

void CheckProjectile(const Projectile& projectile, const Scene& scene, Checker& check) {
  check.Range("weapon.projectile.mass", projectile.mass, 0, kMaxMass);
  check.Range("weapon.projectile.drag_factor", projectile.drag_factor, 0,
              kMaxDragPerMass * kMaxMass);
  if (projectile.drag_factor > 0 && projectile.mass == 0) {
    check.Fail("weapon.projectile.mass", "is 0 or missing; it is required with a drag_factor");
  } else if (projectile.drag_factor > kMaxDragPerMass * projectile.mass) {
    check.Fail("weapon.projectile.drag_factor", "is " + Text(projectile.drag_factor) +
                                                    "; it may be at most " + Text(kMaxDragPerMass) +
                                                    " times the mass of " + Text(projectile.mass));
  }
  check.Range("weapon.projectile.linear_damping", projectile.linear_damping, 0, kMaxDamping);
  if (projectile.max_speed.value_or(0) != 0) {
    check.Range("weapon.projectile.max_speed", projectile.max_speed, kMinMuzzleSpeed, kMaxSpeed);
  }
  if (projectile.max_speed && !scene.stepping()) {
    check.Fail("weapon.projectile.max_speed",
               "is " + Text(*projectile.max_speed) + "; a speed cap needs world.stepping");
  }
  check.Range("weapon.projectile.radius", projectile.radius, 0, kMaxLength);
  check.Range("weapon.projectile.max_flight_time", projectile.max_flight_time, kMinTime, kMaxTime);
  const double scale = projectile.gravity_scale;
  check.Range("weapon.projectile.gravity_scale", scale, -kMaxGravityScale, kMaxGravityScale);
  if (scale != 1 && !check.Fits(scene.gravity() * scale, kMaxAcceleration)) {
    check.Fail("weapon.projectile.gravity_scale",
               "is " + Text(scale) + "; each part of the gravity that it gives must be within " +
                   Text(kMaxAcceleration));
  }
  if (projectile.motor) CheckMotor(*projectile.motor, check);
  CheckDragCurve(projectile.drag_curve, check);
  if (projectile.spin != Spin{}) CheckSpin(projectile.spin, scene, check);
  if (projectile.bounce) CheckBounce(*projectile.bounce, scene, check);
  check.Range("weapon.projectile.fuse_time", projectile.fuse_time, kMinTime, kMaxTime);
  check.Range("weapon.projectile.blast_radius", projectile.blast_radius, 0, kMaxLength);
}

void CheckModel(const FlightModel& model, Checker& check) {
  if (model.is_parabola()) return;
  if (model.rule && !(model.cycle.keep > 0)) {
    check.Fail("weapon.projectile.linear_damping",
               "is " + Text(model.damping) + ", which stops the shot within one step of " +
                   RoughText(model.rule->step) +
                   " s; it must be below 1 / step, and for Bullet below 1");
  }
  if (model.rule && model.varying.most_turn > 0) CheckSteppedSpin(model, *model.rule, check);
  // A continuous flight's steps are as short as its drag and damping are quick.
  const double steps_a_second = model.rule ? 1 / model.rule->step
                                           : model.damping +
                                                 2 * model.most_drag() * model.terminal_airspeed +
                                                 model.varying.most_turn;
  const char* forces = model.varies() ? "drag, damping and spin" : "drag_factor and linear_damping";
  if (model.max_time * steps_a_second > kMaxSteps) {
    check.Fail("weapon.projectile.max_flight_time",
               "is " + Text(model.max_time) + ", which takes " +
                   RoughText(model.max_time * steps_a_second) + " steps with this " +
                   (model.rule ? "world.stepping" : forces) + "; the limit is " + Text(kMaxSteps) +
                   " steps, or " + RoughText(kMaxSteps / steps_a_second) + " s");
  }
}

// A push along a velocity that starts at zero turns at once to wherever any other force points.
void CheckStartFromRest(const FlightModel& model, Checker& check) {
  const VaryingForces& forces = model.varying;
  const bool falls = model.gravity != Vec3{} && !forces.ignores_gravity;
  if (model.rule || !forces.along_velocity || !(falls || forces.most_wind > 0)) return;
  check.Fail("weapon.projectile.motor.along_velocity",
             "is set for a shot that starts at rest, so gravity or wind alone would decide where "
             "it goes; give a weapon.muzzle_speed above 0, or the game's world.stepping");
}

}  // namespace vorhalt::internal
