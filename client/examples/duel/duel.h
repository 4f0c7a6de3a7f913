// An artillery duel between a person and the computer, which aims through the client.
#ifndef VORHALT_CLIENT_EXAMPLES_DUEL_DUEL_H_
#define VORHALT_CLIENT_EXAMPLES_DUEL_DUEL_H_

#include <cstdint>
#include <istream>
#include <ostream>

#include "vorhalt/client.h"

namespace vorhalt::duel {

struct Settings {
  std::uint32_t seed = 0;
  // The most by which the computer misjudges the wind, in m/s.
  int wind_error = 0;
};

// Until a castle falls, the player quits or the input ends.
void Play(const Settings& settings, const Client& client, std::istream& in, std::ostream& out);

}  // namespace vorhalt::duel

#endif  // VORHALT_CLIENT_EXAMPLES_DUEL_DUEL_H_
