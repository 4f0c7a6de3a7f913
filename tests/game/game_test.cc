// The example games against real servers.
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <csignal>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/examples/arena/arena.h"
#include "tests/support/eventually.h"
#include "tests/support/process.h"
#include "tests/support/server_process.h"

namespace vorhalt::test {
namespace {

using arena::Arena;
using arena::Fate;
using arena::Shot;
using std::chrono::milliseconds;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// So long that only a hang reaches it.
constexpr milliseconds kPatience(60'000);
// An unpaced battle asks for more than a busy machine can do in time.
constexpr char kNoRefusals[] = "--max_backlog=30s";
// The archers, mortars and anti-air guns.
constexpr int kPlainTroops = 3;
constexpr int kCrossbows = 3;
constexpr int kShipGuns = 5;

Client Connect(const ServerProcess& server, milliseconds stall_timeout = kPatience) {
  Client client = *Client::Create({.server = server.address(),
                                   .stall_timeout = stall_timeout,
                                   .max_backoff = milliseconds(100)});
  EXPECT_TRUE(client.WaitForService(kPatience));
  return client;
}

std::vector<Shot> Battle(const arena::Settings& settings, const Client& client) {
  Arena game(settings, client);
  for (int tick = 0; tick < 3 * arena::kTicksPerSecond; ++tick) {
    EXPECT_FALSE(game.Tick(Client::Clock::now() + kPatience).error.has_value());
  }
  game.LetShotsLand();
  return game.shots();
}

struct Score {
  int hits = 0;
  int shots = 0;
};

Score ScoreOf(const std::vector<Shot>& shots, bool course_held, std::optional<int> troop = {}) {
  Score score;
  for (const Shot& shot : shots) {
    if (shot.course_held != course_held || shot.troop != troop.value_or(shot.troop)) continue;
    score.shots += shot.fate != Fate::kIntercepted;
    score.hits += shot.fate == Fate::kHit;
  }
  return score;
}

TEST(Arena, ShotsAtTargetsThatHoldCourseHitInBullet) {
  const ServerProcess server(kNoRefusals);
  const Client client = Connect(server);
  const std::vector<Shot> shots = Battle({}, client);
  EXPECT_EQ(client.stats().batches.service, 3 * arena::kTicksPerSecond);
  for (int troop = 0; troop < std::ssize(arena::kTroops); ++troop) {
    const Score score = ScoreOf(shots, true, troop);
    EXPECT_GE(score.shots, 30) << arena::kTroops[troop].name;
    EXPECT_EQ(score.hits, score.shots) << arena::kTroops[troop].name;
  }
  // Most shots count, and the judge does see misses.
  EXPECT_GT(ScoreOf(shots, true).shots, 0.6 * shots.size());
  const Score turned = ScoreOf(shots, false);
  EXPECT_LT(turned.hits, 0.5 * turned.shots);
}

// The first structure is a house. A shell comes down on its roof, and never gets to the ground.
TEST(Arena, BulletStopsAShotAtTheTownsTriangles) {
  const Vec3 house = arena::TheTown().front().origin;
  arena::Physics physics;
  const Projectile shell = {.mass = 1, .radius = 0.03};
  physics.AddShot(0, shell, {house.x, 30, house.z}, {0, -60, 0});
  std::map<int, arena::Contact> contacts;
  for (int tick = 0; tick < arena::kTicksPerSecond && contacts.empty(); ++tick) {
    contacts = physics.Step();
  }
  ASSERT_EQ(contacts.size(), 1);
  EXPECT_EQ(contacts[0].target, arena::kScenery);
  EXPECT_GT(contacts[0].point.y(), 3);
}

TEST(Arena, TheTextbookMissesInAirAndMostlyHitsInVacuum) {
  const Client local = *Client::Create({});
  const Score air = ScoreOf(Battle({.shooters = 200, .textbook = true}, local), true);
  EXPECT_LT(air.hits, 0.5 * air.shots);
  // Of the troops that stand still and shoot at targets that go straight.
  std::vector<Shot> plain = Battle({.shooters = 200, .vacuum = true, .textbook = true}, local);
  std::erase_if(plain, [](const Shot& shot) { return shot.troop >= kPlainTroops; });
  const Score vacuum = ScoreOf(plain, true);
  EXPECT_GT(vacuum.hits, 0.8 * vacuum.shots);
}

TEST(Arena, EvenInVacuumTheTextbookMissesWalkersAndFromTheShip) {
  const std::vector<Shot> shots = Battle({.vacuum = true, .textbook = true}, *Client::Create({}));
  for (const int troop : {kCrossbows, kShipGuns}) {
    const Score score = ScoreOf(shots, true, troop);
    EXPECT_LT(score.hits, 0.9 * score.shots) << arena::kTroops[troop].name;
  }
}

TEST(Arena, ShotsHitJumpersThatLandDuringTheFlight) {
  Arena game({.shooters = 500}, *Client::Create({}));
  for (int tick = 0; tick < 3 * arena::kTicksPerSecond; ++tick) {
    game.Tick(Client::Clock::time_point::max());
  }
  game.LetShotsLand();
  std::vector<Shot> shots = game.shots();
  std::erase_if(shots, [&](const Shot& shot) {
    return std::ranges::none_of(game.targets()[shot.target].legs, [&](const arena::Leg& leg) {
      return leg.start_tick < shot.launch_tick && leg.IsAirborne(shot.launch_tick) &&
             !leg.IsAirborne(shot.end_tick);
    });
  });
  const Score score = ScoreOf(shots, true);
  EXPECT_GE(score.shots, 5);
  EXPECT_EQ(score.hits, score.shots);
}

std::vector<std::uint64_t> Bits(const BatchAnswers& answers) {
  std::vector<std::uint64_t> bits;
  for (const ShotAnswer& shot : answers.shots) {
    bits.push_back(static_cast<std::uint64_t>(shot.outcome));
    for (const Vec3& v : {shot.direction, shot.launch_position, shot.launch_velocity,
                          Vec3{shot.flight_time, shot.launch_time}}) {
      for (const double figure : {v.x, v.y, v.z}) {
        bits.push_back(std::bit_cast<std::uint64_t>(figure));
      }
    }
  }
  return bits;
}

// Two games in step, each with a server of its own.
class MidGame : public testing::Test {
 protected:
  static constexpr arena::Settings kSettings = {.shooters = 100, .aim_every = 1};

  Source Tick(milliseconds budget) {
    const BatchAnswers answers = disturbed_.Tick(Client::Clock::now() + budget);
    const BatchAnswers expected = calm_.Tick(Client::Clock::now() + kPatience);
    EXPECT_EQ(expected.source, Source::kService);
    // One in 25 is a grenadier, who has a call and no row.
    EXPECT_EQ(std::ssize(answers.shots), kSettings.shooters / 25 * 24);
    EXPECT_TRUE(Bits(answers) == Bits(expected)) << "in tick " << ticks_;
    ++ticks_;
    return answers.source;
  }

  // Plays until 20 ticks in a row were answered by `source`.
  void PlayUntil(Source source, milliseconds budget) {
    int in_a_row = 0;
    EXPECT_TRUE(Eventually([&] {
      in_a_row = Tick(budget) == source ? in_a_row + 1 : 0;
      return in_a_row == 20 || HasFailure();
    })) << client_.stats().last_failure;
  }

  const ServerProcess calm_server_{kNoRefusals};
  std::optional<ServerProcess> server_{std::in_place};
  const Client client_ = Connect(*server_, milliseconds(200));
  Arena calm_{kSettings, Connect(calm_server_)};
  Arena disturbed_{kSettings, client_};
  int ticks_ = 0;
};

TEST_F(MidGame, AServerThatIsKilledFrozenAndRestartedChangesNoAnswer) {
  const std::string listen = "--listen=" + server_->address();
  const milliseconds one_tick(16);
  PlayUntil(Source::kService, kPatience);

  server_->Stop(SIGKILL);
  PlayUntil(Source::kUnavailable, one_tick);
  server_.emplace(listen);
  PlayUntil(Source::kService, kPatience);

  server_->Signal(SIGSTOP);
  EXPECT_NE(Tick(one_tick), Source::kService);
  PlayUntil(Source::kUnavailable, one_tick);
  EXPECT_GT(client_.stats().batches.late, 0);
  server_->Signal(SIGCONT);
  PlayUntil(Source::kService, kPatience);

  server_->Signal(SIGSTOP);
  EXPECT_NE(Tick(one_tick), Source::kService);
  server_->Stop(SIGKILL);
  server_.emplace(listen);
  PlayUntil(Source::kService, kPatience);

  server_->Signal(SIGTERM);
  PlayUntil(Source::kUnavailable, one_tick);
  EXPECT_EQ(server_->Stop(0).exit_code, 0);
  server_.emplace(listen);
  PlayUntil(Source::kService, kPatience);

  const ClientStats::Counts counts = client_.stats().batches;
  EXPECT_EQ(counts.service + counts.fallbacks(), ticks_);
  calm_.LetShotsLand();
  disturbed_.LetShotsLand();
  const auto same_end = [](const Shot& a, const Shot& b) {
    return a.fate == b.fate && a.path == b.path;
  };
  const Score score = ScoreOf(calm_.shots(), true);
  EXPECT_GT(score.shots, 20);
  EXPECT_EQ(score.hits, score.shots);
  EXPECT_TRUE(std::ranges::equal(disturbed_.shots(), calm_.shots(), same_end));
}

std::string Output(const std::string& command, int exit_code = 0) {
  const Finished run = Shell(command);
  EXPECT_EQ(run.exit_code, exit_code) << command << "\n" << run.output;
  return run.output;
}

TEST(ArenaProgram, PrintsBothBattlesAndWritesAPageThatNeedsNoOtherFile) {
  const ServerProcess server;
  const std::string output =
      Output("vorhalt-arena --shooters 25 --seconds 1 --nopaced --replay >(cat) --server " +
             server.address() + "; wait $!");
  EXPECT_THAT(output, ContainsRegex("held course +100.00% of +[0-9]+ +[0-9.]+% of"));
  EXPECT_THAT(output, ContainsRegex("at walkers on paths .*at jumpers .*a ship's guns at carts "));
  EXPECT_THAT(output, ContainsRegex("Tick time, median +[0-9.]+ ms +[0-9.]+ ms"));
  EXPECT_THAT(output, ContainsRegex("Ticks aimed by the service +[1-9][0-9]* +0\n"));
  EXPECT_THAT(output, HasSubstr(R"("battles":[{"name":"vorhalt","targets":[[0,[[0,)"));
  EXPECT_THAT(output, HasSubstr(R"("town":[[[[)"));
  EXPECT_THAT(output, HasSubstr("</html>"));
  EXPECT_THAT(output, Not(ContainsRegex("src=|href=|http|[{][{][a-z]+[}][}]")));
}

TEST(ArenaProgram, RefusesBadFlags) {
  const std::string program = "vorhalt-arena --server= --shooters 1 --seconds 1 --nopaced ";
  EXPECT_THAT(Output(program + "--shooters 0", 1), HasSubstr("--shooters is 0; it must be from 1"));
  EXPECT_THAT(Output(program + "now", 1), HasSubstr("'now' is not a flag"));
  EXPECT_THAT(Output(program + "--replay /", 1), HasSubstr("cannot write --replay /"));
  EXPECT_THAT(Output(program + "--replay /dev/full", 1), HasSubstr("No space left"));
}

TEST(Games, HelpListsTheirFlags) {
  EXPECT_THAT(Shell("vorhalt-arena --help").output, HasSubstr("--shooters ("));
  EXPECT_THAT(Shell("vorhalt-duel --help").output, HasSubstr("--wind_error ("));
}

std::string Duel(const std::string& input, const std::string& flags = "--server=") {
  return Output("printf -- '" + input + "' | vorhalt-duel --seed 7 " + flags);
}

int Occurrences(const std::string& text, const std::string& part) {
  return static_cast<int>(std::vector<std::string>(absl::StrSplit(text, part)).size()) - 1;
}

TEST(Duel, AComputerThatKnowsTheWindWinsInThreeRounds) {
  const ServerProcess server;
  for (const char* seed : {"1", "2", "3", "4", "5"}) {
    const std::string game = Duel(
        "45 30\n45 30\n45 30\n", "--wind_error 0 --server " + server.address() + " --seed " + seed);
    EXPECT_EQ(Occurrences(game, "A HIT!"), 3) << game;
    EXPECT_THAT(game, HasSubstr("The computer wins."));
    EXPECT_THAT(game, ContainsRegex("The service answered [1-9][0-9]* calls"));
  }
}

TEST(Duel, ThePlayerCanWinAndTheGameIsTheSameWithoutTheService) {
  ServerProcess server;
  const std::string orders = "50 60\n50 62\n50 60\n";
  const auto play = [&] {
    const std::string game = Duel(orders, "--server " + server.address());
    return game.substr(0, game.find("The service answered"));
  };
  const std::string game = play();
  EXPECT_THAT(game, HasSubstr("You win!"));
  server.Stop(SIGKILL);
  EXPECT_EQ(play(), game);
}

TEST(Duel, BadInputCostsNoRound) {
  const std::string game =
      Duel(R"(\nfire\n45\n1 2 3\n91 50\n-1 50\nnan 50\n45 0\n45 inf\n90,1\r\nq\n)");
  EXPECT_EQ(Occurrences(game, "An order is two numbers"), 4);
  EXPECT_EQ(Occurrences(game, "it must be from 0 to 90"), 3);
  EXPECT_THAT(game, HasSubstr("The powder is 0; it must be from 1 to 100"));
  EXPECT_THAT(game, HasSubstr("The powder is inf"));
  EXPECT_THAT(game, HasSubstr("own castle!"));
  EXPECT_EQ(Occurrences(game, "Round "), 2);
  EXPECT_THAT(game, HasSubstr("You leave the field."));
}

TEST(Duel, EndsWithItsInputAndSurvivesTheWildestOrders) {
  EXPECT_THAT(Duel(""), HasSubstr("You leave the field."));
  for (const char* order : {"0 1", "0 100", "90 100", "45 100"}) {
    EXPECT_THAT(Duel(order), ContainsRegex("Round 2.*You leave the field")) << order;
  }
}

// The figures are those of the quartic |p + v t - g t^2 / 2| = 30 t, solved by bisection.
TEST(ClientExample, AimsWithAndWithoutTheService) {
  ServerProcess server;
  const std::string aims =
      "tick 0: launch at 27.781,10.594,4.000\n"
      "tick 1: launch at 27.776,10.596,4.031\n"
      "tick 2: launch at 27.770,10.598,4.062\n";
  EXPECT_EQ(Output("vorhalt-client-example " + server.address()), aims);
  server.Stop(SIGKILL);
  EXPECT_EQ(Output("vorhalt-client-example " + server.address()), aims);
}

}  // namespace
}  // namespace vorhalt::test
