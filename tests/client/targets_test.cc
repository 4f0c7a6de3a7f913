// Paths, turns, bodies, aim points and mounts on the command line.
#include <string>

#include "client/cli/batch_row.h"
#include "tests/client/typing.h"
#include "tests/proto/messages.h"

namespace vorhalt::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

constexpr char kSolveInZeroGravity[] = "solve --local --gravity 0,0,0 --muzzle_speed 10 ";

TEST(CliTargets, PointsBuildAPathWithJumps) {
  EXPECT_EQ(Type("solve --target 0,0 --target_path_point 1,2,3 --target_path_point 2,4,5,6,0,-9,0 "
                 "--target_path_point 3,7,8,9 --aim_point 0,1 --aim_point 0,2,3")
                .request,
            OneLine(FromText<v1::SolveInterceptRequest>(R"(
    target { position { } aim_points { y: 1 } aim_points { y: 2 z: 3 }
      path { times: [1, 2, 3] positions: [2, 3, 0, 4, 5, 6, 7, 8, 9]
             accelerations: [0, 0, 0, 0, -9, 0, 0, 0, 0] } })")));
  ExpectRefused("solve --target 0,0 --target_path_point 1,2,3,4,5", "it must be the numbers TIME,");
  ExpectRefused("solve --target_path_point 1,2,3", "--target_path_point needs --target");
}

TEST(CliTargets, APathFileIsReadAsAHistoryIs) {
  const Script file = {"Time (ms); Z; Y; X\n0; 3; 2; 1\n500; 6,5; 5; 4\n"};
  for (const std::string command : {"solve", "lob", "simulate", "chance"}) {
    EXPECT_EQ(Type(command + " --target_path -", file).request,
              "target { position { x: 1 y: 2 z: 3 } "
              "path { times: 0.5 positions: 4 positions: 5 positions: 6.5 } }");
  }
  EXPECT_THAT(Type("solve --target_path - --target 9,0 --target_path_point 2,0,0", file).request,
              HasSubstr("position { x: 9 } path { times: 0.5 times: 2 "));
  EXPECT_THAT(Type("solve --target 0,0 --target_path -", {"# t,pz,py,px\n1,2,3,4\n"}).errors,
              HasSubstr("warning: stdin: "));
}

TEST(CliTargets, ABadPathFileIsRefusedByItsLine) {
  ExpectRefused("solve --target_path -", "needs --target, or a first row at time 0", {"1,2,3\n"});
  ExpectRefused("solve --target_path -", "stdin: no line has a point after time 0", {"0,2,3\n"});
  ExpectRefused("solve --target_path -", "line 2", {"0,2,3\n1,x,3\n"});
  ExpectRefused("solve --target_path - --request -", "--request and --target_path cannot both");
  ExpectRefused("chance --target_path - --history -", "--history and --target_path cannot both");
  const std::string line = std::string(kSolveInZeroGravity) + "--target_path -";
  EXPECT_THAT(Type(line, {"t,x,y\n0,9,0\n2,9,1\n1,9,2\n"}).errors,
              ContainsRegex("target.path.times.1. is 1, .*line 4 of stdin"));
  EXPECT_THAT(Type(line, {"t,x,y\n0,9,0\n2,9,1\n3,9,1e13\n"}).errors,
              ContainsRegex("target.path.positions.4. .*line 4 of stdin"));
}

// The target stops at 30,40,0, and the second aim point is 50 from the pivot.
TEST(CliTargets, AJsonRequestIsAnsweredWithItsAimPoint) {
  const Transcript run = Type(std::string(kSolveInZeroGravity) + "--sphere 30,40,0,1 --request -",
                              {R"({"shooter": {"mountOffset": {"y": 5}},
      "target": {"position": {"x": 30}, "path": {"times": [1], "positions": [30, 40, 0]},
                 "aim_points": [{}, {"y": 5}]}})"});
  EXPECT_EQ(run.errors, "");
  EXPECT_THAT(run.out,
              ContainsRegex("flight time +5 s\n +hit position +30,45,0\n +aim point +1\n"));
}

TEST(CliTargets, ARowOfABatchKeepsItsTargetAndMount) {
  auto batch = FromText<v1::SolveInterceptBatchRequest>(R"(
    paths { times: 1 } paths { times: 2 }
    groups { target_positions: [0, 0, 0, 1, 0, 0] target_paths: [-1, 1]
      target_turns: [0, 0, 0, 2, 0, 0] target_standing_height: 0 target_aim_points { y: 3 }
      target_any_part: true shooter_accelerations: [0, 0, 0, 4, 0, 0]
      hull_turns: [0, 0, 0, 5, 0, 0] mount_offsets: [0, 0, 0, 6, 0, 0] })");
  EXPECT_EQ(OneLine(cli::RowAsRequest(batch, 0, 1).value()),
            OneLine(FromText<v1::SolveInterceptRequest>(R"(
    world { } weapon { }
    shooter { position { } velocity { } acceleration { x: 4 } hull_degrees_per_second { x: 5 }
              mount_offset { x: 6 } }
    target { position { x: 1 } velocity { } acceleration { } path { times: 2 }
      turn_degrees_per_second { x: 2 } standing_height: 0 aim_points { y: 3 } any_part: true })")));
  EXPECT_FALSE(cli::RowAsRequest(batch, 0, 0).value().target().has_path());
  batch.mutable_paths()->RemoveLast();
  EXPECT_THAT(std::string(cli::RowAsRequest(batch, 0, 1).status().message()),
              HasSubstr("target_paths is 1; it must be from 0 and below the 1"));
}

}  // namespace
}  // namespace vorhalt::test
