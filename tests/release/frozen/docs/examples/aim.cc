// Aims one shot with the core, in process.
#include <vorhalt/intercept.h>

#include <cstdio>

int main() {
  const vorhalt::Result<vorhalt::InterceptAnswer> answer = vorhalt::SolveIntercept({
      .world = {.gravity = vorhalt::Vec3{0, -9.81, 0}},
      .weapon = {.muzzle_speed = 30},
      .target = {.position = {60, 0, 0}, .velocity = {0, 0, 4}},
  });
  if (!answer.ok()) {
    std::fprintf(stderr, "%s\n", answer.error().Message().c_str());
    return 2;
  }
  if (answer->outcome != vorhalt::Outcome::kHit) return 1;
  const vorhalt::Vec3 velocity = answer->aims[0].launch_velocity;
  std::printf("launch at %.4f, %.4f, %.4f\n", velocity.x, velocity.y, velocity.z);
}
