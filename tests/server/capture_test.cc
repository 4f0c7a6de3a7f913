// --capture_dir, and `vorhalt replay` on what it keeps.
#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include <set>
#include <string>

#include "tests/server/connection.h"
#include "tests/support/folder.h"

namespace vorhalt::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

constexpr char kCaptured[] = "vorhalt_captures_total";

std::set<std::string> NamesIn(const std::string& folder) {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    names.insert(entry.path().filename());
  }
  return names;
}

Batch BatchWithABadRow(int rows) {
  Batch batch = CannonBatch(rows);
  batch.mutable_groups(0)->set_target_positions(0, 1e99);
  return batch;
}

TEST(Capture, KeepsWhatWentBadlyAndNoToken) {
  const Folder folder;
  folder.Write("tokens", "a-secret-token\n");
  const ServerProcess server("--capture_slow=1h --capture_dir=" + folder.Path("kept") +
                             " --token_file=" + folder.Path("tokens"));
  const Connection connection(server.address());
  EXPECT_EQ(connection.Solve(BatchWithABadRow(2)).error_code(), grpc::UNAUTHENTICATED);
  Stream stream(connection, "Bearer a-secret-token");
  ASSERT_TRUE(stream.Ask(CannonBatch(2)).ok());
  ASSERT_TRUE(stream.Ask(BatchWithABadRow(2)).ok());
  ASSERT_TRUE(stream.Ask(SlowBatch(1000), 0.001).ok());
  const std::string ask = "vorhalt solve --gravity 0,-9.81,0 --target 60,0,0 --server " +
                          server.address() + " --token_file " + folder.Path("tokens");
  EXPECT_EQ(Shell(ask + " --muzzle_speed -3").exit_code, 2);
  ASSERT_TRUE(Reaches(server, kCaptured, 3));
  EXPECT_THAT(NamesIn(folder.Path("kept")),
              ElementsAre(EndsWith("-refused-StreamInterceptsRequest.binpb"),
                          EndsWith("-slow-StreamInterceptsRequest.binpb"),
                          EndsWith("-refused-SolveInterceptRequest.binpb")));
  EXPECT_EQ(Shell("grep -r secret " + folder.Path("kept")).exit_code, 1);

  const Finished replay = Shell("vorhalt replay " + folder.Path("kept/*-refused-*"));
  EXPECT_EQ(replay.exit_code, 1);
  EXPECT_THAT(replay.output, HasSubstr("Tick 0, 1 hit, 1 invalid\n"));
  EXPECT_THAT(replay.output, HasSubstr("Refused: weapon.muzzle_speed is -3"));
}

TEST(Capture, KeepsWhatIsUndecided) {
  // Slanting rods that no shot strikes, but whose bounds hold every one of its many steps.
  auto batch = FromText<Batch>(R"(
    world { gravity { y: -9.81 } stepping { integrator: INTEGRATOR_PHYSX frame_time: 3e-5 } }
    groups { weapon { muzzle_speed: 30 projectile { mass: 1 drag_factor: 0.001 max_flight_time: 6 } }
             target_positions: [60, 0, 0] })");
  auto rod = FromText<v1::Obstacle>(
      "capsule { start { x: -1e6 y: -1e6 } end { x: 1e6 y: 1e6 } radius: 1 }");
  for (int i = 0; i < kMaxObstacles; ++i) {
    rod.mutable_capsule()->mutable_start()->set_z(2e4 + i - 1e6);
    rod.mutable_capsule()->mutable_end()->set_z(2e4 + i + 1e6);
    *batch.mutable_world()->add_obstacles() = rod;
  }
  const Folder folder;
  const ServerProcess server("--capture_dir=" + folder.Path());
  const Connection connection(server.address());
  const Pending call(connection, batch);
  ASSERT_EQ(call.Wait().error_message(), "");
  ASSERT_THAT(call.response().groups(0).outcomes(), ElementsAre(v1::OUTCOME_UNDECIDED));
  ASSERT_TRUE(Reaches(server, kCaptured, 1));
  const std::set<std::string> names = NamesIn(folder.Path());
  ASSERT_THAT(names, ElementsAre(EndsWith("-undecided-SolveInterceptBatchRequest.binpb")));
  EXPECT_EQ(folder.Read(*names.begin()), batch.SerializeAsString());
}

TEST(Capture, IsBoundedInRate) {
  const Folder folder;
  const ServerProcess server("--capture_slow=0 --capture_dir=" + folder.Path());
  const Connection connection(server.address());
  EXPECT_TRUE(Eventually([&] {
    for (int i = 0; i < 20; ++i) connection.Solve(BatchWithABadRow(1));
    return server.Metric("vorhalt_captures_dropped_total") > 0;
  }));
  // That flood leaves room for another reason.
  ASSERT_TRUE(connection.Solve(CannonBatch(1)).ok());
  EXPECT_TRUE(Eventually([&] { return Shell("ls " + folder.Path("*-slow-*")).exit_code == 0; }));
}

TEST(Capture, IsBoundedInSizeAcrossRunsAndDeletesOnlyItsOwn) {
  const Folder folder;
  folder.Write("notes.binpb", "mine");
  for (int run = 0; run < 2; ++run) {
    const ServerProcess server("--capture_max_mib=1 --capture_dir=" + folder.Path());
    const Connection connection(server.address());
    // 0.4 MB each.
    for (int i = 0; i < 3; ++i) ASSERT_TRUE(connection.Solve(BatchWithABadRow(16'384)).ok());
    ASSERT_TRUE(Reaches(server, kCaptured, 3));
    EXPECT_THAT(NamesIn(folder.Path()),
                ElementsAre(HasSubstr("-000002-"), HasSubstr("-000003-"), "notes.binpb"));
  }
}

TEST(Capture, AFolderThatCannotBeMadeIsAnErrorAndOneThatGoesHarmsNoCall) {
  const Folder folder;
  folder.Write("file", "");
  const Finished run =
      Shell("vorhalt-server --listen=127.0.0.1:0 --metrics_listen= --capture_dir=" +
            folder.Path("file/kept"));
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.output, HasSubstr("--capture_dir is '" + folder.Path("file/kept")));

  const ServerProcess server("--capture_dir=" + folder.Path("kept"));
  std::filesystem::remove(folder.Path("kept"));
  EXPECT_TRUE(Connection(server.address()).Solve(BatchWithABadRow(1)).ok());
  EXPECT_TRUE(Reaches(server, "vorhalt_captures_dropped_total", 1));
}

}  // namespace
}  // namespace vorhalt::test
