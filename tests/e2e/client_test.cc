// The C++ client against real servers.
#include <gmock/gmock.h>

#include <array>
#include <csignal>
#include <deque>
#include <functional>
#include <limits>
#include <optional>
#include <thread>

#include "tests/e2e/client_fixture.h"
#include "tests/support/eventually.h"
#include "tests/support/server_process.h"

namespace vorhalt::test {
namespace {

using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace)

// Uses every column, in groups whose shots are interleaved.
std::vector<InterceptRequest> VariedShots(const FlightModel& model) {
  Random random("VariedShots");
  std::vector<InterceptRequest> shots = MixedShots(model, 300, random, 10, 450);
  shots[0].world.obstacles = {{Sphere{{}, 40}}, {Box{{150, 0, 0}, {1, 60, 200}}}};
  for (InterceptRequest& shot : shots) {
    shot.weapon.charge = random.OneOf({1.0, 0.9});
    shot.weapon.fire_delay = random.OneOf({0.0, 0.25});
    shot.selection = random.OneOf({Selection::kEarliest, Selection::kLatest});
    shot.target.radius = random.OneOf({0.0, 2.0});
    if (random.Chance(0.9)) shot.shooter.own_obstacle = 0;
    if (random.Chance(0.5)) shot.target.own_obstacle = 1;
    if (random.Chance(0.1)) {
      shot.weapon.yaw_degrees_per_second = 90;
      shot.weapon.max_elevation_degrees = 70;
      shot.shooter.present_aim = {10, random.Uniform(-180, 180)};
      shot.shooter.hull_orientation = {0.28, 0, 0, 0.96};
    }
  }
  return shots;
}

TEST(Client, GivesTheBitsOfSingleCallsFromTheServiceAndInProcess) {
  const ServerProcess server;
  const Client remote = Connect(server.address());
  const Client local = Connect("");
  for (const FlightModel& model : {kVacuum, kDrag, kSteppedDrag}) {
    const Volley volley(VariedShots(model));
    EXPECT_EQ(volley.batch().groups().size(), 8U);
    EXPECT_EQ(volley.Fire(remote), Source::kService);
    EXPECT_EQ(volley.Fire(local), Source::kLocal);
  }
  EXPECT_EQ(remote.stats().batches.service, 3);
  EXPECT_EQ(local.stats().batches.local, 3);
  EXPECT_EQ(local.stats().batches.fallbacks(), 0);
}

TEST(Client, ManyKindsOfShotsGetOneGroupEach) {
  Random random("ManyKinds");
  std::vector<InterceptRequest> shots = MixedShots(kVacuum, 600, random);
  for (std::size_t i = 0; i < shots.size(); ++i) {
    shots[i].weapon.muzzle_speed += i % 3;
    shots[i].weapon.max_elevation_degrees = 60 + i % 5;
    shots[i].target.radius = i % 7;
  }
  const Volley volley(shots);
  EXPECT_EQ(volley.batch().groups().size(), 3U * 5 * 7);
  EXPECT_EQ(volley.Fire(Connect("")), Source::kLocal);
}

TEST(Client, NamesTheFirstBadShotAndAnswersTheOthers) {
  const ServerProcess server;
  struct Fault {
    void (*plant)(InterceptRequest&);
    const char* field;
  };
  for (const Client& client : {Connect(server.address()), Connect("")}) {
    for (const Fault fault : std::initializer_list<Fault>{
             {[](auto& s) { s.target.position.y = std::numeric_limits<double>::quiet_NaN(); },
              "target.position"},
             {[](auto& s) { s.shooter.own_obstacle = -1; }, "shooter.own_obstacle"},
             {[](auto& s) { s.weapon.charge = 11; }, "weapon.charge"},
             {[](auto& s) { s.weapon.projectile.mass = -1; }, "weapon.projectile.mass"}}) {
      Random random("BadShots");
      std::vector<InterceptRequest> shots = MixedShots(kVacuum, 40, random);
      fault.plant(shots[17]);
      fault.plant(shots[30]);
      const Volley volley(shots);
      const BatchAnswers answers = volley.Send(client).Collect();
      volley.Check(answers);
      EXPECT_THAT(answers.error.value().field, testing::StartsWith(fault.field));
      EXPECT_EQ(answers.error->row, 17);
    }
    const InterceptRequest gun = Gun(kVacuum);
    const auto error_of = [&](const World& world, Selection selection) {
      InterceptBatch batch(world);
      batch.Add({}, gun.weapon, {{50, 0, 0}}, selection);
      return client.Send(batch, Client::Clock::time_point::max()).Collect().error.value().field;
    };
    EXPECT_EQ(error_of({}, Selection::kEarliest), "world.gravity");
    EXPECT_EQ(error_of(gun.world, Selection::kAll), "selection");
  }
}

TEST(Client, SolvesInProcessWhatIsTooLargeForTheService) {
  const ServerProcess server;
  const Client client = Connect(server.address());
  EXPECT_EQ(Volley::Of(kMaxRows + 1).Fire(client), Source::kRefused);
  EXPECT_THAT(client.stats().last_failure, testing::HasSubstr("the limit is 32768"));
  EXPECT_EQ(Volley::Of(5).Fire(client), Source::kService);
}

TEST(Client, BlockingCallsAnswerAsTheCoreWithOrWithoutTheService) {
  ServerProcess server;
  const Client client = Connect(server.address());
  InterceptRequest shot = Gun(kDrag);
  shot.target.position = {120, 3, 40};
  const LobRequest lob = {shot.world, {}, shot.weapon, shot.target, LobFlightTime{4}};
  const TrajectoryRequest flight = {shot.world, {}, shot.weapon, {}, Angles{30, 10}};
  const HitChanceRequest dodger = {.world = shot.world,
                                   .weapon = shot.weapon,
                                   .target = {.position = shot.target.position, .radius = 1},
                                   .motion = RandomAcceleration{2, 6}};
  const HitChanceAnswer chance = *MaximizeHitChance(dodger);
  const auto expect_answers = [&] {
    const HitChanceAnswer answer = *client.MaximizeHitChance(dodger);
    EXPECT_EQ(answer.aim.value(), chance.aim.value());
    EXPECT_EQ(answer.hit_chance, chance.hit_chance);
    EXPECT_EQ(client.SolveIntercept(shot)->aims.at(0), SolveIntercept(shot)->aims.at(0));
    EXPECT_EQ(client.SolveLob(lob)->aim.value(), SolveLob(lob)->aim.value());
    EXPECT_EQ(client.SimulateTrajectory(flight)->end.position,
              SimulateTrajectory(flight)->end.position);
    EXPECT_EQ(client.SolveIntercept({}).error().Message(), SolveIntercept({}).error().Message());
  };
  expect_answers();
  EXPECT_EQ(client.stats().calls.service, 4);
  EXPECT_EQ(client.stats().calls.refused, 1);
  server.Stop(SIGKILL);
  expect_answers();
  EXPECT_EQ(client.stats().calls.unavailable, 5);
}

TEST(Client, RefusesBadOptions) {
  EXPECT_EQ(Client::Create({.call_timeout = 0ms}).error().Message(),
            "call_timeout is 0 ms; it must be from 1 to 86400000 ms");
  EXPECT_EQ(Client::Create({.stall_timeout = 25h}).error().field, "stall_timeout");
  EXPECT_EQ(Client::Create({.max_backoff = 99ms}).error().field, "max_backoff");
  EXPECT_EQ(Client::Create({.upload_timeout = 0ms}).error().field, "upload_timeout");
}

TEST(Client, ServesManyThreadsAndOutlivesNothing) {
  const ServerProcess server;
  const Volley volley = Volley::Of(20);
  std::optional<Client> client = Connect(server.address());
  {
    std::array<std::jthread, 4> threads;
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (int i = 0; i < 50; ++i) {
          PendingBatch first = volley.Send(*client);
          static_cast<void>(volley.Send(*client));
          EXPECT_EQ(volley.Fire(*client), Source::kService);
          EXPECT_EQ(volley.Check(first.Collect()), Source::kService);
        }
      });
    }
  }
  EXPECT_EQ(client->stats().batches.service, 400);
  PendingBatch last = volley.Send(*client);
  client.reset();
  EXPECT_EQ(volley.Check(last.Collect()), Source::kService);
  EXPECT_THAT(last.Collect().shots, testing::IsEmpty());
}

