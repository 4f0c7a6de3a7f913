// The single calls in a world that is already checked and indexed, for a caller that keeps one.
#ifndef VORHALT_API_LEVEL_CALLS_H_
#define VORHALT_API_LEVEL_CALLS_H_

#include "vorhalt/intercept.h"
#include "vorhalt/lob.h"
#include "vorhalt/trajectory.h"

namespace vorhalt::internal {

class Scene;

// As SolveIntercept, SolveLob and SimulateTrajectory, with `level` in place of request.world.
Result<InterceptAnswer> AnswerIn(const Scene& scene, const InterceptRequest& request);
Result<LobAnswer> AnswerIn(const Scene& scene, const LobRequest& request);
Result<Trajectory> AnswerIn(const Scene& scene, const TrajectoryRequest& request);

}  // namespace vorhalt::internal

#endif  // VORHALT_API_LEVEL_CALLS_H_
