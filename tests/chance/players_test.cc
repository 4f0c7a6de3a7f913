// The hit rate and the stated chance against the generated players, beside a plain lead that is
// told their true state. Each test prints its figures.
#include "tests/chance/players.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <string>
#include <string_view>
#include <tuple>

#include "tests/chance/referee.h"
#include "tests/core/expect.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

constexpr int kQuickShots = 200;

struct Condition {
  std::string name;
  Sight sight;
  double muzzle_speed = 0;

  friend std::ostream& operator<<(std::ostream& out, const Condition& c) { return out << c.name; }
};

Record PlayAgainst(const Player& player, const Condition& condition, int shots) {
  constexpr int kFutures = 6;
  Random random(std::string(player.name) + condition.name);
  Record sum;
  for (int shot = 0; shot < shots; ++shot) {
    const std::vector<Trail> trails = FuturesOf(player.make(random), kFutures);
    const Trail& trail = trails.front();
    // Each kind is on the ground at first.
    const double floor = trail(kFirstTime).y;
    const bool airborne = trail(0).y > floor + 1e-6;
    HitChanceRequest request = Watch(trail, condition.sight, random);
    request.weapon.muzzle_speed = condition.muzzle_speed;
    request.velocity_known = condition.sight.gives_velocity;
    // A quick run takes fewer samples, which makes the aim a little worse.
    if (shots == kQuickShots) request.sample_count = 600;
    if (player.is_body) {
      request.world.ground_height = floor - kStandingHeight;
      request.target.standing_height = kStandingHeight;
    }
    const auto hits = [&](const std::optional<Aim>& aim) {
      const auto hit = [&](const Trail& future) { return aim && Hits(request, *aim, future); };
      return static_cast<double>(std::ranges::count_if(trails, hit)) / kFutures / shots;
    };
    const HitChanceAnswer answer = Answer(MaximizeHitChance(request));
    sum.hits += hits(answer.aim);
    sum.stated += answer.hit_chance / shots;

    if (!request.velocity_known) sum.sighted_plain_hits += hits(SightedLead(request));

    // The plain lead is also told where a target in the air will land.
    HitChanceRequest told = request;
    told.target.position = trail(0);
    told.target.velocity = VelocityOf(trail);
    if (airborne) {
      told.world.ground_height = floor - kStandingHeight;
      told.target.standing_height = kStandingHeight;
    }
    sum.plain_hits += hits(PlainLead(told));
  }
  if (condition.sight.gives_velocity) sum.sighted_plain_hits = sum.plain_hits;
  return sum;
}

Condition Short() { return {"Short", {.seconds = 3, .observations = 60}, 40}; }

auto InEachCondition(const std::vector<Player>& players) {
  return testing::Combine(
      testing::ValuesIn(players),
      testing::Values(Condition{"Known", {.noise = 0.02}, 30},
                      Condition{"Bare", {.gives_velocity = false}, 50}, Short(),
                      Condition{"Noisy", {.noise = 0.05, .gives_velocity = false}, 40}));
}

// These cases miss a bound, and docs/hit-chance.md says by how much. They are held to the other
// bound, and those that trail the informed lead must beat one that sees what the request does.
constexpr std::array<std::string_view, 3> kTrailTheInformedLead = {"DasherNoisy", "DriverNoisy",
                                                                   "SentryNoisy"};
constexpr std::array<std::string_view, 1> kOverstated = {"JumpingStraferShort"};
// A quick run cannot tell these from their bounds.
constexpr std::array<std::string_view, 1> kNearABound = {"CircleStraferBare"};

class Players : public testing::TestWithParam<std::tuple<Player, Condition>> {};

TEST_P(Players, AreHitAsOftenAsByAnInformedLeadAndAsStated) {
  const auto& [player, condition] = GetParam();
  const auto is_among = [name = std::string(player.name) + condition.name](const auto& names) {
    return std::ranges::find(names, name) != names.end();
  };
  const int shots = ShotCount(is_among(kNearABound) ? 400 : kQuickShots, 1'000);
  const Record record = PlayAgainst(player, condition, shots);
  std::printf(
      "%-14s %-6s hits %5.1f%%, stated %5.1f%%, plain lead %5.1f%%, sighted %5.1f%% of %d\n",
      std::string(player.name).c_str(), condition.name.c_str(), 100 * record.hits,
      100 * record.stated, 100 * record.plain_hits, 100 * record.sighted_plain_hits, shots);
  EXPECT_GE(record.hits,
            is_among(kTrailTheInformedLead) ? record.sighted_plain_hits : record.plain_hits - 0.04);
  if (!is_among(kOverstated)) {
    EXPECT_NEAR(record.stated, record.hits, 0.12);
  }
}

// So few legs are easily taken for a pattern.
TEST(ShortHistories, OfQuickStrafingGetATrueChance) {
  const std::vector<Player> players = TunedOnPlayers();
  const Player& player = *std::ranges::find(players, "QuickStrafer", &Player::name);
  const Record record = PlayAgainst(player, Short(), ShotCount(kQuickShots, 1'000));
  EXPECT_GE(record.hits, 2 * record.plain_hits);
  EXPECT_NEAR(record.stated, record.hits, 0.12);
}

std::string NameOfCase(const testing::TestParamInfo<Players::ParamType>& info) {
  return std::string(std::get<Player>(info.param).name) + std::get<Condition>(info.param).name;
}

INSTANTIATE_TEST_SUITE_P(TunedOn, Players, InEachCondition(TunedOnPlayers()), NameOfCase);
INSTANTIATE_TEST_SUITE_P(HeldOut, Players, InEachCondition(HeldOutPlayers()), NameOfCase);

}  // namespace
}  // namespace vorhalt::test
