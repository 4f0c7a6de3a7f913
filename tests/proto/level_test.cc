// Levels in requests.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "absl/strings/ascii.h"
#include "proto/wire/answer.h"
#include "proto/wire/level_file.h"
#include "tests/proto/messages.h"

namespace vorhalt::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

// A wall across the X axis that no shot of the cannon gets over.
SerializedLevel HighWall() {
  return wire::Serialize({{{{10, -99, -99, 10, -99, 99, 10, 999, 0}, {0, 1, 2}}}});
}

v1::SolveInterceptRequest ShotAtTheWall(const SerializedLevel& level) {
  auto request =
      FromText<v1::SolveInterceptRequest>(std::string(kCannon) + "target { position { x: 20 } }");
  request.mutable_world()->mutable_level()->set_id(level.id);
  request.mutable_world()->mutable_level()->set_data(level.data);
  return request;
}

absl::Status StatusFor(const SerializedLevel& level) {
  v1::SolveInterceptResponse response;
  return wire::Answer(ShotAtTheWall(level), &response);
}

TEST(LevelId, IsTheSha256) {
  EXPECT_EQ(wire::LevelIdOf("abc"),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(LevelReference, WorksWithDataAndAnIdInAnyCaseOrNone) {
  const SerializedLevel level = HighWall();
  for (const std::string& id : {level.id, absl::AsciiStrToUpper(level.id), std::string()}) {
    v1::SolveInterceptResponse response;
    ASSERT_TRUE(wire::Answer(ShotAtTheWall({id, level.data}), &response).ok());
    ASSERT_EQ(response.outcome(), v1::OUTCOME_BLOCKED);
    EXPECT_EQ(response.ruled_out(0).hindrance(), v1::HINDRANCE_LEVEL);
    EXPECT_TRUE(response.ruled_out(0).impact().has_triangle());
  }
  EXPECT_TRUE(StatusFor(wire::Serialize({})).ok());
}

TEST(LevelReference, WithoutDataAsksForIt) {
  const absl::Status status = StatusFor({HighWall().id});
  EXPECT_TRUE(absl::IsFailedPrecondition(status));
  EXPECT_THAT(std::string(status.message()), HasSubstr(HighWall().id));
}

TEST(LevelReference, AFaultIsRefusedByName) {
  const auto refusal = [](const SerializedLevel& level) {
    const absl::Status status = StatusFor(level);
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << status;
    return std::string(status.message());
  };
  const SerializedLevel level = HighWall();
  EXPECT_THAT(refusal({}), StartsWith("world.level.id is missing"));
  EXPECT_THAT(refusal({"map\x1b.level"}),
              StartsWith(R"(world.level.id is "map\x1b.level"; it must be)"));
  EXPECT_THAT(refusal({level.id, level.data + level.data}),
              HasSubstr("but the SHA-256 of the data is"));
  EXPECT_THAT(refusal({"", level.data.substr(0, 20)}), StartsWith("world.level.data is damaged"));
  EXPECT_THAT(refusal({"", level.data + "\x78\x01"}), StartsWith("world.level.#15 is not a field"));
  EXPECT_THAT(refusal(wire::Serialize({{{{0, 0, 0}, {0, 0, 5}}}})),
              StartsWith("world.level.meshes[0].triangles[2] is 5"));
  std::string empty_meshes;
  for (int i = 0; i < 1'100'000; ++i) empty_meshes.append("\x0a\x00", 2);
  EXPECT_THAT(refusal({"", empty_meshes}), StartsWith("world.level.data holds too many parts"));
}

TEST(LevelReference, InABatchOneCopyOfTheDataServesAllAndABadOneFailsAlone) {
  v1::SolveInterceptBatchRequest batch = CannonBatch(1);
  batch.mutable_world()->mutable_level()->set_id(HighWall().id);
  *batch.add_calls()->mutable_intercept() = ShotAtTheWall(HighWall());
  *batch.add_calls()->mutable_intercept() = ShotAtTheWall({HighWall().id, "other"});
  v1::SolveInterceptBatchResponse response;
  ASSERT_TRUE(wire::Answer(batch, &response).ok());
  EXPECT_EQ(response.groups(0).outcomes(0), v1::OUTCOME_BLOCKED);
  EXPECT_EQ(response.calls(0).intercept().outcome(), v1::OUTCOME_BLOCKED);
  EXPECT_THAT(response.calls(1).error().message(),
              StartsWith("calls[1].intercept.world.level.id is "));
}

}  // namespace

}  // namespace vorhalt::test
