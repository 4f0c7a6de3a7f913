// The cache of levels, --level_dir, and a whole tick in one batch, through a real server.
#include <gmock/gmock.h>

#include <deque>
#include <string>

#include "proto/wire/answer.h"
#include "proto/wire/level_file.h"
#include "tests/load/careless_requests.h"
#include "tests/server/connection.h"
#include "tests/support/folder.h"

namespace vorhalt::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;
using wire::LevelIdOf;

constexpr char kBuilds[] = "vorhalt_level_builds_total";
constexpr char kMisses[] = "vorhalt_level_misses_total";
constexpr char kLevels[] = "vorhalt_levels";

// Just above the muzzle, so that it blocks every shot of CannonBatch.
std::string Roof(int cells = 2, double height = 0.5) { return GroundLevel(cells, height); }

Batch Sending(const std::string& level) {
  Batch batch = CannonBatch(4);
  batch.mutable_world()->mutable_level()->set_data(level);
  return batch;
}

Batch Naming(const std::string& level) {
  Batch batch = CannonBatch(4);
  batch.mutable_world()->mutable_level()->set_id(LevelIdOf(level));
  return batch;
}

void ExpectBlocked(const v1::SolveInterceptBatchResponse& response) {
  ASSERT_EQ(response.groups_size(), 1);
  EXPECT_THAT(response.groups(0).outcomes(),
              AllOf(testing::SizeIs(4), testing::Each(v1::OUTCOME_BLOCKED)));
}

bool Has(const Connection& connection, const std::string& level) {
  return connection.Solve(Naming(level)).ok();
}

TEST(Levels, AreAskedForOnceAndAStreamGoesOn) {
  const ServerProcess server;
  const Connection connection(server.address());
  const grpc::Status status = connection.Solve(Naming(Roof()));
  EXPECT_EQ(status.error_code(), grpc::FAILED_PRECONDITION);
  EXPECT_THAT(status.error_message(), HasSubstr(LevelIdOf(Roof())));

  Stream stream(connection);
  Batch named = Naming(Roof());
  named.set_tick(9);
  ASSERT_TRUE(stream.Ask(named).ok());
  EXPECT_EQ(stream.reply().error().code(), grpc::FAILED_PRECONDITION);
  EXPECT_EQ(stream.reply().batch().tick(), 9);
  for (const Batch& batch : {Sending(Roof()), named, Sending(Roof())}) {
    ASSERT_TRUE(stream.Ask(batch).ok());
    ExpectBlocked(stream.reply().batch());
  }
  EXPECT_EQ(server.Metric(kMisses), 3);
  EXPECT_EQ(server.Metric("vorhalt_level_hits_total"), 2);
  EXPECT_EQ(server.Metric(kBuilds), 1);
  EXPECT_GT(server.Metric("vorhalt_level_cache_bytes"), 0);
  EXPECT_TRUE(Reaches(server, "vorhalt_held_bytes", 0));
}

TEST(Levels, ManySendersCauseOneBuild) {
  const ServerProcess server("--workers=1");
  const auto batch = std::make_shared<const Batch>(Sending(Roof(200)));
  std::deque<Connection> connections;
  std::deque<Pending> calls;
  for (int i = 0; i < 8; ++i) calls.emplace_back(connections.emplace_back(server.address()), batch);
  for (const Pending& call : calls) {
    ASSERT_EQ(call.Wait().error_message(), "");
    ExpectBlocked(call.response());
  }
  EXPECT_EQ(server.Metric(kBuilds), 1);
  EXPECT_EQ(server.Metric("vorhalt_level_build_bytes"), 0);
}

TEST(Levels, OneIsBuiltThoughANeighbourHasItsShareOfTheQueue) {
  const ServerProcess server("--workers=1 --max_backlog=30ms --max_batch_work=1h");
  const Connection neighbour(server.address());
  const Pending first(neighbour, EndlessBatch());
  const Pending second(neighbour, EndlessBatch());
  ASSERT_TRUE(Eventually([&] { return server.Metric("vorhalt_work_in_flight_seconds") > 0.015; }));
  // Its build takes longer than the whole queue may.
  EXPECT_EQ(Connection(server.address()).Solve(Sending(Roof(150))).error_message(), "");
  EXPECT_EQ(server.Metric(kBuilds), 1);
}

// Every triangle has vertices of its own, which makes the largest request.
std::string Unwelded(const std::string& data) {
  v1::Level level;
  EXPECT_TRUE(level.ParseFromString(data));
  v1::Mesh& mesh = *level.mutable_meshes(0);
  google::protobuf::RepeatedField<float> shared;
  shared.Swap(mesh.mutable_vertices());
  for (int i = 0; i < mesh.triangles_size(); ++i) {
    const int first = 3 * static_cast<int>(mesh.triangles(i));
    for (int axis = 0; axis < 3; ++axis) mesh.add_vertices(shared[first + axis]);
    mesh.set_triangles(i, i);
  }
  return level.SerializeAsString();
}

