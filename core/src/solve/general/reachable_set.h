// The reachable set at a flight time t is where the projectile can be after t, at any muzzle speed
// up to the weapon's. Its boundary, a closed surface that grows and falls, is where the shots at
// full speed are. An arc is a time at which the target crosses that boundary.
//
// This file measures how far the target is from the boundary, and bounds how soon it can cross.
#ifndef VORHALT_SOLVE_GENERAL_REACHABLE_SET_H_
#define VORHALT_SOLVE_GENERAL_REACHABLE_SET_H_

#include "dynamics/linear_flight.h"
#include "solve/general/arcs.h"

namespace vorhalt::internal {

// Where the boundary is a sphere, the target is on it to within this share of the shot's distance
// from its launch.
inline constexpr double kSphereTolerance = 2e-7;
// The safe steps rest partly on estimates. So one must be this many times the time that is left, to
// prove that no crossing comes before max_flight_time.
inline constexpr double kHorizonMargin = 1.25;

// Where the target is with respect to the boundary, at one flight time.
struct Proximity {
  enum class Side { kOutside, kOnBoundary, kInside, kUnsure };

  Side side = Side::kUnsure;
  // On the boundary, this may have been moved a little from the time that was asked for.
  double time = 0;
  // The target's distance from the boundary, negative inside, and its derivative by time.
  double gap = 0;
  double gap_rate = 0;
  // A gap up to this size counts as on the boundary.
  double tolerance = 0;
  // The aim that comes nearest, and about how many radians it may still be off.
  Vec3 direction = {};
  double direction_error = 0;
  // No other crossing comes sooner after `time` than this.
  double safe_step = 0;
  // False where no aim gets to this part of the boundary, as in Launcher::Line.
  bool has_aim = true;
};

struct ProximityQuery {
  double time = 0;
  // How far the time may be moved, so as to land on the boundary.
  double leeway = 0;
  // For the search of a near miss. Outside, the safe step keeps the gap above `margin`, but may
  // always use up the share `least_spare` of it.
  double margin = 0;
  double least_spare = 0.25;
  double sphere_tolerance = kSphereTolerance;
};

// A plane that touches the boundary at the point nearest the target, with the whole reachable set
// behind it. The target cannot be hit while it stays ahead of that plane. Its lead is its distance
// from the plane, as a function of the time h from now.
struct SupportPlane {
  // The change of the lead, if the plane advances as fast as the nearest shot ever can.
  Parabola lead = {};
  // The same until the engine's next step, before which that shot keeps its velocity, and the time
  // until then.
  Parabola lead_in_step = {};
  double step_left = 0;
  // A neighbouring shot may overtake the nearest one along the normal. It gains no more than
  // overtaking_bend h^2, and no more than overtaking_slope h.
  double overtaking_bend = 0;
  double overtaking_slope = 0;
  // Where the boundary is not convex, parts of it stand out beyond the plane. A target that slides
  // along the plane meets no more of that than dent_bend h^2, and no more than dent_depth.
  double dent_bend = 0;
  double dent_depth = 0;
};

// `velocity` is that of the shot that touches the plane.
SupportPlane SupportPlaneOf(const FlightModel& model, const Motion& target, const Vec3& normal,
                            const Vec3& velocity, double time);

// The least time in which the target can lose `lead`.
double SafeStepOutside(const SupportPlane& plane, double lead);

// The lead that a step from outside may use up.
inline double SpareLead(double gap, const ProximityQuery& query) {
  return std::max(gap - query.margin, gap * query.least_spare);
}

// The safe steps take the target to stay on its present parabola. This gives one for its real
// curve, by keeping a share of `gap` back for how far it may stray. step_for(share) is the safe
// step that uses up only that share of the gap.
template <typename StepFor>
double SafeStepOnCurve(const FlightModel& model, const TargetTrack& target,
                       const Proximity& proximity, double gap, const StepFor& step_for) {
  const double whole = step_for(1);
  if (target.curve == nullptr) return whole;
  const double enough = 1.01 * kHorizonMargin * (model.max_time - proximity.time);
  const auto limited = [&](double step, double distance) {
    const double time = target.TimeWithin(proximity.time, distance, std::min(step, enough));
    return time < enough ? time : step;
  };
  double best = limited(whole, proximity.tolerance / 4);
  for (const double kept : {1.0 / 64, 0.5}) {
    if (best >= (1 - kept) * whole) break;
    best = std::max(best, limited(step_for(1 - kept), kept * gap));
  }
  return best;
}

// The target inside a growing sphere. Position and velocity are relative to its centre.
struct EnclosingSphere {
  Vec3 position = {};
  Vec3 velocity = {};
  double radius = 0;
  double growth = 0;
  // Bounds on the target's acceleration towards the surface: from its own motion alone, and with
  // the forces on the shots at any later time.
  double target_push = 0;
  double push = 0;
  // A bound on the acceleration of any shot. A stepped velocity jumps by this times a cycle.
  double force = 0;
};

// The least time in which a target at `depth` below the surface can reach it.
double SafeStepInside(const FlightModel& model, const EnclosingSphere& sphere, double depth,
                      double time);

// A linear flight has a sphere as its reachable set. This is the target as seen from its centre,
// which is where a shot without any muzzle speed would be.
struct SphereView {
  Vec3 position = {};
  Vec3 velocity = {};
  LinearFlight linear = {};
};

SphereView ViewFromSphere(const FlightModel& model, const ArcProblem& problem, double time);

// The same for any flight, as a first guess.
SphereView GuessViewFromSphere(const FlightModel& model, const ArcProblem& problem, double time);

// Exact for a linear flight that no cap has touched, and for any flight at time 0.
Proximity ProximityToSphere(const FlightModel& model, const ArcProblem& problem,
                            const ProximityQuery& query);

// The time up to which ProximityToSphere is exact.
double SphereUntil(const FlightModel& model, const ArcProblem& problem);

}  // namespace vorhalt::internal

#endif  // VORHALT_SOLVE_GENERAL_REACHABLE_SET_H_