TEST(Client, FindsAServiceThatStartsLater) {
  ServerProcess gone;
  gone.Stop(SIGTERM);
  const Client client = *Client::Create({.server = gone.address(), .max_backoff = 100ms});
  const Volley volley = Volley::Of(20);
  EXPECT_EQ(volley.Fire(client), Source::kUnavailable);
  EXPECT_THAT(client.stats().last_failure, testing::Not(testing::IsEmpty()));
  const ServerProcess server("--listen=" + gone.address());
  EXPECT_TRUE(Eventually([&] { return volley.Fire(client) == Source::kService; }));
}

TEST(Client, HoldsLittleForAFrozenService) {
  const ServerProcess server;
  // 0.8 MB a batch on the wire, which soon fills the socket.
  const Volley volley = Volley::Of(8192);
  {
    const Client client = Connect(server.address());
    server.Signal(SIGSTOP);
    for (int i = 0; i < 20; ++i) EXPECT_EQ(volley.Fire(client, 30ms), Source::kLate);
    std::vector<PendingBatch> pending;
    pending.reserve(100);
    const Volley small = Volley::Of(1);
    for (int i = 0; i < 100; ++i) pending.push_back(small.Send(client));
    EXPECT_EQ(small.Check(pending.back().Collect()), Source::kUnavailable);
  }
  // The client's destructor has returned although its write is stuck.
  server.Signal(SIGCONT);
}

