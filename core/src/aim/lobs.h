// Lobs: throws whose shape is given instead of their speed.

#ifndef VORHALT_AIM_LOBS_H_
#define VORHALT_AIM_LOBS_H_

#include <optional>

#include "aim/choice.h"
#include "vorhalt/lob.h"

namespace vorhalt::internal {

// For a weapon without a top speed. Under drag, the speed that a throw needs grows exponentially
// with its distance, so there is always some throw that no game could fly.
struct SpeedBounds {
  // A throw up to this goes before any faster one.
  double usual = kInfinity;
  double most = kInfinity;
};

// Infinite without drag or spin.
SpeedBounds SaneSpeedsOf(const Shot& shot);

// Among the throws of `shape` up to `top_speed`. The target is not at point blank.
Choice ChooseLob(const Shot& shot, const LobShape& shape, Selection selection, double top_speed,
                 double fire_delay, Budget& budget);

// The least speed of a clear and permitted throw. With aim points, it is that of the one that needs
// least, and not of the one that a lob would prefer.
std::optional<double> LeastLobSpeed(const Shot& shot, double top_speed, Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_LOBS_H_
