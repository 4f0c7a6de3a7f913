// Trial flights for the shooting method: where a launch velocity takes the shot in a given time,
// and the Jacobian of that.
#ifndef VORHALT_DYNAMICS_TRIAL_FLIGHT_H_
#define VORHALT_DYNAMICS_TRIAL_FLIGHT_H_

#include <cstdint>
#include <span>

#include "base/budget.h"
#include "dynamics/flight_model.h"
#include "math/matrix.h"

namespace vorhalt::internal {

// The work that the trial flights of one search for arcs may take.
inline constexpr std::int64_t kMaxTrialWork = 8'000'000;

// How far the end of a continuous trial flight may be off, as a share of its path. A stepped one is
// exact.
inline constexpr double kFineTrialError = 2e-7;
inline constexpr double kCoarseTrialError = 3e-5;

struct TrialFlight {
  Vec3 launch_velocity = {};
  double time = 0;
  bool coarse = false;

  // The rest is the answer. The position is measured from the launch.
  Vec3 position = {};
  Vec3 velocity = {};
  // The Jacobians of position and velocity by the launch velocity.
  Matrix jacobian = {};
  Matrix jacobian_rate = {};
  // The greatest distance from the launch, which is no more than the path's length.
  double reach = 0;
  // Whether the speed cap acted.
  bool capped = false;
  // Above kMaxTrialWork the flight was given up, and the other answers mean nothing.
  std::int64_t work = 0;
};

// For forces that do not vary. Flies as many at once as the SIMD vectors hold, and reorders
// `trials` so that similar ones share a vector. The bits of each depend on its own launch alone. It
// spends nothing from `budget`, but gives all flights up if that is cancelled.
void FlyTrials(const FlightModel& model, std::span<TrialFlight*> trials, const Budget& budget);

inline void FlyTrial(const FlightModel& model, TrialFlight& trial, const Budget& budget) {
  TrialFlight* only = &trial;
  FlyTrials(model, {&only, 1}, budget);
}

// An estimate of |second derivative| / |Jacobian|, per unit of speed. A change dv of the launch
// velocity moves the end by jacobian dv, to within a share of about |dv| times this. 0 where the
// flight is linear.
double Nonlinearity(const FlightModel& model, const TrialFlight& trial);
// In a wind, shots of one muzzle speed have different airspeeds, and drag can dent the boundary of
// what they reach on the side of the slowest. This is the curvature of that dent, as a multiple of
// the curvature of a sphere.
double DentRatio(const FlightModel& model, double muzzle_speed, const Vec3& inherited, double time);

// The determinant over the cube of the mean eigenvalue: 1 where a change of the launch has the same
// effect in all directions, and 0 where one direction has none.
double Isotropy(const Matrix& jacobian);

// `jacobian`, with a multiple of the identity added if it is nearly singular. A cap or a long step
// can leave a faster launch without any effect.
Matrix Regularized(const Matrix& jacobian);

}  // namespace vorhalt::internal

#endif  // VORHALT_DYNAMICS_TRIAL_FLIGHT_H_
