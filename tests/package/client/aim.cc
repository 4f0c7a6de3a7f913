// Has the server at $AIM_SERVER aim some shots, which the linked core must answer with equal bits.
#include <vorhalt/client.h>
#include <vorhalt/vorhalt.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

namespace {

void Require(bool condition, const char* failure) {
  if (condition) return;
  std::fprintf(stderr, "%s\n", failure);
  std::exit(1);
}

vorhalt::Aim AimBothWays(const vorhalt::Client& client, const vorhalt::InterceptRequest& shot) {
  const auto served = client.SolveIntercept(shot);
  const auto linked = vorhalt::SolveIntercept(shot);
  Require(client.stats().calls.fallbacks() == 0, "the server did not answer");
  Require(served.ok() && !served->aims.empty(), "the server has no aim");
  Require(linked.ok() && linked->aims == served->aims, "the linked core aims differently");
  return served->aims[0];
}

}  // namespace

int main() {
  const char* server = std::getenv("AIM_SERVER");
  Require(server != nullptr, "AIM_SERVER is not set");
  const auto client =
      vorhalt::Client::Create({.server = server, .call_timeout = std::chrono::seconds(60)});
  Require(client.ok() && client->WaitForService(std::chrono::seconds(60)), "no server answers");
  vorhalt::InterceptRequest shot = {
      .world = {.gravity = vorhalt::Vec3{0, -9.81, 0}},
      .weapon = {.muzzle_speed = 30},
      .target = {.position = {60, 0, 0}, .velocity = {0, 0, 4}},
  };
  const vorhalt::Vec3 v = AimBothWays(*client, shot).launch_velocity;

  shot.world.wind = {1, 0, 5};
  for (int i = 0; i < 100; ++i) {
    shot.weapon.projectile = {.mass = 1, .drag_factor = 1e-4 * (i % 10)};
    shot.target.position = {10 + 0.37 * i, 3, -7};
    if (i == 50) shot.world.stepping = {vorhalt::Integrator::kBullet};
    AimBothWays(*client, shot);
  }
  shot.target.position.y = std::strtod("nan", nullptr);
  Require(!vorhalt::SolveIntercept(shot).ok(), "the linked core takes a NaN");
  std::printf("vorhalt %s: launch at %.4f, %.4f, %.4f\n", vorhalt_version(), v.x, v.y, v.z);
}
