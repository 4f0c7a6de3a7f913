// Trial flights, which also tell how their end depends on their launch velocity.
#ifndef VORHALT_DYNAMICS_TRIAL_FLIGHT_H_
#define VORHALT_DYNAMICS_TRIAL_FLIGHT_H_

#include <cstdint>
#include <span>

#include "dynamics/flight_model.h"
#include "math/matrix.h"

namespace vorhalt::internal {

// The steps of trial flights that one search may take, a curved step counting as several.
inline constexpr std::int64_t kMaxTrialWork = 8'000'000;

// What a continuous flight's end may be off by, as a share of the path. Steps are always exact.
inline constexpr double kFineTrialError = 2e-7;
inline constexpr double kCoarseTrialError = 3e-5;

struct TrialFlight {
  Vec3 launch_velocity = {};
  double time = 0;
  bool coarse = false;

  // The rest is the answer. The position is measured from the launch.
  Vec3 position = {};
  Vec3 velocity = {};
  // The derivatives of position and velocity by the launch velocity.
  Matrix jacobian = {};
  Matrix jacobian_rate = {};
  // The greatest distance from the launch, which is no more than the path's length.
  double reach = 0;
  // Whether the speed cap acted.
  bool capped = false;
  // Above kMaxTrialWork the flight was given up, and the other answers mean nothing.
  std::int64_t work = 0;
};

// Flies as many at once as the processor can, and reorders `probes` to that end. Each one's bits
// depend on its own launch alone.
void FlyTrials(const FlightModel& model, std::span<TrialFlight*> trials);

inline void FlyTrial(const FlightModel& model, TrialFlight& trial) {
  TrialFlight* only = &trial;
  FlyTrials(model, {&only, 1});
}

// The change of launch velocity over which a probe's `spread` itself changes by about its own
// size, inverted. 0 where the flight is affine.
double Nonlinearity(const FlightModel& model, const TrialFlight& trial);
// The part of that which is due to drag, for a launch at `airspeed`.
double DragNonlinearity(const FlightModel& model, double airspeed, double time);

// 1 where a change of the launch has the same effect in all directions, 0 where one has none.
double Isotropy(const Matrix& jacobian);

// `spread`, mended where a cap or a stiff step has left a faster launch without any effect.
Matrix Regularized(const Matrix& jacobian);

}  // namespace vorhalt::internal

#endif  // VORHALT_DYNAMICS_TRIAL_FLIGHT_H_
