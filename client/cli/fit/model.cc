#include "client/cli/fit/model.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/cli/fit/vector.h"
#include "vorhalt/limits.h"

namespace vorhalt::fit {
namespace {

// Hermite's cubic between two states of the exact curve.
FlightState Between(const FlightState& from, const FlightState& to, double share) {
  const double h = to.time - from.time;
  const Vec3 chord = to.position - from.position;
  const Vec3 bulge = (from.velocity * h - chord) * (1 - share) - (to.velocity * h - chord) * share;
  return {from.time + h * share, from.position + (chord + bulge * (1 - share)) * share,
          from.velocity + (to.velocity - from.velocity) * share};
}

std::vector<FlightState> AtRows(const Settings& settings, const Launch& launch, const Log& log,
                                const std::vector<Row>& rows) {
  const int ticks = launch.ticks_before + static_cast<int>(std::ceil(rows.back().tick));
  const std::vector<FlightState> flight = Fly(settings, launch, log.frame_time, ticks);
  if (flight.empty()) return {};
  std::vector<FlightState> states;
  states.reserve(rows.size());
  for (const Row& row : rows) {
    const double whole = std::floor(row.tick);
    const std::size_t i = launch.ticks_before + static_cast<std::size_t>(whole);
    states.push_back(whole == row.tick ? flight[i]
                                       : Between(flight[i], flight[i + 1], row.tick - whole));
  }
  return states;
}

}  // namespace

double SizeOf(Figure figure, const Log& log) {
  if (kGravity[figure] || figure == kThrust) return log.top_speed / log.duration;
  if (kWind[figure] || figure == kCap) return log.top_speed;
  if (figure == kDrag) return 1 / (log.top_speed * log.duration);
  return figure == kBurnTime ? log.duration : 1 / log.duration;
}

Settings SettingsOf(const Model& model) {
  const Figures& figures = model.figures;
  Settings settings;
  auto& [world, projectile] = settings;
  world.gravity = model.gravity();
  world.wind = {figures[kWindX], figures[kWindY], figures[kWindZ]};
  world.stepping = model.stepping;
  projectile.mass = figures[kDrag] > 0 ? 1 : 0;
  projectile.drag_factor = figures[kDrag];
  projectile.linear_damping = figures[kDamping];
  if (model.stepping) projectile.max_speed = figures[kCap];
  if (figures[kThrust] > 0) {
    projectile.motor = {figures[kThrust], {}, model.along_velocity, model.ignores_gravity};
    if (figures[kBurnTime] > 0) projectile.motor->burn_time = figures[kBurnTime];
  }
  if (figures[kBackspin] != 0 || figures[kSidespin] != 0) {
    projectile.spin = {figures[kBackspin], figures[kSidespin], figures[kSpinDecay]};
    world.up = model.up;
  }
  return settings;
}

std::vector<FlightState> Fly(const Settings& settings, const Launch& launch, double interval,
                             int count) {
  TrajectoryRequest request;
  request.world = settings.world;
  request.launch = LaunchVelocity{launch.direction * launch.speed};
  request.sampling = SampleInterval{interval};
  request.weapon.projectile = settings.projectile;
  request.weapon.projectile.max_flight_time = interval * count;
  if (settings.projectile.motor && launch.speed == 0) {
    request.launch = LaunchDirection{launch.direction};
  }
  Result<Trajectory> trajectory = SimulateTrajectory(request);
  if (!trajectory.ok() || std::cmp_not_equal(trajectory->samples.size(), count + 1)) return {};
  return std::move(trajectory->samples);
}

// A frame under an enormous gravity ends at the cap, if there is one.
double DefaultCap(const Stepping& stepping) {
  Settings settings = {{.gravity = Vec3{0, -kMaxAcceleration, 0}, .stepping = stepping},
                       {.linear_damping = 0}};
  const auto speed = [&] {
    const std::vector<FlightState> flight = Fly(settings, {}, stepping.frame_time.value_or(0), 1);
    return flight.empty() ? 0 : Length(flight[1].velocity);
  };
  const double capped = speed();
  settings.projectile.max_speed = 0;
  return capped < speed() ? capped : std::numeric_limits<double>::infinity();
}

std::vector<FlightState> FlyAlong(const Model& model, const Log& log, std::size_t shot) {
  Settings settings = SettingsOf(model);
  const auto fly = [&] {
    return AtRows(settings, model.launches[shot], log, log.shots[shot].rows);
  };
  if (!model.stepping || !model.free[kBurnTime] || !settings.projectile.motor) return fly();

  // A stepped motor burns for whole frames. Blending the two nearest gives the search a slope.
  const double frames = std::max(1.0, model.figures[kBurnTime] / log.frame_time);
  const double share = frames - std::floor(frames);
  settings.projectile.motor->burn_time = std::floor(frames) * log.frame_time;
  std::vector<FlightState> states = fly();
  *settings.projectile.motor->burn_time += log.frame_time;
  const std::vector<FlightState> longer = fly();
  if (longer.size() != states.size()) return {};
  for (std::size_t i = 0; i < states.size(); ++i) {
    states[i].position = states[i].position + (longer[i].position - states[i].position) * share;
  }
  return states;
}

}  // namespace vorhalt::fit
