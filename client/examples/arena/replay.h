// Battles as one HTML page that needs no other file.
#ifndef VORHALT_CLIENT_EXAMPLES_ARENA_REPLAY_H_
#define VORHALT_CLIENT_EXAMPLES_ARENA_REPLAY_H_

#include <array>
#include <string>

#include "client/examples/arena/report.h"

namespace vorhalt::arena {

std::string ReplayPage(const Settings& settings, const std::array<Battle, 2>& battles);

}  // namespace vorhalt::arena

#endif  // VORHALT_CLIENT_EXAMPLES_ARENA_REPLAY_H_
