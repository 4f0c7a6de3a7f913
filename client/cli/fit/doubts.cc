#include "client/cli/fit/doubts.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "client/cli/fit/least_squares.h"
#include "client/cli/fit/roundness.h"
#include "client/cli/fit/vector.h"

namespace vorhalt::fit {
namespace {

constexpr double kShortestTrial = 3;
constexpr int kTrialSamples = 8;

// Whole-looking numbers, so that the shot also tells the rules apart if the user logs it.
Vec3 Rounded(Vec3 velocity) {
  const double error = 0.03 * Length(velocity);
  for (const auto axis : kAxes) velocity.*axis = Roundest({velocity.*axis, error});
  return velocity;
}

// The sets of figures that a model may lack and yet need. They are tried one at a time, since the
// simplest model is still the likeliest.
std::vector<FigureSet> Extensions(const Model& model) {
  const FigureSet gravity = model.gravity() == Vec3{} ? kGravity : FigureSet();
  const FigureSet wind = model.has(kDrag) ? kWind : FigureSet();
  std::vector<FigureSet> sets = {gravity | wind | SetOf({kDamping, kDrag})};
  if (!model.has(kThrust)) sets.push_back(SetOf({kThrust}));
  return sets;
}

}  // namespace

TrialShots::TrialShots(const Model& model, const Log& log)
    : seconds_(std::max(kShortestTrial, std::floor(log.duration + 0.2))) {
  const Vec3 up = model.has_spin() ? model.up : NearestAxis(-model.gravity());
  const Vec3 north = log.planar ? Vec3{up.z == 0 ? up.y : 1, -up.x, 0} : Vec3{up.y, up.z, up.x};
  const Vec3 east = Cross(up, north);
  const double launched = std::ranges::max(model.launches, {}, &Launch::speed).speed;
  const double usual = std::max(launched, 0.1 * log.top_speed);
  const double cap = model.figures[kCap];
  const Settings settings = SettingsOf(model);
  for (const double speed :
       {0.5 * usual, cap > 0 ? std::min(1.5 * usual, 0.9 * cap) : 1.5 * usual}) {
    for (const double elevation : {0.2, 0.9}) {
      for (const int quarter : {0, 1, 2, 3}) {
        const double yaw = quarter * std::numbers::pi / 2;
        Vec3 aim = (north * std::cos(yaw) + east * std::sin(yaw)) * std::cos(elevation) +
                   up * std::sin(elevation);
        if (log.planar) aim.z = 0;
        const Vec3 velocity = Rounded(Normalized(aim) * speed);
        const Launch launch = {{}, Normalized(velocity), Length(velocity)};
        const auto flight = Fly(settings, launch, seconds_ / kTrialSamples, kTrialSamples);
        double path = 0;
        for (std::size_t i = 1; i < flight.size(); ++i) {
          path += Length(flight[i].position - flight[i - 1].position);
        }
        if (path > 0) trials_.push_back({launch, flight.back().position, path});
      }
    }
  }
}

Difference TrialShots::DifferenceTo(const Model& other) const {
  const Settings settings = SettingsOf(other);
  Difference most;
  for (const auto& [launch, end, path] : trials_) {
    const auto flight = Fly(settings, launch, seconds_ / kTrialSamples, kTrialSamples);
    const double distance = flight.empty() ? 0 : Length(flight.back().position - end);
    if (distance / path <= most.share) continue;
    most = {distance / path, distance, launch.direction * launch.speed, seconds_};
  }
  return most;
}

std::optional<LooseFigures> FindLooseFigures(const Model& model, const Log& log,
                                             const TrialShots& trials) {
  LooseFigures loose;
  for (const FigureSet& extension : Extensions(model)) {
    Model wider = model;
    wider.free |= extension;
    wider = Refined(wider, log);
    if (!wider.explains()) continue;
    const Errors errors = ErrorsOf(wider, log);
    for (int figure = 0; figure < kFigureCount; ++figure) {
      for (const double sign : {-1.0, 1.0}) {
        if (!wider.free[figure]) continue;
        // Only as far as all figures stay possible.
        double reach = 1;
        for (int i = 0; i < kFigureCount; ++i) {
          const double change = sign * errors.trade_offs[figure][i];
          if (kNotNegative[i] && change < 0) reach = std::min(reach, wider.figures[i] / -change);
        }
        Model moved = wider;
        for (int i = 0; i < kFigureCount; ++i) {
          moved.figures[i] += (1 - 1e-9) * reach * sign * errors.trade_offs[figure][i];
        }
        const Difference difference = trials.DifferenceTo(moved);
        if (!difference.matters()) continue;
        // A figure that only follows another's change is not the one to blame.
        Model alone = model;
        alone.figures[figure] = moved.figures[figure];
        if (trials.DifferenceTo(alone).share > difference.share / 4) loose.figures[figure] = true;
        if (difference.share > loose.difference.share) loose.difference = difference;
      }
    }
  }
  if (!loose.difference.matters()) return std::nullopt;
  if (loose.figures.none()) loose.figures = model.free;
  return loose;
}

}  // namespace vorhalt::fit
