#include "client/cli/plot/layout.h"

#include <absl/strings/str_format.h>

#include <array>
#include <cmath>

#include "client/cli/plot/section.h"
#include "client/cli/plot/vector.h"

namespace vorhalt::plot {
namespace {

constexpr std::array<Vec3, 3> kWorldAxes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

// In pixels.
constexpr double kMinViewHeight = 130;
constexpr double kMaxViewHeight = 440;
constexpr double kPadding = 26;
// A curve that would bend by less than the first is stretched to about the second.
constexpr double kFlatCurve = 16;
constexpr double kStretchedCurve = 100;

// The largest of 1, 2 and 5 times a power of ten that is at most `value`.
double RoundDown(double value) {
  const double power = std::pow(10, std::floor(std::log10(value)));
  for (const double digit : {5, 2}) {
    if (digit * power <= value) return digit * power;
  }
  return power;
}

// World::up with its default, as a unit vector.
Vec3 UpOf(const World& world) {
  const Vec3 up = world.up.value_or(-world.gravity.value_or(Vec3{}));
  return up == Vec3{} ? Vec3{0, 1, 0} : Normalized(up);
}

Vec3 NearestLevelAxis(const Vec3& direction, const Vec3& up) {
  Vec3 nearest;
  double best = -1;
  for (const Vec3& axis : kWorldAxes) {
    if (std::abs(Dot(axis, up)) > 0.7) continue;
    const Vec3 level = Normalized(Perpendicular(axis, up));
    if (const double share = std::abs(Dot(level, direction)); share > best) {
      best = share;
      nearest = level;
    }
  }
  return nearest;
}

void Include(const Vec3& point, double radius, Layout& layout) {
  for (Axis* axis : {&layout.along, &layout.up, &layout.across}) {
    axis->range.Include(Dot(point, axis->direction) - radius);
    axis->range.Include(Dot(point, axis->direction) + radius);
  }
}

// Takes in the cover that is near the shots. What reaches far beyond them is cut off.
void IncludeCover(const Scene& scene, Layout& layout) {
  const Layout shots = layout;
  const double margin =
      std::max({shots.along.range.size(), shots.up.range.size(), shots.across.range.size()}) / 4;
  const auto near = [&](const Axis& axis, const Range& range) {
    return range.Meets({axis.range.low - margin, axis.range.high + margin});
  };
  const auto include = [&](Axis Layout::*axis, double length) {
    if (near(shots.*axis, {length, length})) (layout.*axis).range.Include(length);
  };
  if (scene.world.ground_height) include(&Layout::up, *scene.world.ground_height);

  const auto include_obstacle = [&](const Obstacle& obstacle) {
    Range along, up, across;
    for (const Point& p : Outline(obstacle, 0, {shots.along.direction, shots.up.direction})) {
      along.Include(p.x);
      up.Include(p.y);
    }
    for (const Point& p : Outline(obstacle, 0, {shots.along.direction, shots.across.direction})) {
      across.Include(p.y);
    }
    if (!near(shots.along, along) || !near(shots.up, up) || !near(shots.across, across)) return;
    for (const auto& [axis, range] :
         {std::pair(&Layout::along, along), {&Layout::up, up}, {&Layout::across, across}}) {
      include(axis, range.low);
      include(axis, range.high);
    }
  };
  std::ranges::for_each(scene.world.obstacles, include_obstacle);
  std::ranges::for_each(scene.level.obstacles, include_obstacle);

  CutUpright(scene, shots, [&](const Vec3& a, const Vec3& b) {
    Range along;
    for (const Vec3& end : {a, b}) along.Include(Dot(end, shots.along.direction));
    if (!along.Meets(shots.along.range)) return;
    for (const Vec3& end : {a, b}) include(&Layout::up, Dot(end, shots.up.direction));
  });
  // A shot along an axis has no width, and would show nothing of the rooms around it.
  if (!scene.level.meshes.empty()) {
    layout.across.range.Include(shots.across.range.middle() - margin / 2);
    layout.across.range.Include(shots.across.range.middle() + margin / 2);
  }

  const Relief relief(scene.world, scene.level, shots.up.direction);
  for (int i = 0; i <= kViewWidth; ++i) {
    const double length = shots.along.range.low + shots.along.range.size() * i / kViewWidth;
    if (const auto height = relief.HeightAt(shots.OnLineOfFire(length))) {
      include(&Layout::up, *height);
    }
  }
}

// Widens the range evenly until it fills the pixels.
void Fill(double pixels, double pixels_a_length, Axis& axis) {
  const double half = pixels / pixels_a_length / 2;
  axis.range = {axis.range.middle() - half, axis.range.middle() + half};
  axis.pixels = pixels;
}

// `curves` is the range of the shots and the target's path alone.
void FitHeight(const Range& curves, double scale, Axis& axis) {
  // Less than a hundredth of a pixel is a straight line with rounding errors.
  if (const double bend = curves.size() * scale; bend > 0.01 && bend < kFlatCurve) {
    const double room = (kMaxViewHeight - 2 * kPadding) / (axis.range.size() * scale);
    axis.stretch = RoundDown(std::max(1.0, std::min(kStretchedCurve / bend, room)));
  }
  scale *= axis.stretch;
  Fill(std::ceil(std::max(axis.range.size() * scale + 2 * kPadding, kMinViewHeight)), scale, axis);
}

}  // namespace

std::string Axis::Name() const {
  for (int i = 0; i < 3; ++i) {
    if (kWorldAxes[i] == direction * Sign()) return {"xyz"[i]};
  }
  // Adding 0 turns -0 into 0.
  return absl::StrFormat("along %.3g,%.3g,%.3g", direction.x + 0, direction.y + 0, direction.z + 0);
}

double Axis::Sign() const { return std::ranges::count(kWorldAxes, -direction) > 0 ? -1 : 1; }

std::vector<double> Axis::Ticks(double pixels_apart) const {
  // Rounding down shortens a step by at most 2.5 times.
  const double step = RoundDown(2.5 * pixels_apart * range.size() / pixels);
  std::vector<double> ticks;
  const double first = std::ceil(range.low / step);
  for (int i = 0; i <= pixels && (first + i) * step <= range.high; ++i) {
    ticks.push_back((first + i) * step);
  }
  return ticks;
}

Vec3 Layout::OnLineOfFire(double length) const {
  const double ahead = length - Dot(shooter, along.direction);
  return shooter + line_of_fire * (ahead / Dot(line_of_fire, along.direction));
}

Layout LayOut(const Scene& scene) {
  const Vec3 up = UpOf(scene.world);
  const Vec3 ahead = Perpendicular(scene.arrival - scene.shooter, up);
  const Vec3 right = NearestLevelAxis(ahead, up);
  const bool vertical = !(std::abs(Dot(ahead, right)) > 1e-9 * std::abs(Dot(scene.arrival, up)));
  Layout layout = {
      {right}, {up}, {Cross(up, right)}, vertical ? right : Normalized(ahead), scene.shooter};

  Include(scene.shooter, 0, layout);
  for (const Line& line : scene.lines) {
    for (const Vec3& point : line.points) Include(point, 0, layout);
  }
  const Layout curves = layout;
  if (scene.target) {
    Include(scene.target->position, scene.target->radius, layout);
    Include(scene.target_on_arrival, scene.target->radius, layout);
  }
  for (const Vec3& burst : scene.bursts) Include(burst, scene.blast_radius, layout);
  IncludeCover(scene, layout);

  const double height = std::max(layout.up.range.size(), layout.across.range.size());
  double lengths_a_pixel = std::max(layout.along.range.size() / (kViewWidth - 2 * kPadding),
                                    height / (kMaxViewHeight - 2 * kPadding));
  // A scene that is a single point has no scale of its own.
  if (lengths_a_pixel < 1e-150) lengths_a_pixel = 0.01;
  // Far from the origin, doubles cannot tell finer ticks apart.
  const auto& [x, y, z] = scene.shooter;
  lengths_a_pixel = std::max(lengths_a_pixel, 1e-11 * (std::abs(x) + std::abs(y) + std::abs(z)));
  Fill(kViewWidth, 1 / lengths_a_pixel, layout.along);
  FitHeight(curves.up.range, 1 / lengths_a_pixel, layout.up);
  FitHeight(curves.across.range, 1 / lengths_a_pixel, layout.across);
  return layout;
}

}  // namespace vorhalt::plot
