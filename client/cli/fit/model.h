// One explanation of a log: a step rule, figures and launches. The core flies it.
#ifndef VORHALT_CLIENT_CLI_FIT_MODEL_H_
#define VORHALT_CLIENT_CLI_FIT_MODEL_H_

#include <array>
#include <bitset>
#include <initializer_list>
#include <limits>
#include <optional>
#include <vector>

#include "client/cli/fit/log.h"
#include "vorhalt/trajectory.h"

namespace vorhalt::fit {

// What all shots share. Each is 0 where the model lacks it.
enum Figure {
  kGravityX,
  kGravityY,
  kGravityZ,
  kDamping,
  // drag_factor / mass.
  kDrag,
  kWindX,
  kWindY,
  kWindZ,
  kCap,
  kThrust,
  kBurnTime,
  kBackspin,
  kSidespin,
  kSpinDecay,
  kFigureCount
};

using Figures = std::array<double, kFigureCount>;
using FigureSet = std::bitset<kFigureCount>;

constexpr FigureSet SetOf(std::initializer_list<Figure> figures) {
  unsigned bits = 0;
  for (const Figure figure : figures) bits |= 1U << figure;
  return bits;
}

inline constexpr FigureSet kGravity = SetOf({kGravityX, kGravityY, kGravityZ});
inline constexpr FigureSet kWind = SetOf({kWindX, kWindY, kWindZ});
inline constexpr FigureSet kNotNegative =
    SetOf({kDamping, kDrag, kCap, kThrust, kBurnTime, kSpinDecay});

// A value of the figure that would change the logged flights by about their own length.
double SizeOf(Figure figure, const Log& log);

struct Launch {
  Vec3 position = {};
  // Of unit length. A rocket that starts from rest has one too.
  Vec3 direction = {};
  double speed = 0;
  // From the launch to the shot's first row.
  int ticks_before = 0;
};

struct Model {
  // Unset: the exact curve. Otherwise all its fields are set.
  std::optional<Stepping> stepping = {};
  Figures figures = {};
  // The figures that a fit may change.
  FigureSet free = {};
  bool along_velocity = false;
  bool ignores_gravity = false;
  // For spin.
  Vec3 up = {0, 1, 0};
  // One for each logged shot.
  std::vector<Launch> launches = {};
  // The largest share of its tolerance that any shot leaves unexplained.
  double misfit = std::numeric_limits<double>::infinity();

  bool explains() const { return misfit <= 1; }
  bool has(Figure figure) const { return free[figure] || figures[figure] != 0; }
  bool has_spin() const { return has(kBackspin) || has(kSidespin); }
  Vec3 gravity() const { return {figures[kGravityX], figures[kGravityY], figures[kGravityZ]}; }
};

// The parts of a request that a fit finds.
struct Settings {
  World world;
  Projectile projectile;
};

// With nothing left to the engine's defaults.
Settings SettingsOf(const Model& model);

// The states at the launch and after each of `count` intervals, with positions relative to the
// launch. Empty if the core refuses the flight.
std::vector<FlightState> Fly(const Settings& settings, const Launch& launch, double interval,
                             int count);

// The share by which a speed that is read off a log may differ from the cap that has set it. A shot
// that is cut at its launch loses a frame's damping before its first travel is seen.
inline constexpr double kCapSlack = 0.01;

// The speed cap that the engine has unless it is told otherwise. Infinite: none.
double DefaultCap(const Stepping& stepping);

// The state at each row of a shot, with positions relative to its launch. Empty if it is refused.
std::vector<FlightState> FlyAlong(const Model& model, const Log& log, std::size_t shot);

}  // namespace vorhalt::fit

#endif  // VORHALT_CLIENT_CLI_FIT_MODEL_H_
