// From response messages to the core's answers: the inverse of message_writer.h.
#ifndef VORHALT_PROTO_WIRE_RESPONSE_READER_H_
#define VORHALT_PROTO_WIRE_RESPONSE_READER_H_

#include "vorhalt/bounce.h"
#include "vorhalt/hit_chance.h"
#include "vorhalt/intercept.h"
#include "vorhalt/lob.h"
#include "vorhalt/trajectory.h"
#include "vorhalt/v1/bounce.pb.h"
#include "vorhalt/v1/hit_chance.pb.h"
#include "vorhalt/v1/intercept.pb.h"
#include "vorhalt/v1/lob.pb.h"
#include "vorhalt/v1/trajectory.pb.h"

namespace vorhalt::wire {

// What a newer server adds to a response is passed over.
InterceptAnswer Read(const v1::SolveInterceptResponse& message);
Trajectory Read(const v1::SimulateTrajectoryResponse& message);
LobAnswer Read(const v1::SolveLobResponse& message);
BounceAnswer Read(const v1::SolveBounceResponse& message);
HitChanceAnswer Read(const v1::MaximizeHitChanceResponse& message);

}  // namespace vorhalt::wire

#endif  // VORHALT_PROTO_WIRE_RESPONSE_READER_H_
