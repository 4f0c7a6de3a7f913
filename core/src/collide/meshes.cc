#include "collide/meshes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>

#include "collide/sphere_impact.h"
#include "collide/triangle.h"

namespace vorhalt::internal {
namespace {

// For ruling a triangle out by its planes.
constexpr int kFaceWork = 2;
// The tree and the planes reach this many skins farther than the exact test, so that it never
// starts in a contact that began before.
constexpr double kSkinsOfMargin = 16;

Vec3 MeanVertexOf(const std::vector<Mesh>& meshes) {
  Vec3 sum;
  double count = 0;
  for (const Mesh& mesh : meshes) {
    for (std::size_t i = 0; i < mesh.vertices.size(); i += 3) {
      sum = sum + mesh.origin + Vec3{mesh.vertices[i], mesh.vertices[i + 1], mesh.vertices[i + 2]};
      ++count;
    }
  }
  return sum / std::max(count, 1.0);
}

// Trims `span` to where the path is within `reach` of the triangle's plane, and of the three planes
// that stand on its edges. Says whether anything is left.
bool KeepNearPlanes(const Triangle& triangle, const Vec3& normal, const Motion& path, double reach,
                    Span& span) {
  const Parabola height = path.Along(normal);
  if (!span.KeepWhereNotAbove(height.Minus(reach)) ||
      !span.KeepWhereNotAbove(height.Negated().Minus(reach))) {
    return false;
  }
  for (int i = 0; i < 3; ++i) {
    const Vec3& from = triangle.corners[i];
    const Vec3 outward = Cross(triangle.corners[(i + 1) % 3] - from, normal);
    const double level = Dot(from, outward) + reach * Length(outward);
    if (!span.KeepWhereNotAbove(path.Along(outward).Minus(level))) return false;
  }
  return true;
}

// Whether the square of `height` is over `limit` all through `span`. It is off its chord by at most
// bend duration^2 / 4.
bool StaysBeyond(const Parabola& height, double limit, const Span& span) {
  const double first = height.At(span.from);
  const double last = height.At(span.to);
  const double sag = height.bend * Square(span.to - span.from) / 4;
  const double gap = std::max(std::min(first, last) - std::max(sag, 0.0),
                              std::min(sag, 0.0) - std::max(first, last));
  return gap * std::abs(gap) > limit;
}

// A time by which anything that stays within `doubt` of the path has passed through the triangle,
// whose first corner is the origin. For that the path has to go from `doubt` on one side to `doubt`
// on the other, and meanwhile stay as far inside each edge.
std::optional<double> TimeOfCrossing(const Triangle& triangle, const Vec3& area, const Motion& path,
                                     double doubt, const Span& span) {
  Parabola height = path.Along(area).From(span.from);
  if (height.value < 0) height = height.Negated();
  const double wait = height.FirstFall();
  const double time = span.from + wait;
  if (!(time <= span.to)) return std::nullopt;
  const double size = Length(area);
  const double closing = -height.SlopeAt(wait);
  // Twice what a straight path would need, which allows for a bend of up to half the slope.
  const double lapse = 2 * doubt * size / (closing + kTiny);
  if (!(lapse <= time && 2 * std::abs(height.bend) * lapse < closing)) return std::nullopt;
  const Motion there = path.From(time);
  const double margin = Square((doubt + there.MostTravel(lapse)) * size);
  for (int i = 0; i < 3; ++i) {
    const Vec3 edge = triangle.corners[(i + 1) % 3] - triangle.corners[i];
    const double inside = Dot(Cross(edge, there.position - triangle.corners[i]), area);
    if (inside * std::abs(inside) <= margin * Dot(edge, edge)) return std::nullopt;
  }
  return time + lapse;
}

}  // namespace

struct Meshes::Pairing {
  Triangle triangle;
  Vec3 normal;
  Motion motion;
  double skin;
  // As Contact::scale.
  double scale;
};

Meshes::Face Meshes::FaceOf(const std::vector<Mesh>& meshes, int mesh, int triangle) {
  Face face = {.mesh = mesh, .triangle = triangle};
  for (std::size_t corner = 0; corner < 3; ++corner) {
    const std::size_t vertex = meshes[mesh].triangles[std::size_t{3} * triangle + corner];
    std::copy_n(&meshes[mesh].vertices[3 * vertex], 3, &face.corners[3 * corner]);
  }
  return face;
}

FloatBox Meshes::BoxOf(const Face& face) const {
  const Vec3 origin = origins_[face.mesh] - center_;
  const Vec3 first = face.Corner(0);
  const double size = SumOfSizes(face.Corner(1) - first) + SumOfSizes(face.Corner(2) - first);
  // This covers the part of a Pairing's skin that does not depend on the sphere.
  const double margin =
      2 * kSkinsOfMargin * SkinFor(size, SumOfSizes(origins_[face.mesh]) + SumOfSizes(first));
  FloatBox box;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] =
        std::minmax({face.corners[axis], face.corners[3 + axis], face.corners[6 + axis]});
    const double from = Component(origin, axis) + low - margin;
    const double to = Component(origin, axis) + high + margin;
    // Rounded outwards.
    box.low[axis] = static_cast<float>(from - 0x1p-23 * std::abs(from));
    box.high[axis] = static_cast<float>(to + 0x1p-23 * std::abs(to));
  }
  return box;
}

