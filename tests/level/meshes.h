// Meshes for tests.
#ifndef VORHALT_TESTS_LEVEL_MESHES_H_
#define VORHALT_TESTS_LEVEL_MESHES_H_

#include "vorhalt/level.h"

namespace vorhalt::test {

// Twelve triangles that are wound both ways. Where the box has no thickness, some have no area.
Mesh MeshOf(const Box& box);

// Throws where the core refuses the level, which fails a test with the reason.
PreparedLevel Prepared(const Level& level);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_LEVEL_MESHES_H_
