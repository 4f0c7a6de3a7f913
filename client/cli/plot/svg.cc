#include "client/cli/plot/svg.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <cmath>
#include <cstddef>
#include <utility>

#include "client/cli/plot/layout.h"
#include "client/cli/plot/section.h"
#include "client/cli/plot/vector.h"

namespace vorhalt::plot {
namespace {

using absl::StrAppend;
using absl::StrAppendFormat;
using absl::StrFormat;

// In pixels.
constexpr double kLeft = 84;
constexpr double kPageWidth = kLeft + kViewWidth + 36;
constexpr double kAboveView = 28;
constexpr double kBelowView = 44;
constexpr double kReliefCell = 5;
// Renderers lose shapes that reach much farther.
constexpr double kFarthest = 1e6;

constexpr int kReliefShades = 12;
constexpr std::size_t kMaxNumberedObstacles = 40;
constexpr std::size_t kMaxLevelObstaclesDrawn = 500;

// The colours are Okabe and Ito's, which stay apart for the colour-blind.
constexpr char kStyle[] = R"(<style>
text { font: 12px sans-serif; fill: #333 }
.title { font: bold 16px sans-serif } .heading { font-weight: bold }
.halo { stroke: #fff; stroke-width: 4; stroke-linejoin: round; paint-order: stroke }
.middle { text-anchor: middle } .end { text-anchor: end }
polyline { fill: none; stroke-width: 2; stroke-linejoin: round }
.frame { fill: none; stroke: #777 } .grid { stroke: #000; stroke-opacity: 0.08 }
.ground { fill: #e4dcc8 } .terrain { fill: #a08f66 }
.cover { fill: #888; fill-opacity: 0.6; stroke: #555; stroke-width: 1.5 }
.aside { fill: #888; fill-opacity: 0.15; stroke: #bbb }
.moved { fill: none; stroke: #555; stroke-dasharray: 3 3 }
.level { fill: none; stroke: #444; stroke-width: 2; stroke-linecap: round }
.history { stroke: #009e73; stroke-width: 1; stroke-opacity: 0.6 }
.route { stroke: #009e73; stroke-dasharray: 2 4 } .target-path { stroke: #009e73 }
.beyond { stroke: #d55e00; stroke-width: 1; stroke-dasharray: 2 4 }
.ruled-out { stroke: #d55e00; stroke-dasharray: 7 4 }
.best-aim { stroke: #56b4e9; stroke-dasharray: 7 4 }
.near-miss { stroke: #e69f00 } .shot { stroke: #0072b2 }
.shooter { fill: #222 } .target { fill: #fff; fill-opacity: 0.6; stroke: #009e73; stroke-width: 2 }
.arrived { fill: #009e73; fill-opacity: 0.75 } .impact { stroke: #d55e00; stroke-width: 2.5 }
.bounce { fill: #fff; stroke: #0072b2; stroke-width: 1.5 }
.burst { fill: #e69f00; fill-opacity: 0.3; stroke: #e69f00 }
</style>
)";

enum class Symbol { kLine, kArea, kDot, kCross, kDiamond };

struct Look {
  const char* name;
  Symbol symbol;
  const char* meaning;
};

// The first are in the order of Role.
constexpr Look kLooks[] = {
    {"history", Symbol::kLine, "history"},
    {"route", Symbol::kLine, "route"},
    {"target-path", Symbol::kLine, "present course"},
    {"beyond", Symbol::kLine, "not flown"},
    {"ruled-out", Symbol::kLine, "ruled out"},
    {"best-aim", Symbol::kLine, "best aim"},
    {"near-miss", Symbol::kLine, "near miss"},
    {"shot", Symbol::kLine, "shot"},
    {"shooter", Symbol::kDot, "shooter"},
    {"target", Symbol::kDot, "target now"},
    {"arrived", Symbol::kDot, "target on arrival"},
    {"impact", Symbol::kCross, "impact"},
    {"bounce", Symbol::kDiamond, "bounce"},
    {"burst", Symbol::kDot, "burst and its reach"},
    {"ground", Symbol::kArea, "ground"},
    {"terrain", Symbol::kArea, "terrain"},
    {"level", Symbol::kLine, "level, cut"},
    {"cover", Symbol::kArea, "obstacle"},
    {"aside", Symbol::kArea, "beside the shots"},
    {"moved", Symbol::kArea, "obstacle on arrival"},
};

std::string Text(const char* look, Point at, const std::string& text) {
  return StrFormat("<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">%s</text>\n", look, at.x, at.y, text);
}

std::string Rectangle(const char* look, Point corner, double width, double height) {
  return StrFormat("<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>\n",
                   look, corner.x, corner.y, width, height);
}

std::string DotMark(const char* look, Point at, Point radii = {}) {
  return StrFormat("<ellipse class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" rx=\"%.1f\" ry=\"%.1f\"/>\n",
                   look, at.x, at.y, std::max(radii.x, 4.5), std::max(radii.y, 4.5));
}

std::string CrossMark(Point at) {
  return StrFormat("<path class=\"impact\" d=\"M%.1f %.1fm-5 -5l10 10m0 -10l-10 10\"/>\n", at.x,
                   at.y);
}

std::string DiamondMark(Point at) {
  return StrFormat("<path class=\"bounce\" d=\"M%.1f %.1fm0 -4l4 4l-4 4l-4 -4z\"/>\n", at.x, at.y);
}

// `element` is polyline or polygon. Leaves out points within half a pixel of the one before.
std::string Figure(const char* element, const char* look, const std::vector<Point>& points) {
  std::string text = StrFormat("<%s class=\"%s\" points=\"", element, look);
  const Point* last = nullptr;
  for (const Point& point : points) {
    if (last != nullptr && &point != &points.back() &&
        std::hypot(point.x - last->x, point.y - last->y) < 0.5) {
      continue;
    }
    StrAppendFormat(&text, "%s%.1f,%.1f", last == nullptr ? "" : " ", point.x, point.y);
    last = &point;
  }
  return text + "\"/>\n";
}

// One view, in pixels from its top left corner.
class Panel {
 public:
  Panel(const Scene& scene, const Layout& layout, bool side)
      : scene_(scene),
        layout_(layout),
        side_(side),
        x_(layout.along),
        y_(side ? layout.up : layout.across),
        view_{x_.direction, y_.direction},
        relief_(scene.world, scene.level, layout.up.direction) {}

  double height() const { return y_.pixels; }

  std::string Draw(double top) const {
    std::string heading = side_ ? "Side view" : "Top view";
    if (y_.stretch != 1) StrAppend(&heading, ", stretched ", y_.stretch, " times up the page");
    // The inner svg element cuts off what lies outside the view.
    return absl::StrCat(StrFormat("<g id=\"%s\" transform=\"translate(%g %g)\">\n",
                                  side_ ? "side" : "top", kLeft, top),
                        Text("heading", {0, -8}, heading),
                        StrFormat("<svg width=\"%g\" height=\"%g\">\n", x_.pixels, y_.pixels),
                        side_ ? Section() : ReliefMap(), Meshes(), Obstacles(), Lines(), Marks(),
                        "</svg>\n", Axes(), "</g>\n");
  }

 private:
  Point ToPixels(Point p) const {
    return {std::clamp(x_.PixelsFromLow(p.x), -kFarthest, kFarthest),
            std::clamp(y_.pixels - y_.PixelsFromLow(p.y), -kFarthest, kFarthest)};
  }
  Point Place(const Vec3& v) const { return ToPixels(view_.Project(v)); }
  double LengthAt(double pixel) const { return x_.range.low + x_.range.size() * pixel / x_.pixels; }

  std::string Axes() const {
    // Adding 0 turns -0 into 0.
    const auto number = [](double value) { return StrFormat("%.12g", value + 0); };
    std::string text;
    for (const double tick : x_.Ticks(55)) {
      const double x = ToPixels({tick, 0}).x;
      StrAppendFormat(&text, "<path class=\"grid\" d=\"M%.1f 0v%g\"/>\n", x, y_.pixels);
      text += Text("middle", {x, y_.pixels + 16}, number(tick * x_.Sign()));
    }
    for (const double tick : y_.Ticks(22)) {
      const double y = ToPixels({0, tick}).y;
      StrAppendFormat(&text, "<path class=\"grid\" d=\"M0 %.1fh%g\"/>\n", y, x_.pixels);
      text += Text("end", {-6, y + 4}, number(tick * y_.Sign()));
    }
    return absl::StrCat(text, Rectangle("frame", {}, x_.pixels, y_.pixels),
                        Text("heading middle", {x_.pixels / 2, y_.pixels + 34}, x_.Name()),
                        "<g transform=\"rotate(-90)\">",
                        Text("heading middle", {-y_.pixels / 2, 22 - kLeft}, y_.Name()), "</g>\n");
  }

  // The terrain and the ground, cut along the line of fire.
  std::string Section() const {
    std::string text;
    const double bottom = y_.pixels + 1;
    std::vector<Point> surface;
    for (int x = 0; x <= x_.pixels && !relief_.empty(); ++x) {
      const auto height = relief_.HeightAt(layout_.OnLineOfFire(LengthAt(x)));
      if (height) surface.push_back(ToPixels({LengthAt(x), *height}));
      if (surface.empty() || (height && x < x_.pixels)) continue;
      for (Point& point : surface) point.y = std::min(point.y, bottom);
      surface.insert(surface.end(), {{surface.back().x, bottom}, {surface[0].x, bottom}});
      text += Figure("polygon", "terrain", surface);
      surface.clear();
    }
    if (scene_.world.ground_height) {
      const double y = ToPixels({0, *scene_.world.ground_height}).y;
      if (y < bottom) text += Rectangle("ground", {0, y}, x_.pixels, bottom - y);
    }
    return text;
  }

  // The terrain from above: the higher, the darker.
  std::string ReliefMap() const {
    if (relief_.empty()) return "";
    std::vector<std::vector<std::optional<double>>> rows;
    Range heights;
    for (int row = 0; row * kReliefCell < y_.pixels; ++row) {
      const double across = y_.range.high - y_.range.size() * (row + 0.5) * kReliefCell / y_.pixels;
      rows.emplace_back();
      for (int column = 0; column * kReliefCell < x_.pixels; ++column) {
        const double along = LengthAt((column + 0.5) * kReliefCell);
        rows.back().push_back(relief_.HeightAt(view_.right * along + view_.top * across));
        if (rows.back().back()) heights.Include(*rows.back().back());
      }
    }
    const auto shade = [&](const std::optional<double>& height) {
      if (!height) return 0L;
      const double share = (*height - heights.low) / std::max(heights.size(), 1e-9);
      return 2 + std::lround(share * (kReliefShades - 2));
    };
    std::vector<std::string> paths(kReliefShades + 1);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const auto& cells = rows[row];
      for (std::size_t start = 0, end = 0; start < cells.size(); start = end) {
        while (end < cells.size() && shade(cells[end]) == shade(cells[start])) ++end;
        const double width = (end - start) * kReliefCell;
        StrAppendFormat(&paths[shade(cells[start])], "M%g %gh%gv%gh%gz", start * kReliefCell,
                        row * kReliefCell, width, kReliefCell, -width);
      }
    }
    std::string text;
    for (int i = 1; i <= kReliefShades; ++i) {
      if (paths[i].empty()) continue;
      StrAppendFormat(&text, "<path class=\"terrain\" fill-opacity=\"%.2f\" d=\"%s\"/>\n",
                      0.9 * i / kReliefShades, paths[i]);
    }
    return text;
  }

  std::string Meshes() const {
    SparsePath path(x_.pixels, y_.pixels);
    const auto cut = side_ ? CutUpright : CutAlongArc;
    cut(scene_, layout_, [&](const Vec3& a, const Vec3& b) { path.Add(Place(a), Place(b)); });
    return path.data().empty() ? "" : StrFormat("<path class=\"level\" d=\"%s\"/>\n", path.data());
  }

  // From the side, an obstacle beside the shots would seem to be in their way.
  bool IsAside(const Obstacle& obstacle, const View& from_behind, const Range& shots) const {
    Range range;
    for (const double time : {0.0, scene_.arrival_time}) {
      for (const Point& point : Outline(obstacle, time, from_behind)) range.Include(point.x);
    }
    return side_ && !range.Meets(shots);
  }

  std::string Obstacles() const {
    const View from_behind = {Cross(layout_.line_of_fire, layout_.up.direction),
                              layout_.up.direction};
    Range shots;
    shots.Include(from_behind.Project(scene_.shooter).x);
    for (const Vec3& point : scene_.impacts) shots.Include(from_behind.Project(point).x);
    for (const Line& line : scene_.lines) {
      if (line.role < Role::kBeyondCover) continue;
      for (const Vec3& point : line.points) shots.Include(from_behind.Project(point).x);
    }

    const auto look = [&](const Obstacle& obstacle) {
      return IsAside(obstacle, from_behind, shots) ? "aside" : "cover";
    };
    std::string text;
    const std::vector<Obstacle>& fixed = scene_.level.obstacles;
    for (const std::size_t i : NearestObstacles(fixed, scene_.main_arc, kMaxLevelObstaclesDrawn)) {
      const bool numbered = fixed.size() <= kMaxNumberedObstacles;
      text += Shape(fixed[i], look(fixed[i]), 0, numbered ? absl::StrCat("level ", i) : "");
    }
    const std::vector<Obstacle>& obstacles = scene_.world.obstacles;
    for (std::size_t i = 0; i < obstacles.size(); ++i) {
      const bool numbered = obstacles.size() <= kMaxNumberedObstacles;
      text += Shape(obstacles[i], look(obstacles[i]), 0, numbered ? absl::StrCat(i) : "");
      if (obstacles[i].velocity * scene_.arrival_time == Vec3{}) continue;
      text += Shape(obstacles[i], "moved", scene_.arrival_time, "");
    }
    return text;
  }

  std::string Shape(const Obstacle& obstacle, const char* look, double time,
                    const std::string& label) const {
    std::vector<Point> outline = Outline(obstacle, time, view_);
    Range xs, ys;
    for (Point& point : outline) {
      point = ToPixels(point);
      xs.Include(point.x);
      ys.Include(point.y);
    }
    if (!xs.Meets({0, x_.pixels}) || !ys.Meets({0, y_.pixels})) return "";
    return Figure("polygon", look, outline) +
           (label.empty() ? "" : Text("middle", {xs.middle(), std::max(ys.low - 4, 14.0)}, label));
  }

  std::string Lines() const {
    std::string text;
    for (const Line& line : scene_.lines) {
      std::vector<Point> points;
      points.reserve(line.points.size());
      for (const Vec3& point : line.points) points.push_back(Place(point));
      text += Figure("polyline", kLooks[static_cast<int>(line.role)].name, points);
      if (!side_ || line.label.empty()) continue;
      const Point highest = *std::ranges::min_element(points, {}, &Point::y);
      text += Text("middle halo", {highest.x, highest.y - 8}, line.label);
    }
    return text;
  }

  Point RadiiOf(double radius) const {
    const double pixels = radius * x_.pixels / x_.range.size();
    return {pixels, pixels * y_.stretch};
  }

  std::string Marks() const {
    std::string text;
    for (const Vec3& burst : scene_.bursts) {
      text += DotMark("burst", Place(burst), RadiiOf(scene_.blast_radius));
    }
    for (const Vec3& bounce : scene_.bounces) text += DiamondMark(Place(bounce));
    if (const auto& target = scene_.target) {
      const Point radii = RadiiOf(target->radius);
      text += DotMark("target", Place(target->position), radii);
      if (scene_.target_on_arrival != target->position) {
        text += DotMark("arrived", Place(scene_.target_on_arrival), radii);
      }
    }
    for (const Vec3& impact : scene_.impacts) text += CrossMark(Place(impact));
    return text + DotMark("shooter", Place(scene_.shooter));
  }

  const Scene& scene_;
  const Layout& layout_;
  bool side_;
  const Axis& x_;
  const Axis& y_;
  View view_;
  Relief relief_;
};

// Explains each look that `views` uses. Moves *y to its last line.
std::string Key(const std::string& views, double* y) {
  std::string text = "<g id=\"key\">\n";
  double x = kLeft;
  for (const auto& [name, symbol, meaning] : kLooks) {
    if (!absl::StrContains(views, absl::StrCat("class=\"", name, "\""))) continue;
    const double width = 48 + 6.5 * absl::string_view(meaning).size();
    if (x + width > kPageWidth) {
      x = kLeft;
      *y += 22;
    }
    if (symbol == Symbol::kLine) text += Figure("polyline", name, {{x, *y}, {x + 24, *y}});
    if (symbol == Symbol::kArea) text += Rectangle(name, {x + 8, *y - 6}, 16, 12);
    if (symbol == Symbol::kDot) text += DotMark(name, {x + 18, *y});
    if (symbol == Symbol::kCross) text += CrossMark({x + 18, *y});
    if (symbol == Symbol::kDiamond) text += DiamondMark({x + 18, *y});
    text += Text("key", {x + 30, *y + 4}, meaning);
    x += width;
  }
  return text + "</g>\n";
}

}  // namespace

std::string Svg(const Scene& scene, const std::string& title) {
  const Layout layout = LayOut(scene);
  std::string views;
  double y = 36;
  for (const bool side : {true, false}) {
    const Panel panel(scene, layout, side);
    views += panel.Draw(y + kAboveView);
    y += kAboveView + panel.height() + kBelowView;
  }
  y += 14;
  const std::string key = Key(views, &y);
  return absl::StrCat(
      StrFormat("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%1$g\" height=\"%2$g\" "
                "viewBox=\"0 0 %1$g %2$g\">\n<title>%3$s</title>\n",
                kPageWidth, y + 22, title),
      kStyle, "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n",
      Text("title", {kLeft, 26}, title), views, key, "</svg>\n");
}

}  // namespace vorhalt::plot
