#include "client/cli/fit/rules.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>

#include "client/cli/fit/launches.h"
#include "client/cli/fit/least_squares.h"
#include "client/cli/fit/roundness.h"
#include "client/cli/fit/vector.h"

namespace vorhalt::fit {
namespace {

constexpr double kImpossible = -std::numeric_limits<double>::infinity();
constexpr double kUsualGravities[] = {9.8, 9.81, 9.80665, 980, 981, 196.2};

// The core refuses the first number that is no integrator.
bool IsIntegrator(Integrator integrator) {
  Settings settings;
  settings.world.gravity = Vec3{};
  settings.world.stepping = Stepping{integrator};
  return !Fly(settings, {}, 1, 1).empty();
}

// A motor burns for whole steps. The time is rounded down, which leaves the last step in.
Model WithWholeBurn(Model model, const Log& log) {
  if (!model.free[kBurnTime] || !model.stepping) return model;
  const double step = log.frame_time / *model.stepping->steps_per_frame;
  const double steps = std::max(1.0, std::round(model.figures[kBurnTime] / step));
  model.figures[kBurnTime] = std::floor(steps * step * 1e6 + 1e-3) / 1e6;
  model.free[kBurnTime] = false;
  return Refined(model, log);
}

// For a figure that is known to within `error`, which is a cautious bound.
double AgreementBits(double difference, double error) {
  const double errors = std::abs(difference) / error;
  return errors > 3 ? kImpossible : -kDecisiveBits * std::max(0.0, errors * errors - 1);
}

double KnownBits(const Model& model, const Errors& errors, const Log& log, const Known& known) {
  double bits = 0;
  for (std::size_t i = 0; i < log.shots.size(); ++i) {
    const LoggedShot& shot = log.shots[i];
    if (known.muzzle_speed) {
      bits += AgreementBits(model.launches[i].speed - *known.muzzle_speed, errors.velocities[i]);
    }
    if (!log.has_velocities) continue;
    const Vec3 off = FlyAlong(model, log, i).at(0).velocity - shot.rows[0].velocity;
    bits += AgreementBits(Length(off), 1.5 * errors.velocities[i] + shot.velocity_quantum);
  }
  return bits;
}

double FigureBits(const Model& model, const Errors& errors, const Log& log) {
  double bits = 0;
  for (int i = 0; i < kFigureCount; ++i) {
    if (!model.free[i] || i == kBurnTime) continue;
    bits += RoundnessBits({std::abs(model.figures[i]), errors.figures[i]},
                          SizeOf(static_cast<Figure>(i), log),
                          kGravity[i] ? kUsualGravities : std::span<const double>());
  }
  return bits;
}

// Which of a model's figures are its engine's defaults. The core has those, so a flight that
// depends on all of them is flown with each left unset.
struct Defaults {
  bool frame_time = false;
  bool steps = true;
  bool damping = true;
  bool cap = false;
};

Defaults DefaultsOf(const Model& model, const Log& log) {
  if (!model.stepping) return {};
  constexpr int kFrames = 20;
  const double time = kFrames * log.frame_time, cap = model.figures[kCap];
  const Launch launch = {.direction = {1, 0, 0}, .speed = cap > 0 ? 0.8 * cap : 1};
  Model probe = {.stepping = model.stepping};
  probe.figures[kGravityY] = -2 * launch.speed / time;
  probe.figures[kDrag] = 0.1 / (launch.speed * time);
  probe.figures[kDamping] = model.figures[kDamping];
  probe.figures[kCap] = cap;
  const Settings given = SettingsOf(probe);
  const std::vector<FlightState> flight = Fly(given, launch, time, 1);
  const auto is_default = [&](const auto& unset) {
    Settings settings = given;
    unset(settings);
    const std::vector<FlightState> other = Fly(settings, launch, time, 1);
    return !flight.empty() && !other.empty() &&
           Length(other[1].position - flight[1].position) < 5e-5 * launch.speed * time;
  };
  return {is_default([](Settings& s) { s.world.stepping->frame_time.reset(); }),
          is_default([](Settings& s) { s.world.stepping->steps_per_frame.reset(); }),
          is_default([](Settings& s) { s.projectile.linear_damping.reset(); }),
          // With damping, a shot that is cut at its launch is at the cap only then.
          std::abs((cap > 0 ? cap : log.top_speed) / DefaultCap(*model.stepping) - 1) < kCapSlack};
}

// How much likelier such settings are to begin with, in bits. It orders rules, but rules none out.
double Preference(const Model& model, const Defaults& defaults, const Log& log) {
  // Most games update the velocity first, in their engine's usual steps. This outweighs what one of
  // the many other rules gains by chance.
  constexpr double kUnusual = -6;
  if (!model.stepping) return kUnusual;
  const Integrator integrator = model.stepping->integrator;
  const bool flat = integrator == Integrator::kBox2dV2 || integrator == Integrator::kBox2dV3 ||
                    integrator == Integrator::kUnity2d;
  const double by_damping = model.has(kDamping) ? 4 : 1;
  const bool moves_first =
      integrator == Integrator::kExplicitEuler || integrator == Integrator::kUnreal;
  return (moves_first ? kUnusual : 0) + (defaults.frame_time ? 1 : 0) +
         (defaults.steps ? 0 : kUnusual) + (defaults.damping ? by_damping : 0) +
         (defaults.cap ? 2 : 0) + (flat && !log.planar ? -1 : 0);
}

// Positions are the same under all rules, so one rule can sort out the times of the launches.
std::vector<Candidate> LikelyLaunchTimes(const Model& forces, const Log& log) {
  std::vector<Candidate> starts;
  double most = kImpossible;
  for (const LaunchTimes& times : PossibleLaunchTimes(log)) {
    Model model = Refined(LaunchedAt(times, forces, log), log);
    if (!model.explains()) continue;
    const double bits = times.bits + PositionBits(model, ErrorsOf(model, log), log);
    most = std::max(most, bits);
    starts.push_back({std::move(model), bits});
  }
  std::erase_if(starts,
                [&](const Candidate& start) { return start.bits < most - 2 * kDecisiveBits; });
  return starts;
}

}  // namespace

std::vector<std::optional<Stepping>> RulesToTry(const Log& log) {
  std::vector<std::optional<Stepping>> rules;
  for (const int steps : {1, 2, 3, 4, 5, 6, 8}) {
    for (int i = 1; !log.frame_time_varies && IsIntegrator(static_cast<Integrator>(i)); ++i) {
      rules.emplace_back(Stepping{static_cast<Integrator>(i), log.frame_time, steps});
    }
  }
  rules.emplace_back();
  return rules;
}

std::vector<Candidate> RankRules(const Model& forces, const Log& log, const Known& known) {
  std::vector<Candidate> candidates;
  std::size_t best = 0;
  double best_rank = kImpossible;
  const std::vector<std::optional<Stepping>> rules = RulesToTry(log);
  for (const Candidate& start : LikelyLaunchTimes(forces, log)) {
    for (const std::optional<Stepping>& rule : rules) {
      if (known.integrator && (!rule || rule->integrator != known.integrator)) continue;
      if (!rule && forces.has(kCap)) continue;
      Model model = start.model;
      model.stepping = rule;
      model = WithWholeBurn(Refined(model, log), log);
      if (!model.explains()) continue;

      const Errors errors = ErrorsOf(model, log);
      const Defaults defaults = DefaultsOf(model, log);
      // Whoever names the engine is taken to have left its steps alone, unless the log says not.
      const double by_name = known.integrator && !defaults.steps ? -1.2 * kDecisiveBits : 0;
      // A cap and steps that are both one engine's own are seldom chance.
      const double by_cap = defaults.cap && defaults.steps ? 4 : 0;
      const double bits = start.bits + by_name + by_cap + KnownBits(model, errors, log, known) +
                          FigureBits(model, errors, log) + VelocityBits(model, errors, log);
      if (bits == kImpossible) continue;
      // Rules that are the same arithmetic differ by the search's noise, and keep their order.
      if (const double rank = bits + Preference(model, defaults, log); rank > best_rank + 0.5) {
        best = candidates.size();
        best_rank = rank;
      }
      candidates.push_back({std::move(model), bits});
    }
  }
  if (!candidates.empty()) std::rotate(candidates.data(), &candidates[best], &candidates[best] + 1);
  return candidates;
}

}  // namespace vorhalt::fit
