// Three ticks of a game in which a bow leads a runner. The arguments are the server's address and,
// if there is one, a .level file.
#include <vorhalt/client.h>

#include <chrono>
#include <cstdio>
#include <utility>

int main(int argc, char** argv) {
  const vorhalt::Result<vorhalt::Client> client =
      vorhalt::Client::Create({.server = argc > 1 ? argv[1] : "127.0.0.1:50051"});
  if (!client.ok()) {
    std::fprintf(stderr, "%s\n", client.error().Message().c_str());
    return 1;
  }
  vorhalt::World world = {.gravity = vorhalt::Vec3{0, -9.81, 0}};
  if (argc > 2) {
    const vorhalt::Result<vorhalt::PreparedLevel> level = vorhalt::PrepareLevelFromFile(argv[2]);
    if (!level.ok()) {
      std::fprintf(stderr, "%s\n", level.error().Message().c_str());
      return 1;
    }
    world.level = *level;
  }
  const vorhalt::Weapon bow = {.muzzle_speed = 30};
  vorhalt::Target runner = {.position = {60, 0, 0}, .velocity = {0, 0, 4}};

  for (int tick = 0; tick < 3; ++tick) {
    const auto deadline = vorhalt::Client::Clock::now() + std::chrono::milliseconds(10);
    vorhalt::InterceptBatch batch(world);
    const std::size_t archer = batch.Add({.position = {0, 0, 0}}, bow, runner);
    vorhalt::PendingBatch pending = client->Send(std::move(batch), deadline);

    runner.position.z += runner.velocity.z / 60;  // The rest of the tick's work goes here.

    const vorhalt::BatchAnswers answers = pending.Collect();
    if (const vorhalt::ShotAnswer& shot = answers.shots[archer]; shot.has_aim()) {
      const vorhalt::Vec3& v = shot.launch_velocity;
      std::printf("tick %d: launch at %.3f,%.3f,%.3f\n", tick, v.x, v.y, v.z);
    }
  }
}
