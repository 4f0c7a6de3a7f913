// From request messages to the core's types.
#ifndef VORHALT_PROTO_WIRE_MESSAGE_READER_H_
#define VORHALT_PROTO_WIRE_MESSAGE_READER_H_

#include <optional>

#include "proto/wire/request_levels.h"
#include "vorhalt/batch.h"
#include "vorhalt/bounce.h"
#include "vorhalt/hit_chance.h"
#include "vorhalt/intercept.h"
#include "vorhalt/lob.h"
#include "vorhalt/result.h"
#include "vorhalt/trajectory.h"
#include "vorhalt/v1/batch.pb.h"
#include "vorhalt/v1/bounce.pb.h"
#include "vorhalt/v1/hit_chance.pb.h"
#include "vorhalt/v1/intercept.pb.h"
#include "vorhalt/v1/lob.pb.h"
#include "vorhalt/v1/trajectory.pb.h"

namespace vorhalt::wire {

// These refuse only what the core cannot see: an unknown field at any depth, a missing target, or a
// fault of a level, which comes from `levels`. The values are the core's to check.
Result<InterceptRequest> Read(const v1::SolveInterceptRequest& message,
                              const RequestLevels& levels = {});
Result<TrajectoryRequest> Read(const v1::SimulateTrajectoryRequest& message,
                               const RequestLevels& levels = {});
Result<LobRequest> Read(const v1::SolveLobRequest& message, const RequestLevels& levels = {});
Result<BounceRequest> Read(const v1::SolveBounceRequest& message, const RequestLevels& levels = {});
Result<HitChanceRequest> Read(const v1::MaximizeHitChanceRequest& message,
                              const RequestLevels& levels = {});
// Error::field starts with "world", which is its name in every message that has one.
Result<World> Read(const v1::World& message, const RequestLevels& levels = {});
// Error::field starts with "level".
Result<Level> Read(const v1::Level& message);

Result<TimedPath> Read(const v1::TimedPath& message);

// The columns point into `message`. The group's world and the batch's paths are left to the caller.
Result<ShotGroup> Read(const v1::ShotGroup& message);

// Refuses an unknown field in `message` itself, and does not look into the messages that it holds.
std::optional<Error> CheckOwnFields(const google::protobuf::Message& message);

}  // namespace vorhalt::wire

#endif  // VORHALT_PROTO_WIRE_MESSAGE_READER_H_
