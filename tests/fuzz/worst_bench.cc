// The CPU time of the costliest requests that the limits admit: every question, under every costly
// flight model, amid every costly kind of cover. Each is then asked again and cancelled part of the
// way, to show how long it runs on. It ends with the worst of each call.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "tests/level/costly_scenes.h"
#include "tests/level/scenes.h"
#include "tests/support/describe.h"
#include "tests/support/shot_batch.h"
#include "vorhalt/bounce.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::test {
namespace {

// It needs minutes to turn, and meanwhile the target drifts.
Scene WithTurret(Scene scene) {
  scene.weapon.yaw_degrees_per_second = 0.5;
  scene.weapon.elevation_degrees_per_second = 0.5;
  scene.weapon.min_elevation_degrees = 30;
  scene.target.velocity = {0.01, 0, 0};
  return scene;
}

// A motor, a spin and a drag curve with every corner that it may have. All are weak, so that the
// flight stays the one that the cover was made for.
Scene AsRocket(Scene scene) {
  Projectile& projectile = scene.weapon.projectile;
  projectile.motor = {.acceleration = 0.1, .burn_time = 1, .along_velocity = true};
  projectile.spin = {.backspin = 1e-3, .sidespin = 1e-5};
  for (int i = 0; i < kMaxTableRows; ++i) {
    projectile.drag_curve.airspeeds.push_back(40.0 * i / kMaxTableRows);
    projectile.drag_curve.factors.push_back(i % 2 == 0 ? 1 : 0.9);
  }
  // These forces take steps of their own.
  projectile.max_flight_time *= 0.9;
  return scene;
}

// As many layers as there may be, up to the top of the high arc.
std::vector<AirLayer> ThinLayers() {
  std::vector<AirLayer> air(kMaxTableRows);
  for (int i = 0; i < kMaxTableRows; ++i) air[i] = {45.0 * i / kMaxTableRows, i % 2 == 0 ? 1 : 0.9};
  return air;
}

// The target is deep under the cover, which leaves only bursts to look for.
Scene WithBlast(Scene scene) {
  scene.weapon.projectile.blast_radius = 50;
  scene.target.position.y = -20;
  scene.target.aim_points.assign(kMaxAimPoints, {0, 0.1, 0});
  return scene;
}

// It loses no speed, so only the limits end its flight.
Scene AsSuperball(Scene scene) {
  scene.weapon.projectile.bounce = {.restitution = 1, .model = BounceModel::kRigidBall};
  scene.weapon.projectile.radius = 0.01;
  return scene;
}

// Six walls close round the shooter, between which a superball has every bounce that it may.
std::vector<Obstacle> Cell() {
  std::vector<Obstacle> walls;
  for (const double at : {-1.05, 1.05}) {
    for (const Vec3& center : {Vec3{at, 0, 0}, Vec3{0, at, 0}, Vec3{0, 0, at}}) {
      walls.push_back({Box{center, {1, 1, 1}}});
    }
  }
  return walls;
}

// A scene whose world is prepared, and the options to call with.
struct Asker {
  const PreparedWorld& world;
  const CallOptions& options;
};

template <typename Request>
Request WithoutWorld(Request request) {
  request.world = {};
  return request;
}

// Throws unless the error is one that a costly request may end with.
using test::Describe;

std::string Describe(const Error& error) {
  if (error.cancelled) return "cancelled";
  if (error.problem.find("work limit") != std::string::npos) return "over the work limit";
  throw std::invalid_argument(error.Message());
}

template <typename Answer>
std::string Describe(const Result<Answer>& answer) {
  return answer.ok() ? Describe(answer->outcome) : Describe(answer.error());
}

std::string AskIntercept(const Asker& asker, Scene scene, double distance) {
  scene.target.position.x = distance;
  return Describe(SolveInterceptIn(asker.world, WithoutWorld(WithTurret(scene)), asker.options));
}

std::string AskRow(const Asker& asker, const Scene& scene) {
  const std::vector<Scene> shots = {WithTurret(scene)};
  ShotBatch batch(shots);
  const auto error = SolveShotRowsIn(asker.world, batch.group(), batch.aims(), 0, 1, asker.options);
  return error ? Describe(*error) : Describe(batch.Row(0).outcome);
}

std::string AskLob(const Asker& asker, Scene scene, const LobShape& shape) {
  scene.weapon.muzzle_speed = 0;
  return Describe(SolveLobIn(asker.world, WithoutWorld(LobOf(scene, shape)), asker.options));
}

std::string AskTrajectory(const Asker& asker, const Scene& scene) {
  // The target keeps ahead of the shot, so that every step comes closer to it.
  const Target target = {.position = {1e6, 0, 0}, .velocity = {-10, 0, 0}};
  const Result<Trajectory> flight = SimulateTrajectoryIn(
      asker.world,
      {{}, scene.shooter, scene.weapon, target, Angles{80, 90}, SampleCount{kMaxSamples}},
      asker.options);
  return flight.ok() ? "flown" : Describe(flight.error());
}

std::string AskChance(const Asker& asker, const Scene& scene) {
  HitChanceRequest request = {{}, scene.shooter, WithTurret(scene).weapon, scene.target};
  request.weapon.yaw_degrees_per_second = request.weapon.elevation_degrees_per_second = 90;
  request.weapon.spread_degrees = 0.5;
  request.target.radius = 1;
  request.sample_count = kMaxChanceSamples;
  request.wanted_hit_chance = 0.01;
  for (int i = -kMaxObservations; i < 0; ++i) {
    const double time = i * 0.01;
    request.history.push_back({time, {60, 0, std::sin(time) + std::sin(time * time / 300)}});
  }
  return Describe(MaximizeHitChanceIn(asker.world, request, asker.options));
}

// No throw has that many bounces and hits, so the search does all that it may.
std::string AskBounce(const Asker& asker, const Scene& scene) {
  const BounceRequest request = {{}, scene.shooter, scene.weapon, scene.target, 0.1, kMaxBounces};
  return Describe(SolveBounceIn(asker.world, request, asker.options));
}

struct Question {
  std::string call;
  std::string name;
  std::function<std::string(const Asker&, const Scene&)> ask;
  std::vector<AirLayer> air = {};
};

std::vector<Question> EveryQuestion() {
  return {
      {"Intercept", "Turret",
       [](const Asker& asker, const Scene& scene) { return AskIntercept(asker, scene, 60); }},
      {"Intercept", "NearMiss",
       [](const Asker& asker, const Scene& scene) { return AskIntercept(asker, scene, 100); }},
      {"BatchRow", "Turret", AskRow},
      {"Lob", "Apex",
       [](const Asker& asker, const Scene& scene) {
         return AskLob(asker, scene, LobApexHeight{20});
       }},
      {"Lob", "LeastSpeedTurret",
       [](const Asker& asker, const Scene& scene) {
         return AskLob(asker, WithTurret(scene), LobLeastSpeed{});
       }},
      {"Trajectory", "AllSamples", AskTrajectory},
      {"HitChance", "AllSamples", AskChance},
      {"Intercept", "RocketTurret",
       [](const Asker& asker, const Scene& scene) {
         return AskIntercept(asker, AsRocket(scene), 60);
       },
       ThinLayers()},
      {"Intercept", "RocketNearMiss",
       [](const Asker& asker, const Scene& scene) {
         return AskIntercept(asker, AsRocket(scene), 100);
       },
       ThinLayers()},
      {"Intercept", "Blast",
       [](const Asker& asker, const Scene& scene) {
         return AskIntercept(asker, WithBlast(scene), 60);
       }},
      {"HitChance", "RocketBlast",
       [](const Asker& asker, const Scene& scene) {
         return AskChance(asker, WithBlast(AsRocket(scene)));
       },
       ThinLayers()},
      {"Trajectory", "Superball",
       [](const Asker& asker, const Scene& scene) {
         return AskTrajectory(asker, AsSuperball(scene));
       }},
      {"Bounce", "Superball",
       [](const Asker& asker, const Scene& scene) { return AskBounce(asker, AsSuperball(scene)); }},
      {"Bounce", "RocketTurret",
       [](const Asker& asker, const Scene& scene) {
         return AskBounce(asker, WithTurret(AsSuperball(AsRocket(scene))));
       },
       ThinLayers()},
  };
}

// Drag so thick that the continuous flight takes all the steps that it may.
constexpr FlightModel kSyrup = {
    "Syrup", {}, {.mass = 1, .drag_factor = 13, .max_flight_time = kMaxTime}};

struct Worst {
  void Take(double other_seconds, const std::string& other_name) {
    if (other_seconds > seconds) *this = {other_seconds, other_name};
  }

