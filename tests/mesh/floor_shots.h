// Shots between people who stand in a level. Lengths are in metres, and Y is up.
#ifndef VORHALT_TESTS_MESH_FLOOR_SHOTS_H_
#define VORHALT_TESTS_MESH_FLOOR_SHOTS_H_

#include <vector>

#include "tests/mesh/soup.h"
#include "tests/support/random.h"
#include "vorhalt/intercept.h"

namespace vorhalt::test {

// No triangle is this near to either end of a shot, since a person needs room.
inline constexpr double kElbowRoom = 0.3;

// At 30 m/s on Earth, from eye height to chest height, between random places on the floors that are
// 5 to 35 m apart. A floor faces up, to within 45 degrees. The worlds hold no level. Throws if the
// level has no such places.
std::vector<InterceptRequest> FloorShots(const Soup& soup, int count, Random& random);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_MESH_FLOOR_SHOTS_H_
