// Batches, alone and on a stream.
#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <limits>
#include <string>
#include <utility>

#include "proto/wire/answer.h"
#include "proto/wire/answer_batch.h"
#include "tests/proto/messages.h"
#include "vorhalt/limits.h"

namespace vorhalt::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

constexpr int kInvalidArgument = 3;
constexpr int kDeadlineExceeded = 4;

v1::SolveInterceptBatchResponse SolveBatch(const std::string& text) {
  v1::SolveInterceptBatchResponse response;
  EXPECT_EQ(wire::Answer(FromText<v1::SolveInterceptBatchRequest>(text), &response),
            absl::OkStatus());
  return response;
}

absl::Status BatchStatus(const v1::SolveInterceptBatchRequest& request) {
  v1::SolveInterceptBatchResponse response;
  return wire::Answer(request, &response);
}

v1::StreamInterceptsRequest Streamed(double time_budget) {
  v1::StreamInterceptsRequest request;
  *request.mutable_batch() = CannonBatch(2);
  request.mutable_batch()->set_tick(42);
  request.set_time_budget(time_budget);
  return request;
}

v1::StreamInterceptsResponse Reply(const v1::StreamInterceptsRequest& request, int age = 0) {
  v1::StreamInterceptsResponse response;
  wire::Answer(request, wire::Clock::now() - std::chrono::seconds(age), &response);
  return response;
}

TEST(BatchMessage, GroupsUseTheirOwnWorldOrElseTheBatchs) {
  const auto response = SolveBatch(R"(
    tick: -5 world { gravity { y: -9.81 } }
    groups { weapon { muzzle_speed: 30 } target_positions: [60, 0, 0, 120, 0, 0] }
    groups { weapon { muzzle_speed: 30 } target_positions: [120, 0, 0] world { gravity {} } }
    groups { weapon { muzzle_speed: 30 } })");
  EXPECT_EQ(response.tick(), -5);
  ASSERT_EQ(response.groups_size(), 3);
  EXPECT_THAT(response.groups(0).outcomes(),
              ElementsAre(v1::OUTCOME_HIT, v1::OUTCOME_OUT_OF_REACH));
  EXPECT_EQ(response.groups(0).flight_times(1), 0);
  EXPECT_NEAR(response.groups(1).flight_times(0), 4, 1e-9);
  EXPECT_EQ(response.groups(2).ByteSizeLong(), 0U);
}

TEST(BatchMessage, OptionalColumnsComeOnlyWhereAskedFor) {
  const auto response = SolveBatch(R"(
    world { gravity {} }
    groups { weapon { muzzle_speed: 30 } target_positions: [60, 0, 0] }
    groups { weapon { muzzle_speed: 30 barrel_length: 2 } target_positions: [60, 0, 0]
             include_launch_state: true }
    groups { weapon { muzzle_speed: 30 yaw_degrees_per_second: 45 } target_positions: [60, 0, 0] }
    groups { weapon { muzzle_speed: 30 elevation_degrees_per_second: 45 }
             target_positions: [0, 60, 60] })");
  const auto near = [](double value) { return testing::DoubleNear(value, 1e-4); };
  const v1::ShotGroupResult& plain = response.groups(0);
  EXPECT_THAT(plain.directions(), ElementsAre(near(1), near(0), near(0)));
  EXPECT_EQ(plain.launch_positions_size() + plain.launch_velocities_size(), 0);
  EXPECT_EQ(plain.launch_times_size() + response.groups(1).launch_times_size(), 0);
  EXPECT_THAT(response.groups(1).launch_positions(), ElementsAre(near(2), near(0), near(0)));
  EXPECT_THAT(response.groups(1).launch_velocities(), ElementsAre(near(30), near(0), near(0)));
  EXPECT_THAT(response.groups(2).launch_times(), ElementsAre(near(2)));
  EXPECT_THAT(response.groups(3).launch_times(), ElementsAre(near(1)));
}

TEST(BatchMessage, ABadRowOrGroupFailsAlone) {
  const auto response = SolveBatch(R"(
    groups { weapon { muzzle_speed: 30 } target_positions: [60, 0, 0] }
    groups { world { gravity {} } weapon { muzzle_speed: 30 } target_positions: [60, 0, 0, 1] }
    groups { world { gravity {} } weapon { muzzle_speed: 30 }
             target_positions: [60, 0, 0, nan, 0, 0, 30, 0, 0] })");
  EXPECT_EQ(response.groups(0).error().message(),
            "groups[0].world is missing; give one to the group or to the batch");
  const v1::ShotGroupResult& ragged = response.groups(1);
  EXPECT_THAT(ragged.error().message(), StartsWith("groups[1].target_positions"));
  EXPECT_EQ(ragged.error().code(), kInvalidArgument);
  EXPECT_FALSE(ragged.error().has_row());
  EXPECT_EQ(ragged.outcomes_size() + ragged.directions_size() + ragged.flight_times_size(), 0);
  const v1::ShotGroupResult& mixed = response.groups(2);
  EXPECT_THAT(mixed.outcomes(), ElementsAre(v1::OUTCOME_HIT, v1::OUTCOME_INVALID, v1::OUTCOME_HIT));
  EXPECT_EQ(mixed.error().row(), 1);
  EXPECT_THAT(mixed.error().message(), StartsWith("groups[2].target_positions["));
}

