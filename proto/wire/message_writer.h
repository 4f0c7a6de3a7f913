// From the core's answers to response messages.
#ifndef VORHALT_PROTO_WIRE_MESSAGE_WRITER_H_
#define VORHALT_PROTO_WIRE_MESSAGE_WRITER_H_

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

// Each fills an empty message.
void Write(const Vec3& vector, v1::Vec3* message);
void Write(const Angles& angles, v1::Angles* message);
void Write(const InterceptAnswer& answer, v1::SolveInterceptResponse* message);
void Write(const Trajectory& trajectory, v1::SimulateTrajectoryResponse* message);
void Write(const LobAnswer& answer, v1::SolveLobResponse* message);
void Write(const BounceAnswer& answer, v1::SolveBounceResponse* message);
void Write(const HitChanceAnswer& answer, v1::MaximizeHitChanceResponse* message);

}  // namespace vorhalt::wire

#endif  // VORHALT_PROTO_WIRE_MESSAGE_WRITER_H_
