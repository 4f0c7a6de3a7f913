// `vorhalt replay`, on captures that the tests write.
#include "client/cli/batch_row.h"
#include "proto/wire/answer.h"
#include "tests/client/typing.h"
#include "tests/proto/messages.h"
#include "tests/support/folder.h"

namespace vorhalt::test {
namespace {

using testing::HasSubstr;

class ReplayTest : public testing::Test {
 protected:
  std::string Keep(const google::protobuf::Message& request) {
    const std::string name = "1-slow-" + std::string(request.GetDescriptor()->name()) + ".binpb";
    folder_.Write(name, request.SerializeAsString());
    return folder_.Path(name);
  }

  const Folder folder_;
};

TEST_F(ReplayTest, ASingleCallGetsTheAnswerAndPlotOfItsCommand) {
  const std::string file = Keep(
      FromText<v1::SolveInterceptRequest>(std::string(kCannon) + "target { position { x: 600 } }"));
  const Transcript replay = Type("replay " + file + " --plot " + folder_.Path("replay.svg"));
  const Transcript solve =
      Type("solve --local --gravity 0,-9.81,0 --muzzle_speed 30 --target 600,0,0 --plot " +
           folder_.Path("solve.svg"));
  EXPECT_EQ(replay.exit_code, 1);
  EXPECT_EQ(replay.out, solve.out);
  EXPECT_THAT(folder_.Read("replay.svg"), HasSubstr("<svg"));
  EXPECT_EQ(folder_.Read("replay.svg"), folder_.Read("solve.svg"));
  EXPECT_THAT(Type("replay --json " + file).out, HasSubstr("OUTCOME_OUT_OF_REACH"));
  ExpectRefused("replay --row 0 " + file, "--row needs a batch");
}

TEST_F(ReplayTest, ABatchListsItsMissesAndGivesUpOneRow) {
  v1::StreamInterceptsRequest request;
  *request.mutable_batch() = CannonBatch(3);
  request.mutable_batch()->set_tick(9);
  request.mutable_batch()->mutable_groups(0)->set_target_positions(3, 600);
  request.set_time_budget(1e-9);
  const std::string file = Keep(request);
  EXPECT_EQ(Type("replay " + file).out,
            "Tick 9, 2 hit, 1 out of reach\n--group 0 --row 1: out of reach\n");
  EXPECT_EQ(Type("replay --row 2 " + file).exit_code, 0);
  EXPECT_EQ(Type("replay --row 1 " + file + " --plot " + folder_.Path("row.svg")).exit_code, 1);
  EXPECT_THAT(folder_.Read("row.svg"), HasSubstr("<svg"));
  EXPECT_THAT(Type("replay " + folder_.Path()).out, HasSubstr(" ms  Tick 9, 2 hit"));
  ExpectRefused("replay --row 3 " + file, "--row is 3; it must be from 0 and below the 3");
  ExpectRefused("replay --group 1 --row 0 " + file, "--group is 1");
  ExpectRefused("replay --plot a.svg " + file, "choose it with --row");
}

TEST_F(ReplayTest, ABatchListsItsCalls) {
  const Transcript replay = Type("replay " + Keep(FromText<v1::SolveInterceptBatchRequest>(
                                                 "calls { intercept { " + std::string(kCannon) +
                                                 "target { position { x: 60 } } } } calls {}")));
  EXPECT_THAT(replay.out, HasSubstr("calls: 2\ncalls[0]: Outcome: hit\ncalls[1]: Refused: "));
  EXPECT_EQ(replay.exit_code, 1);
}

TEST_F(ReplayTest, AThrowIsReplayedAloneAndInABatch) {
  const std::string request = R"(
    world { gravity { y: -10 } ground_height: -1 } target { position { x: 20 } }
    weapon { muzzle_speed: 14 projectile { bounce { restitution: 0.5 } fuse_time: 2 blast_radius: 2 } })";
  const Transcript alone = Type("replay " + Keep(FromText<v1::SolveBounceRequest>(request)) +
                                " --plot " + folder_.Path("throw.svg"));
  EXPECT_EQ(alone.out, Type("bounce --local --gravity 0,-10,0 --ground_height -1 --target 20,0,0 "
                            "--muzzle_speed 14 --restitution 0.5 --fuse_time 2 --blast_radius 2")
                           .out);
  EXPECT_EQ(alone.exit_code, 0);
  EXPECT_THAT(folder_.Read("throw.svg"), HasSubstr("class=\"burst\""));

