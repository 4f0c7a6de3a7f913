// Rockets, spin, air and bounces through the C++ client.
#include <gmock/gmock.h>

#include <csignal>
#include <functional>
#include <string>
#include <vector>

#include "client/src/batch_wire.h"
#include "tests/e2e/client_levels.h"
#include "tests/support/server_process.h"

namespace vorhalt::test {
namespace {

// Off the wall of WallLevel, and back past the shooter.
BounceRequest BankShot() {
  return {.world = {.gravity = kEarthGravity,
                    .ground_height = -1.5,
                    .level = *PrepareLevel(WallLevel(4, 5)),
                    .air = {{0}, {10, 0.5, {0, 0, 3}}}},
          .weapon = {.muzzle_speed = 14,
                     .projectile = {.mass = 1,
                                    .drag_factor = 0.002,
                                    .radius = 0.05,
                                    .bounce = Bounce{.restitution = 0.7, .friction = 0.1},
                                    .fuse_time = 2,
                                    .blast_radius = 1.5},
                     .min_yaw_degrees = 45,
                     .max_yaw_degrees = 135},
          .target = {.position = {-4, -0.5, 3}},
          .min_charge = 0.5,
          .min_bounces = 1};
}

std::string BitsOfThrow(const Result<BounceAnswer>& answer) {
  return BitsOf<v1::SolveBounceResponse>(answer);
}

TEST(ClientBounce, HasTheCoresBitsAloneAndInABatchWithAndWithoutTheService) {
  const BounceRequest request = BankShot();
  const Result<BounceAnswer> expected = SolveBounce(request);
  ASSERT_EQ(expected->outcome, Outcome::kHit);
  BounceRequest bad = request;
  bad.min_bounces = -1;

  InterceptBatch batch(request.world);
  for (BounceRequest call : {bad, request}) {
    call.world = {};
    batch.AddBounce(call);
  }
  BounceRequest with_air = request;
  with_air.world = {.air = request.world.air};
  EXPECT_EQ(batch.AddBounce(with_air), 2);

  const auto check = [&](const Client& client) {
    EXPECT_EQ(BitsOfThrow(client.SolveBounce(request)), BitsOfThrow(expected));
    EXPECT_EQ(client.SolveBounce(bad).error().field, "min_bounces");
    const BatchAnswers answers = AnswersTo(batch, client);
    EXPECT_EQ(answers.bounces.at(0).error().field, "min_bounces");
    EXPECT_EQ(BitsOfThrow(answers.bounces.at(1)), BitsOfThrow(expected));
    EXPECT_THAT(answers.bounces.at(2).error().field, testing::StartsWith("world"));
    return answers.source;
  };
  ServerProcess server;
  const Client client = Connect(server.address());
  // The first call also finds its level missing, and the second does not.
  EXPECT_EQ(check(client), Source::kService);
  EXPECT_EQ(BitsOfThrow(client.SolveBounce(request)), BitsOfThrow(expected));
  EXPECT_EQ(client.stats().calls.service, 2);
  EXPECT_EQ(server.Metric(R"(vorhalt_shots_total{kind="bounce",outcome="hit"})"), 3);
  EXPECT_EQ(check(Connect("")), Source::kLocal);
  server.Stop(SIGKILL);
  EXPECT_EQ(check(client), Source::kUnavailable);
}

// Shots that each differ from the one before in a single field of the projectile.
std::vector<InterceptRequest> EveryKindOfProjectile() {
  InterceptRequest shot = {
      .world = {.gravity = kEarthGravity,
                .stepping = Stepping{Integrator::kPhysx},
                .air = {{0}, {10, 0.5, {0, 0, 3}}}},
      .weapon = {.muzzle_speed = 50,
                 .projectile = {.mass = 1, .drag_factor = 0.002, .max_flight_time = 4}},
      .target = {.position = {60, 2, 0}, .velocity = {0, 0, 3}}};
  Projectile& p = shot.weapon.projectile;
  const std::function<void()> changes[] = {
      [&] { p.motor = Motor{20}; },
      [&] { p.motor->acceleration = 30; },
      [&] { p.motor->burn_time = 0.5; },
      [&] { p.motor->along_velocity = true; },
      [&] { p.motor->ignores_gravity = true; },
      [&] {
        p.drag_curve = {{40, 70}, {1, 2}};
      },
      [&] { p.drag_curve.airspeeds[1] = 60; },
      [&] { p.drag_curve.factors[1] = 3; },
      [&] { p.spin.backspin = 0.1; },
      [&] { p.spin.sidespin = 0.2; },
      [&] { p.spin.decay = 0.3; },
      [&] { p.bounce = Bounce{}; },
      [&] { p.bounce->restitution = 0.5; },
      [&] { p.bounce->friction = 0.5; },
      [&] { p.bounce->model = BounceModel::kRigidBall; },
      [&] { p.bounce->stop_speed = 1; },
      [&] { p.bounce->max_bounces = 3; },
      [&] { p.bounce->drop_rest_of_step = true; },
      [&] { p.fuse_time = 3; },
      [&] { p.blast_radius = 2; },
  };
  std::vector<InterceptRequest> shots;
  for (const auto& change : changes) {
    change();
    shots.push_back(shot);
  }
  return shots;
}

TEST(ClientProjectiles, RowsHaveTheBitsOfSingleCalls) {
  const Volley volley(EveryKindOfProjectile());
  const ServerProcess server;
  const BatchAnswers answers = AnswersTo(volley.batch(), Connect(server.address()));
  EXPECT_EQ(volley.Check(answers), Source::kService);
  EXPECT_THAT(answers.shots, testing::Each(testing::Field(&ShotAnswer::outcome, Outcome::kHit)));
  EXPECT_EQ(volley.Fire(Connect("")), Source::kLocal);
}

TEST(ClientProjectiles, EachKindGetsOneGroupHoweverTheyTakeTurns) {
  const std::vector<InterceptRequest> kinds = EveryKindOfProjectile();
  InterceptBatch batch(kinds[0].world);
  // A batch finds its first few groups without their hashes.
  constexpr int kOthers = 20;
  for (int i = 1; i <= kOthers; ++i) batch.Add({}, {.muzzle_speed = 1.0 * i}, {});
  for (int round = 0; round < 3; ++round) {
    for (const InterceptRequest& shot : kinds) batch.Add({}, shot.weapon, shot.target);
  }
  EXPECT_EQ(batch.groups().size(), kOthers + kinds.size());
}

}  // namespace
}  // namespace vorhalt::test
