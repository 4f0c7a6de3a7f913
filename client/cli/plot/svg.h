// Draws a scene.
#ifndef VORHALT_CLIENT_CLI_PLOT_SVG_H_
#define VORHALT_CLIENT_CLI_PLOT_SVG_H_

#include <string>

#include "client/cli/plot/scene.h"

namespace vorhalt::plot {

// A self-contained picture: a side view over a top view, and a key. `title` holds no markup.
std::string Svg(const Scene& scene, const std::string& title);

}  // namespace vorhalt::plot

#endif  // VORHALT_CLIENT_CLI_PLOT_SVG_H_
