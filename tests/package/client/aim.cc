// Has the server at $AIM_SERVER aim a shot. Fails if the client had to solve it in process.
#include <vorhalt/client.h>
#include <vorhalt/vorhalt.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

int main() {
  const char* server = std::getenv("AIM_SERVER");
  if (server == nullptr) return 1;
  const auto client =
      vorhalt::Client::Create({.server = server, .call_timeout = std::chrono::seconds(60)});
  if (!client.ok() || !client->WaitForService(std::chrono::seconds(60))) return 1;
  const auto answer = client->SolveIntercept({
      .world = {.gravity = vorhalt::Vec3{0, -9.81, 0}},
      .weapon = {.muzzle_speed = 30},
      .target = {.position = {60, 0, 0}, .velocity = {0, 0, 4}},
  });
  if (!answer.ok() || answer->aims.empty() || client->stats().calls.service != 1) return 1;
  const vorhalt::Vec3 v = answer->aims[0].launch_velocity;
  std::printf("vorhalt %s: launch at %.4f, %.4f, %.4f\n", vorhalt_version(), v.x, v.y, v.z);
}