Meshes::Meshes(const std::vector<Mesh>& meshes, const Budget& budget)
    : center_(MeanVertexOf(meshes)) {
  // An item's id counts the triangles of all meshes. This has the first id of each.
  std::vector<int> starts = {0};
  origins_.reserve(meshes.size());
  for (const Mesh& mesh : meshes) {
    origins_.push_back(mesh.origin);
    starts.push_back(starts.back() + static_cast<int>(mesh.triangles.size() / 3));
  }
  std::vector<WideBvh::Item> items;
  items.reserve(starts.back());
  for (int mesh = 0; mesh < static_cast<int>(meshes.size()); ++mesh) {
    for (int id = starts[mesh]; id < starts[mesh + 1]; ++id) {
      const Face face = FaceOf(meshes, mesh, id - starts[mesh]);
      if (Triangle{{face.Corner(0), face.Corner(1), face.Corner(2)}}.Area() == Vec3{}) continue;
      items.push_back({BoxOf(face), static_cast<std::uint32_t>(id)});
    }
  }
  tree_ = WideBvh(items, budget);
  if (budget.cancelled()) return;
  faces_.reserve(items.size());
  for (const WideBvh::Item& item : items) {
    const auto id = static_cast<int>(item.id);
    const auto mesh = static_cast<int>(std::ranges::upper_bound(starts, id) - starts.begin()) - 1;
    const Face& face = faces_.emplace_back(FaceOf(meshes, mesh, id - starts[mesh]));
    scale_ = std::max(scale_, SumOfSizes(origins_[mesh]) + 3 * SumOfSizes(face.Corner(0)) +
                                  SumOfSizes(face.Corner(1)) + SumOfSizes(face.Corner(2)));
  }
}

// Differences of floats are all but exact in doubles, so even a sliver gets its true normal.
Meshes::Pairing Meshes::Pair(const Face& face, const SweptSphere& swept) const {
  const Vec3& origin = origins_[face.mesh];
  const Vec3 first = face.Corner(0);
  const Triangle triangle = {{Vec3{}, face.Corner(1) - first, face.Corner(2) - first}};
  Motion motion = swept.motion;
  motion.position = motion.position - ((origin - swept.origin) + first);
  const double size = SumOfSizes(triangle.corners[1]) + SumOfSizes(triangle.corners[2]);
  const double place = SumOfSizes(origin) + SumOfSizes(first);
  const double local =
      SumOfSizes(motion.position) + SumOfSizes(swept.motion.position) + size + swept.radius;
  return {triangle, Unit(Cross(triangle.corners[1], triangle.corners[2])), motion,
          SkinFor(local, SumOfSizes(swept.origin) + place), place + size};
}

Motion Meshes::PathOf(const SweptSphere& swept) const {
  Motion path = swept.motion;
  path.position = path.position + (swept.origin - center_);
  return path;
}

double Meshes::ReachOf(const SweptSphere& swept, double until) const {
  const double local =
      SumOfSizes(swept.motion.position) + swept.motion.MostTravel(until) + swept.radius;
  return swept.radius +
         2 * kSkinsOfMargin * SkinFor(local, SumOfSizes(swept.origin) + SumOfSizes(center_));
}

template <typename Visit>
void Meshes::Search(const SweptSphere& swept, const double& until, Budget& budget,
                    const Visit& visit) const {
  tree_.Search(PathOf(swept), ReachOf(swept, until), until, budget,
               [&](std::uint32_t i, const Span& span) {
                 budget.Spend(kFaceWork);
                 visit(faces_[i], span);
               });
}