TEST(Client, ABlockingCallGivesUpOnAFrozenService) {
  const ServerProcess server;
  const Client client = *Client::Create({.server = server.address(), .call_timeout = 20ms});
  ASSERT_TRUE(client.WaitForService(kPatience));
  server.Signal(SIGSTOP);
  InterceptRequest shot = Gun(kVacuum);
  shot.target.position = {100, 0, 0};
  EXPECT_EQ(client.SolveIntercept(shot)->outcome, Outcome::kHit);
  EXPECT_EQ(client.stats().calls.late, 1);
  server.Signal(SIGCONT);
}

class Replicas : public testing::Test {
 protected:
  static constexpr char kDrain[] = "--drain_delay=300ms";

  Replicas() {
    for (auto& server : servers_) target_ += server.emplace(kDrain).address() + ",";
    target_.pop_back();
  }

  std::array<std::optional<ServerProcess>, 3> servers_;
  std::string target_ = "ipv4:";
  const Volley volley_ = Volley::Of(20);
};

// Repeats `act` until the server has counted one more hit of this kind.
bool CountsAnotherHit(
    const ServerProcess& server, const std::string& kind,
    const std::function<void()>& act = [] {}) {
  const std::string series = "vorhalt_shots_total{kind=\"" + kind + R"(",outcome="hit"})";
  const double before = server.Metric(series);
  // Each look at the metrics starts a process, which takes time from the load.
  constexpr auto kPollPeriod = 20ms;
  return before >= 0 && Eventually(
                            [&] {
                              act();
                              return server.Metric(series) > before;
                            },
                            kPollPeriod);
}

TEST_F(Replicas, UnderLoadARollingRestartAndAKillLoseNoBatchOrCall) {
  InterceptRequest shot = Gun(kVacuum);
  shot.target.position = {100, 0, 0};
  const LobRequest lob = {shot.world, {}, shot.weapon, shot.target, LobFlightTime{4}};
  struct Game {
    Client client;
    int ticks = 0;
    int lobs = 0;
    std::jthread thread = {};
  };
  std::deque<Game> games;
  for (int i = 0; i < 6; ++i) {
    Game& game = games.emplace_back(Game{Connect(target_)});
    game.thread = std::jthread([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++game.ticks) {
        PendingBatch pending = volley_.Send(game.client);
        EXPECT_EQ(game.client.SolveIntercept(shot)->outcome, Outcome::kHit);
        volley_.Check(pending.Collect());
        // This sets the tick rate, and waits for nothing.
        std::this_thread::sleep_for(8ms);
      }
    });
  }
  // Each replica ends in turn, just as it has a stream.
  for (const int signal : {SIGTERM, SIGKILL}) {
    for (auto& server : servers_) {
      ASSERT_TRUE(CountsAnotherHit(*server, "batch"));
      const std::string address = server->address();
      server->Stop(signal);
      server.emplace(std::string(kDrain) + " --listen=" + address);
      // Only this thread lobs, so a lob that arrives shows that its client has connected again.
      // Calls go round robin, and the game's own take turns too, so several are sent at a time.
      for (Game& game : games) {
        ASSERT_TRUE(CountsAnotherHit(*server, "lob", [&] {
          for (std::size_t i = 0; i < servers_.size(); ++i, ++game.lobs) {
            EXPECT_EQ(game.client.SolveLob(lob)->outcome, Outcome::kHit);
          }
        }));
      }
    }
  }
  for (Game& game : games) {
    game.thread = {};
    const ClientStats stats = game.client.stats();
    EXPECT_GT(game.ticks, 0);
    EXPECT_EQ(stats.batches.service, game.ticks) << stats.last_failure;
    EXPECT_EQ(stats.calls.service, game.ticks + game.lobs) << stats.last_failure;
  }
}

TEST_F(Replicas, TheClientLeavesThoseThatAreFrozen) {
  const Client client = Connect(target_, 200ms);
  // Whichever has the stream is frozen in one of the rounds.
  for (const int awake : {0, 1}) {
    for (int i = 0; i < 3; ++i) servers_[i]->Signal(i == awake ? SIGCONT : SIGSTOP);
    EXPECT_TRUE(Eventually([&] { return volley_.Fire(client, 200ms) == Source::kService; }));
  }
  EXPECT_GT(client.stats().batches.late, 0);
  for (const auto& server : servers_) server->Signal(SIGCONT);
}

}  // namespace
}  // namespace vorhalt::test
