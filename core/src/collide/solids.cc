#include "collide/solids.h"

#include <cmath>
#include <variant>

#include "collide/sphere_impact.h"

namespace vorhalt::internal {

Solids::Solids(const std::vector<Obstacle>& obstacles, int first_index) {
  std::vector<Bvh::Leaf> leaves;
  for (int index = 0; index < static_cast<int>(obstacles.size()); ++index) {
    const Obstacle& obstacle = obstacles[index];
    auto solid = std::visit([](const auto& shape) { return SolidOf(shape); }, obstacle.shape);
    if (!solid) continue;
    solid->obstacle = first_index + index;
    solid->velocity = obstacle.velocity;
    solid->is_rectangle = std::holds_alternative<Box>(obstacle.shape) && solid->center.z == 0 &&
                          solid->axes.z.x == 0 && solid->axes.z.y == 0;
    solids_.push_back(*solid);
    leaves.push_back(LeafOf(*solid));
  }
  tree_ = Bvh(leaves);
}

// A rectangle has an inside only if its nearest face is never along z.
Vec3 Solids::Solid::HalfExtents(bool planar) const {
  const Vec3& half = body.half_extents;
  return {half.x, half.y, planar && is_rectangle ? SumOfSizes(half) : half.z};
}

std::optional<Solids::Solid> Solids::SolidOf(const Sphere& sphere) {
  return Solid{.center = sphere.center, .body = {.radius = sphere.radius}};
}

std::optional<Solids::Solid> Solids::SolidOf(const Box& box) {
  return Solid{.center = box.center, .axes = RotationOf(box.rotation), .body = {box.half_extents}};
}

std::optional<Solids::Solid> Solids::SolidOf(const Capsule& capsule) {
  const Vec3 half = (capsule.end - capsule.start) / 2;
  return Solid{.center = capsule.start + half,
               .axes = AxesAbout(Unit(half)),
               .body = {.half_extents = {0, 0, Length(half)}, .radius = capsule.radius}};
}

Bvh::Leaf Solids::LeafOf(const Solid& solid) {
  const Vec3& half = solid.body.half_extents;
  const double padding =
      Bvh::kPadding * (SumOfSizes(solid.center) + SumOfSizes(half) + solid.body.radius);
  Bvh::Leaf leaf = {solid.center};
  for (int axis = 0; axis < 3; ++axis) {
    const double reach = std::abs(Component(solid.axes.x, axis)) * half.x +
                         std::abs(Component(solid.axes.y, axis)) * half.y +
                         std::abs(Component(solid.axes.z, axis)) * half.z + solid.body.radius +
                         padding;
    const double center = Component(solid.center, axis);
    const double rate = Component(solid.velocity, axis);
    leaf.bounds[axis] = {center - reach, center + reach, rate, rate};
  }
  return leaf;
}

void Solids::CollideSolid(const Solid& solid, const SweptSphere& swept, Contact& first,
                          Budget& budget) {
  const Vec3 center = (solid.center - swept.origin) + solid.velocity * swept.clock;
  const Vec3 half = solid.HalfExtents(swept.planar);
  const double size = SumOfSizes(half) + solid.body.radius + swept.radius;
  const double skin = SkinFor(SumOfSizes(center) + SumOfSizes(swept.motion.position) + size,
                              SumOfSizes(swept.origin));
  const LocalSweep local = {swept.motion.RelativeTo({center, solid.velocity}).Along(solid.axes),
                            solid.axes, solid.body.radius, skin};
  const auto separation_of = [&](const Motion& now) { return SeparationOf(half, now, skin); };
  if (auto contact = FindContact(separation_of, swept, local, budget)) {
    contact->obstacle = solid.obstacle;
    contact->surface_velocity = solid.velocity;
    contact->scale = SumOfSizes(solid.center) + size;
    first.KeepFirst(*contact);
  }
}

template <typename Visit>
void Solids::Search(const SweptSphere& swept, const Contact& first, Budget& budget,
                    const Visit& visit) const {
  if (solids_.empty()) return;
  Motion motion = swept.motion;
  motion.position = motion.position + swept.origin;
  tree_.Search(swept, motion, first, budget, [&](int index) {
    const Solid& solid = solids_[index];
    if (!swept.Ignores(solid.obstacle) && (swept.meets_moving || solid.velocity == Vec3{}))
      visit(solid);
  });
}

void Solids::Collide(const SweptSphere& swept, Contact& first, Budget& budget) const {
  Search(swept, first, budget,
         [&](const Solid& solid) { CollideSolid(solid, swept, first, budget); });
}

void Solids::FindNearest(const SweptSphere& sphere, double slack, Separation& nearest,
                         Budget& budget) const {
  Search(sphere, {}, budget, [&](const Solid& solid) {
    const Vec3 center = (solid.center - sphere.origin) + solid.velocity * sphere.clock;
    const Motion local = sphere.motion.RelativeTo({center}).Along(solid.axes);
    // A point on the wrong side of a thin box is twice its distance from being nearest the other.
    const Separation bare =
        SeparationOf(solid.HalfExtents(sphere.planar), local, 2 * slack + kTiny);
    nearest.KeepNearer({bare.distance - solid.body.radius, solid.axes.Times(bare.normal)});
  });
}

}  // namespace vorhalt::internal
