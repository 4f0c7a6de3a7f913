// Which part of a scene each view shows, and at what scale.
#ifndef VORHALT_CLIENT_CLI_PLOT_LAYOUT_H_
#define VORHALT_CLIENT_CLI_PLOT_LAYOUT_H_

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include "client/cli/plot/cover.h"
#include "client/cli/plot/scene.h"

namespace vorhalt::plot {

struct Range {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void Include(double value) { *this = {std::min(low, value), std::max(high, value)}; }
  double size() const { return high - low; }
  double middle() const { return (low + high) / 2; }
  bool Meets(const Range& other) const { return low <= other.high && other.low <= high; }
};

// One side of a view.
struct Axis {
  // Of unit length: to the right or to the top of the page.
  Vec3 direction;
  // Of the lengths along `direction` that are shown.
  Range range = {};
  double pixels = 0;
  // How many times larger than life it is drawn.
  double stretch = 1;

  double PixelsFromLow(double length) const { return (length - range.low) / range.size() * pixels; }
  // "x", or "along 0.8,0.6,0" where it is none of the world's axes.
  std::string Name() const;
  // -1 where the axis that is named runs against `direction`.
  double Sign() const;
  // Round lengths within the range, about `pixels_apart` from each other or more.
  std::vector<double> Ticks(double pixels_apart) const;
};

// Both views share `along`: the level axis of the world that is nearest to the line of fire.
struct Layout {
  Axis along;
  Axis up;
  Axis across;
  // Level and of unit length: from the shooter to where the shot arrives.
  Vec3 line_of_fire;
  Vec3 shooter;

  // The point on the line of fire that has this length on `along`.
  Vec3 OnLineOfFire(double length) const;
};

inline constexpr double kViewWidth = 820;

Layout LayOut(const Scene& scene);

}  // namespace vorhalt::plot

#endif  // VORHALT_CLIENT_CLI_PLOT_LAYOUT_H_
