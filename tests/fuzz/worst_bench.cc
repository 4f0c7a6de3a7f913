// The CPU time of the costliest requests that the limits admit: every question, under every costly
// flight model, amid every costly kind of cover. It ends with the worst of each call.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "tests/level/costly_scenes.h"
#include "tests/level/scenes.h"
#include "tests/support/shot_batch.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::test {
namespace {

std::string NameOf(Outcome outcome) {
  if (outcome == Outcome::kHit) return "hit";
  return outcome == Outcome::kUndecided ? "undecided" : "no aim";
}

// It needs minutes to turn, and meanwhile the target drifts.
Scene WithTurret(Scene scene) {
  scene.weapon.yaw_degrees_per_second = 0.5;
  scene.weapon.elevation_degrees_per_second = 0.5;
  scene.weapon.min_elevation_degrees = 30;
  scene.target.velocity = {0.01, 0, 0};
  return scene;
}

std::string AskIntercept(Scene scene, double distance) {
  scene.target.position.x = distance;
  return NameOf(Solved(WithTurret(scene)).outcome);
}

std::string AskRow(const Scene& scene) {
  const std::vector<Scene> shots = {WithTurret(scene)};
  ShotBatch batch(shots);
  if (const auto error =
          SolveShotGroup(*PreparedWorld::Create(scene.world), batch.group(), batch.aims())) {
    throw std::invalid_argument(error->Message());
  }
  return NameOf(batch.Row(0).outcome);
}

std::string AskLob(Scene scene, const LobShape& shape) {
  scene.weapon.muzzle_speed = 0;
  return NameOf(Lobbed(scene, shape).outcome);
}

std::string AskTrajectory(const Scene& scene) {
  // The target keeps ahead of the shot, so that every step comes closer to it.
  const Result<Trajectory> flight =
      SimulateTrajectory({scene.world, scene.shooter, scene.weapon,
                          Target{.position = {1e6, 0, 0}, .velocity = {-10, 0, 0}}, Angles{80, 90},
                          SampleCount{kMaxSamples}});
  if (flight.ok()) return "flown";
  if (flight.error().problem.find("work limit") != std::string::npos) return "over the work limit";
  throw std::invalid_argument(flight.error().Message());
}

std::string AskChance(const Scene& scene) {
  HitChanceRequest request = {scene.world, scene.shooter, WithTurret(scene).weapon, scene.target};
  request.weapon.yaw_degrees_per_second = request.weapon.elevation_degrees_per_second = 90;
  request.weapon.spread_degrees = 0.5;
  request.target.radius = 1;
  request.sample_count = kMaxChanceSamples;
  request.wanted_hit_chance = 0.01;
  for (int i = -kMaxObservations; i < 0; ++i) {
    const double time = i * 0.01;
    request.history.push_back({time, {60, 0, std::sin(time) + std::sin(time * time / 300)}});
  }
  const Result<HitChanceAnswer> answer = MaximizeHitChance(request);
  if (!answer.ok()) throw std::invalid_argument(answer.error().Message());
  return NameOf(answer->outcome);
}

struct Question {
  std::string call;
  std::string name;
  std::function<std::string(const Scene&)> ask;
};

std::vector<Question> EveryQuestion() {
  return {
      {"Intercept", "Turret", [](const Scene& scene) { return AskIntercept(scene, 60); }},
      {"Intercept", "NearMiss", [](const Scene& scene) { return AskIntercept(scene, 100); }},
      {"BatchRow", "Turret", AskRow},
      {"Lob", "Apex", [](const Scene& scene) { return AskLob(scene, LobApexHeight{20}); }},
      {"Lob", "LeastSpeedTurret",
       [](const Scene& scene) { return AskLob(WithTurret(scene), LobLeastSpeed{}); }},
      {"Trajectory", "AllSamples", AskTrajectory},
      {"HitChance", "AllSamples", AskChance},
  };
}

// Drag so thick that the continuous flight takes all the steps that it may.
constexpr FlightModel kSyrup = {
    "Syrup", {}, {.mass = 1, .drag_factor = 13, .max_flight_time = kMaxTime}};

struct Worst {
  double seconds = 0;
  std::string name = {};
};

using Cover = std::vector<Obstacle> (*)();

void Register(const Question& question, const std::string& name, const FlightModel& model,
              Cover cover, Worst& worst) {
  benchmark::RegisterBenchmark(name.c_str(),
                               [=, &worst](benchmark::State& state) {
                                 Scene scene = Under(model, SceneOnEarth(30, {60, 0, 0}));
                                 if (cover != nullptr) scene.world.obstacles = cover();
                                 // Only a wind carries a shot through syrup.
                                 if (model.name == kSyrup.name)
                                   scene.world.wind = {0.002, 0.868, 0};
                                 for ([[maybe_unused]] const auto& iteration : state) {
                                   const std::clock_t start = std::clock();
                                   state.SetLabel(question.ask(scene));
                                   const double seconds =
                                       static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
                                   if (seconds > worst.seconds) worst = {seconds, name};
                                 }
                               })
      ->Iterations(1)
      ->Unit(benchmark::kMillisecond);
}

void RegisterAll(std::map<std::string, Worst>& worst) {
  const std::vector<std::pair<std::string, FlightModel>> models = {{"Vacuum", kVacuum},
                                                                   {"Steps_20k", InSteps(20'000)},
                                                                   {"Steps_2M", InSteps(kMaxSteps)},
                                                                   {"Syrup", kSyrup}};
  const std::vector<std::pair<std::string, Cover>> covers = {
      {"Open", nullptr}, {"Thicket", Thicket}, {"Fields", StackedFields}, {"Trench", Trench}};
  for (const Question& question : EveryQuestion()) {
    for (const auto& [model_name, model] : models) {
      for (const auto& [cover_name, cover] : covers) {
        std::string name = question.call;
        for (const std::string& part : {question.name, model_name, cover_name}) {
          name.append("/").append(part);
        }
        Register(question, name, model, cover, worst[question.call]);
      }
    }
  }
}

}  // namespace
}  // namespace vorhalt::test

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  std::map<std::string, vorhalt::test::Worst> worst;
  vorhalt::test::RegisterAll(worst);
  benchmark::RunSpecifiedBenchmarks();
  for (const auto& [call, one] : worst) {
    if (one.seconds > 0)
      std::fprintf(stderr, "Worst: %.2f s for %s\n", one.seconds, one.name.c_str());
  }
}
