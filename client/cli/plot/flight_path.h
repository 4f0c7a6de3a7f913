// The way of a shot, of which an answer holds only the ends.
#ifndef VORHALT_CLIENT_CLI_PLOT_FLIGHT_PATH_H_
#define VORHALT_CLIENT_CLI_PLOT_FLIGHT_PATH_H_

#include <vector>

#include "vorhalt/result.h"
#include "vorhalt/trajectory.h"

namespace vorhalt::plot {

// The simulation with this aim's launch. It goes by the direction and not by the launch velocity,
// since a motor and a spin depend on that.
TrajectoryRequest Aimed(TrajectoryRequest scene, const Aim& aim);

// The same shot through all cover and past its target, with no fuse to end it.
TrajectoryRequest Unhindered(TrajectoryRequest flight);

struct FlightPath {
  // Of the projectile's centre. Straight lines between them show each curve and bounce.
  std::vector<Vec3> points;
  // Where it touches what it bounces off.
  std::vector<Vec3> bounces;
};

// Flies for at most `seconds`, in this process.
Result<FlightPath> Fly(TrajectoryRequest flight, double seconds);

}  // namespace vorhalt::plot

#endif  // VORHALT_CLIENT_CLI_PLOT_FLIGHT_PATH_H_