std::optional<Contact> Meshes::ContactWith(const Pairing& pair, const SweptSphere& swept, Span span,
                                           Budget& budget) {
  // Trimming a long span rounds by a share of the whole way.
  const double reach =
      swept.radius + kSkinsOfMargin * pair.skin + 1e-14 * pair.motion.MostTravel(span.to);
  if (span.from > span.to || !KeepNearPlanes(pair.triangle, pair.normal, pair.motion, reach, span))
    return std::nullopt;
  const auto separation_of = [&](const Motion& now) {
    return SeparationFromSheet(pair.triangle, pair.normal, now, pair.skin);
  };
  const LocalSweep local = {.motion = pair.motion, .skin = pair.skin, .from = span.from};
  return FindContact(separation_of, swept, local, budget);
}

void Meshes::Collide(const SweptSphere& swept, Contact& first, Budget& budget) const {
  double until = std::min(swept.duration, first.time);
  Search(swept, until, budget, [&](const Face& face, const Span& span) {
    const Pairing pair = Pair(face, swept);
    std::optional<Contact> contact =
        ContactWith(pair, swept, {span.from, std::min(span.to, until)}, budget);
    if (!contact) return;
    if (swept.radius == 0) {
      // A point strikes the face, even on its very edge.
      const bool from_behind = Dot(pair.motion.VelocityAt(contact->time), pair.normal) > 0;
      contact->normal = from_behind ? -pair.normal : pair.normal;
    }
    contact->obstacle = kFirstLevelMesh + face.mesh;
    contact->triangle = face.triangle;
    contact->scale = pair.scale;
    first.KeepFirst(*contact);
    until = std::min(until, first.time);
  });
}

// Most triangles are plainly missed or plainly crossed. The others wait, since a crossing makes
// their closer look needless.
Meshes::Encounter Meshes::Screen(const SweptSphere& swept, const std::optional<Ball>& ball,
                                 Budget& budget) const {
  Encounter met;
  struct Waiting {
    const Face* face;
    double from;
    double to;
  };
  std::array<Waiting, 32> waiting;
  std::size_t count = 0;
  const auto look_closer = [&] {
    for (const auto& [face, from, to] : std::span(waiting).first(std::exchange(count, 0))) {
      const Pairing pair = Pair(*face, swept);
      const std::optional<Contact> near = ContactWith(pair, swept, {from, to}, budget);
      if (!near) continue;
      met.near = std::min(met.near, near->time);
      if (!ball || ball->core <= 0 || met.strike < kInfinity) continue;
      SweptSphere core = swept;
      core.radius = ball->core;
      if (const auto strike = ContactWith(pair, core, {from, to}, budget))
        met.strike = strike->time;
    }
  };
  const double reach = ReachOf(swept, swept.duration);
  const auto visit = [&](std::uint32_t i, const Span& span) {
    budget.Spend(kFaceWork);
    const Face& face = faces_[i];
    const Vec3 first = face.Corner(0);
    const Triangle triangle = {{Vec3{}, face.Corner(1) - first, face.Corner(2) - first}};
    Motion motion = swept.motion;
    motion.position = motion.position - ((origins_[face.mesh] - swept.origin) + first);
    const Vec3 area = Cross(triangle.corners[1], triangle.corners[2]);
    const Parabola height = motion.Along(area);
    if (StaysBeyond(height, Square(reach) * Dot(area, area), span)) return true;
    const std::optional<double> crossing =
        ball ? TimeOfCrossing(triangle, area, motion, ball->doubt, span) : std::nullopt;
    if (crossing && *crossing < swept.duration) {
      met = {0, *crossing, true};
      return false;
    }
    if (count == waiting.size()) look_closer();
    waiting[count++] = {&face, span.from, span.to};
    return true;
  };
  tree_.SearchAny(PathOf(swept), reach, swept.duration, budget, std::cref(visit));
  if (!met.crosses) look_closer();
  return met;
}

void Meshes::FindNearest(const SweptSphere& sphere, double slack, Separation& nearest,
                         Budget& budget) const {
  Search(sphere, 0, budget, [&](const Face& face, const Span& /*span*/) {
    const Pairing pair = Pair(face, sphere);
    nearest.KeepNearer(SeparationFromSheet(pair.triangle, pair.normal, pair.motion, slack + kTiny));
  });
}

}  // namespace vorhalt::internal