TEST(Levels, AMillionTrianglesFitAndTicksGoOnDuringTheirBuild) {
  const ServerProcess server("--workers=1 --stall_timeout=1h");
  const std::string level = Unwelded(Roof(708));
  const Batch named = Naming(level);
  const Connection connection(server.address());
  Stream game(connection);
  Pending sender(connection, Sending(level));
  ASSERT_TRUE(Reaches(server, kBuilds, 1));

  // The build outlives its sender, and a tick that cannot wait for it.
  sender.Cancel();
  ASSERT_TRUE(game.Ask(named, 0.001).ok());
  EXPECT_EQ(game.reply().error().code(), grpc::DEADLINE_EXCEEDED);
  const Pending waiter(connection, named);
  ASSERT_TRUE(game.Ask(DragBatch(1024)).ok());
  EXPECT_EQ(game.reply().error().message(), "");
  EXPECT_EQ(server.Metric(kLevels), 0);

  ASSERT_EQ(waiter.Wait().error_message(), "");
  ExpectBlocked(waiter.response());
  EXPECT_EQ(server.Metric(kBuilds), 1);
}

TEST(Levels, TheLeastRecentlyUsedIsDroppedAndAPreloadedOneNever) {
  const Folder folder;
  folder.Write("kept.level", Roof(120));
  folder.Write("notes.txt", "no level");
  const ServerProcess server("--level_cache_mib=1 --level_dir=" + folder.Path());
  EXPECT_THAT(server.Output(), HasSubstr(LevelIdOf(Roof(120))));
  EXPECT_GT(server.Metric("vorhalt_level_preloaded_bytes"), 1 << 20);
  const Connection connection(server.address());
  const auto level = [](int i) { return Roof(30, 0.5 + 0.001 * i); };
  int sent = 0;
  for (; server.Metric("vorhalt_level_evictions_total") == 0; ++sent) {
    ASSERT_LT(sent, 100);
    ASSERT_EQ(connection.Solve(Sending(level(sent))).error_message(), "");
    ASSERT_TRUE(Has(connection, level(0)));
  }
  EXPECT_FALSE(Has(connection, level(1)));
  EXPECT_TRUE(Has(connection, level(2)));
  EXPECT_TRUE(Has(connection, Roof(120)));
  EXPECT_LE(server.Metric("vorhalt_level_cache_bytes"), 1 << 20);
  EXPECT_EQ(server.Metric(kBuilds), sent);
}

TEST(Levels, ACallerWhoSendsManyPushesOutItsOwn) {
  const ServerProcess server("--level_cache_mib=1");
  const auto level = [](int i) { return Roof(30, 0.5 + 0.001 * i); };
  const Connection game(server.address());
  ASSERT_EQ(game.Solve(Sending(level(0))).error_message(), "");
  const Connection neighbour(server.address());
  for (int sent = 1; server.Metric("vorhalt_level_evictions_total") < 3; ++sent) {
    ASSERT_LT(sent, 100);
    ASSERT_EQ(neighbour.Solve(Sending(level(sent))).error_message(), "");
  }
  EXPECT_TRUE(Has(game, level(0)));
  EXPECT_FALSE(Has(neighbour, level(3)));
  EXPECT_TRUE(Has(neighbour, level(4)));
}

TEST(Levels, OneThatIsInUseOutlastsSmallerOnesThatAreNot) {
  const ServerProcess server("--level_cache_mib=1");
  const Connection game(server.address());
  ASSERT_EQ(game.Solve(Sending(Roof(45))).error_message(), "");
  for (int sent = 1; server.Metric("vorhalt_level_evictions_total") < 3; ++sent) {
    ASSERT_LT(sent, 100);
    ASSERT_TRUE(Has(game, Roof(45)));
    ASSERT_TRUE(Connection(server.address()).Solve(Sending(Roof(30, 0.5 + 0.001 * sent))).ok());
  }
  EXPECT_TRUE(Has(game, Roof(45)));
}

TEST(Levels, ThoseLargerThanTheCacheAreRefusedByName) {
  const ServerProcess server("--level_cache_mib=1");
  const Connection connection(server.address());
  const grpc::Status status = connection.Solve(Sending(Roof(200)));
  EXPECT_EQ(status.error_code(), grpc::RESOURCE_EXHAUSTED);
  EXPECT_THAT(status.error_message(),
              AllOf(StartsWith("the request is too large: "), HasSubstr(LevelIdOf(Roof(200))),
                    HasSubstr("the limit is 1 MiB; raise --level_cache_mib")));
  EXPECT_EQ(server.Metric(kBuilds), 0);

  Batch batch = CannonBatch(1);
  for (int i = 0; i < 20; ++i) {
    v1::ShotGroup& group = *batch.add_groups() = batch.groups(0);
    *group.mutable_world() = Sending(Roof(40, i)).world();
  }
  EXPECT_THAT(connection.Solve(batch).error_message(), HasSubstr("levels together"));
}