  const Transcript batch =
      Type("replay " +
           Keep(FromText<v1::SolveInterceptBatchRequest>("calls { bounce { " + request + " } }")));
  EXPECT_THAT(batch.out, HasSubstr("calls[0]: Outcome: hit\n"));
  EXPECT_EQ(batch.exit_code, 0);
}

TEST_F(ReplayTest, ARowWithEveryColumnHasTheBatchsAim) {
  auto batch = FromText<v1::SolveInterceptBatchRequest>(R"(groups {
    world { gravity { y: -9.81 } obstacles { sphere { center { x: 1 y: 2 z: 3 } radius: 1 } }
            obstacles { sphere { center { x: 50 y: 1 z: 4 } radius: 9 } } }
    weapon { muzzle_speed: 40 velocity_inheritance: 1 yaw_degrees_per_second: 200 }
    selection: SELECTION_LATEST target_radius: 0.3 include_launch_state: true
    shooter_positions: [0, 0, 0, 1, 2, 3] shooter_velocities: [0, 0, 0, 2, 0, 1]
    target_positions: [9, 0, 0, 50, 1, 4] target_velocities: [0, 0, 0, 0, 0, 0.2]
    target_accelerations: [0, 0, 0, 0.1, 0, 0] charges: [1, 0.9] fire_delays: [0, 0.1]
    shooter_own_obstacles: [-1, 0] target_own_obstacles: [-1, 1]
    hull_orientations: [0, 0, 0, 1, 0, 0.6, 0, 0.8] present_aims: [0, 0, 10, -70] })");
  v1::SolveInterceptBatchResponse whole;
  ASSERT_TRUE(wire::Answer(batch, &whole).ok());
  v1::SolveInterceptResponse single;
  ASSERT_TRUE(wire::Answer(cli::RowAsRequest(batch, 0, 1).value(), &single).ok());
  ASSERT_EQ(single.outcome(), v1::OUTCOME_HIT);
  EXPECT_EQ(single.aims(0).direction().x(), whole.groups(0).directions(3));
  EXPECT_EQ(single.aims(0).flight_time(), whole.groups(0).flight_times(1));

  batch.mutable_groups(0)->add_charges(1);
  EXPECT_THAT(std::string(cli::RowAsRequest(batch, 0, 1).status().message()),
              HasSubstr("groups[0].charges"));
}

TEST_F(ReplayTest, MistakesAreNamed) {
  ExpectRefused("replay", "PATH is required");
  ExpectRefused("replay " + folder_.Path(), "there is no capture in");
  ExpectRefused("replay notes.txt", "'notes.txt' is no folder, and no capture");
  ExpectRefused("replay gone-SolveLobRequest.binpb", "cannot read");
  folder_.Write("\x1b-SolveLobRequest.binpb", "\xff");
  ExpectRefused("replay " + folder_.Path(), R"(\x1b-SolveLobRequest.binpb' does not hold a)");
  ExpectRefused("replay --json " + folder_.Path(), "need one capture");
  ExpectRefused("replay --timeout nan a", "--timeout is nan");
  ExpectRefused("replay --plot a.png a", "--plot is 'a.png'; it must be FILE.svg");
  EXPECT_THAT(Type("help replay").out, HasSubstr("--row"));
}

}  // namespace
}  // namespace vorhalt::test
