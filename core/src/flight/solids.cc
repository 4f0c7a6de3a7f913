#include "flight/solids.h"

#include <cmath>
#include <variant>

namespace vorhalt::internal {

Solids::Solids(const World& world) {
  std::vector<BoxTree::Leaf> leaves;
  for (int index = 0; index < static_cast<int>(world.obstacles.size()); ++index) {
    const Obstacle& obstacle = world.obstacles[index];
    Solid solid = {.obstacle = index, .velocity = obstacle.velocity};
    if (const auto* sphere = std::get_if<Sphere>(&obstacle.shape)) {
      solid.center = sphere->center;
      solid.body.radius = sphere->radius;
    } else if (const auto* box = std::get_if<Box>(&obstacle.shape)) {
      solid.center = box->center;
      solid.axes = RotationOf(box->rotation);
      solid.body.half_extents = box->half_extents;
      // A rectangle has an inside only if its nearest face is never along z.
      if (world.planar) solid.body.half_extents.z = SumOfSizes(box->half_extents);
    } else if (const auto* capsule = std::get_if<Capsule>(&obstacle.shape)) {
      const Vec3 half = (capsule->end - capsule->start) / 2;
      solid.center = capsule->start + half;
      solid.axes = AxesAbout(Unit(half));
      solid.body = {.half_extents = {0, 0, Length(half)}, .radius = capsule->radius};
    } else {
      continue;
    }
    solids_.push_back(solid);
    leaves.push_back(LeafOf(solid));
  }
  tree_ = BoxTree(leaves);
}

BoxTree::Leaf Solids::LeafOf(const Solid& solid) {
  const Vec3& half = solid.body.half_extents;
  const double padding =
      BoxTree::kPadding * (SumOfSizes(solid.center) + SumOfSizes(half) + solid.body.radius);
  BoxTree::Leaf leaf = {solid.center};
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

void Solids::MeetSolid(const Solid& solid, const Passage& passage, Contact& first, Work& work) {
  if (passage.Spares(solid.obstacle)) return;
  const Vec3 center = (solid.center - passage.origin) + solid.velocity * passage.clock;
  RoundedBox body = solid.body;
  body.radius += passage.radius;
  const double skin = SkinFor(SumOfSizes(center) + SumOfSizes(passage.motion.position) +
                                  SumOfSizes(body.half_extents) + body.radius,
                              SumOfSizes(passage.origin));
  const Motion local = passage.motion.RelativeTo({center, solid.velocity}).Along(solid.axes);
  if (const auto touch = FirstTouch(body, local, passage.duration, skin, work)) {
    first.KeepFirst({touch->time, solid.obstacle, solid.axes.Times(touch->normal), passage.radius,
                     solid.velocity});
  }
}

void Solids::Meet(const Passage& passage, Contact& first, Work& work) const {
  if (solids_.empty()) return;
  Motion motion = passage.motion;
  motion.position = motion.position + passage.origin;
  tree_.Search(passage, motion, first, work,
               [&](int solid) { MeetSolid(solids_[solid], passage, first, work); });
}

}  // namespace vorhalt::internal