  double seconds = 0;
  std::string name = {};
};

double CpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// The CPU time that the question takes after it is cancelled, `wait` seconds after its start.
double SecondsAfterCancel(const Question& question, const PreparedWorld& world, const Scene& scene,
                          double wait) {
  std::atomic<bool> cancel = false;
  double cancelled_at = 0;
  std::thread canceller([&] {
    std::this_thread::sleep_for(std::chrono::duration<double>(wait));
    cancelled_at = CpuSeconds();
    cancel = true;
  });
  question.ask({world, {.cancel = &cancel}}, scene);
  const double end = CpuSeconds();
  canceller.join();
  return std::max(0.0, end - cancelled_at);
}

using Cover = std::vector<Obstacle> (*)();

void Register(const Question& question, const std::string& name, const FlightModel& model,
              Cover cover, std::map<std::string, Worst>& worst) {
  const auto run = [=, &worst](benchmark::State& state) {
    Scene scene = Under(model, SceneOnEarth(30, {60, 0, 0}));
    // Only a wind carries a shot through syrup.
    if (model.name == kSyrup.name) scene.world.wind = {0.002, 0.868, 0};
    // The scene gets no cover. The questions copy it, and a batch indexes its world, neither of
    // which a cancel can stop.
    World covered = scene.world;
    covered.air = question.air;
    if (cover != nullptr) covered.obstacles = cover();
    std::optional<PreparedWorld> world;
    const double start = CpuSeconds();
    for ([[maybe_unused]] const auto& iteration : state) {
      state.SetLabel(question.ask({world.emplace(*PreparedWorld::Create(covered)), {}}, scene));
    }
    const double seconds = CpuSeconds() - start;
    worst[question.call].Take(seconds, name);
    if (!world) return;
    double after = 0;
    for (const double share : {0.1, 0.6}) {
      after = std::max(after, SecondsAfterCancel(question, *world, scene, share * seconds));
    }
    state.counters["ms_after_cancel"] = 1000 * after;
    worst["after a cancel"].Take(after, name + ", after a cancel");
  };
  benchmark::RegisterBenchmark(name.c_str(), run)->Iterations(1)->Unit(benchmark::kMillisecond);
}

void RegisterAll(std::map<std::string, Worst>& worst) {
  const std::vector<std::pair<std::string, FlightModel>> models = {{"Vacuum", kVacuum},
                                                                   {"Steps_20k", InSteps(20'000)},
                                                                   {"Steps_2M", InSteps(kMaxSteps)},
                                                                   {"Syrup", kSyrup}};
  const std::vector<std::pair<std::string, Cover>> covers = {{"Open", nullptr},
                                                             {"Thicket", Thicket},
                                                             {"Fields", StackedFields},
                                                             {"Trench", Trench},
                                                             {"Cell", Cell}};
  for (const Question& question : EveryQuestion()) {
    for (const auto& [model_name, model] : models) {
      for (const auto& [cover_name, cover] : covers) {
        std::string name = question.call;
        for (const std::string& part : {question.name, model_name, cover_name}) {
          name.append("/").append(part);
        }
        Register(question, name, model, cover, worst);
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
      std::fprintf(stderr, "Worst: %.3f s for %s\n", one.seconds, one.name.c_str());
  }
}
