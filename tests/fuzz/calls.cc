#include "tests/fuzz/calls.h"

#include <google/protobuf/text_format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "proto/wire/answer.h"
#include "vorhalt/limits.h"

namespace vorhalt::test {
namespace {

using google::protobuf::FieldDescriptor;

double LengthOf(const v1::Vec3& v) { return std::hypot(v.x(), v.y(), v.z()); }

bool HasAim(int outcome) {
  return outcome == v1::OUTCOME_HIT || outcome == v1::OUTCOME_POINT_BLANK;
}

// An aim's direction is of unit length, and where there is no aim it is zero.
bool Befits(double direction_length, int outcome) {
  return std::abs(direction_length - (HasAim(outcome) ? 1 : 0)) <= 1e-9;
}

std::string FaultOfFigure(const std::string& name, double value) {
  const bool is_size = name.find("time") != std::string::npos || name.ends_with("distance") ||
                       name.ends_with("speed") || name.ends_with("chance");
  if (std::isfinite(value) && (value >= 0 || !is_size)) return "";
  return name + " is " + std::to_string(value);
}

v1::Vec3 Difference(const v1::Vec3& a, const v1::Vec3& b, double times = 1) {
  v1::Vec3 difference;
  difference.set_x(a.x() - times * b.x());
  difference.set_y(a.y() - times * b.y());
  difference.set_z(a.z() - times * b.z());
  return difference;
}

// The flight starts in the origin, where rounding is least, unless the air depends on the height.
void SetLaunch(const v1::Aim& aim, v1::SimulateTrajectoryRequest& replay) {
  v1::Shooter& shooter = *replay.mutable_shooter();
  if (!replay.world().air().empty()) *shooter.mutable_position() = aim.launch_position();
  const v1::Projectile& projectile = replay.weapon().projectile();
  if (!projectile.has_motor() && !projectile.has_spin()) {
    *replay.mutable_launch_velocity() = aim.launch_velocity();
    return;
  }
  // Both depend on the direction of the aim.
  *shooter.mutable_velocity() =
      Difference(aim.launch_velocity(), aim.direction(), aim.muzzle_speed());
  replay.mutable_weapon()->set_muzzle_speed(aim.muzzle_speed());
  *replay.mutable_direction() = aim.direction();
}

// Flies the aim in the open. The bound is far above the promised tolerance, which other tests hold
// the solver to, since it must also pass at the limits of every figure.
template <typename Request>
std::string FaultOfHit(const Request& request, const v1::Aim& aim) {
  if (!Befits(LengthOf(aim.direction()), v1::OUTCOME_HIT))
    return "the direction is not of unit length";
  if (aim.blast_distance() > request.weapon().projectile().blast_radius()) {
    return "the burst is out of reach";
  }
  v1::SimulateTrajectoryRequest replay;
  *replay.mutable_world() = request.world();
  replay.mutable_world()->clear_obstacles();
  replay.mutable_world()->clear_ground_height();
  replay.mutable_world()->clear_level();
  *replay.mutable_weapon()->mutable_projectile() = request.weapon().projectile();
  replay.mutable_weapon()->mutable_projectile()->set_max_flight_time(aim.flight_time());
  replay.mutable_weapon()->mutable_projectile()->clear_fuse_time();
  SetLaunch(aim, replay);
  replay.set_sample_count(5);
  v1::SimulateTrajectoryResponse flight;
  // A flight time or a launch velocity may be beyond what a request can hold.
  if (!wire::Answer(replay, &flight).ok()) return "";

  const v1::Vec3 from = Difference(aim.launch_position(), replay.shooter().position());
  const v1::Vec3& flown = flight.end().position();
  const v1::Vec3& to = aim.hit_position();
  const double miss = std::hypot(from.x() + flown.x() - to.x(), from.y() + flown.y() - to.y(),
                                 from.z() + flown.z() - to.z());
  double fastest = aim.muzzle_speed();
  for (const v1::FlightState& sample : flight.samples()) {
    fastest = std::max(fastest, LengthOf(sample.velocity()));
  }
  const v1::Target& target = request.target();
  const double time = aim.launch_time() + aim.flight_time();
  const double scene = LengthOf(request.shooter().position()) + LengthOf(target.position()) +
                       (LengthOf(request.shooter().velocity()) + LengthOf(target.velocity()) +
                        LengthOf(target.acceleration()) * time) *
                           time;
  if (miss <= 1e-3 * fastest * aim.flight_time() + 1e-11 * scene + 1e-60) return "";
  return "the aim misses by " + std::to_string(miss);
}

std::string FaultOf(const v1::SolveInterceptRequest& request,
                    const v1::SolveInterceptResponse& reply) {
  if (HasAim(reply.outcome()) == reply.aims().empty()) return "the aims belie the outcome";
  if (reply.outcome() != v1::OUTCOME_HIT) return "";
  for (const v1::Aim& aim : reply.aims()) {
    if (std::string fault = FaultOfHit(request, aim); !fault.empty()) return fault;
  }
  return "";
}

std::string FaultOf(const v1::SolveLobRequest& request, const v1::SolveLobResponse& reply) {
  if (HasAim(reply.outcome()) != reply.has_aim()) return "the aim belies the outcome";
  return reply.outcome() == v1::OUTCOME_HIT ? FaultOfHit(request, reply.aim()) : "";
}

std::string FaultOfBounces(const google::protobuf::RepeatedPtrField<v1::Impact>& bounces,
                           const v1::Bounce& rule, double end) {
  if (bounces.size() > (rule.has_max_bounces() ? rule.max_bounces() : kMaxBounces)) {
    return "there are too many bounces";
  }
  double last = 0;
  for (const v1::Impact& bounce : bounces) {
    if (bounce.time() < last || bounce.time() > end) return "a bounce is out of order";
    if (std::abs(LengthOf(bounce.normal()) - 1) > 1e-6) return "a normal is not of unit length";
    last = bounce.time();
  }
  return "";
}

// A throw must replay to the last bit.
std::string FaultOfThrow(const v1::SolveBounceRequest& request,
                         const v1::SolveBounceResponse& reply) {
  const v1::Aim& aim = reply.aim();
  v1::SimulateTrajectoryRequest replay;
  *replay.mutable_world() = request.world();
  *replay.mutable_shooter() = request.shooter();
  *replay.mutable_weapon() = request.weapon();
  *replay.mutable_target() = request.target();
  replay.mutable_weapon()->set_muzzle_speed(aim.muzzle_speed());
  replay.mutable_weapon()->clear_charge();
  replay.mutable_weapon()->set_fire_delay(aim.launch_time());
  *replay.mutable_direction() = aim.direction();
  v1::SimulateTrajectoryResponse flight;
  // A speed or a launch time may be beyond what a request can hold.
  if (!wire::Answer(replay, &flight).ok()) return "";
  const bool same = flight.bounces_size() == reply.bounces_size() &&
                    flight.end().time() == aim.flight_time() &&
                    LengthOf(Difference(flight.end().position(), aim.hit_position())) == 0;
  return same ? "" : "the throw ends elsewhere in a simulation";
}

std::string FaultOf(const v1::SolveBounceRequest& request, const v1::SolveBounceResponse& reply) {
  if (!Befits(LengthOf(reply.aim().direction()), reply.outcome())) {
    return "the aim belies the outcome";
  }
  if (reply.hit_chance() > 1) return "the chance is above 1";
  if (reply.outcome() != v1::OUTCOME_HIT) return "";
  if (reply.has_closest()) return "a hit has a closest throw";
  if (reply.bounces_size() < request.min_bounces()) return "there are too few bounces";
  const v1::Projectile& projectile = request.weapon().projectile();
  if (reply.aim().blast_distance() > projectile.blast_radius()) return "the burst is out of reach";
  const std::string fault =
      FaultOfBounces(reply.bounces(), projectile.bounce(), reply.aim().flight_time());
  return fault.empty() ? FaultOfThrow(request, reply) : fault;
}

std::string FaultOf(const v1::SimulateTrajectoryRequest& request,
                    const v1::SimulateTrajectoryResponse& reply) {
  if (reply.samples_size() < 2) return "an end of the flight is not a sample";
  if (reply.has_impact() && std::abs(LengthOf(reply.impact().normal()) - 1) > 1e-6) {
    return "the normal is not of unit length";
  }
  return FaultOfBounces(reply.bounces(), request.weapon().projectile().bounce(),
                        reply.end().time());
}

std::string FaultOf(const v1::MaximizeHitChanceRequest& /*request*/,
                    const v1::MaximizeHitChanceResponse& reply) {
  if (std::max({reply.hit_chance(), reply.intercept_hit_chance(), reply.best_hit_chance()}) > 1) {
    return "a chance is above 1";
  }
  for (const v1::Aim* aim : {&reply.aim(), &reply.best_aim()}) {
    if (!Befits(LengthOf(aim->direction()), reply.outcome())) return "an aim belies the outcome";
  }
  return "";
}

std::string FaultOfRows(const v1::ShotGroup& group, const v1::ShotGroupResult& result) {
  if (result.has_error() && !result.error().has_row()) return "";
  const int rows = result.outcomes_size();
  if (3 * rows != group.target_positions_size() || 3 * rows != result.directions_size()) {
    return "a column has the wrong length";
  }
  for (int row = 0; row < rows; ++row) {
    const double* d = result.directions().data() + 3 * row;
    if (!Befits(std::hypot(d[0], d[1], d[2]), result.outcomes(row))) {
      return "the direction of row " + std::to_string(row) + " belies its outcome";
    }
  }
  return "";
}

std::string FaultOf(const v1::SolveInterceptBatchRequest& request,
                    const v1::SolveInterceptBatchResponse& reply) {
  if (reply.tick() != request.tick()) return "the tick is another";
  if (reply.groups_size() != request.groups_size()) return "a group is missing";
  if (reply.calls_size() != request.calls_size()) return "a call is missing";
  for (int i = 0; i < reply.groups_size(); ++i) {
    if (std::string fault = FaultOfRows(request.groups(i), reply.groups(i)); !fault.empty()) {
      return fault;
    }
  }
  return "";
}

template <typename Request, typename Reply>
Verdict Unary(const Message& message) {
  const auto& request = static_cast<const Request&>(message);
  Reply reply;
  const absl::Status status = wire::Answer(request, &reply);
  if (!status.ok()) {
    const bool clear = absl::IsInvalidArgument(status) && !status.message().empty();
    return {false, clear ? "" : "the refusal is " + status.ToString()};
  }
  const std::string fault = FaultOfFigures(reply);
  return {true, fault.empty() ? FaultOf(request, reply) : fault};
}

// A streamed request holds a batch, so one input serves both calls.
Verdict Streamed(const Message& message) {
  const auto& request = static_cast<const v1::StreamInterceptsRequest&>(message);
  if (request.time_budget() == 0 && request.batch().tick() % 2 == 0) {
    return Unary<v1::SolveInterceptBatchRequest, v1::SolveInterceptBatchResponse>(request.batch());
  }
  v1::StreamInterceptsResponse reply;
  wire::Answer(request, wire::Clock::now(), &reply);
  if (reply.has_error()) return {false, reply.error().message().empty() ? "a mute refusal" : ""};
  const std::string fault = FaultOfFigures(reply);
  return {true, fault.empty() ? FaultOf(request.batch(), reply.batch()) : fault};
}

template <typename Request, typename Reply>
Call UnaryCall(std::string_view name) {
  return {name, Request::default_instance(), Unary<Request, Reply>};
}

}  // namespace

std::span<const Call> EveryCall() {
  static const std::array calls = {
      UnaryCall<v1::SolveInterceptRequest, v1::SolveInterceptResponse>("intercept"),
      UnaryCall<v1::SimulateTrajectoryRequest, v1::SimulateTrajectoryResponse>("trajectory"),
      Call{"batch", v1::StreamInterceptsRequest::default_instance(), Streamed},
      UnaryCall<v1::SolveLobRequest, v1::SolveLobResponse>("lob"),
      UnaryCall<v1::MaximizeHitChanceRequest, v1::MaximizeHitChanceResponse>("chance"),
      UnaryCall<v1::SolveBounceRequest, v1::SolveBounceResponse>("bounce"),
  };
  return calls;
}

std::unique_ptr<Message> Decode(const Call& call, std::string_view bytes) {
  std::unique_ptr<Message> request(call.prototype.New());
  const std::string text(bytes);
  const bool parsed = text.starts_with("# ")
                          ? google::protobuf::TextFormat::ParseFromString(text, request.get())
                          : request->ParseFromString(text);
  return parsed ? std::move(request) : nullptr;
}

// NOLINTNEXTLINE(misc-no-recursion): no message of the contract holds its own kind.
std::string FaultOfFigures(const Message& reply) {
  const auto& reflection = *reply.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(reply, &fields);
  for (const FieldDescriptor* field : fields) {
    const bool repeated = field->is_repeated();
    const int count = repeated ? reflection.FieldSize(reply, field) : 1;
    for (int i = 0; i < count; ++i) {
      std::string fault;
      if (field->cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE) {
        fault = FaultOfFigure(std::string(field->name()),
                              repeated ? reflection.GetRepeatedDouble(reply, field, i)
                                       : reflection.GetDouble(reply, field));
      } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
        fault = FaultOfFigures(repeated ? reflection.GetRepeatedMessage(reply, field, i)
                                        : reflection.GetMessage(reply, field));
        if (!fault.empty()) fault.insert(0, std::string(field->name()).append("."));
      }
      if (!fault.empty()) return fault;
    }
  }
  return "";
}

}  // namespace vorhalt::test
