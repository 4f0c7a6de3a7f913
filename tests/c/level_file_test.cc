// The C library reads .level files with code of its own. Here that is held against Protobuf.
#include "proto/wire/level_file.h"

#include <gtest/gtest.h>

#include <set>
#include <string>

#include "tests/c/figures.h"
#include "vorhalt/limits.h"
#include "vorhalt/trajectory.h"
#include "vorhalt/vorhalt.h"

namespace vorhalt::test {
namespace {

// It sets every field that a level may have. Part i lies under x = 10 i.
Level EveryPart() {
  return {
      .meshes = {{{-4, 0, -4, 4, 1, -4, 4, 2, 4, -4, 1, 4}, {0, 1, 2, 0, 2, 3}, {0.5, 1, 0.25}}},
      .obstacles = {{Sphere{{10.5, 1, 0.25}, 3}},
                    {Box{{20.5, 1, 0.25}, {3, 1, 2}, {0.1, 0.5, -0.5, 0.7}}},
                    {Box{{30.5, 1, 0.25}, {3, 1, 2}}},
                    {Capsule{{38, 1, -1}, {42, 2, 1}, 2}},
                    {HeightField{{46, 1, -4}, {8, 0, 1}, {1, 0, 8}, 2, {1, 0, 2, 4}, true}},
                    {HeightField{{56, 1, -4}, {8, 0, 1}, {1, 0, 8}, 2, {}, false, {3, 0, 1, 5}}}},
      .up = Vec3{0, 2, 0}};
}
constexpr int kParts = 7;

// Both of these drop a shot on each part, and return where they end. They return nothing if the
// level is refused.
Figures DropInC(const std::string& data, vorhalt_error& error) {
  vorhalt_level* level = nullptr;
  if (vorhalt_level_create_from_bytes(data.data(), data.size(), &level, &error) != VORHALT_OK) {
    EXPECT_EQ(level, nullptr);
    EXPECT_TRUE(std::string(error.field).starts_with("level.")) << error.message;
    return {};
  }
  auto def = Sized<vorhalt_world_def>();
  def.level = level;
  vorhalt_world* world = nullptr;
  vorhalt_world_create(&def, &world, &error);
  vorhalt_level_destroy(level);
  Figures ends;
  for (int i = 0; i < kParts && world != nullptr; ++i) {
    auto shooter = Sized<vorhalt_shooter>();
    shooter.position = {10.0 * i, 20, 0};
    auto simulation = Sized<vorhalt_simulation>();
    simulation.launch = VORHALT_LAUNCH_VELOCITY;
    simulation.launch_velocity = {0, -1, 0};
    auto flight = Sized<vorhalt_trajectory>();
    EXPECT_EQ(vorhalt_simulate_trajectory(world, &shooter, nullptr, nullptr, &simulation, &flight,
                                          &error),
              VORHALT_OK);
    ends = Join({ends, OfState(flight.end)});
  }
  vorhalt_world_destroy(world);
  return ends;
}

Figures DropWithProtobuf(const std::string& data) {
  const Result<Level> level = wire::ParseLevel(data);
  if (!level.ok()) return {};
  const Result<PreparedLevel> prepared = PreparedLevel::Create(*level);
  if (!prepared.ok()) return {};
  Figures ends;
  for (int i = 0; i < kParts; ++i) {
    const Result<Trajectory> flight =
        SimulateTrajectory({.world = {.gravity = Vec3{}, .level = *prepared},
                            .shooter = {.position = {10.0 * i, 20, 0}},
                            .launch = LaunchVelocity{{0, -1, 0}}});
    if (!flight.ok()) return {};
    ends = Join({ends, OfState(flight->end)});
  }
  return ends;
}

std::string ErrorOf(const std::string& data) {
  vorhalt_error error;
  DropInC(data, error);
  return error.message;
}

class CLevelFile : public testing::Test {
 protected:
  const std::string data_ = wire::Serialize(EveryPart()).data;
  vorhalt_error error_ = {};
};

TEST_F(CLevelFile, HoldsEveryPart) {
  const Figures ends = DropInC(data_, error_);
  ASSERT_EQ(ends.size(), 7 * kParts) << error_.message;
  EXPECT_EQ(ends, DropWithProtobuf(data_));
  for (int i = 0; i < kParts; ++i) EXPECT_LT(ends[7 * i], 20) << "part " << i << " is missed";
}

TEST_F(CLevelFile, IsReadAsProtobufReadsItWhereverItIsCutOff) {
  for (std::size_t size = 1; size < data_.size(); ++size) {
    const std::string cut = data_.substr(0, size);
    EXPECT_EQ(DropInC(cut, error_), DropWithProtobuf(cut)) << size << " bytes";
  }
}

TEST_F(CLevelFile, IsReadAsProtobufReadsItWhicheverBitIsFlipped) {
  std::set<Figures> different;
  for (std::size_t bit = 0; bit < 8 * data_.size(); ++bit) {
    std::string damaged = data_;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << (bit % 8)));
    const Figures ends = DropInC(damaged, error_);
    ASSERT_EQ(ends, DropWithProtobuf(damaged)) << "bit " << bit << ": " << error_.message;
    different.insert(ends);
  }
  EXPECT_GT(different.size(), 100);
}

TEST_F(CLevelFile, MayHaveNumbersThatAreNotPacked) {
  // One mesh: its vertices packed, then the indices 0, 1 and 2 as a field each.
  std::string data = wire::Serialize({{{{-4, 3, -4, 4, 3, -4, 0, 3, 4}}}}).data;
  data += std::string("\x10\x00\x10\x01\x10\x02", 6);
  data[1] = static_cast<char>(data.size() - 2);
  const Figures ends = DropInC(data, error_);
  ASSERT_FALSE(ends.empty()) << error_.message;
  EXPECT_NEAR(ends[2], 3, 1e-6);
}

TEST_F(CLevelFile, SaysWhatIsWrongWithIt) {
  EXPECT_EQ(ErrorOf(""), "level.data is empty");
  EXPECT_TRUE(ErrorOf("v 1 2 3\n").starts_with("level.data cannot be read at byte 0 of 8: "));
  // Field 4, as a later release might add it.
  EXPECT_TRUE(
      ErrorOf(data_ + "\x20\x01")
          .starts_with("level.data cannot be read at byte " + std::to_string(data_.size())));

  Level moving = EveryPart();
  moving.obstacles[1].velocity = {1, 0, 0};
  EXPECT_TRUE(ErrorOf(wire::Serialize(moving).data).starts_with("level.obstacles[1].velocity "));

  std::string empty_meshes;
  for (int i = 0; i <= kMaxMeshes; ++i) empty_meshes.append("\x0a\x00", 2);
  EXPECT_TRUE(ErrorOf(empty_meshes).starts_with("level.data holds too many parts"));

  vorhalt_level* level = nullptr;
  EXPECT_EQ(vorhalt_level_create_from_bytes(nullptr, 5, &level, &error_), VORHALT_INVALID_ARGUMENT);
  EXPECT_STREQ(error_.field, "level.data");
  EXPECT_EQ(vorhalt_level_create_from_bytes(data_.data(), data_.size(), nullptr, &error_),
            VORHALT_INVALID_ARGUMENT);
  EXPECT_STREQ(error_.field, "level");
}

}  // namespace
}  // namespace vorhalt::test
