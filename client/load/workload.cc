#include "client/load/workload.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <random>

#include "grpc/health/v1/health.pb.h"
#include "proto/wire/answer.h"
#include "proto/wire/request_writer.h"

namespace vorhalt::load {
namespace {

// The mix, in twentieths: 50% vacuum, 25% an engine's steps, 20% drag and 5% cover.
constexpr int kMixSize = 20;
ShotKind KindOfRow(ShotKind wanted, int row) {
  if (wanted != ShotKind::kMixed) return wanted;
  // 7 is coprime to 20, and spreads the kinds over a small batch too.
  const int slot = row * 7 % kMixSize;
  if (slot < 10) return ShotKind::kVacuum;
  if (slot < 15) return ShotKind::kEngine;
  return slot < 19 ? ShotKind::kDrag : ShotKind::kCover;
}

// Shooters and targets that run about a field of 200 m by 200 m, with a gun of 80 m/s.
class Battlefield {
 public:
  Battlefield() {
    for (Obstacle& house : houses_) {
      const Vec3 half = {Uniform(2, 6), Uniform(1, 5), Uniform(2, 6)};
      house.shape = Box{.center = Spot(half.y), .half_extents = half};
    }
  }

  InterceptRequest Shot(ShotKind kind) {
    InterceptRequest shot = {.world = {.gravity = Vec3{0, -9.81, 0}},
                             .shooter = {.position = Spot(1.5), .velocity = Pace(5)},
                             .weapon = {.muzzle_speed = 80},
                             .target = {.position = Spot(Uniform(1, 10)), .velocity = Pace(8)}};
    if (kind == ShotKind::kEngine) {
      shot.world.stepping = Stepping{Integrator::kPhysx};
      shot.weapon.projectile.linear_damping = 0.1;
    } else if (kind == ShotKind::kDrag) {
      shot.world.wind = {3, 0, -4};
      shot.weapon.projectile = {.mass = 1, .drag_factor = 0.001};
    } else if (kind == ShotKind::kCover) {
      shot.world.ground_height = 0;
      shot.world.obstacles = houses_;
    }
    return shot;
  }

 private:
  // The standard fixes the engine's output, but not that of its distributions.
  double Uniform(double low, double high) {
    return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
  }
  Vec3 Spot(double height) { return {Uniform(-100, 100), height, Uniform(-100, 100)}; }
  Vec3 Pace(double most) { return {Uniform(-most, most), 0, Uniform(-most, most)}; }

