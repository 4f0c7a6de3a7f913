// tail_bench [--count=DRAWS] [--only=REGEX] [--each]: the median, p99 and worst cost of each single
// call over the scenes that mix all features, in solves of the vacuum baseline. A wrong aim fails
// it. With --each it also prints every call: its microseconds, its scene and its answer.
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <map>
#include <regex>
#include <string>
#include <vector>

#include "tests/bench/gsl_intercept.h"
#include "tests/bounce/grenades.h"
#include "tests/level/judge.h"
#include "tests/mix/reworded.h"
#include "tests/support/describe.h"
#include "tests/support/percentile.h"
#include "tests/support/vectors.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::test {
namespace {

struct SceneKind {
  const char* name;
  MixedScene (*draw)(Random&);
  // Its draws in every 100, about as in the planted test in CI.
  int share;
};

constexpr std::array kSceneKinds = {
    SceneKind{"Plain", DrawScene, 68},       SceneKind{"Moving", DrawMovingScene, 22},
    SceneKind{"Body", DrawBodyScene, 5},     SceneKind{"Parts", DrawPartScene, 3},
    SceneKind{"Rocket", DrawRocketScene, 1}, SceneKind{"Spin", DrawSpinScene, 1}};

// Of this thread's CPU.
template <typename Work>
double SecondsOf(const Work& work) {
  const auto now = [] {
    timespec time = {};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  };
  const double start = now();
  work();
  return now() - start;
}

// What bears most on the cost.
std::string SummaryOf(const MixedScene& mixed) {
  const auto& [world, shooter, weapon, target, selection, skip_near_miss] = mixed.scene;
  const auto word = [](bool has, const char* name) { return has ? name : ""; };
  return absl::StrCat(word(weapon.projectile.drag_factor > 0, "drag "),
                      word(world.stepping.has_value(), "steps "),
                      word(weapon.projectile.max_speed > 0, "cap "),
                      word(world.ground_height.has_value(), "ground "),
                      word(!world.obstacles.empty(), "obstacles "),
                      word(weapon.min_elevation_degrees || weapon.min_yaw_degrees, "limits "),
                      word(world.planar, "planar "), mixed.aim.flight_time, " s");
}

class Tails {
 public:
  // It makes the calls whose name, such as "SolveLob, turret | Body 7", has a match of `only`.
  Tails(const std::string& only, bool prints_each) : only_(only), prints_each_(prints_each) {}

  // Returns what is wrong with any answer, or "".
  std::string Measure(const SceneKind& kind, int draw) {
    Random random(kind.name + std::to_string(draw));
    const MixedScene mixed = kind.draw(random);
    kind_ = kind.name;
    draw_ = draw;
    summary_ = SummaryOf(mixed);
    turret_ = HasTurret(mixed.scene.weapon);
    // Between the draws, so that a noisy machine slows both alike.
    baselines_.push_back(SecondsOfGslSolve(128));
    Scene scene = mixed.scene;
    scene.selection = Selection::kEarliest;
    scene.skip_near_miss = false;
    std::string fault = MeasureIntercept("SolveIntercept", scene, mixed);

    const Scene asked = Reworded(scene, mixed).scene();
    Time("SimulateTrajectory", [&] {
      Simulated(ReplayOf(asked, mixed.aim));
      return std::string();
    });
    if (!scene.weapon.projectile.motor) fault += MeasureLob(scene, mixed);
    MeasureHitChance(asked);
    // SolveIntercept with a weapon that is mostly too slow.
    scene.weapon.muzzle_speed *= random.Uniform(0.3, 0.8);
    return fault + MeasureIntercept("NearMiss", scene, mixed);
  }

  void Print() const {
    const double unit = Percentile(baselines_, 50);
    std::printf("In solves of the vacuum baseline, which takes %.0f ns\n", 1e9 * unit);
    std::printf("%d intercepts and lobs are undecided\n", undecided_);
    std::printf("%-42s %6s %8s %9s %9s\n", "", "Calls", "Median", "p99", "Worst");
    for (const auto& [name, times] : times_) {
      std::printf("%-42s %6zu %8.0f %9.0f %9.0f\n", name.c_str(), times.size(),
                  Percentile(times, 50) / unit, Percentile(times, 99) / unit,
                  Percentile(times, 100) / unit);
    }
  }

