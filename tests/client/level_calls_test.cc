// Commands that solve in a level: --level, its plots, and `vorhalt batch`.

#include <cmath>
#include <sstream>
#include <string>
#include <vector>

#include "client/cli/json.h"
#include "client/cli/plot/section.h"
#include "proto/wire/level_file.h"
#include "proto/wire/request_levels.h"
#include "tests/client/in_folder.h"

namespace vorhalt::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class LevelCallsTest : public InFolder {
 protected:
  void SetUp() override {
    InFolder::SetUp();
    Save("house.level", ReadFile(VORHALT_SOURCE_DIR "/tests/data/format1.level"));
    Save("tick.json", ReadFile(VORHALT_SOURCE_DIR "/docs/examples/tick.json"));
  }

  template <typename Response>
  static Response Answer(const std::string& line) {
    const Transcript result = Type(line + " --local --json");
    Response response;
    EXPECT_TRUE(cli::ParseJson(result.out, &response).ok()) << result.errors;
    return response;
  }

  // Runs a batch against a server that answers its calls with `statuses` in turn.
  Transcript Send(const std::vector<absl::Status>& statuses) {
    sent_.clear();
    const auto server = [&](const cli::Options&, const std::string& method,
                            const google::protobuf::Message& request,
                            google::protobuf::Message* response) {
      EXPECT_EQ(method, "/vorhalt.v1.AimingService/SolveInterceptBatch");
      sent_.emplace_back().CopyFrom(request);
      static_cast<v1::SolveInterceptBatchResponse*>(response)->set_tick(sent_.size());
      return statuses.at(sent_.size() - 1);
    };
    std::istringstream in(R"({"world": {}, "groups": [{}, {"world": {}}],
                              "calls": [{"lob": {"world": {}}}, {"intercept": {}}]})");
    std::ostringstream out, errors;
    const int code = cli::Run({"batch", "-", "--level", "house.level"}, server, in, out, errors);
    return {.exit_code = code, .out = out.str(), .errors = errors.str()};
  }

  const std::string scene_ = " --level house.level --gravity 0,-9.81,0 --shooter 0,1.5,0 ";
  std::vector<v1::SolveInterceptBatchRequest> sent_;
};

// The file is docs/examples/house.obj, and terrain that rises from 0 at x = -30 to 8 at x = -38.
// Users have such files, so it must never be written anew.
TEST_F(LevelCallsTest, AFileOfFormat1KeepsItsIdAndItsAnswers) {
  EXPECT_THAT(Type("level house.level").out,
              HasSubstr("3b2c122c04437a1e7954064accc6b51b3d949d6f58cb5b06ce3a12d8a7205456"));

  // tan(elevation) = (v^2 - sqrt(v^4 - g (g x^2 + 2 y v^2))) / (g x).
  const auto hit =
      Answer<v1::SolveInterceptResponse>("solve" + scene_ + "--muzzle_speed 30 --target 25,1,0");
  ASSERT_EQ(hit.aims_size(), 1);
  EXPECT_NEAR(hit.aims(0).direction().y() / hit.aims(0).direction().x(),
              (900 - std::sqrt(810000 - 9.81 * (9.81 * 625 - 900))) / (9.81 * 25), 1e-9);

  // After 1 s it is at 20, 1.5 + 5.405 - 9.81 / 2, 3.5: in the wall beside the window.
  const v1::Impact wall =
      Answer<v1::SimulateTrajectoryResponse>("simulate" + scene_ + "--launch_velocity 20,5.405,3.5")
          .impact();
  EXPECT_NEAR(wall.time(), 1, 1e-6);
  EXPECT_NEAR(wall.point().y(), 2, 1e-6);
  EXPECT_EQ(wall.level_mesh(), 1);
  EXPECT_EQ(wall.triangle(), 2);

  EXPECT_THAT(Type("simulate --local" + scene_ + "--launch_velocity -34,7.405,0").out,
              HasSubstr("level obstacle 0 at -34,4,0 after 1 s"));
}

