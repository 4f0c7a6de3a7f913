// The C++ client's levels: how they are made, and how they reach real servers.
#include "tests/e2e/client_levels.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <optional>

#include "tests/support/eventually.h"
#include "tests/support/server_process.h"

namespace vorhalt::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr char kBuilds[] = "vorhalt_level_builds_total";

class ClientLevels : public testing::Test {
 protected:
  ClientLevels() { std::filesystem::create_directory(folder_); }
  ~ClientLevels() override { std::filesystem::remove_all(folder_); }

  std::string Save(const std::string& name, const std::string& data) const {
    std::ofstream(folder_ / name, std::ios::binary) << data;
    return folder_ / name;
  }

  const std::filesystem::path folder_ =
      testing::TempDir() + "client_levels_" + std::to_string(getpid());
  const PreparedLevel level_ = *PrepareLevel(WallLevel());
  const Volley volley_ = VolleyIn(level_);
};

TEST_F(ClientLevels, AllThreeWaysGiveOneLevel) {
  const auto& [id, data] = level_.serialized();
  const std::string path = Save("wall.level", data);
  EXPECT_EQ(Shell("sha256sum " + path).output.substr(0, 64), id);
  for (const PreparedLevel& level : {*PrepareLevelFromBytes(data), *PrepareLevelFromFile(path)}) {
    EXPECT_EQ(level.serialized().id, id);
    EXPECT_EQ(level.serialized().data, data);
    CallIn(level, Connect(""));
  }
}

TEST_F(ClientLevels, ErrorsNameTheFileAndTheCause) {
  const auto expect = [](const std::string& path, const char* cause) {
    EXPECT_THAT(PrepareLevelFromFile(path).error().Message(),
                AllOf(HasSubstr(path), HasSubstr(cause)));
  };
  expect(folder_ / "absent.level", "No such file");
  expect(folder_, "is no regular file");
  expect(Save("empty.level", ""), "is empty");
  expect(Save("cut.level", level_.serialized().data.substr(0, 99)), "is damaged");
  Level bad = WallLevel();
  bad.meshes[0].triangles[4] = 999;
  EXPECT_EQ(PrepareLevel(bad).error().field, "level.meshes[0].triangles[4]");
}

TEST_F(ClientLevels, OneWithoutAnIdIsRefusedByName) {
  const ServerProcess server;
  const InterceptRequest shot = ShotOverWall(*PreparedLevel::Create(WallLevel()));
  InterceptBatch batch(shot.world);
  batch.Add(shot.shooter, shot.weapon, shot.target);
  batch.AddIntercept({.weapon = shot.weapon, .target = shot.target});
  const auto names_it = AllOf(HasSubstr("world.level has no id"), HasSubstr("PrepareLevel"));
  for (const Client& client : {Connect(server.address()), Connect("")}) {
    EXPECT_THAT(client.SolveIntercept(shot).error().Message(), names_it);
    const BatchAnswers answers = client.Send(batch, Client::Clock::time_point::max()).Collect();
    EXPECT_EQ(answers.shots.at(0).outcome, Outcome::kInvalid);
    EXPECT_THAT(answers.error.value().Message(), names_it);
    EXPECT_THAT(answers.intercepts.at(0).error().Message(), names_it);
  }
}

TEST_F(ClientLevels, EachKindOfCallSendsItsLevel) {
  const ServerProcess server;
  const Client client = Connect(server.address());
  auto in_new_level = [x = 50.0F]() mutable {
    return ShotOverWall(*PrepareLevel(WallLevel(4, ++x)));
  };
  CallIn(level_, client);
  InterceptRequest s = in_new_level();
  EXPECT_EQ(client.SolveLob({s.world, {}, s.weapon, s.target, LobFlightTime{4}})->outcome,
            Outcome::kBlocked);
  s = in_new_level();
  EXPECT_EQ(client.SimulateTrajectory({s.world, {}, s.weapon, {}, LaunchDirection{{1, 0, 0}}})
                ->impact.value()
                .level_mesh,
            0);
  s = in_new_level();
  s.target.radius = 1;
  const HitChanceRequest dodger = {
      .world = s.world, .weapon = s.weapon, .target = s.target, .motion = RandomAcceleration{2, 6}};
  EXPECT_EQ(client.MaximizeHitChance(dodger)->aim, MaximizeHitChance(dodger)->aim);
  EXPECT_EQ(client.stats().calls.service, 4);
  EXPECT_EQ(client.stats().last_failure, "");
  EXPECT_EQ(server.Metric(kBuilds), 4);
}