 private:
  // `work` returns its answer in brief.
  template <typename Work>
  void Time(std::string name, const Work& work) {
    if (turret_) name += ", turret";
    const std::string row = name + " | " + kind_;
    const std::string call = absl::StrCat(row, " ", draw_);
    if (!std::regex_search(call, only_)) return;
    std::string answer;
    const double seconds = SecondsOf([&] { answer = work(); });
    times_[name].push_back(seconds);
    times_[row].push_back(seconds);
    if (prints_each_)
      std::printf("%.0f\t%s\t%s\t%s\n", 1e6 * seconds, call.c_str(), summary_.c_str(),
                  answer.c_str());
  }

  std::string MeasureIntercept(const char* name, const Scene& scene, const MixedScene& mixed) {
    const Reworded asked(scene, mixed);
    InterceptAnswer answer;
    Time(name, [&] {
      answer = asked.Solve();
      if (!answer.near_miss) return Describe(answer.outcome);
      return absl::StrCat("misses by ", answer.near_miss->distance, ", needs ",
                          answer.near_miss->required_muzzle_speed.value_or(-1));
    });
    undecided_ += answer.outcome == Outcome::kUndecided ? 1 : 0;
    return answer.outcome == Outcome::kHit ? FaultOfAim(scene, answer.aims[0]) : "";
  }

  std::string MeasureLob(Scene scene, const MixedScene& mixed) {
    scene.weapon.muzzle_speed *= scene.weapon.charge;
    scene.weapon.charge = 1;
    const Reworded asked(scene, mixed);
    LobAnswer answer;
    Time("SolveLob", [&] {
      answer = asked.Lob(LobLeastSpeed{});
      return answer.aim ? absl::StrCat("speed ", answer.aim->muzzle_speed)
                        : Describe(answer.outcome);
    });
    undecided_ += answer.outcome == Outcome::kUndecided ? 1 : 0;
    return answer.outcome == Outcome::kHit && answer.aim ? FaultOfAim(scene, *answer.aim) : "";
  }

  // At a target that may dodge.
  void MeasureHitChance(const Scene& scene) {
    HitChanceRequest request = {scene.world, scene.shooter, scene.weapon, scene.target};
    request.target.radius = std::max(request.target.radius, 0.3);
    request.motion = RandomAcceleration{3, Length(scene.target.velocity) + 3};
    Time("MaximizeHitChance",
         [&] { return absl::StrCat("chance ", ValueOf(MaximizeHitChance(request)).hit_chance); });
  }

  std::regex only_;
  bool prints_each_;
  std::vector<double> baselines_;
  int undecided_ = 0;
  // Of the present draw.
  std::string kind_;
  int draw_ = 0;
  std::string summary_;
  bool turret_ = false;
  std::map<std::string, std::vector<double>> times_;
};

int Run(const std::vector<absl::string_view>& arguments) {
  int count = 1000;
  std::string only;
  bool each = false;
  for (absl::string_view argument : arguments) {
    if (argument == "--benchmark_list_tests") {
      for (const SceneKind& kind : kSceneKinds) std::printf("%s\n", kind.name);
      return 0;
    }
    if (argument == "--each") {
      each = true;
    } else if (absl::ConsumePrefix(&argument, "--only=")) {
      only = std::string(argument);
    } else if (!absl::ConsumePrefix(&argument, "--count=") || !absl::SimpleAtoi(argument, &count) ||
               count < 100) {
      std::fprintf(stderr, "Usage: tail_bench [--count=DRAWS, from 100] [--only=REGEX] [--each]\n");
      return 2;
    }
  }
  Tails tails(only, each);
  for (const SceneKind& kind : kSceneKinds) {
    for (int draw = 0; draw < count / 100 * kind.share; ++draw) {
      const std::string fault = tails.Measure(kind, draw);
      if (fault.empty()) continue;
      std::printf("%s %d: %s\n", kind.name, draw, fault.c_str());
      return 1;
    }
  }
  tails.Print();
  return 0;
}

}  // namespace
}  // namespace vorhalt::test

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a failure should abort.
  return vorhalt::test::Run({argv + 1, argv + argc});
}
