// Splits a face into triangles.
#ifndef VORHALT_CLIENT_CLI_CONVERT_POLYGON_H_
#define VORHALT_CLIENT_CLI_CONVERT_POLYGON_H_

#include <cstddef>
#include <vector>

#include "client/cli/convert/model.h"

namespace vorhalt::convert {

// The time for a concave face grows with the square of its corners, or at worst with the cube.
inline constexpr std::size_t kMaxFaceCorners = 4096;

// Adds n - 2 triangles for a face of n >= 3 corners, which may be concave. A convex one becomes a
// fan about its first corner.
void Triangulate(std::vector<Position> face, std::vector<Position>* corners);

}  // namespace vorhalt::convert

#endif  // VORHALT_CLIENT_CLI_CONVERT_POLYGON_H_