  std::mt19937_64 engine_;
  std::vector<Obstacle> houses_ = std::vector<Obstacle>(16);
};

template <typename Response>
Sample Pack(const char* method, const google::protobuf::Message& request, const Response& response,
            int shots) {
  return {method, request.SerializeAsString(), response.SerializeAsString(),
          &Response::default_instance(), shots};
}

template <typename Response, typename Request>
absl::StatusOr<Sample> Solved(const char* method, const Request& request) {
  Response response;
  if (absl::Status status = wire::Answer(request, &response); !status.ok()) return status;
  return Pack(method, request, response, 1);
}

template <typename Request, typename CoreRequest>
Request ToMessage(const CoreRequest& request) {
  Request message;
  wire::Write(request, &message);
  return message;
}

// For each kind of shot, eight calls in ten are intercepts, one is a lob and one a trajectory.
constexpr int kUnaryRounds = 10;
absl::StatusOr<Sample> UnarySample(const Options& options, int index, Battlefield& field) {
  const InterceptRequest shot = field.Shot(KindOfRow(options.shots, index));
  const int round = (index + index / kMixSize) % kUnaryRounds;
  if (round == 3) {
    const LobRequest lob = {shot.world, shot.shooter, shot.weapon, shot.target, LobApexHeight{25}};
    return Solved<v1::SolveLobResponse>("/vorhalt.v1.AimingService/SolveLob",
                                        ToMessage<v1::SolveLobRequest>(lob));
  }
  if (round == 7) {
    TrajectoryRequest flight = {shot.world, shot.shooter, shot.weapon, shot.target,
                                Angles{10, static_cast<double>(index % 360)}};
    flight.world.ground_height = 0;
    return Solved<v1::SimulateTrajectoryResponse>("/vorhalt.v1.AimingService/SimulateTrajectory",
                                                  ToMessage<v1::SimulateTrajectoryRequest>(flight));
  }
  return Solved<v1::SolveInterceptResponse>("/vorhalt.v1.AimingService/SolveIntercept",
                                            ToMessage<v1::SolveInterceptRequest>(shot));
}

// A target of a player's size that dodges at random.
absl::StatusOr<Sample> ChanceSample(const Options& options, int index, Battlefield& field) {
  const InterceptRequest shot = field.Shot(KindOfRow(options.shots, index));
  HitChanceRequest request = {.world = shot.world,
                              .shooter = shot.shooter,
                              .weapon = shot.weapon,
                              .target = shot.target,
                              .motion = RandomAcceleration{.max_acceleration = 10, .max_speed = 12},
                              .seed = index};
  request.target.radius = 0.5;
  return Solved<v1::MaximizeHitChanceResponse>("/vorhalt.v1.AimingService/MaximizeHitChance",
                                               ToMessage<v1::MaximizeHitChanceRequest>(request));
}

void AppendVector(const Vec3& vector, google::protobuf::RepeatedField<double>* column) {
  for (const double component : {vector.x, vector.y, vector.z}) column->Add(component);
}

// One group for each kind of shot.
v1::SolveInterceptBatchRequest Batch(const Options& options, int index, Battlefield& field) {
  v1::SolveInterceptBatchRequest batch;
  batch.set_tick(index + 1);
  std::array<v1::ShotGroup*, kShotNames.size()> groups = {};
  for (int row = 0; row < options.rows; ++row) {
    const ShotKind kind = KindOfRow(options.shots, index * options.rows + row);
    const InterceptRequest shot = field.Shot(kind);
    v1::ShotGroup*& group = groups[static_cast<std::size_t>(kind)];
    if (group == nullptr) {
      group = batch.add_groups();
      wire::Write(ShotGroup{.weapon = shot.weapon}, group);
      wire::Write(shot.world, group->mutable_world());
    }
    AppendVector(shot.shooter.position, group->mutable_shooter_positions());
    AppendVector(shot.shooter.velocity, group->mutable_shooter_velocities());
    AppendVector(shot.target.position, group->mutable_target_positions());
    AppendVector(shot.target.velocity, group->mutable_target_velocities());
  }
  return batch;
}

absl::StatusOr<Sample> BatchSample(const Options& options, int index, Battlefield& field) {
  v1::StreamInterceptsRequest request;
  *request.mutable_batch() = Batch(options, index, field);
  v1::StreamInterceptsResponse response;
  if (absl::Status status = wire::Answer(request.batch(), response.mutable_batch()); !status.ok()) {
    return status;
  }
  for (const v1::ShotGroupResult& group : response.batch().groups()) {
    if (group.has_error()) return absl::InternalError(group.error().message());
  }
  if (options.call == CallKind::kBatch) {
    return Pack("/vorhalt.v1.AimingService/SolveInterceptBatch", request.batch(), response.batch(),
                options.rows);
  }
  request.set_time_budget(options.timeout);
  return Pack("/vorhalt.v1.AimingService/StreamIntercepts", request, response, options.rows);
}

Sample HealthSample() {
  grpc::health::v1::HealthCheckResponse serving;
  serving.set_status(grpc::health::v1::HealthCheckResponse::SERVING);
  return Pack("/grpc.health.v1.Health/Check", grpc::health::v1::HealthCheckRequest(), serving, 0);
}

}  // namespace

absl::StatusOr<std::vector<Sample>> MakeWorkload(const Options& options) {
  if (options.call == CallKind::kHealth) return std::vector{HealthSample()};
  auto* make = BatchSample;
  // Two batches at least, so that a reply to the wrong one shows.
  int count = std::clamp(8192 / options.rows, 2, 3 * kMixSize);
  if (options.call == CallKind::kUnary) {
    make = UnarySample;
    count = 5 * kUnaryRounds * kMixSize;
  } else if (options.call == CallKind::kChance) {
    make = ChanceSample;
    count = 2 * kMixSize;
  }
  Battlefield field;
  std::vector<Sample> samples;
  for (int index = 0; index < count; ++index) {
    absl::StatusOr<Sample> sample = make(options, index, field);
    if (!sample.ok()) return sample.status();
    samples.push_back(*std::move(sample));
  }
  return samples;
}

absl::Status JudgeReply(const Sample& sample, const std::string& reply) {
  using google::protobuf::Message;
  const std::unique_ptr<Message> got(sample.answer_type->New());
  if (!got->ParseFromString(reply)) return {kWrongAnswer, "the reply cannot be parsed"};
  if (sample.answer_type == &v1::StreamInterceptsResponse::default_instance()) {
    const auto& streamed = static_cast<const v1::StreamInterceptsResponse&>(*got);
    if (streamed.error().code() != 0) {
      return {static_cast<absl::StatusCode>(streamed.error().code()), streamed.error().message()};
    }
  }
  if (got->SerializeAsString() == sample.answer) return absl::OkStatus();
  if (sample.shots == 0) return absl::UnavailableError("the server does not report SERVING");
  return {kWrongAnswer, absl::StrCat(sample.method, " did not answer as this program's core does; ",
                                     "are both of one release?")};
}

}  // namespace vorhalt::load
