// The C++ client's batches with paths, turns, bodies, aim points and mounts that move.
#include <gmock/gmock.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "client/src/batch_wire.h"
#include "tests/e2e/client_fixture.h"
#include "tests/support/server_process.h"

namespace vorhalt::test {
namespace {

using Change = void (*)(InterceptRequest&);

// A shot over a low wall, which hides the target's centre from the direct arc.
InterceptRequest OverAWall(const FlightModel& model) {
  InterceptRequest shot = Gun(model);
  shot.world.ground_height = 0;
  shot.world.obstacles = {{Box{{38, 0, 0}, {0.1, 1.4, 30}}}, {Box{{0.5, 1, 50}, {0.1, 3, 3}}}};
  shot.shooter = {.position = {0, 1, 0}};
  shot.weapon.barrel_length = 1;
  shot.weapon.fire_delay = 0.25;
  shot.target = {.position = {40, 1, 0}, .velocity = {0, 0, 2}, .radius = 0.9};
  return shot;
}

// Each changes the answer to OverAWall.
std::vector<Change> Changes() {
  return {[](auto& s) {
            s.target.path = TimedPath{{1, 30}, {41, 1, 2, 45, 1, -9}};
          },
          [](auto& s) {
            s.target.path = TimedPath{{30}, {45, 1, -9}, {0, -0.1, 0}};
          },
          [](auto& s) {
            s.target.turn_degrees_per_second = {0, 20, 0};
          },
          [](auto& s) { s.target.standing_height = 0.5; },
          [](auto& s) {
            s.target.aim_points = {{0, -0.5, 0}, {0, 0.8, 0}};
          },
          [](auto& s) {
            s.target.aim_points = {{0, 0.8, 0}};
          },
          [](auto& s) { s.target.any_part = true; },
          [](auto& s) {
            s.shooter.acceleration = {1, 0, 2};
          },
          [](auto& s) {
            s.shooter.mount_offset = {1, 0, 2};
          },
          [](auto& s) {
            s.shooter.mount_offset = {1, 0, 2};
            s.shooter.hull_degrees_per_second = {0, 30, 0};
          },
          [](auto& s) {
            s.shooter.position.z = 50;
            s.target.position.y = 5;
            s.weapon.barrel_length = 2;
            s.weapon.solid_barrel = true;
          },
          [](auto& s) { s.weapon.barrel_side_offset = 0.2; },
          [](auto& s) { s.weapon.barrel_up_offset = 0.2; }};
}

// The plain shot and then each change of it, `rounds` times over.
std::vector<InterceptRequest> ChangedShots(const FlightModel& model, int rounds) {
  std::vector<InterceptRequest> shots;
  for (int round = 0; round < rounds; ++round) {
    InterceptRequest plain = OverAWall(model);
    plain.target.position.z = round;
    shots.push_back(plain);
    for (const Change change : Changes()) change(shots.emplace_back(plain));
  }
  return shots;
}

TEST(ClientTargets, EveryFieldCountsWithTheBitsOfASingleCall) {
  const ServerProcess server;
  for (const FlightModel& model : {kVacuum, kDrag, kSteppedDrag}) {
    const Volley volley(ChangedShots(model, 3));
    EXPECT_EQ(volley.batch().groups().size(), 8U);
    EXPECT_EQ(volley.Fire(Connect("")), Source::kLocal);
    const BatchAnswers answers = volley.Send(Connect(server.address())).Collect();
    EXPECT_EQ(volley.Check(answers), Source::kService);
    EXPECT_THAT(answers.details, testing::IsEmpty());
    EXPECT_EQ(answers.shots[5].aim_point, 1);
    const auto round = std::span(answers.shots).first(1 + Changes().size());
    for (std::size_t i = 0; i < round.size(); ++i) {
      EXPECT_EQ(std::ranges::count(round, round[i]), 1) << "shot " << i;
    }
  }
}

TEST(ClientTargets, DetailsComeWithAimPoints) {
  const ServerProcess server;
  const Volley volley(ChangedShots(kVacuum, 1));
  InterceptBatch batch = volley.batch();
  batch.IncludeDetails();
  const auto ask = [&](const std::string& address) {
    return Connect(address).Send(batch, Client::Clock::now() + kPatience).Collect();
  };
  const BatchAnswers remote = ask(server.address());
  EXPECT_EQ(volley.Check(remote), Source::kService);
  EXPECT_EQ(remote.details, ask("").details);
  EXPECT_NEAR(remote.details.at(5).hit_position.y, 1.8, 1e-6);
}

TEST(ClientTargets, EqualPathsAreSentOnce) {
  v1::SolveInterceptBatchRequest message;
  internal::WriteBatch(Volley(ChangedShots(kVacuum, 5)).batch(), &message);
  EXPECT_EQ(message.paths_size(), 2);
  EXPECT_EQ(std::ranges::count(message.groups(0).target_paths(), 1), 5);
  EXPECT_THAT(message.groups(1).target_paths(), testing::IsEmpty());
}

// A server refuses a field that it does not know.
TEST(ClientTargets, APlainBatchSendsNoFieldOfThese) {
  v1::SolveInterceptBatchRequest message;
  internal::WriteBatch(Volley({OverAWall(kVacuum)}).batch(), &message);
  EXPECT_EQ(message.paths_size(), 0);
  const auto names = [](const google::protobuf::Message& part) {
    std::vector<const google::protobuf::FieldDescriptor*> fields;
    part.GetReflection()->ListFields(part, &fields);
    std::vector<std::string> all;
    all.reserve(fields.size());
    for (const auto* field : fields) all.emplace_back(field->name());
    return all;
  };
  EXPECT_THAT(names(message.groups(0)),
              testing::IsSubsetOf({"weapon", "selection", "shooter_positions", "target_positions",
                                   "target_velocities", "fire_delays", "target_radius",
                                   "include_launch_state"}));
  EXPECT_THAT(names(message.groups(0).weapon()),
              testing::IsSubsetOf({"muzzle_speed", "projectile", "charge", "velocity_inheritance",
                                   "barrel_length"}));
}

TEST(ClientTargets, ABadPathOrAimPointIsNamedAndHarmsNoOtherShot) {
  const ServerProcess server;
  struct Fault {
    Change plant;
    const char* field;
  };
  for (const Fault fault : std::initializer_list<Fault>{
           {[](auto& s) {
              s.target.path = TimedPath{{2, 1}, {1, 2, 3, 4, 5, 6}};
            },
            "target.path.times[1]"},
           {[](auto& s) { s.target.turn_degrees_per_second.y = 5; },
            "target.turn_degrees_per_second"},
           {[](auto& s) { s.target.aim_points.resize(kMaxAimPoints + 1); }, "target.aim_points"}}) {
    std::vector<InterceptRequest> shots = ChangedShots(kVacuum, 1);
    fault.plant(shots[2]);
    const Volley volley(shots);
    for (const Client& client : {Connect(server.address()), Connect("")}) {
      const BatchAnswers answers = volley.Send(client).Collect();
      volley.Check(answers);
      const Error error = answers.error.value_or(Error{});
      EXPECT_EQ(error.field, fault.field);
      EXPECT_EQ(error.row, 2);
    }
  }
}

}  // namespace
}  // namespace vorhalt::test
