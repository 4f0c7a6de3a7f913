#include "bounce/surroundings.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {
namespace {

// So short that no obstacle moves meanwhile.
constexpr double kInstant = 1e-12;
// For a question to the scene, besides what its trees count.
constexpr int kQueryWork = 6;

bool IsEndless(const Touch& support) { return support.contact.obstacle == kGroundIndex; }

}  // namespace

Surroundings::Surroundings(const Shot& shot, const Launch& launch, Budget& budget)
    : shot_(shot),
      launch_(launch),
      budget_(budget),
      tracer_(shot, launch, budget),
      pivot_(shot.PivotAt(launch.time).position),
      stride_(Length(shot.Velocity(launch)) + Length(shot.model.gravity) +
              shot.model.varying.thrust),
      least_radius_(1e-9 * stride_ +
                    256 * SkinFor(SumOfSizes(pivot_), SumOfSizes(shot.shooter.position))),
      radius_(std::max(shot.weapon.projectile.radius, least_radius_)) {}

bool Surroundings::TurnIntoPlane(Contact& contact) const {
  Vec3& normal = contact.normal;
  if (!shot_.scene.planar() || normal.z == 0) return true;
  if (std::abs(normal.x) + std::abs(normal.y) < 1e-6) return false;
  normal = Unit({normal.x, normal.y, 0});
  return true;
}

Ending Surroundings::EndingAt(const Touch& touch) const {
  const Contact& contact = touch.contact;
  const Vec3 point = shot_.InWorld(touch.center - contact.normal * contact.standoff, launch_.time);
  Impact impact = {touch.time, point, contact.normal};
  FlightEnd by = FlightEnd::kLevel;
  if (contact.obstacle >= kFirstLevelMesh) {
    impact.level_mesh = contact.obstacle - kFirstLevelMesh;
    impact.triangle = contact.triangle;
  } else if (contact.obstacle >= kFirstLevelObstacle) {
    impact.level_obstacle = contact.obstacle - kFirstLevelObstacle;
  } else if (contact.obstacle != kGroundIndex) {
    impact.obstacle = contact.obstacle;
    by = FlightEnd::kObstacle;
  } else {
    by = FlightEnd::kGround;
  }
  return {by, touch.time, impact};
}

bool Surroundings::IsAtTarget(const Touch& touch, const Flight& flight) const {
  const Vec3 point = touch.center - touch.contact.normal * touch.contact.standoff;
  return Length(tracer_.NearestPartOfTarget(point, touch.time) - point) <=
         tracer_.ToleranceAt(flight, touch.time) + 4 * least_radius_;
}

double Surroundings::SkinAt(const Touch& touch) const {
  const double world = SumOfSizes(shot_.InWorld(touch.center, launch_.time));
  const double local = SumOfSizes(touch.center) + SumOfSizes(pivot_) + radius_;
  if (touch.contact.obstacle == kGroundIndex) return 8 * SkinFor(local, world);
  // What the obstacle's scale has beyond its place in the world is about its size.
  const double size = std::abs(touch.contact.scale - world);
  return std::max(least_radius_ / 8, 16 * SkinFor(local + size, world));
}

// As for the muzzle of a shot that does not bounce: docs/cover.md.
double Surroundings::RoundingAt(const Touch& touch) const {
  const double scale = SumOfSizes(shot_.InWorld(touch.center, launch_.time)) + touch.contact.scale;
  const double rounding = 0x1p-22 * scale;
  const double most = 3e-4 * stride_;
  return (rounding > 16 * most ? 0 : std::min(rounding, most)) + SkinAt(touch);
}

double Surroundings::HoverAt(const Touch& touch) const {
  // Seconds. A fall through the gap must end too softly to be a bounce.
  constexpr double kLongestFall = 4e-3;
  if (touch.contact.obstacle == kGroundIndex) return SkinAt(touch);
  const double pull = shot_.model.PullAtRest() + shot_.model.varying.thrust;
  return std::max(SkinAt(touch), std::min(RoundingAt(touch), pull * Square(kLongestFall) / 2));
}

SweptSphere Surroundings::SphereOf(const Piece& piece) const {
  budget_.Spend(kQueryWork);
  SweptSphere sphere = {shot_.shooter.position, piece.motion, launch_.time + piece.start,
                        piece.duration, radius_};
  sphere.motion.position = sphere.motion.position + pivot_;
  sphere.shooter_obstacle = shot_.shooter.own_obstacle.value_or(kGroundIndex);
  sphere.target_obstacle = shot_.target.own_obstacle.value_or(kGroundIndex);
  sphere.planar = shot_.scene.planar();
  return sphere;
}

std::optional<Contact> Surroundings::FirstContact(const Piece& piece) const {
  return shot_.scene.FirstContact(SphereOf(piece), budget_);
}

bool Surroundings::Holds(const Touch& support, const Vec3& center, double time) const {
  const Vec3 way = support.contact.normal * (-3 * HoverAt(support));
  SweptSphere probe = SphereOf({time, kInstant, {center, way / kInstant}});
  probe.ground_margin.reset();
  std::optional<Contact> contact = shot_.scene.FirstContact(probe, budget_);
  return contact && TurnIntoPlane(*contact) && support.IsLike(*contact);
}

