#include "check/lob.h"

#include <variant>

namespace vorhalt::internal {

void CheckShape(const LobShape& shape, const Scene& scene, const FlightModel& model,
                Checker& check) {
  if (model.varying.thrust > 0) {
    check.Fail(
        "weapon.projectile.motor",
        "is set; a lob is shaped by its muzzle speed alone, so aim a rocket with SolveIntercept");
  }
  if (const auto* time = std::get_if<LobFlightTime>(&shape)) {
    check.Range("flight_time", time->seconds, kMinTime, kMaxTime);
    if (time->seconds > model.max_time) {
      check.Fail("flight_time", "is " + Text(time->seconds) +
                                    "; it must not exceed weapon.projectile." +
                                    (model.ends_by_fuse ? "fuse_time, " : "max_flight_time, ") +
                                    Text(model.max_time));
    }
  } else if (const auto* apex = std::get_if<LobApexHeight>(&shape)) {
    check.Range("apex_height", apex->height, 0, kMaxLength);
    if (!(Dot(model.gravity, scene.compass().up()) < -kTiny)) {
      check.Fail("apex_height", "is " + Text(apex->height) +
                                    "; a throw has an apex only if world.gravity, times any "
                                    "gravity_scale, pulls against up");
    }
  } else if (const auto* elevation = std::get_if<LobElevation>(&shape)) {
    check.Range("elevation_degrees", elevation->degrees, -90, 90);
  } else if (const auto* across = std::get_if<LobHorizontalSpeed>(&shape)) {
    check.Range("horizontal_speed", across->speed, 0, kMaxSpeed);
  } else if (std::holds_alternative<std::monostate>(shape)) {
    check.Fail("shape",
               "is missing; give flight_time, apex_height, elevation_degrees, horizontal_speed or "
               "least_speed");
  }
}

}  // namespace vorhalt::internal