TEST(Levels, ABadOneIsNotKeptAndFailsOnlyItsGroup) {
  const ServerProcess server;
  const Connection connection(server.address());
  const std::string bad = FromText<v1::Level>("meshes { vertices: [0, 0, 0] triangles: [0, 0, 7] }")
                              .SerializeAsString();
  const grpc::Status status = connection.Solve(Sending(bad));
  EXPECT_EQ(status.error_code(), grpc::INVALID_ARGUMENT);
  EXPECT_THAT(status.error_message(), HasSubstr("triangles"));
  EXPECT_EQ(connection.Solve(Sending("no level")).error_code(), grpc::INVALID_ARGUMENT);
  Batch mislabelled = Sending(Roof());
  mislabelled.mutable_world()->mutable_level()->set_id(LevelIdOf(bad));
  EXPECT_THAT(connection.Solve(mislabelled).error_message(), HasSubstr("SHA-256 of the data"));
  EXPECT_EQ(server.Metric(kLevels), 0);

  Batch batch = Sending(Roof());
  v1::ShotGroup& group = *batch.add_groups() = batch.groups(0);
  *group.mutable_world() = Sending(bad).world();
  const Pending call(connection, batch);
  ASSERT_TRUE(call.Wait().ok());
  EXPECT_EQ(call.response().groups(0).outcomes(0), v1::OUTCOME_BLOCKED);
  EXPECT_THAT(call.response().groups(1).error().message(), HasSubstr("triangles"));
}

TEST(Levels, ABadFolderOrFileStopsTheStart) {
  const Folder folder;
  folder.Write("cut/a.level", Roof().substr(0, 30));
  folder.Write("empty/a.level", "");
  for (const auto& [name, message] :
       {std::pair("cut", "a.level' of --level_dir: level.data is dam"),
        {"empty", "the file is empty"},
        {"none", "it must be a folder that can be read"}}) {
    const Finished run = Shell(
        "vorhalt-server --listen=127.0.0.1:0 --metrics_listen= --level_dir=" + folder.Path(name));
    EXPECT_EQ(run.exit_code, 1);
    EXPECT_THAT(run.output, HasSubstr(message));
  }
}

TEST(Levels, ACaptureHoldsASmallOneAndNamesALargeOne) {
  const Folder folder;
  const ServerProcess server("--capture_slow=0 --capture_dir=" + folder.Path());
  const Connection connection(server.address());
  EXPECT_FALSE(Has(connection, Roof()));
  ASSERT_TRUE(connection.Solve(Sending(Roof())).ok());
  ASSERT_TRUE(connection.Solve(Sending(Roof(100))).ok());
  ASSERT_TRUE(Reaches(server, "vorhalt_captures_total", 2));
  EXPECT_THAT(Shell("vorhalt replay " + folder.Path("*-000001-*")).output, HasSubstr("4 blocked"));
  EXPECT_THAT(Shell("vorhalt replay " + folder.Path("*-000002-*")).output,
              HasSubstr(LevelIdOf(Roof(100))));
}

TEST(Levels, AWholeTickHasTheBitsOfItsSingleCalls) {
  Batch batch = FromText<Batch>(R"(
    groups { weapon { muzzle_speed: 30 } target_positions: [40, 0, 0] include_details: true }
    calls { intercept { weapon { muzzle_speed: 30 } target { position { x: 60 } } } }
    calls { intercept { weapon { muzzle_speed: -3 } target { position { x: 60 } } } }
    calls { lob { target { position { x: 20 } } least_speed {} } })");
  *batch.mutable_world() = Sending(Roof(20, 30)).world();
  v1::SolveInterceptBatchResponse expected;
  ASSERT_TRUE(wire::Answer(batch, &expected).ok());
  ASSERT_EQ(expected.groups(0).outcomes(0), v1::OUTCOME_HIT);
  ASSERT_EQ(expected.calls(2).lob().outcome(), v1::OUTCOME_HIT);
  EXPECT_TRUE(expected.calls(1).has_error());

  const ServerProcess server;
  const Connection connection(server.address());
  Stream stream(connection);
  ASSERT_TRUE(stream.Ask(batch).ok());
  EXPECT_EQ(stream.reply().batch().SerializeAsString(), expected.SerializeAsString());
  *batch.mutable_world() = Naming(Roof(20, 30)).world();
  const Pending call(connection, batch);
  ASSERT_TRUE(call.Wait().ok());
  EXPECT_EQ(call.response().SerializeAsString(), expected.SerializeAsString());
  EXPECT_EQ(server.Metric(R"(vorhalt_shots_total{kind="lob",outcome="hit"})"), 2);

  v1::SolveInterceptRequest request = batch.calls(0).intercept();
  *request.mutable_world() = batch.world();
  grpc::ClientContext context;
  v1::SolveInterceptResponse single;
  ASSERT_TRUE(connection.stub->SolveIntercept(&context, request, &single).ok());
  EXPECT_EQ(single.SerializeAsString(), expected.calls(0).intercept().SerializeAsString());

  batch.mutable_groups(0)->set_include_details(false);
  ASSERT_TRUE(stream.Ask(batch).ok());
  EXPECT_LT(stream.reply().batch().groups(0).ByteSizeLong(), expected.groups(0).ByteSizeLong());
}

}  // namespace
}  // namespace vorhalt::test
