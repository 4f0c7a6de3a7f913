// The figures of a battle.
#ifndef VORHALT_CLIENT_EXAMPLES_ARENA_REPORT_H_
#define VORHALT_CLIENT_EXAMPLES_ARENA_REPORT_H_

#include <array>
#include <string>
#include <vector>

#include "client/examples/arena/arena.h"

namespace vorhalt::arena {

struct Battle {
  std::string name;
  std::vector<Shot> shots = {};
  std::vector<Mover> targets = {};
  // From the start of each tick to the end of its work.
  std::vector<double> tick_milliseconds = {};
  ClientStats stats = {};
};

// The battles side by side.
std::string Table(const std::array<Battle, 2>& battles);

}  // namespace vorhalt::arena

#endif  // VORHALT_CLIENT_EXAMPLES_ARENA_REPORT_H_