TEST_F(LevelCallsTest, EverySolvingCommandIsBlocked) {
  const std::string hidden = " --local" + scene_ + "--target 25,1,3";
  EXPECT_THAT(Type("solve --muzzle_speed 30" + hidden).out,
              ContainsRegex("blocked.*level mesh 1, triangle 2 at 20,.*level mesh 3, triangle"));
  EXPECT_THAT(Type("lob --apex_height 9" + hidden).out, ContainsRegex("blocked.*level mesh 3"));
  EXPECT_THAT(Type("chance --muzzle_speed 30 --target_radius 0.3 --sample_count 100" + hidden).out,
              HasSubstr("blocked"));
  ExpectRefused("solve --level tick.json", "tick.json is damaged, or is no level");
}

TEST_F(LevelCallsTest, SendsTheDataOnlyWhenAskedAndOnlyOnce) {
  const std::string data = ReadFile("house.level");
  const std::string id = wire::LevelIdOf(data);
  const auto references = [&](int call) {
    std::vector<std::pair<std::string, std::string>> found;
    for (const auto* level : wire::LevelReferencesOf(sent_.at(call))) {
      found.emplace_back(level->id(), level->data());
    }
    return found;
  };
  const std::pair<std::string, std::string> bare = {id, ""};
  EXPECT_THAT(Send({absl::OkStatus()}).out, HasSubstr("Tick 1"));
  EXPECT_THAT(references(0), testing::ElementsAre(bare, bare, bare));

  const absl::Status missing = wire::MissingLevel(id);
  EXPECT_THAT(Send({missing, absl::OkStatus()}).out, HasSubstr("Tick 2"));
  EXPECT_THAT(references(1), testing::ElementsAre(std::pair(id, data), bare, bare));
  EXPECT_EQ(Send({missing, missing}).exit_code, 2);

  const auto refusal = [&](const char* text) {
    return Send({missing, absl::ResourceExhaustedError(text)}).errors;
  };
  EXPECT_THAT(refusal("Received message larger than max (9 vs. 4)"), HasSubstr("--level_dir"));
  EXPECT_THAT(refusal("the server is overloaded: ..."), testing::Not(HasSubstr("--level_dir")));
  EXPECT_THAT(Type("solve", {.status = missing}).errors, HasSubstr("give the file with --level"));
}

TEST_F(LevelCallsTest, ABatchReportsRowsCallsAndRefusals) {
  const Transcript result = Type("batch tick.json --local --level house.level");
  EXPECT_THAT(result.out, ContainsRegex("^Tick 7: an aim for 1 of 3 rows\n.*"
                                        "0 +hit [^\n]* 25,1,0\n +1 +blocked +level\n"
                                        " +2 +out of reach\n\nCall 0: lob\n  Outcome: hit\n"));
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_EQ(Type("batch --request tick.json --local --level house.level").out, result.out);
  const auto response = Answer<v1::SolveInterceptBatchResponse>("batch tick.json");
  EXPECT_EQ(response.groups(0).outcomes(1), v1::OUTCOME_HIT);
  EXPECT_EQ(response.groups(0).hit_positions_size(), 0);

  const auto run = [](const std::string& more) {
    return Type("batch - --local", {R"({"world": {"gravity": {}}, "groups": [{"weapon":
        {"muzzle_speed": 1}, "target_positions": [1, 0, 0]}], "calls": [)" +
                                    more + "]}"});
  };
  EXPECT_EQ(run("").exit_code, 0);
  EXPECT_THAT(run("{}").out, HasSubstr("Call 0\n  Refused: calls[0]"));
  EXPECT_EQ(run("{}").exit_code, 1);
  ExpectRefused("batch", "batch is given 0 files");
  ExpectRefused("batch tick.json --plot a.svg", "batch does not use --plot");
}

TEST_F(LevelCallsTest, JsonHoldsLevelsFloatsAndColumnsOfIndices) {
  EXPECT_EQ(
      Type("batch - --json", {R"({"groups": [{"shooter_own_obstacles": [-1, 0]}], "world":
      {"level": {"id": "ab", "data": "aGk="},
       "obstacles": [{"height_field": {"float_heights": [0.5, 2]}}]}})"})
          .request,
      "groups { shooter_own_obstacles: -1 shooter_own_obstacles: 0 } world { obstacles { "
      "height_field { float_heights: 0.5 float_heights: 2 } } level { id: \"ab\" data: \"hi\" } }");
  ExpectRefused("batch -", "world.level.data is 'a!'; it must be a text in Base64",
                {R"({"world": {"level": {"data": "a!"}}})"});
}

