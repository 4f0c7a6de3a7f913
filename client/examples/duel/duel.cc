#include "client/examples/duel/duel.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "client/examples/duel/field.h"

namespace vorhalt::duel {
namespace {

constexpr int kHitsToFall = 3;
constexpr int kMaxWind = 12;
constexpr Weapon kCannon = {.muzzle_speed = 100, .projectile = {.mass = 5, .drag_factor = 0.004}};

struct Order {
  // Degrees above the horizon, towards the other castle.
  double angle = 0;
  // Per cent of the full muzzle speed.
  double powder = 0;
};

Result<Order> ParseOrder(const std::vector<std::string>& words) {
  Order order;
  if (words.size() != 2 || !absl::SimpleAtod(words[0], &order.angle) ||
      !absl::SimpleAtod(words[1], &order.powder)) {
    return Error{"An order", "is two numbers, such as 50 65, or q to quit"};
  }
  if (!(order.angle >= 0 && order.angle <= 90)) {
    return Error{"The angle", "is " + words[0] + "; it must be from 0 to 90"};
  }
  if (!(order.powder >= 1 && order.powder <= 100)) {
    return Error{"The powder", "is " + words[1] + "; it must be from 1 to 100"};
  }
  return order;
}

// Unset: the player has left.
std::optional<Order> AskPlayer(std::istream& in, std::ostream& out) {
  for (std::string line;;) {
    out << "Angle (0-90) and powder (1-100): " << std::flush;
    if (!std::getline(in, line)) return std::nullopt;
    const std::vector<std::string> words =
        absl::StrSplit(line, absl::ByAnyChar(" ,\t\r"), absl::SkipEmpty());
    if (words.size() == 1 && (words[0] == "q" || words[0] == "quit")) return std::nullopt;
    const Result<Order> order = ParseOrder(words);
    if (order.ok()) return *order;
    out << order.error().Message() << ".\n";
  }
}

// Takes the flattest of a few angles that clears the hill, and asks for the powder that it needs.
Order AskComputer(World field, const Settings& settings, const Client& client,
                  examples::Dice& dice) {
  field.wind.x += dice.Uniform(-settings.wind_error, settings.wind_error);
  LobRequest request = {
      .world = field,
      .shooter = {.position = Cannon(field, kComputer)},
      .weapon = kCannon,
      .target = {.position = Castle(field, kPlayer).center, .own_obstacle = kPlayer}};
  for (int angle = dice.Integer(48, 56); angle < 80; angle += 5) {
    request.shape = LobElevation{static_cast<double>(angle)};
    if (const std::optional<Aim> aim = client.SolveLob(request)->aim) {
      return {aim->angles.elevation_degrees, 100 * aim->muzzle_speed / kCannon.muzzle_speed};
    }
  }
  // It believes that nothing reaches.
  return {45, 100};
}

Trajectory Fire(const World& field, int side, const Order& order, const Client& client) {
  TrajectoryRequest request = {.world = field,
                               .shooter = {.position = Cannon(field, side)},
                               .weapon = kCannon,
                               .launch = Angles{order.angle, side == kPlayer ? 90.0 : -90.0},
                               .sampling = SampleInterval{0.35}};
  request.weapon.charge = order.powder / 100;
  return *client.SimulateTrajectory(request);
}

// Counts a hit on either castle, and tells how the shot ended.
std::string Judge(const World& field, int side, const Impact& impact, std::array<int, 2>& damage) {
  const int foe = 1 - side;
  if (impact.obstacle == side || impact.obstacle == foe) {
    ++damage[*impact.obstacle];
    return impact.obstacle == foe ? "A HIT!" : "on the gunner's own castle!";
  }
  const double beyond = (impact.point.x - Castle(field, foe).center.x) * (side == kPlayer ? 1 : -1);
  return absl::StrFormat("%s%.0f m %s.", impact.point.y > 5 ? "into the hill, " : "",
                         std::abs(beyond), beyond > 0 ? "too far" : "short");
}

std::string DescribeWind(int wind) {
  if (wind == 0) return "No wind.";
  return absl::StrFormat("Wind %s %d m/s, %s you.",
                         std::string((std::abs(wind) + 1) / 2, wind > 0 ? '>' : '<'),
                         std::abs(wind), wind > 0 ? "behind" : "against");
}

}  // namespace

void Play(const Settings& settings, const Client& client, std::istream& in, std::ostream& out) {
  examples::Dice dice(settings.seed);
  World field = MakeField(dice);
  out << absl::StrFormat(
      "Yours is the left castle, and the computer's is %.0f m away. Both fire at once,\n"
      "and %d hits bring a castle down. Try 50 65; q quits. This is --seed %d.\n\n%s",
      Cannon(field, kComputer).x - Cannon(field, kPlayer).x, kHitsToFall, settings.seed,
      Draw(field, {}));

  std::array<int, 2> damage = {};
  for (int round = 1; std::ranges::max(damage) < kHitsToFall; ++round) {
    int wind = 0;
    do {
      wind = dice.Integer(-kMaxWind, kMaxWind);
    } while (wind == field.wind.x);
    field.wind.x = wind;
    out << absl::StrFormat("\nRound %d. %s Hits taken: you %d, the computer %d.\n", round,
                           DescribeWind(wind), damage[kPlayer], damage[kComputer]);
    const std::optional<Order> players_order = AskPlayer(in, out);
    if (!players_order) {
      out << "\nYou leave the field.\n";
      return;
    }
    const std::array orders = {*players_order, AskComputer(field, settings, client, dice)};
    const std::array flights = {Fire(field, kPlayer, orders[kPlayer], client),
                                Fire(field, kComputer, orders[kComputer], client)};
    out << "\n" << Draw(field, flights);
    for (const int side : {kPlayer, kComputer}) {
      out << absl::StrFormat("%s angle %.0f, powder %.1f: %s\n",
                             side == kPlayer ? "o You,         " : "* The computer,",
                             orders[side].angle, orders[side].powder,
                             Judge(field, side, flights[side].impact.value(), damage));
    }
  }
  if (damage[kComputer] < kHitsToFall) {
    out << "\nYour castle falls. The computer wins.\n";
  } else if (damage[kPlayer] < kHitsToFall) {
    out << "\nThe computer's castle falls. You win!\n";
  } else {
    out << "\nBoth castles fall. It is a draw.\n";
  }
}

}  // namespace vorhalt::duel
