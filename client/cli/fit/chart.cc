#include "client/cli/fit/chart.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <cstddef>
#include <iterator>
#include <vector>

#include "client/cli/fit/least_squares.h"
#include "client/cli/fit/vector.h"
#include "client/cli/plot/layout.h"

namespace vorhalt::fit {
namespace {

using absl::StrAppendFormat;
using plot::Point;

// In pixels.
constexpr double kMargin = 84;
constexpr double kPanelHeight = 240;
constexpr double kPanelPitch = kPanelHeight + 76;

// Okabe and Ito's, one for each shot.
constexpr const char* kColours[] = {"#0072b2", "#d55e00", "#009e73",
                                    "#cc79a7", "#e69f00", "#56b4e9"};
static_assert(std::size(kColours) >= kMaxShots);

// Of one shot.
struct Trace {
  std::vector<Point> dots;
  std::vector<Point> line;
};

struct Labels {
  const char* id;
  const char* heading;
  const char* x;
  const char* y;
};

// With a margin, and never without size.
void Widen(plot::Range& range) {
  const double margin = range.size() > 0 ? 0.04 * range.size() : 1;
  range = {range.low - margin, range.high + margin};
}

std::string Panel(const std::vector<Trace>& shots, const Labels& labels, double top) {
  plot::Axis x = {.direction = {}, .pixels = plot::kViewWidth};
  plot::Axis y = {.direction = {}, .pixels = kPanelHeight};
  y.range.Include(0);
  for (const Trace& trace : shots) {
    for (const std::vector<Point>* points : {&trace.dots, &trace.line}) {
      for (const Point& point : *points) {
        x.range.Include(point.x);
        y.range.Include(point.y);
      }
    }
  }
  Widen(x.range);
  Widen(y.range);
  const auto down = [&](double value) { return kPanelHeight - y.PixelsFromLow(value); };

  std::string svg = absl::StrFormat(
      "<g id=\"%1$s\" transform=\"translate(%2$g %3$g)\">\n<text class=\"bold\" "
      "y=\"-8\">%4$s</text>\n"
      "<rect width=\"%5$g\" height=\"%6$g\" fill=\"none\" stroke=\"#777\"/>\n"
      "<text class=\"bold\" x=\"%7$g\" y=\"%8$g\" text-anchor=\"middle\">%9$s</text>\n"
      "<text class=\"bold\" transform=\"rotate(-90)\" x=\"%10$g\" y=\"-66\" "
      "text-anchor=\"middle\">%11$s</text>\n",
      labels.id, kMargin, top, labels.heading, x.pixels, y.pixels, x.pixels / 2, y.pixels + 34,
      labels.x, -y.pixels / 2, labels.y);
  // Adding 0 turns -0 into 0.
  for (const double tick : x.Ticks(55)) {
    StrAppendFormat(&svg,
                    "<path class=\"grid\" d=\"M%1$.1f 0v%2$g\"/>"
                    "<text x=\"%1$.1f\" y=\"%2$g\" dy=\"16\" text-anchor=\"middle\">%3$g</text>\n",
                    x.PixelsFromLow(tick), y.pixels, tick + 0);
  }
  for (const double tick : y.Ticks(26)) {
    StrAppendFormat(&svg,
                    "<path class=\"grid\" d=\"M0 %1$.1fh%2$g\"/>"
                    "<text x=\"-6\" y=\"%1$.1f\" dy=\"4\" text-anchor=\"end\">%3$g</text>\n",
                    down(tick), x.pixels, tick + 0);
  }
  for (std::size_t i = 0; i < shots.size(); ++i) {
    StrAppendFormat(&svg, "<path class=\"dots\" stroke=\"%s\" d=\"", kColours[i]);
    for (const Point& p : shots[i].dots) {
      StrAppendFormat(&svg, "M%.1f %.1fh0", x.PixelsFromLow(p.x), down(p.y));
    }
    StrAppendFormat(&svg, "\"/>\n<polyline stroke=\"%s\" points=\"", kColours[i]);
    for (const Point& p : shots[i].line) {
      StrAppendFormat(&svg, "%.1f,%.1f ", x.PixelsFromLow(p.x), down(p.y));
    }
    svg += "\"/>\n";
  }
  return svg + "</g>\n";
}

}  // namespace

std::string Chart(const Finding& finding, const std::string& title) {
  const Log& log = finding.log;
  const Vec3 up = NearestAxis(-finding.model.gravity());
  std::vector<Trace> flights(log.shots.size()), left(log.shots.size());
  std::string key;
  for (std::size_t i = 0; i < log.shots.size(); ++i) {
    const LoggedShot& shot = log.shots[i];
    const auto from_side = [&](const Vec3& position) {
      const Vec3 offset = position - shot.rows[0].position;
      return Point{Length(Perpendicular(offset, up)), Dot(offset, up)};
    };
    const std::vector<Vec3> residuals = Residuals(finding.model, log, i);
    for (std::size_t row = 0; row < shot.rows.size(); ++row) {
      flights[i].dots.push_back(from_side(shot.rows[row].position));
      if (residuals.empty()) continue;
      flights[i].line.push_back(from_side(shot.rows[row].position - residuals[row]));
      left[i].dots.push_back({shot.rows[row].tick * log.frame_time, Length(residuals[row])});
    }
    left[i].line = {{0, shot.tolerance}, {shot.rows.back().tick * log.frame_time, shot.tolerance}};
    StrAppendFormat(&key,
                    "<text class=\"bold\" x=\"%g\" y=\"%g\" fill=\"%s\">from line %d</text>\n",
                    kMargin + 130.0 * i, 2 * kPanelPitch + 54, kColours[i], shot.rows[0].line);
  }
  return absl::StrCat(
      absl::StrFormat(
          "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %1$g %2$g\" width=\"%1$g\" "
          "height=\"%2$g\" font-family=\"sans-serif\" font-size=\"12\" fill=\"#333\">\n"
          "<title>%3$s</title>\n<style>.bold { font-weight: bold } polyline { fill: none } "
          ".grid { stroke: #eee }\n.dots { stroke-width: 4; stroke-linecap: round; "
          "stroke-opacity: 0.45 }</style>\n<rect width=\"%1$g\" height=\"%2$g\" fill=\"#fff\"/>\n"
          "<text class=\"bold\" font-size=\"16\" x=\"%4$g\" y=\"26\">%3$s</text>\n",
          kMargin + plot::kViewWidth + 36, 2 * kPanelPitch + 72, title, kMargin),
      Panel(flights,
            {"flights", "The log as dots, and the fit as lines",
             "level distance from the first row", "height"},
            64),
      Panel(left,
            {"residuals", "Left unexplained as dots, and what rounding allows as lines",
             "seconds from the first row", "distance"},
            64 + kPanelPitch),
      key, "</svg>\n");
}

}  // namespace vorhalt::fit
