// Generated targets that move as players and bots do, with stops, jumps and dashes.
#ifndef VORHALT_TESTS_CHANCE_PLAYERS_H_
#define VORHALT_TESTS_CHANCE_PLAYERS_H_

#include <ostream>
#include <string_view>
#include <vector>

#include "tests/chance/dodgers.h"

namespace vorhalt::test {

// The height of a player's centre over the ground.
inline constexpr double kStandingHeight = 0.9;

struct Player {
  std::string_view name;
  Steering (*make)(Random&);
  // Whether the request gives a ground and a standing_height.
  bool is_body = false;

  friend std::ostream& operator<<(std::ostream& out, const Player& p) { return out << p.name; }
};

// The solver's constants were chosen with these in view.
std::vector<Player> TunedOnPlayers();

// These were written with the others, and no constant was chosen on them. To keep it so, move one
// to the list above before tuning on it.
std::vector<Player> HeldOutPlayers();

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_CHANCE_PLAYERS_H_