TEST_F(LevelCallsTest, ReplayTakesTheLevelThatACaptureNames) {
  v1::SolveInterceptBatchRequest batch;
  ASSERT_TRUE(cli::ParseJson(ReadFile("tick.json"), &batch).ok());
  batch.mutable_world()->mutable_level()->set_id(wire::LevelIdOf(ReadFile("house.level")));
  batch.mutable_groups(0)->set_include_details(true);
  const std::string capture = "1-SolveInterceptBatchRequest.binpb";
  Save(capture, batch.SerializeAsString());
  Convert("other.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  EXPECT_THAT(Type("replay --level out.level " + capture).out, HasSubstr("the file with --level"));
  const std::string replay = "replay --level out.level --level house.level " + capture;
  EXPECT_THAT(Type(replay).out, HasSubstr("--row 1: blocked"));
  EXPECT_THAT(Type(replay + " --row 1 --plot a.svg").out, HasSubstr("level mesh 1, triangle 2"));
  EXPECT_THAT(ReadFile("a.svg"), HasSubstr("<path class=\"level\""));
}

TEST_F(LevelCallsTest, BothCutsShowTheWindow) {
  plot::Scene scene = {.world = {}, .shooter = {0, 0.5, 0}, .target = {}, .arrival = {25, 3, 0}};
  // It passes the wall at a height of 2, though neither end is as high as the window.
  scene.main_arc = {scene.shooter, {15, 1, 0}, scene.arrival};
  scene.level = cli::ReadLevelFile("house.level")->level;
  const plot::Layout layout = plot::LayOut(scene);
  double upright = 0;
  double level = 0;
  plot::CutUpright(scene, layout, [&](const Vec3& a, const Vec3& b) {
    if (a.x == 20 && b.x == 20) upright += std::abs(a.y - b.y);
  });
  plot::CutAlongArc(scene, layout, [&](const Vec3& a, const Vec3& b) {
    if (a.x == 20 && b.x == 20) level += std::abs(a.z - b.z);
  });
  EXPECT_NEAR(upright, 4 - 1.5, 1e-9);
  EXPECT_NEAR(level, 8 - 2, 1e-9);
}

TEST_F(LevelCallsTest, APlotShowsMeshesAndTerrainAndStaysSmall) {
  const std::string shot =
      "simulate --local --plot a.svg --gravity 0,-9.81,0 --shooter 0,1.5,0 "
      "--launch_velocity -34,7.405,0 --level ";
  EXPECT_EQ(Type(shot + "house.level").errors, "");
  EXPECT_THAT(ReadFile("a.svg"), HasSubstr("<polygon class=\"terrain\""));
  EXPECT_THAT(ReadFile("a.svg"), HasSubstr("<path class=\"level\""));

  // Each of these slivers crosses the plane of the shot, and all boxes are in view.
  Level dense = {.meshes = {{}}};
  for (std::uint32_t i = 0; i < 50'000; ++i) {
    const float x = -0.001F * i;
    Mesh& mesh = dense.meshes[0];
    mesh.vertices.insert(mesh.vertices.end(), {x, 0, -1, x, 0, 1, x - 0.001F, 0, 1});
    mesh.triangles.insert(mesh.triangles.end(), {3 * i, 3 * i + 1, 3 * i + 2});
    if (i % 10 == 0) dense.obstacles.push_back({Box{{x, 0, 0.5}, {0.1, 0.1, 0.1}}});
  }
  Save("dense.level", wire::Serialize(dense).data);
  EXPECT_EQ(Type(shot + "dense.level").errors, "");
  EXPECT_THAT(ReadFile("a.svg"), HasSubstr("<polygon class=\"aside\""));
  EXPECT_LT(ReadFile("a.svg").size(), 150'000);
}

}  // namespace
}  // namespace vorhalt::test