// Where that fails, the next leg finds the ball in contact again, and makes room for it.
Vec3 Surroundings::ClearOf(const Touches& touches, const Touches& supports, bool softly,
                           const Vec3& center, double time) const {
  double widest = 0;
  const auto add = [&](const Touch& touch, double gap, HalfSpaces& shifts) {
    widest = std::max(widest, gap);
    shifts.Add(touch.contact.normal, gap - Dot(touch.WayTo(center, time), touch.contact.normal));
  };
  HalfSpaces hovering;
  for (const Touch& support : supports) add(support, HoverAt(support), hovering);
  HalfSpaces clear = hovering;
  for (const Touch& touch : touches) {
    add(touch, softly && &touch == touches.end() - 1 ? HoverAt(touch) : SkinAt(touch), clear);
  }
  std::optional<HalfSpaces::Projection> found = hovering.NearestOnPlanes({});
  if (found) found = clear.Nearest(found->point);
  if (!found || Length(found->point) > 1000 * widest) return center;
  const Vec3& shift = found->point;
  if (!shot_.scene.has_obstacles()) return center + shift;
  Vec3 moved = center + shift;
  if (Length(shift) >= radius_ / 4) {
    // At most half the way to another surface.
    budget_.Spend(kQueryWork);
    if (const auto cover = tracer_.CoverOnLine(center, center + shift * 2, time, false))
      moved = center + shift * cover->time;
  }
  // A hover may press the ball into a surface that it has not touched yet, where it might then
  // stay.
  const double skin = SkinAt(touches[touches.size() - 1]);
  if (Length(shift) < 4 * skin || NearestTo({moved}, time, {radius_}).distance >= 0) return moved;
  return RoomNear({moved}, time, {radius_, skin}).value_or(center);
}

Separation Surroundings::NearestTo(const Motion& center, double time, const Fit& fit) const {
  budget_.Spend(kQueryWork);
  Separation nearest =
      tracer_.NearestSurface(center, time, fit.radius + fit.gap + fit.slack, fit.slack);
  // The ground meets the centre, and is the answer only where that is under it.
  const std::optional<double>& ground = shot_.scene.ground_height();
  const Vec3& up = shot_.scene.compass().up();
  const bool is_ground =
      ground && nearest.normal == up &&
      Dot(center.position + pivot_, up) < *ground - Dot(shot_.shooter.position, up);
  if (!is_ground) nearest.distance -= fit.radius;
  return nearest;
}

// Each surface that the ball overlaps adds a half-space for its centre.
std::optional<Vec3> Surroundings::RoomNear(const Motion& center, double time,
                                           const Fit& fit) const {
  // In a wedge the way out is far longer than the overlap is deep.
  const double farthest = 4 * fit.radius + 1000 * (fit.gap + fit.slack + least_radius_);
  HalfSpaces shifts;
  Motion moved = center;
  for (;;) {
    const auto [gap, normal] = NearestTo(moved, time, fit);
    if (gap >= fit.gap / 2) break;
    Contact surface = {.normal = normal};
    if (shifts.full() || !TurnIntoPlane(surface)) return std::nullopt;
    shifts.Add(surface.normal, Dot(surface.normal, moved.position - center.position) +
                                   (fit.gap - gap) / Dot(surface.normal, normal));
    const std::optional<HalfSpaces::Projection> shift = shifts.Nearest({});
    if (!shift || Length(shift->point) > farthest) return std::nullopt;
    moved.position = center.position + shift->point;
  }
  // With slack, the centre is meant to come out through the surface that it is in.
  const bool crosses = fit.slack == 0 && Length(moved.position - center.position) > 0 &&
                       tracer_.CoverOnLine(center.position, moved.position, time, false);
  if (crosses) return std::nullopt;
  return moved.position;
}

double EdgeFinder::LongestPiece(const Touches& supports) const {
  return std::ranges::all_of(supports, IsEndless) ? kInfinity : 16 * interval_;
}

std::optional<int> EdgeFinder::CutAtEdge(const Surroundings& around, const Touches& supports,
                                         Piece& piece, const Budget& budget) {
  // Seconds, to which the edge is bisected.
  constexpr double kPrecision = 2e-5;
  if (std::ranges::all_of(supports, IsEndless)) return std::nullopt;
  const auto lost_at = [&](double time) -> std::optional<int> {
    for (int i = 0; i < supports.size(); ++i) {
      if (IsEndless(supports[i])) continue;
      if (!around.Holds(supports[i], piece.motion.PositionAt(time), piece.start + time)) return i;
    }
    return std::nullopt;
  };
  for (double held = 0; held < piece.duration && !budget.spent();) {
    double next = std::min(piece.duration, held + interval_);
    std::optional<int> lost = lost_at(next);
    if (lost) {
      while (interval_ > kFirstInterval && next - held > kPrecision) {
        const double middle = (held + next) / 2;
        const std::optional<int> earlier = lost_at(middle);
        (earlier ? next : held) = middle;
        if (earlier) lost = earlier;
      }
      piece.duration = next;
      interval_ = kFirstInterval;
      return lost;
    }
    held = next;
    interval_ = std::min(4 * interval_, kLongestInterval);
  }
  return std::nullopt;
}

}  // namespace vorhalt::internal
