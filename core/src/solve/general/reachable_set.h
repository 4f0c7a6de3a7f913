// All shots fired at once form a closed surface, the front, which grows and falls. An aim is a
// moment at which the target crosses it. This reads where the target is with respect to the front,
// and for how long it cannot cross.
#ifndef VORHALT_SOLVE_GENERAL_REACHABLE_SET_H_
#define VORHALT_SOLVE_GENERAL_REACHABLE_SET_H_

#include "dynamics/linear_flight.h"
#include "solve/general/arcs.h"

namespace vorhalt::internal {

// On a sphere's front, as a share of the straight line from the launch.
inline constexpr double kSphereTolerance = 2e-7;
// A step that only just passes the horizon is not trusted to prove that nothing lies before it.
inline constexpr double kHorizonMargin = 1.25;

struct Proximity {
  enum class Place { kOutside, kOnBoundary, kInside, kUnsure };

  Place place = Place::kUnsure;
  // On the front, this may have been moved a little from the time that was asked for.
  double time = 0;
  // The target's distance from the front, negative inside, and how fast that grows.
  double gap = 0;
  double gap_rate = 0;
  // The gap up to which the target is on the front.
  double tolerance = 0;
  // The aim that comes nearest, and about how many radians it may still be off.
  Vec3 direction = {};
  double direction_error = 0;
  // No other crossing comes sooner after `time` than this.
  double safe_step = 0;
};

// What a reading is to serve.
struct ProximityQuery {
  double time = 0;
  // How far the time may be moved, so as to land on the front.
  double leeway = 0;
  // Outside, the safe step then keeps the gap above this, or above three quarters of itself.
  double margin = 0;
};

// A plane with the whole front behind it and the target ahead.
struct SupportPlane {
  // The target's lead over the plane, if that advances as fast as any shot can.
  Parabola lead = {};
  // The lead as it goes until the rule's next step, and how long that is.
  Parabola lead_in_step = {};
  double step_left = 0;
  // Other shots than the nearest may pass the plane in time. This is bounded both by a bend and by
  // a slope.
  double overtaking_bend = 0;
  double overtaking_slope = 0;
  // A dented front reaches past the plane. This is bounded both by a bend and by a depth.
  double dent_bend = 0;
  double dent_depth = 0;
};

// `velocity` is that of the shot that touches the plane.
SupportPlane SupportPlaneOf(const FlightModel& model, const Motion& target, const Vec3& normal,
                            const Vec3& velocity, double time);

// The time that the target needs at least to lose `lead`.
double SafeStepOutside(const SupportPlane& plane, double lead);

// The lead that a step from outside may use up.
inline double SpareLead(double gap, const ProximityQuery& query) {
  return std::max(gap - query.margin, gap / 4);
}

// The target within a growing sphere, as seen from its centre.
struct EnclosingSphere {
  Vec3 position = {};
  Vec3 velocity = {};
  double radius = 0;
  double growth = 0;
  // Bounds on the acceleration of the target against the surface: by the target's own motion, and
  // by the shots' at any later time.
  double target_push = 0;
  double push = 0;
  // The size of all forces on a shot, by which a stepped velocity jumps.
  double force = 0;
};

// The time that the target needs at least to rise by `depth`.
double SafeStepInside(const FlightModel& model, const EnclosingSphere& sphere, double depth,
                      double time);

// The target as seen from the centre of the front of a flight without drag or cap, a sphere.
struct SphereView {
  Vec3 position = {};
  Vec3 velocity = {};
  LinearFlight linear = {};
};

SphereView ViewFromSphere(const FlightModel& model, const ArcProblem& problem, double time);

// A first guess under drag: the sphere of a shot that slows as one does without gravity.
SphereView GuessViewFromSphere(const FlightModel& model, const ArcProblem& problem, double time);

// Exact where neither drag nor the cap has acted, which is always so at time 0.
Proximity ProximityToSphere(const FlightModel& model, const ArcProblem& problem,
                            const ProximityQuery& query);

// The time up to which ProximityToSphere is exact.
double SphereUntil(const FlightModel& model, const ArcProblem& problem);

}  // namespace vorhalt::internal

#endif  // VORHALT_SOLVE_GENERAL_REACHABLE_SET_H_
