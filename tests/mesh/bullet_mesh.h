// A soup in Bullet's btBvhTriangleMeshShape, and Bullet's opinion of the solver's answers. The
// tests build this with doubles, and the benchmark with floats, as games do.
#ifndef VORHALT_TESTS_MESH_BULLET_MESH_H_
#define VORHALT_TESTS_MESH_BULLET_MESH_H_

#include <memory>
#include <optional>
#include <string>

#include "tests/mesh/soup.h"
#include "vorhalt/intercept.h"

namespace vorhalt::test {

class BulletMesh {
 public:
  explicit BulletMesh(const Soup& soup);
  BulletMesh(const BulletMesh&) = delete;
  BulletMesh& operator=(const BulletMesh&) = delete;
  ~BulletMesh();

  // The share of the way at which a ball first strikes the mesh.
  std::optional<double> Sweep(const Vec3& from, const Vec3& to, double radius) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// What is wrong with any aim of the answer, or "". Each is flown by the reference and must reach
// the target. The solver must end it no sooner than Bullet ends a ball that is larger by `slack`,
// and no later than one that is smaller. The ball must then touch the triangle that is named.
std::string FaultByBullet(const Level& level, const BulletMesh& mesh, const InterceptRequest& shot,
                          const InterceptAnswer& answer, double slack);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_MESH_BULLET_MESH_H_
