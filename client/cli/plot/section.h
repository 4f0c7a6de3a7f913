// A level's meshes, cut open where the shot flies.
#ifndef VORHALT_CLIENT_CLI_PLOT_SECTION_H_
#define VORHALT_CLIENT_CLI_PLOT_SECTION_H_

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "client/cli/plot/layout.h"
#include "client/cli/plot/scene.h"

namespace vorhalt::plot {

using OnSegment = std::function<void(const Vec3&, const Vec3&)>;

// Cuts them with the upright plane through the line of fire.
void CutUpright(const Scene& scene, const Layout& layout, const OnSegment& on_segment);

// Cuts them at the height that the main arc has on its way, so that a wall shows a gap where the
// shot passes through a window. Before and behind the arc, the cut is level. For a flight that
// bounces, all of it is, at the height of the launch.
void CutAlongArc(const Scene& scene, const Layout& layout, const OnSegment& on_segment);

// An SVG path of segments, whose size is bounded by the area of its view: a segment is left out if
// it passes only where others have.
class SparsePath {
 public:
  // In pixels, like the points.
  SparsePath(double width, double height);

  void Add(Point a, Point b);
  // For the attribute "d".
  const std::string& data() const { return data_; }

 private:
  Point size_;
  int columns_;
  std::vector<bool> covered_;
  std::string data_;
};

}  // namespace vorhalt::plot

#endif  // VORHALT_CLIENT_CLI_PLOT_SECTION_H_
