// The mark to approach in a level: rays along an arc's chords in Embree. They test only a point.
#ifndef VORHALT_TESTS_BENCH_EMBREE_RAYS_H_
#define VORHALT_TESTS_BENCH_EMBREE_RAYS_H_

#include <embree3/rtcore.h>

#include "tests/mesh/soup.h"

namespace vorhalt::test {

class EmbreeMesh {
 public:
  explicit EmbreeMesh(const Soup& soup);
  EmbreeMesh(const EmbreeMesh&) = delete;
  EmbreeMesh& operator=(const EmbreeMesh&) = delete;
  ~EmbreeMesh();

  bool Blocks(const Vec3& from, const Vec3& to) const;

 private:
  RTCDevice device_ = rtcNewDevice("threads=1");
  RTCScene scene_ = rtcNewScene(device_);
};

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_BENCH_EMBREE_RAYS_H_
