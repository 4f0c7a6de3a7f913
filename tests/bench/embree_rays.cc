#include "tests/bench/embree_rays.h"

#include <cstddef>
#include <numeric>

namespace vorhalt::test {

EmbreeMesh::EmbreeMesh(const Soup& soup) {
  const std::size_t count = soup.facets().size();
  RTCGeometry mesh = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
  auto* figure = static_cast<float*>(rtcSetNewGeometryBuffer(
      mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 3 * sizeof(float), 3 * count));
  for (const Facet& facet : soup.facets()) {
    for (const Vec3& corner : facet.corners) {
      for (const double value : {corner.x, corner.y, corner.z})
        *figure++ = static_cast<float>(value);
    }
  }
  auto* indices = static_cast<unsigned*>(rtcSetNewGeometryBuffer(
      mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(unsigned), count));
  std::iota(indices, indices + 3 * count, 0U);
  rtcCommitGeometry(mesh);
  rtcAttachGeometry(scene_, mesh);
  rtcReleaseGeometry(mesh);
  rtcSetSceneBuildQuality(scene_, RTC_BUILD_QUALITY_HIGH);
  rtcCommitScene(scene_);
}

EmbreeMesh::~EmbreeMesh() {
  rtcReleaseScene(scene_);
  rtcReleaseDevice(device_);
}

bool EmbreeMesh::Blocks(const Vec3& from, const Vec3& to) const {
  const auto narrow = [](double value) { return static_cast<float>(value); };
  RTCRay ray = {};
  ray.org_x = narrow(from.x);
  ray.org_y = narrow(from.y);
  ray.org_z = narrow(from.z);
  ray.dir_x = narrow(to.x - from.x);
  ray.dir_y = narrow(to.y - from.y);
  ray.dir_z = narrow(to.z - from.z);
  ray.tfar = 1;
  ray.mask = ~0U;
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcOccluded1(scene_, &context, &ray);
  // That is how Embree marks a ray that is blocked.
  return ray.tfar < 0;
}

}  // namespace vorhalt::test
