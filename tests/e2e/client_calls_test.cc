// What a batch of the C++ client holds beside plain shots: calls and details.
#include <absl/strings/escaping.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>
#include <limits>
#include <set>
#include <utility>

#include "client/src/batch_solver.h"
#include "client/src/batch_wire.h"
#include "tests/e2e/client_levels.h"
#include "tests/support/server_process.h"

namespace vorhalt::test {
namespace {

TEST(ClientCalls, EachGetsTheBitsOfTheSingleCallAndABadOneFailsAlone) {
  InterceptRequest gun = ShotOverWall(*PrepareLevel(WallLevel()));
  InterceptBatch batch(gun.world);
  std::vector<std::string> intercepts;
  std::vector<std::string> lobs;
  std::vector<std::string> chances;
  std::vector<std::string> flights;
  const auto in_world = [&](auto request) {
    request.world = batch.world();
    return request;
  };
  // Enough of each kind for the estimate to solve one.
  for (std::size_t i = 0; i < 18; ++i) {
    const Target target = {.position = {20.0 + 45 * i, 0, 3}, .velocity = {0, 0, 2}, .radius = 1};
    Weapon weapon = gun.weapon;
    if (i == 3) weapon.charge = -1;
    const InterceptRequest shot = {{}, {}, weapon, target, Selection::kAll};
    const LobRequest lob = {{}, {}, weapon, target, LobFlightTime{10}};
    const HitChanceRequest chance = {
        .weapon = weapon, .target = target, .motion = RandomAcceleration{2, 6}};
    const TrajectoryRequest flight = {{}, {}, weapon, target, Angles{5.0 * i, 10}};
    EXPECT_EQ(batch.AddIntercept(shot), i);
    EXPECT_EQ(batch.AddLob(lob), i);
    EXPECT_EQ(batch.AddHitChance(chance), i);
    EXPECT_EQ(batch.AddTrajectory(flight), i);
    intercepts.push_back(BitsOf<v1::SolveInterceptResponse>(SolveIntercept(in_world(shot))));
    lobs.push_back(BitsOf<v1::SolveLobResponse>(SolveLob(in_world(lob))));
    chances.push_back(BitsOf<v1::MaximizeHitChanceResponse>(MaximizeHitChance(in_world(chance))));
    flights.push_back(BitsOf<v1::SimulateTrajectoryResponse>(SimulateTrajectory(in_world(flight))));
  }
  const std::size_t with_world = batch.AddIntercept(gun);
  const auto check = [&](const Client& client) {
    const BatchAnswers a = AnswersTo(batch, client);
    for (std::size_t i = 0; i < lobs.size(); ++i) {
      EXPECT_EQ(a.lobs.at(i).ok(), i != 3);
      EXPECT_EQ(BitsOf<v1::SolveInterceptResponse>(a.intercepts.at(i)), intercepts[i]);
      EXPECT_EQ(BitsOf<v1::SolveLobResponse>(a.lobs.at(i)), lobs[i]);
      EXPECT_EQ(BitsOf<v1::MaximizeHitChanceResponse>(a.hit_chances.at(i)), chances[i]);
      EXPECT_EQ(BitsOf<v1::SimulateTrajectoryResponse>(a.trajectories.at(i)), flights[i]);
    }
    EXPECT_THAT(a.intercepts.at(with_world).error().field, testing::StartsWith("world"));
    return a.source;
  };
  ServerProcess server;
  const Client client = Connect(server.address());
  EXPECT_EQ(check(client), Source::kService);
  // The calls were not just refused one by one, and then solved in process.
  EXPECT_GT(server.Metric(R"(vorhalt_shots_total{kind="lob",outcome="hit"})"), 0);
  batch.Add(gun.shooter, gun.weapon, gun.target);
  EXPECT_EQ(check(client), Source::kService);
  EXPECT_EQ(check(Connect("")), Source::kLocal);
  server.Stop(SIGKILL);
  EXPECT_EQ(check(client), Source::kUnavailable);
}

TEST(ClientCalls, AReplyMustAnswerEachCallInItsKind) {
  InterceptBatch batch(Gun(kVacuum).world);
  batch.AddLob({});
  v1::StreamInterceptsResponse reply;
  EXPECT_FALSE(internal::ReadReply(reply, batch).ok());
  v1::CallResult* result = reply.mutable_batch()->add_calls();
  EXPECT_FALSE(internal::ReadReply(reply, batch).ok());
  result->mutable_intercept();
  EXPECT_FALSE(internal::ReadReply(reply, batch).ok());
  result->mutable_lob()->set_max_muzzle_speed(7);
  const internal::CallAnswer answer = internal::ReadReply(reply, batch).value().calls.at(0).value();
  EXPECT_EQ(std::get<Result<LobAnswer>>(answer)->max_muzzle_speed, 7);
}

TEST(ClientCalls, DetailsAreThoseOfSingleCalls) {
  Random random("Details");
  const World world = ShotOverWall(*PrepareLevel(WallLevel())).world;
  InterceptBatch batch(world);
  std::vector<ShotDetails> expected;
  std::set<Hindrance> hindrances;
  for (InterceptRequest shot : MixedShots(kVacuum, 200, random)) {
    shot.world = world;
    shot.shooter.hull_orientation = {0.28, 0, 0, 0.96};
    shot.weapon.max_elevation_degrees = random.OneOf({10.0, 40.0});
    batch.Add(shot.shooter, shot.weapon, shot.target);
    const InterceptAnswer answer = *SolveIntercept(shot);
    ShotDetails& details = expected.emplace_back();
    if (!answer.aims.empty()) {
      details = {answer.aims[0].hull_angles, answer.aims[0].hit_position};
    } else if (!answer.ruled_out.empty()) {
      hindrances.insert(details.hindrance = answer.ruled_out[0].hindrance);
    }
  }
  EXPECT_THAT(hindrances, testing::ElementsAre(Hindrance::kMaxElevation, Hindrance::kLevel));
  const ServerProcess server;
  const Client client = Connect(server.address());
  EXPECT_THAT(AnswersTo(batch, client).details, testing::IsEmpty());
  batch.IncludeDetails();
  EXPECT_EQ(AnswersTo(batch, client).details, expected);
  EXPECT_EQ(client.stats().batches.service, 2);
  EXPECT_EQ(AnswersTo(batch, Connect("")).details, expected);
}

TEST(ClientCalls, TheLargestRepliesArrive) {
  const ServerProcess server;
  const InterceptRequest gun = Gun(kVacuum);
  InterceptBatch batch = Volley::Of(kMaxRows).batch();
  batch.IncludeDetails();
  for (int i = 0; i < kMaxBatchSamples / kMaxSamples; ++i) {
    batch.AddTrajectory({{}, {}, gun.weapon, {}, Angles{30, 10}, SampleCount{kMaxSamples}});
  }
  const Client client = Connect(server.address());
  EXPECT_EQ(AnswersTo(batch, client).source, Source::kService) << client.stats().last_failure;
}

// The batch as the last release reads it. A field that it does not know, and that its server would
// refuse, has a number in place of a name.
std::string AsTheReleaseReads(const InterceptBatch& batch) {
  v1::SolveInterceptBatchRequest message;
  internal::WriteBatch(batch, &message);
  const Finished run =
      Shell("base64 -d <<<" + absl::Base64Escape(message.SerializeAsString()) +
            " | protoc -I '" VORHALT_SOURCE_DIR
            "/tests/release/frozen/proto'"
            " --decode=vorhalt.v1.SolveInterceptBatchRequest vorhalt/v1/batch.proto");
  EXPECT_EQ(run.exit_code, 0) << run.output;
  return run.output;
}

TEST(ClientCalls, ABatchThatUsesNothingNewSendsNothingNew) {
  InterceptBatch batch = Volley::Of(20, kSteppedDrag).batch();
  const auto has_unknown_field = testing::ContainsRegex("\n *[0-9]+[: ]");
  EXPECT_THAT(AsTheReleaseReads(batch), testing::Not(has_unknown_field));
  batch.IncludeDetails();
  EXPECT_THAT(AsTheReleaseReads(batch), has_unknown_field);
}

TEST(ClientCalls, ShotsWithAChargeOrDelayOfNanShareTheirWeaponsGroup) {
  InterceptRequest gun = Gun(kVacuum);
  InterceptBatch batch(gun.world);
  batch.Add({}, gun.weapon, {});
  gun.weapon.charge = std::numeric_limits<double>::quiet_NaN();
  batch.Add({}, gun.weapon, {});
  std::swap(gun.weapon.charge, gun.weapon.fire_delay);
  batch.Add({}, gun.weapon, {});
  EXPECT_EQ(batch.groups().size(), 1U);
}

TEST(ClientEstimate, SolvesASixteenthHoweverTheShotsAreGrouped) {
  const InterceptRequest gun = Gun(kVacuum);
  for (const int groups : {1, 10, 400, 1600}) {
    InterceptBatch batch(gun.world);
    for (int i = 0; i < 1600; ++i) {
      batch.Add({}, gun.weapon, {.position = {100, 0, 0}, .radius = 0.001 * (i % groups)});
    }
    ASSERT_EQ(std::ssize(batch.groups()), groups);
    for (int i = 0; i < 32; ++i) batch.AddLob({{}, {}, gun.weapon, {{50, 0, 0}}, LobFlightTime{4}});
    batch.AddTrajectory({{}, {}, gun.weapon, {}, Angles{30, 10}});
    internal::BatchSolver solver(batch);
    const auto solved = [&] {
      const internal::Solutions& s = solver.solutions();
      return std::pair<int, int>(
          std::ranges::count(s.shots, Outcome::kHit, &ShotAnswer::outcome),
          std::ranges::count_if(s.calls, [](const auto& call) { return call.has_value(); }));
    };
    EXPECT_GT(solver.Estimate().count(), 0);
    EXPECT_EQ(solved(), std::pair(100, 2)) << groups << " groups";
    while (solver.Step()) {
    }
    EXPECT_EQ(solved(), std::pair(1600, 33));
  }
}

TEST(ClientEstimate, ReservesTimeForCallsThatItDidNotSample) {
  InterceptBatch batch(Gun(kVacuum).world);
  batch.AddHitChance({.weapon = Gun(kVacuum).weapon, .motion = RandomAcceleration{2, 6}});
  internal::BatchSolver solver(batch);
  EXPECT_GT(solver.Estimate().count(), 0);
  EXPECT_FALSE(solver.solutions().calls.at(0).has_value());
}

}  // namespace
}  // namespace vorhalt::test
