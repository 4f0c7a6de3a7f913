// Real levels, for checks and benchmarks by hand.
#ifndef VORHALT_TESTS_MESH_READ_LEVEL_H_
#define VORHALT_TESTS_MESH_READ_LEVEL_H_

#include <string>

#include "vorhalt/level.h"

namespace vorhalt::test {

// Reads an .obj file, or a .level file that holds only meshes. `scale` is in metres a unit. Throws
// with the reason if the file is no valid level.
Level ReadLevel(const std::string& path, double scale);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_MESH_READ_LEVEL_H_
