// call_cost HOST:PORT [ROUNDS]: what the same work costs a game with the core linked, and through
// the client and a running server. It prints the table in docs/integration.md.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "tests/support/mixed_shots.h"
#include "tests/support/percentile.h"
#include "tests/support/shot_batch.h"
#include "vorhalt/client.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::test {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kPatience(10);

void Require(bool condition, const char* failure) {
  if (condition) return;
  std::fprintf(stderr, "call_cost: %s\n", failure);
  std::exit(1);
}

// Microseconds of each round.
class Timings {
 public:
  void Take(const std::function<void()>& work) {
    // A game calls once a tick, so threads have gone to sleep meanwhile.
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    const std::clock_t cpu_before = std::clock();
    const Clock::time_point before = Clock::now();
    work();
    wall_.push_back(std::chrono::duration<double, std::micro>(Clock::now() - before).count());
    cpu_.push_back(1e6 * (std::clock() - cpu_before) / CLOCKS_PER_SEC);
  }

  double MedianWall() const { return Percentile(wall_, 50); }
  // Of all threads of this process.
  double MedianCpu() const { return Percentile(cpu_, 50); }

 private:
  std::vector<double> wall_;
  std::vector<double> cpu_;
};

// The two take turns, so that a noisy machine slows both.
void Compare(const std::string& name, int rounds, const std::function<void()>& linked,
             const std::function<void()>& served) {
  Timings core;
  Timings service;
  for (int i = 0; i < rounds; ++i) {
    core.Take(linked);
    service.Take(served);
  }
  std::printf("| %s | %.0f | %.0f | %.0f |\n", name.c_str(), core.MedianWall(),
              service.MedianWall(), service.MedianCpu());
}

// Lies below all shots. What it costs is that it travels with each batch.
Obstacle Terrain() {
  constexpr int kSide = 257;
  HeightField field = {{-1280, -1500, -1280}, {10, 0, 0}, {0, 0, 10}, kSide};
  for (int i = 0; i < kSide * kSide; ++i) field.heights.push_back(10 * std::sin(i));
  return {field};
}

void CompareBatch(const Client& client, int rounds, const FlightModel& model, int count,
                  const std::vector<Obstacle>& cover = {}) {
  Random random("call cost");
  std::vector<InterceptRequest> shots = MixedShots(model, count, random, 10, 350);
  shots[0].world.obstacles = cover;
  ShotBatch columns(shots);
  const auto served = [&] {
    InterceptBatch batch(shots[0].world);
    for (const InterceptRequest& shot : shots) batch.Add(shot.shooter, shot.weapon, shot.target);
    const BatchAnswers answers = client.Send(std::move(batch), Clock::now() + kPatience).Collect();
    Require(answers.source == Source::kService, "the server did not answer a batch");
    Require(answers.shots.back().direction == columns.Row(count - 1).direction, "the aims differ");
  };
  Compare(
      std::to_string(count) + " " + std::string(model.name) + (cover.empty() ? "" : ", cover"),
      rounds, [&] { Require(!columns.Solve(Selection::kEarliest), "a batch was refused"); },
      served);
}

void CompareHitChance(const Client& client, int rounds) {
  HitChanceRequest request = {.world = {.gravity = kEarthGravity},
                              .weapon = {.muzzle_speed = 30, .spread_degrees = 0.5},
                              .target = {.position = {30, 0, 0}, .radius = 0.6}};
  for (int i = -199; i <= 0; ++i) {
    request.history.push_back({i * 0.05, {30, 0, 2 * std::sin(i * 0.15)}});
  }
  Compare(
      "Hit chance", rounds, [&] { Require(MaximizeHitChance(request).ok(), "no chance"); },
      [&] { Require(client.MaximizeHitChance(request).ok(), "no chance"); });
  Require(client.stats().calls.fallbacks() == 0, "the server did not answer a call");
}

}  // namespace
}  // namespace vorhalt::test

int main(int argc, char** argv) {
  namespace test = vorhalt::test;
  const int rounds = argc > 2 ? static_cast<int>(std::strtol(argv[2], nullptr, 10)) : 301;
  test::Require(argc > 1 && rounds > 0, "usage: call_cost HOST:PORT [ROUNDS]");
  const auto client = vorhalt::Client::Create(
      {.server = argv[1], .call_timeout = test::kPatience, .stall_timeout = test::kPatience});
  test::Require(client.ok() && client->WaitForService(test::kPatience), "no server answers");

  std::printf("| Work | Core, us | Round trip, us | Client's CPU, us |\n");
  for (const int count : {1, 1000}) test::CompareBatch(*client, rounds, test::kVacuum, count);
  for (const int count : {100, 1000}) test::CompareBatch(*client, rounds, test::kDrag, count);
  test::CompareBatch(*client, rounds, test::kSteppedDrag, 1000);
  test::CompareBatch(*client, rounds, test::kDrag, 100, {test::Terrain()});
  test::CompareHitChance(*client, rounds);
}
