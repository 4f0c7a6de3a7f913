#include "tests/level/meshes.h"

#include <cstdint>
#include <stdexcept>
#include <utility>

#include "tests/level/reference_turret.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {

Mesh MeshOf(const Box& box) {
  Mesh mesh = {.origin = box.center};
  // Bit n of a corner's index says on which side of axis n it lies.
  for (int corner = 0; corner < 8; ++corner) {
    const auto side = [&](int bit, double half) { return (corner & bit) != 0 ? half : -half; };
    const Vec3& half = box.half_extents;
    const Vec3 point = Rotate(box.rotation, {side(1, half.x), side(2, half.y), side(4, half.z)});
    for (const double figure : {point.x, point.y, point.z}) {
      mesh.vertices.push_back(static_cast<float>(figure));
    }
  }
  for (const std::uint32_t across : {1, 2, 4}) {
    const std::uint32_t u = across == 1 ? 2 : 1;
    const std::uint32_t v = 7 - across - u;
    for (const std::uint32_t base : {0U, across}) {
      mesh.triangles.insert(mesh.triangles.end(),
                            {base, base + u, base + u + v, base, base + v, base + u + v});
    }
  }
  return mesh;
}

PreparedLevel Prepared(const Level& level) {
  Result<PreparedLevel> prepared = PreparedLevel::Create(level);
  if (!prepared.ok()) throw std::invalid_argument(prepared.error().Message());
  return *std::move(prepared);
}

}  // namespace vorhalt::test
