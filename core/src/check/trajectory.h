// The checks on what only a simulation's request has.
#ifndef VORHALT_CHECK_TRAJECTORY_H_
#define VORHALT_CHECK_TRAJECTORY_H_

#include "check/checker.h"
#include "collide/scene.h"
#include "dynamics/flight_model.h"
#include "vorhalt/trajectory.h"

namespace vorhalt::internal {

void CheckTrajectory(const TrajectoryRequest& request, const Scene& scene, const FlightModel& model,
                     Checker& check);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHECK_TRAJECTORY_H_
