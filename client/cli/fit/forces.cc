#include "client/cli/fit/forces.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "client/cli/fit/launches.h"
#include "client/cli/fit/least_squares.h"
#include "client/cli/fit/rules.h"
#include "client/cli/fit/vector.h"

namespace vorhalt::fit {
namespace {

// A set of forces to try. All have gravity.
struct Kind {
  FigureSet figures = {};
  bool along_velocity = false;
  bool ignores_gravity = false;
  // For spin: how many axes after gravity's is up. It differs in a game that is seen from above.
  int up_shift = 0;

  // A vector counts as two figures, since one of its components is usually 0.
  std::size_t Complexity() const {
    return figures.count() - (figures[kWindX] ? 1 : 0) + (ignores_gravity ? 1 : 0) +
           (up_shift != 0 ? 1 : 0) + (figures[kThrust] ? 1 : 0);
  }
};

Vec3 VelocityBetween(const Row& from, const Row& to, const Log& log) {
  return (to.position - from.position) / ((to.tick - from.tick) * log.frame_time);
}

// A cap holds a shot at the log's top speed for several frames.
bool MayHaveCap(const Log& log) {
  if (log.frame_time_varies) return false;
  return std::ranges::any_of(log.shots, [&](const LoggedShot& shot) {
    const double slack = 1e-3 * log.top_speed + 4 * shot.position_quantum / log.frame_time;
    int at_top = 0;
    for (std::size_t i = 1; i < shot.rows.size(); ++i) {
      const double speed = Length(VelocityBetween(shot.rows[i - 1], shot.rows[i], log));
      if (speed > log.top_speed - slack) ++at_top;
    }
    return at_top >= 3;
  });
}

std::vector<Kind> KindsToTry(const Log& log) {
  std::vector<Kind> extras = {{}};
  for (const bool along_velocity : {false, true}) {
    for (const bool ignores_gravity : {false, true}) {
      extras.push_back({SetOf({kThrust}), along_velocity, ignores_gravity});
      extras.push_back({SetOf({kThrust, kBurnTime}), along_velocity, ignores_gravity});
    }
  }
  for (const int shift : {0, 1, 2}) {
    extras.push_back({.figures = SetOf({kBackspin, kSidespin}), .up_shift = shift});
    extras.push_back({.figures = SetOf({kBackspin, kSidespin, kSpinDecay}), .up_shift = shift});
  }
  std::vector<FigureSet> caps = {{}};
  if (MayHaveCap(log)) caps.push_back(SetOf({kCap}));

  std::vector<Kind> kinds;
  for (const Kind& extra : extras) {
    for (const FigureSet& cap : caps) {
      for (const FigureSet& drag : {FigureSet(), SetOf({kDrag}), SetOf({kDrag}) | kWind}) {
        for (const FigureSet& damping : {FigureSet(), SetOf({kDamping})}) {
          kinds.emplace_back(extra).figures |= cap | drag | damping;
        }
      }
    }
  }
  std::ranges::stable_sort(kinds, {}, &Kind::Complexity);
  return kinds;
}

// Straight flights along each shot's first rows.
Model FirstGuess(const Log& log) {
  Model model = {.free = kGravity};
  if (!log.frame_time_varies) model.stepping = {Integrator::kSemiImplicitEuler, log.frame_time, 1};
  for (const LoggedShot& shot : log.shots) {
    const Vec3 velocity = VelocityBetween(shot.rows[0], shot.rows[3], log);
    model.launches.push_back(
        {{}, velocity == Vec3{} ? Vec3{0, 1, 0} : Normalized(velocity), Length(velocity)});
  }
  return model;
}

// Where a motor may burn out: the time at which the acceleration changes the most.
double LargestKink(const Log& log, int ticks_before) {
  const std::vector<Row>& rows = log.shots[0].rows;
  const auto acceleration = [&](std::size_t i) {
    return (VelocityBetween(rows[i], rows[i + 2], log) -
            VelocityBetween(rows[i - 2], rows[i], log)) /
           (rows[i + 2].tick - rows[i - 2].tick);
  };
  double most = 0, tick = 1;
  for (std::size_t i = 4; i + 4 < rows.size(); ++i) {
    const double change = Length(acceleration(i + 2) - acceleration(i - 2));
    if (change <= most) continue;
    most = change;
    tick = rows[i].tick;
  }
  return (ticks_before + tick) * log.frame_time;
}

// Gives `model` just the forces of `kind`, and a first value to those that have no slope at 0.
Model AsKind(const Kind& kind, Model model, const Vec3& up, const Log& log) {
  model.free = kind.figures | kGravity;
  model.along_velocity = kind.along_velocity;
  model.ignores_gravity = kind.ignores_gravity;
  model.up = up;
  for (int i = 0; i < kind.up_shift; ++i) model.up = {model.up.z, model.up.x, model.up.y};
  Figures first = {};
  first[kCap] = log.top_speed * (1 - 1e-4);
  first[kThrust] = SizeOf(kThrust, log) / 2;
  first[kBurnTime] = LargestKink(log, model.launches[0].ticks_before);
  for (int i = 0; i < kFigureCount; ++i) {
    if (!model.free[i]) model.figures[i] = 0;
    if (model.free[i] && model.figures[i] == 0) model.figures[i] = first[i];
  }
  return model;
}

bool KeepCloser(Model candidate, Model& best) {
  if (candidate.misfit >= best.misfit) return false;
  best = std::move(candidate);
  return true;
}

// Under forces that depend on the velocity or the time, rules differ by more than their figures can
// make up for, though by much less than a frame's travel.
void TryOtherRules(const Log& log, double best_misfit, Model& model) {
  const bool linear = (model.free & ~(kGravity | SetOf({kDamping}))).none();
  const double left = model.misfit * log.shots[0].tolerance;
  if (linear || !model.stepping || model.explains() || model.misfit > 1.5 * best_misfit ||
      left > 0.1 * log.top_speed * log.frame_time) {
    return;
  }
  const auto attempt = [&](const std::optional<Stepping>& rule) {
    Model other = model;
    other.stepping = rule;
    if (rule || !model.free[kCap]) KeepCloser(Refined(other, log), model);
    return model.explains();
  };
  const double h = log.frame_time, before = model.misfit;
  // One of each sort: a whole update, sub-steps under one force, and several whole updates.
  const std::optional<Stepping> sorts[] = {Stepping{Integrator::kSemiImplicitEuler, h, 1},
                                           Stepping{Integrator::kUnreal, h, 1},
                                           Stepping{Integrator::kRapier, h, 4},
                                           Stepping{Integrator::kHavok, h, 4},
                                           Stepping{Integrator::kPhysx, h, 3},
                                           std::nullopt};
  if (std::ranges::any_of(sorts, attempt)) return;
  if (model.misfit < before / 2 && model.misfit < best_misfit / 2) {
    static_cast<void>(std::ranges::any_of(RulesToTry(log), attempt));
  }
}

// Sets to 0 each component that the log can do without, smallest first.
void DropComponents(const Log& log, Model& model) {
  std::vector<Figure> figures = {kGravityX, kGravityY, kGravityZ, kWindX,
                                 kWindY,    kWindZ,    kBackspin, kSidespin};
  std::ranges::stable_sort(figures, {}, [&](Figure figure) {
    return std::abs(model.figures[figure]) / SizeOf(figure, log);
  });
  const double allowed = std::min(1.0, 1.5 * model.misfit + 0.2);
  for (const Figure figure : figures) {
    if (!model.free[figure]) continue;
    Model without = model;
    without.free[figure] = false;
    without.figures[figure] = 0;
    without = Refined(without, log);
    if (without.misfit <= allowed) model = without;
  }
}

}  // namespace

std::vector<Model> FindForces(const Log& log) {
  const Model guess = FirstGuess(log);
  Model best = guess;
  std::vector<Model> found;
  std::size_t complexity = 0;
  for (const Kind& kind : KindsToTry(log)) {
    if (!found.empty() && kind.Complexity() > complexity) break;
    complexity = kind.Complexity();
    const Vec3 up = NearestAxis(-best.gravity());
    Model model = Refined(AsKind(kind, best, up, log), log);
    // A motor and a spin are set by the launch, so its time matters.
    const bool from_launch = kind.figures[kThrust] || kind.figures[kBackspin];
    for (const LaunchTimes& times : PossibleLaunchTimes(log)) {
      const bool at_first_row = std::ranges::max(times.ticks_before) == 0;
      if (model.explains() || times.bits < 0 || (!from_launch && !at_first_row)) continue;
      KeepCloser(Refined(AsKind(kind, LaunchedAt(times, guess, log), up, log), log), model);
    }
    TryOtherRules(log, best.misfit, model);
    if (model.explains()) found.push_back(model);
    KeepCloser(model, best);
  }
  if (found.empty()) return {best};
  for (Model& model : found) DropComponents(log, model);
  std::ranges::stable_sort(
      found, {}, [](const Model& model) { return std::pair(model.free.count(), model.misfit); });
  return found;
}

}  // namespace vorhalt::fit
