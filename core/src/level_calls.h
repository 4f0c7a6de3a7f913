// The single calls in a world that is already checked and indexed, for a caller that keeps one.
#ifndef VORHALT_LEVEL_CALLS_H_
#define VORHALT_LEVEL_CALLS_H_

#include "vorhalt/intercept.h"
#include "vorhalt/lob.h"
#include "vorhalt/trajectory.h"

namespace vorhalt::internal {

class Level;

// As SolveIntercept, SolveLob and SimulateTrajectory, with `level` in place of request.world.
Result<InterceptAnswer> AnswerIn(const Level& level, const InterceptRequest& request);
Result<LobAnswer> AnswerIn(const Level& level, const LobRequest& request);
Result<Trajectory> AnswerIn(const Level& level, const TrajectoryRequest& request);

}  // namespace vorhalt::internal

#endif  // VORHALT_LEVEL_CALLS_H_
