// The single calls in a batch, and the details of its rows.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "absl/strings/substitute.h"
#include "proto/wire/answer.h"
#include "tests/proto/messages.h"
#include "vorhalt/limits.h"

namespace vorhalt::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

constexpr char kParts[] = "weapon { muzzle_speed: 30 } target { position { x: 20 } radius: 0.5 } ";

v1::SolveInterceptBatchRequest BatchWith(const std::string& calls) {
  v1::SolveInterceptBatchRequest batch = CannonBatch(2);
  batch.MergeFrom(FromText<v1::SolveInterceptBatchRequest>(calls));
  return batch;
}

v1::SolveInterceptBatchResponse Answered(const v1::SolveInterceptBatchRequest& batch) {
  v1::SolveInterceptBatchResponse response;
  EXPECT_EQ(wire::Answer(batch, &response), absl::OkStatus());
  return response;
}

template <typename Request, typename Response>
void ExpectAsAlone(Request request, const v1::World& batch_world, const Response& in_batch) {
  if (!request.has_world()) *request.mutable_world() = batch_world;
  Response alone;
  ASSERT_EQ(wire::Answer(request, &alone), absl::OkStatus());
  EXPECT_EQ(in_batch.SerializeAsString(), alone.SerializeAsString());
}

TEST(BatchCalls, EachGivesTheBitsOfTheSingleCall) {
  for (const std::string world : {"", "world { gravity { y: -3 } ground_height: -1 } "}) {
    const std::string parts = world + kParts;
    const auto batch = BatchWith(absl::Substitute(R"(
      calls { intercept { $0 selection: SELECTION_ALL } }
      calls { lob { $0 apex_height: 9 } }
      calls { hit_chance { $0 random_acceleration { max_acceleration: 9 max_speed: 4 } } }
      calls { trajectory { $0 direction { x: 1 } } }
      calls { bounce { $1 min_charge: 0.5 target { position { x: 20 } }
                       weapon { muzzle_speed: 20 projectile { bounce { restitution: 0.5 }
                                                              fuse_time: 2 blast_radius: 1 } } } })",
                                                  parts, world));
    const v1::SolveInterceptBatchResponse response = Answered(batch);
    ASSERT_EQ(response.calls_size(), 5);
    ExpectAsAlone(batch.calls(0).intercept(), batch.world(), response.calls(0).intercept());
    ExpectAsAlone(batch.calls(1).lob(), batch.world(), response.calls(1).lob());
    ExpectAsAlone(batch.calls(2).hit_chance(), batch.world(), response.calls(2).hit_chance());
    ExpectAsAlone(batch.calls(3).trajectory(), batch.world(), response.calls(3).trajectory());
    ExpectAsAlone(batch.calls(4).bounce(), batch.world(), response.calls(4).bounce());
  }
}

TEST(BatchCalls, BouncesDoNotCountAsSamples) {
  auto batch = BatchWith("");
  const auto call = FromText<v1::Call>(R"(trajectory {
    weapon { projectile { bounce { restitution: 0.5 } fuse_time: 1 } } launch_velocity { x: 1 } })");
  for (int i = 0; i < 500; ++i) *batch.add_calls() = call;
  EXPECT_EQ(Answered(batch).calls().at(499).trajectory().ended_by(), v1::FLIGHT_END_FUSE);
}

TEST(BatchCalls, ABadOneFailsAlone) {
  const std::string parts = kParts;
  auto batch = BatchWith("calls {} calls { lob { " + parts + "flight_time: -1 } } calls {}" +
                         "calls { intercept { " + parts + "} }");
  v1::Call::GetReflection()->MutableUnknownFields(batch.mutable_calls(2))->AddVarint(99, 1);
  const v1::SolveInterceptBatchResponse response = Answered(batch);
  EXPECT_THAT(response.calls(0).error().message(), StartsWith("calls[0].request is missing"));
  EXPECT_THAT(response.calls(1).error().message(), StartsWith("calls[1].lob.flight_time is -1"));
  EXPECT_EQ(response.calls(1).error().code(), static_cast<int>(absl::StatusCode::kInvalidArgument));
  EXPECT_THAT(response.calls(2).error().message(), StartsWith("calls[2].#99 is not a field"));
  EXPECT_EQ(response.calls(3).intercept().outcome(), v1::OUTCOME_HIT);
  EXPECT_THAT(response.groups(0).outcomes(), ElementsAre(v1::OUTCOME_HIT, v1::OUTCOME_HIT));
  batch.clear_world();
  EXPECT_THAT(Answered(batch).calls(3).error().message(),
              StartsWith("calls[3].intercept.world is missing"));
}

