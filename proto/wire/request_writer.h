// From the core's requests to request messages: the inverse of message_reader.h.
#ifndef VORHALT_PROTO_WIRE_REQUEST_WRITER_H_
#define VORHALT_PROTO_WIRE_REQUEST_WRITER_H_

#include "vorhalt/batch.h"
#include "vorhalt/bounce.h"
#include "vorhalt/hit_chance.h"
#include "vorhalt/intercept.h"
#include "vorhalt/lob.h"
#include "vorhalt/trajectory.h"
#include "vorhalt/v1/batch.pb.h"
#include "vorhalt/v1/bounce.pb.h"
#include "vorhalt/v1/hit_chance.pb.h"
#include "vorhalt/v1/intercept.pb.h"
#include "vorhalt/v1/lob.pb.h"
#include "vorhalt/v1/trajectory.pb.h"

namespace vorhalt::wire {

// Each fills an empty message, and checks nothing. Of a world's level they write the id alone.
void Write(const InterceptRequest& request, v1::SolveInterceptRequest* message);
void Write(const TrajectoryRequest& request, v1::SimulateTrajectoryRequest* message);
void Write(const LobRequest& request, v1::SolveLobRequest* message);
void Write(const BounceRequest& request, v1::SolveBounceRequest* message);
void Write(const HitChanceRequest& request, v1::MaximizeHitChanceRequest* message);
void Write(const World& world, v1::World* message);
void Write(const Level& level, v1::Level* message);
void Write(const TimedPath& path, v1::TimedPath* message);
// Without its paths, which belong to the batch.
void Write(const ShotGroup& group, v1::ShotGroup* message);

}  // namespace vorhalt::wire

#endif  // VORHALT_PROTO_WIRE_REQUEST_WRITER_H_