TEST_F(ClientLevels, ARestartedServerGetsItAgain) {
  std::optional<ServerProcess> server(std::in_place);
  const std::string address = server->address();
  const Client client = Connect(address);
  EXPECT_EQ(volley_.Fire(client), Source::kService);
  for (const int signal : {SIGKILL, SIGTERM}) {
    server->Stop(signal);
    server.emplace("--listen=" + address);
    EXPECT_TRUE(Eventually([&] { return volley_.Fire(client) == Source::kService; }));
    EXPECT_EQ(server->Metric(kBuilds), 1);
  }
}

TEST_F(ClientLevels, BothOfTwoReplicasGetItAndAnswerEveryBatchAndCall) {
  const ServerProcess first;
  const ServerProcess second;
  const Client client = Connect("ipv4:" + first.address() + "," + second.address());
  EXPECT_TRUE(Eventually(
      [&] {
        EXPECT_EQ(volley_.Fire(client), Source::kService);
        CallIn(level_, client);
        return first.Metric(kBuilds) == 1 && second.Metric(kBuilds) == 1;
      },
      std::chrono::milliseconds(20)));
  EXPECT_EQ(client.stats().calls.fallbacks(), 0) << client.stats().last_failure;
}

TEST_F(ClientLevels, AMillionTrianglesGoThroughBetweenShortTicks) {
  // With three vertices for each triangle, which makes the most bytes.
  const Mesh shared = WallLevel(708).meshes[0];
  Mesh soup = {.triangles = shared.triangles};
  for (const std::uint32_t vertex : shared.triangles) {
    for (int axis = 0; axis < 3; ++axis)
      soup.vertices.push_back(shared.vertices[3 * vertex + axis]);
  }
  std::iota(soup.triangles.begin(), soup.triangles.end(), 0);
  ASSERT_GE(soup.triangles.size(), 3'000'000U);
  const Volley volley = VolleyIn(*PrepareLevel({.meshes = {soup}}));
  const ServerProcess server;
  const Client client = *Client::Create({.server = server.address()});
  EXPECT_TRUE(Eventually([&] {
    return volley.Fire(client, std::chrono::milliseconds(16)) == Source::kService;
  })) << client.stats().last_failure;
  EXPECT_GT(client.stats().batches.late, 0);
  EXPECT_EQ(server.Metric(kBuilds), 1);
}

TEST_F(ClientLevels, OneThatCannotBeSentPointsToTheLevelFolderAndWorksFromThere) {
  const auto& [id, data] = level_.serialized();
  Save("wall.level", data);
  const ServerProcess bare;
  const ServerProcess preloaded("--level_dir=" + folder_.string());
  // The client goes by the size of the data, and must never send it.
  for (const std::size_t size : {0, 64 << 20}) {
    const PreparedLevel level = *PreparedLevel::Create(WallLevel(), {id, std::string(size, 'x')});
    const Client client = Connect(bare.address());
    EXPECT_EQ(VolleyIn(level).Fire(client), Source::kRefused);
    CallIn(level, client);
    EXPECT_EQ(client.stats().calls.refused, 1);
    EXPECT_THAT(client.stats().last_failure,
                AllOf(HasSubstr(id), HasSubstr(size == 0 ? "does not have" : "do not fit"),
                      HasSubstr("--level_dir")));
    EXPECT_EQ(VolleyIn(level).Fire(Connect(preloaded.address())), Source::kService);
  }
}

TEST_F(ClientLevels, OneTooLargeForTheCacheIsSolvedInProcess) {
  const ServerProcess server("--level_cache_mib=1");
  const Client client = Connect(server.address());
  EXPECT_EQ(VolleyIn(*PrepareLevel(WallLevel(150))).Fire(client), Source::kRefused);
  EXPECT_THAT(client.stats().last_failure, HasSubstr("--level_cache_mib"));
  EXPECT_EQ(volley_.Fire(client), Source::kService);
}

}  // namespace
}  // namespace vorhalt::test