TEST(BatchMessage, AnUnknownFieldRefusesOnlyItsGroup) {
  v1::SolveInterceptBatchRequest request = CannonBatch(1);
  *request.add_groups() = request.groups(0);
  v1::Weapon* weapon = request.mutable_groups(0)->mutable_weapon();
  v1::Weapon::GetReflection()->MutableUnknownFields(weapon)->AddFixed64(99, 1);
  v1::SolveInterceptBatchResponse response;
  ASSERT_EQ(wire::Answer(request, &response), absl::OkStatus());
  EXPECT_THAT(response.groups(0).error().message(), StartsWith("groups[0].weapon.#99 "));
  EXPECT_THAT(response.groups(1).outcomes(), ElementsAre(v1::OUTCOME_HIT));
}

TEST(BatchMessage, RowsAreLimitedOverAllGroups) {
  v1::SolveInterceptBatchRequest request = CannonBatch(kMaxRows);
  EXPECT_EQ(BatchStatus(request), absl::OkStatus());
  *request.add_groups() = CannonBatch(1).groups(0);
  EXPECT_EQ(BatchStatus(request),
            absl::InvalidArgumentError("groups holds 32769 rows in all; the limit is 32768"));
}

TEST(BatchMessage, GroupsAreLimited) {
  v1::SolveInterceptBatchRequest request;
  for (int i = 0; i < kMaxGroups; ++i) request.add_groups();
  EXPECT_EQ(BatchStatus(request), absl::OkStatus());
  request.add_groups();
  EXPECT_EQ(BatchStatus(request),
            absl::InvalidArgumentError("groups holds 4097 groups; the limit is 4096"));
}

// No deadline or cancellation can end a piece.
TEST(BatchMessage, RowsThatMayBeSlowAreTakenAFewAtATime) {
  for (const char* slow :
       {"world { obstacles { sphere { center { y: -900 } radius: 1 } } }",
        "world { stepping { integrator: INTEGRATOR_SEMI_IMPLICIT_EULER frame_time: 5e-4 } }",
        "world { stepping { integrator: INTEGRATOR_SEMI_IMPLICIT_EULER steps_per_frame: 64 } }"}) {
    v1::SolveInterceptBatchRequest batch = CannonBatch(100);
    batch.MergeFrom(FromText<v1::SolveInterceptBatchRequest>(slow));
    v1::SolveInterceptBatchResponse response;
    wire::BatchWork work(batch, &response);
    ASSERT_TRUE(work.Start().ok()) << slow;
    std::ptrdiff_t left = 100;
    while (work.SolvePiece()) {
      const std::ptrdiff_t before = std::exchange(
          left, std::ranges::count(response.groups(0).outcomes(), v1::OUTCOME_UNSPECIFIED));
      EXPECT_LE(before - left, before == 100 ? 1 : 8) << slow;
    }
    EXPECT_EQ(left, 0) << slow;
  }
}

TEST(StreamMessage, ABatchWithinItsBudgetIsAnswered) {
  for (const double budget : {0.0, 3600.0}) {
    const v1::StreamInterceptsResponse reply = Reply(Streamed(budget), /*age=*/60);
    EXPECT_FALSE(reply.has_error());
    EXPECT_EQ(reply.batch().tick(), 42);
    EXPECT_EQ(reply.batch().groups(0).outcomes_size(), 2);
  }
}

TEST(StreamMessage, ALateBatchIsDroppedWithItsTick) {
  const v1::StreamInterceptsResponse reply = Reply(Streamed(59), /*age=*/60);
  EXPECT_EQ(reply.error().code(), kDeadlineExceeded);
  EXPECT_EQ(reply.batch().tick(), 42);
  EXPECT_EQ(reply.batch().groups_size(), 0);
}

TEST(StreamMessage, ABadEnvelopeIsRefused) {
  for (const double budget : {-1.0, 1e300, std::numeric_limits<double>::quiet_NaN()}) {
    const v1::StreamInterceptsResponse reply = Reply(Streamed(budget));
    EXPECT_EQ(reply.error().code(), kInvalidArgument);
    EXPECT_THAT(reply.error().message(), StartsWith("time_budget is "));
    EXPECT_EQ(reply.batch().tick(), 42);
  }
  EXPECT_EQ(Reply({}).error().message(), "batch is missing");
  v1::StreamInterceptsRequest request = Streamed(0);
  v1::StreamInterceptsRequest::GetReflection()->MutableUnknownFields(&request)->AddVarint(99, 1);
  EXPECT_THAT(Reply(request).error().message(), StartsWith("#99 is not a field"));
}

}  // namespace
}  // namespace vorhalt::test
