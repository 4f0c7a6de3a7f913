// level_game SERVER SECONDS: a game on the C++ client, for `./dev stress soak`. At 60 Hz it sends
// 64 drag shots in a level of 100,000 triangles, which the client uploads to each replica that
// lacks it. It prints a line for each second in which it lost ticks, and then its counts as JSON.
#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>
#include <absl/synchronization/mutex.h>

#include <chrono>
#include <deque>
#include <future>
#include <iostream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "tests/load/careless_requests.h"
#include "vorhalt/client.h"

namespace vorhalt::test {
namespace {

using Clock = Client::Clock;

constexpr int kTicksPerSecond = 60;
// They take a tenth of a CPU, which is about a fair share beside the eight neighbours.
constexpr int kShots = 64;
constexpr Clock::duration kTick = Clock::duration(std::chrono::seconds(1)) / kTicksPerSecond;
// A tick is lost unless the service gives the right answers within this time.
constexpr std::chrono::seconds kPatience(1);
// For the first upload, which a game makes while it loads.
constexpr std::chrono::seconds kLoadingTime(30);

enum class Fate { kPunctual, kLate, kLost };

InterceptBatch ShotsOverGround() {
  const PreparedLevel level = *PrepareLevelFromBytes(GroundLevel(224, 0));
  InterceptBatch batch({.gravity = Vec3{0, -9.81, 0}, .wind = {3, 0, -4}, .level = level});
  const Weapon gun = {.muzzle_speed = 80, .projectile = {.mass = 1, .drag_factor = 0.001}};
  for (int shot = 0; shot < kShots; ++shot) {
    const double across = 2.0 * shot - 64;
    batch.Add({.position = {-60, 1.5, across}}, gun,
              {.position = {60, 2.0 + shot % 8, -across}, .velocity = {shot % 9 - 4.0, 0, 3}});
  }
  return batch;
}

// Returns the exit code.
int Play(const Client& client, int seconds) {
  const InterceptBatch batch = ShotsOverGround();
  const std::vector<ShotAnswer> right =
      Client::Create({})->Send(batch, Clock::time_point::max()).Collect().shots;
  if (client.Send(batch, Clock::now() + kLoadingTime).Collect().source != Source::kService) {
    std::cerr << "The service did not take the level: " << client.stats().last_failure << "\n";
    return 1;
  }
  std::cout << "Playing\n" << std::flush;

  // Each tick is collected on a thread of its own, so that a late one does not delay the next.
  const auto collect = [&right](PendingBatch pending, Clock::time_point due) {
    const BatchAnswers answers = pending.Collect();
    if (answers.source != Source::kService || answers.shots != right) return Fate::kLost;
    return Clock::now() > due + kTick ? Fate::kLate : Fate::kPunctual;
  };
  std::deque<std::future<Fate>> open;
  int late = 0;
  int lost = 0;
  const auto close_oldest = [&] {
    const Fate fate = open.front().get();
    open.pop_front();
    late += fate == Fate::kLate;
    lost += fate == Fate::kLost;
  };

  Clock::time_point due = Clock::now();
  for (int second = 1; second <= seconds; ++second) {
    const int lost_before = lost;
    for (int tick = 0; tick < kTicksPerSecond; ++tick, due += kTick) {
      std::this_thread::sleep_until(due);
      open.push_back(
          std::async(std::launch::async, collect, client.Send(batch, due + kPatience), due));
      while (!open.empty() && open.front().wait_for(Clock::duration()) == std::future_status::ready)
        close_oldest();
    }
    while (second == seconds && !open.empty()) close_oldest();
    if (lost == lost_before) continue;
    std::cout << absl::StrFormat("%5d s %8d failed, last with: %s\n", second, lost - lost_before,
                                 client.stats().last_failure);
  }
  std::cout << absl::StrFormat("{\n  \"calls\": %d, \"failed\": %d, \"late\": %d\n}\n",
                               seconds * kTicksPerSecond, lost, late);
  return 0;
}

}  // namespace
}  // namespace vorhalt::test

int main(int argc, char** argv) {
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  int seconds = 0;
  if (argc == 3 && absl::SimpleAtoi(argv[2], &seconds)) {
    const auto client = vorhalt::Client::Create({.server = argv[1]});
    if (client.ok()) return vorhalt::test::Play(*client, seconds);
  }
  std::cerr << "Usage: level_game SERVER SECONDS\n";
  return 2;
}
