// bounce_bench [FILE] [--scale=METRES_A_UNIT] [--count=N]: the share of planted grenades that
// SolveBounce finds, and its cost against the vacuum baseline. With a FILE (.obj or .level, Y up)
// it throws in that level alone.
#include <absl/strings/numbers.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <exception>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/bench/gsl_intercept.h"
#include "tests/bounce/grenades.h"
#include "tests/mesh/read_level.h"
#include "tests/support/mixed_shots.h"

namespace vorhalt::test {
namespace {

// The baseline is timed again after so many grenades, so that noise meets both alike.
constexpr int kGrenadesAPlace = 20;
constexpr int kBaselineShots = 1024;

double CpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

double Quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.at(static_cast<std::size_t>(share * static_cast<double>(values.size() - 1)));
}

using Change = std::function<void(BounceRequest&)>;

// Prints one row. Throws if a hit is wrong.
void Measure(const std::string& name, const std::function<Place(Random&)>& next_place, int count,
             const Change& change = {}) {
  Random random(name);
  std::vector<double> seconds;
  std::vector<double> baselines;
  int found = 0;
  int hidden = 0;
  int hidden_found = 0;
  double chances = 0;
  while (std::ssize(seconds) < count) {
    const int left = count - static_cast<int>(seconds.size());
    const std::vector<Planted> planted =
        PlantGrenades(next_place(random), std::min(left, kGrenadesAPlace), random, change);
    const PreparedWorld world = ValueOf(PreparedWorld::Create(planted[0].request.world));
    for (const Planted& grenade : planted) {
      BounceRequest request = grenade.request;
      request.world = {};
      const double start = CpuSeconds();
      const BounceAnswer answer = ValueOf(SolveBounceIn(world, request));
      seconds.push_back(CpuSeconds() - start);
      hidden += grenade.hidden ? 1 : 0;
      if (answer.outcome == Outcome::kUndecided) continue;
      const std::string fault = FaultOfHit(grenade.request, answer);
      if (!fault.empty()) throw std::runtime_error("an answer " + fault);
      ++found;
      hidden_found += grenade.hidden ? 1 : 0;
      chances += answer.hit_chance;
    }
    baselines.push_back(SecondsOfGslSolve(kBaselineShots));
  }
  const double median = Quantile(seconds, 0.5);
  std::printf("%-26s %6.1f%% %5d of %-5d %6.2f %7.2f %7.1f %7.1f %10.0f\n", name.c_str(),
              100.0 * found / count, hidden_found, hidden, chances / std::max(found, 1),
              1e3 * median, 1e3 * Quantile(seconds, 0.95), 1e3 * Quantile(seconds, 1),
              median / Quantile(baselines, 0.5));
}

void Run(const std::vector<std::string_view>& arguments) {
  std::string path;
  double scale = 1;
  int count = 1000;
  for (const std::string_view argument : arguments) {
    if (argument == "--benchmark_list_tests") {
      std::printf("Closed rooms\nTown of triangles\n");
      return;
    }
    const std::string value(argument.substr(argument.find('=') + 1));
    bool is_known = true;
    if (argument.starts_with("--scale=")) {
      is_known = absl::SimpleAtod(value, &scale) && scale > 0;
    } else if (argument.starts_with("--count=")) {
      is_known = absl::SimpleAtoi(value, &count) && count > 0;
    } else if (argument.starts_with("-") || !path.empty()) {
      is_known = false;
    } else {
      path = argument;
    }
    if (!is_known) {
      throw std::invalid_argument("'" + std::string(argument) +
                                  "' is none of FILE, --scale=X and --count=N, with both above 0");
    }
  }
  Random random("Levels");
  const Place level = path.empty() ? MeshTown(random) : PlaceOf(ReadLevel(path, scale), random);
  const auto in_level = [&](Random& /*random*/) -> const Place& { return level; };
  std::printf("%-26s %7s %14s %6s %7s %7s %7s %10s\n", "Planted grenades", "Found", "Hidden ones",
              "Chance", "ms: p50", "p95", "most", "GSL solves");
  if (!path.empty()) return Measure(path.substr(path.rfind('/') + 1), in_level, count);
  Measure("Closed rooms", ClosedRoom, count);
  Measure("Town of triangles", in_level, count);
  const Change in_steps = [](BounceRequest& request) {
    request.world.stepping = {Integrator::kUnreal};
  };
  const Change with_drag = [](BounceRequest& request) {
    request.weapon.projectile.mass = 0.4;
    request.weapon.projectile.drag_factor = 0.001;
  };
  const int fewer = (count + 4) / 5;
  Measure("Rooms, in Unreal's steps", ClosedRoom, fewer, in_steps);
  Measure("Town, in Unreal's steps", in_level, fewer, in_steps);
  Measure("Rooms, with drag", ClosedRoom, fewer, with_drag);
  Measure("Town, with drag", in_level, fewer, with_drag);
}

}  // namespace
}  // namespace vorhalt::test

int main(int argc, char** argv) {
  try {
    vorhalt::test::Run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bounce_bench: %s\n", error.what());
    return 1;
  }
  return 0;
}