TEST(BatchCalls, TheirNumberAndTheirSamplesAreLimited) {
  const auto refusal = [](const std::string& call, int count) {
    v1::SolveInterceptBatchRequest batch = CannonBatch(1);
    for (int i = 0; i < count; ++i) *batch.add_calls() = FromText<v1::Call>(call);
    v1::SolveInterceptBatchResponse response;
    return std::string(wire::Answer(batch, &response).message());
  };
  EXPECT_EQ(refusal("", kMaxCalls), "");
  EXPECT_EQ(refusal("", kMaxCalls + 1), "calls holds 4097 calls; the limit is 4096");
  EXPECT_EQ(refusal("trajectory { sample_count: 50000 }", 6),
            "calls asks for up to 300000 samples of trajectories in all; the limit is 250000");
}

TEST(BatchPaths, AreSharedAndABadOneRefusesOnlyItsRows) {
  const auto batch = FromText<v1::SolveInterceptBatchRequest>(R"(
    world { gravity {} }
    paths { times: 0.5 positions: [10, 0, 0] }
    paths { times: [1, 1] positions: [0, 0, 0, 0, 0, 0] }
    groups { weapon { muzzle_speed: 10 } target_positions: [20, 0, 0, 20, 0, 0, 20, 0, 0, 0, 30, 0]
             target_paths: [0, -1, 1, 0] target_aim_points {} include_details: true })");
  const v1::ShotGroupResult rows = Answered(batch).groups(0);
  EXPECT_THAT(rows.flight_times(),
              testing::Pointwise(testing::DoubleNear(1e-9), {1.0, 2.0, 0.0, 1.0}));
  EXPECT_THAT(rows.aim_points(), ElementsAre(0, 0, -1, 0));
  EXPECT_EQ(rows.error().message(),
            "groups[0].target_paths[2] is 1, and paths[1].times[1] is 1, but times must rise, so "
            "it must be above 1 (row 2)");
}

TEST(BatchDetails, SayWhereToTurnAndWhatIsInTheWay) {
  auto batch = FromText<v1::SolveInterceptBatchRequest>(R"(
    world { gravity {} }
    groups { weapon { muzzle_speed: 10 } target_positions: [0, 10, 10, 5, 0, 0]
             target_velocities: [0, 0, 0, 99, 0, 0] include_details: true }
    groups { weapon { muzzle_speed: 10 max_elevation_degrees: 10 }
             target_positions: [0, 10, 10, 5, 0, 0] include_details: true })");
  const v1::SolveInterceptBatchResponse response = Answered(batch);
  const v1::ShotGroupResult& plain = response.groups(0);
  EXPECT_THAT(plain.hull_angles(), ElementsAre(testing::DoubleNear(45, 1e-9), 0, 0, 0));
  EXPECT_THAT(plain.hit_positions(), ElementsAre(0, 10, 10, 0, 0, 0));
  EXPECT_THAT(plain.aim_points(), ElementsAre(-1, -1));
  EXPECT_THAT(response.groups(1).hindrances(),
              ElementsAre(v1::HINDRANCE_MAX_ELEVATION, v1::HINDRANCE_UNSPECIFIED));
  batch.mutable_groups(0)->clear_include_details();
  EXPECT_EQ(Answered(batch).groups(0).hindrances_size(), 0);
}

}  // namespace

}  // namespace vorhalt::test
