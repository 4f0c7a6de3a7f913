#include "collide/body_senses.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {
namespace {

// The cosine of the steepest slope that is a floor: 60 degrees.
constexpr double kSteepestFloor = 0.5 - 1e-6;
// Seconds. However small or fast a body is, its stride takes at least this long.
constexpr double kShortestStride = 0.05;
// In radii. A wall that the body meets at a grazing angle is within its radius from this far away.
constexpr double kWallLookAhead = 8;
// A rising body has jumped if it is faster than its floor demands by this share of its speed.
constexpr double kJumpShare = 0.05;
// A surface whose normal has less than this along `up` is a ceiling.
constexpr double kCeiling = -0.5;
constexpr int kCastWork = 10;

}  // namespace

bool LeavesFloor(const Vec3& normal, const Vec3& velocity, const Vec3& up) {
  return Dot(velocity, up) > std::max(0.0, ClimbOnFloor(normal, Across(velocity, up), up)) +
                                 kJumpShare * Length(velocity);
}

BodySenses::BodySenses(const Scene& scene, const Shooter& shooter, const Target& target,
                       Budget& budget)
    : scene_(scene),
      budget_(budget),
      ray_{.origin = target.position,
           .shooter_obstacle = shooter.own_obstacle.value_or(kGroundIndex),
           .target_obstacle = target.own_obstacle.value_or(kGroundIndex),
           .planar = scene.planar(),
           .meets_moving = false},
      // Seen from above, everything lies in the plane.
      height_(scene.planar() && up().z != 0 ? 0 : target.standing_height.value_or(0)),
      radius_(target.radius),
      stride_(
          std::max({height_ / 2, radius_ / 2, kShortestStride * Length(target.velocity), 1e-6})),
      step_(std::max(height_ / 2, stride_ / 10)) {}

bool BodySenses::CanStandOn(const Vec3& normal) const {
  return Dot(normal, up()) >= kSteepestFloor;
}

std::optional<Contact> BodySenses::Cast(const Motion& point, double duration, double radius) const {
  budget_.Spend(kCastWork);
  SweptSphere ray = ray_;
  ray.motion = point;
  ray.duration = duration;
  ray.radius = radius;
  return scene_.FirstContact(ray, budget_);
}

std::optional<BodySenses::Floor> BodySenses::FloorAt(const Vec3& center, double above,
                                                     double below) const {
  const std::optional<Contact> contact =
      Cast({center + up() * (above - height_), -up()}, above + below);
  if (!contact) return std::nullopt;
  return Floor{above - contact->time, contact->time > 0 ? contact->normal : Vec3{}};
}

double BodySenses::TimeToWallFrom(const Vec3& point, const Vec3& velocity, double duration,
                                  bool on_foot) const {
  const double speed = Length(velocity);
  if (!scene_.has_obstacles() || speed < kTiny) return kInfinity;
  const double ahead = duration + kWallLookAhead * radius_ / speed;
  // A point that grazed a wall would end up within rounding of it, and so on both its sides.
  const double skin = radius_ < 4 * precision() ? 4 * precision() : 0;
  auto contact = Cast({point, velocity}, ahead, skin);
  if (skin > 0 && contact && Dot(velocity, contact->normal) >= 0)
    contact = Cast({point, velocity}, ahead);
  if (!contact || CanStandOn(contact->normal)) return kInfinity;
  // The front of a stair has a floor less than a step under each of its points.
  const Vec3 before = point + velocity * std::max(0.0, contact->time - precision() / speed);
  const auto tread = on_foot ? FloorAt(before + up() * height_, 0, 0.95 * step_) : std::nullopt;
  if (tread && CanStandOn(tread->normal)) return kInfinity;
  const double closing = std::max(-Dot(velocity, contact->normal), speed / kWallLookAhead);
  const double time = std::max(0.0, contact->time - std::max(radius_, precision()) / closing);
  return time <= duration ? time : kInfinity;
}

double BodySenses::TimeToWallOnFoot(const Vec3& center, const Vec3& velocity,
                                    double duration) const {
  const double at_knees =
      TimeToWallFrom(center + up() * (step_ - height_), velocity, duration, true);
  if (height_ <= step_) return at_knees;
  return std::min(at_knees, TimeToWallFrom(center, velocity, duration, true));
}

// Rounding may leave a centre that has no height just under its floor, whose underside is no wall.
double BodySenses::TimeToWallInAir(const Vec3& center, const Vec3& velocity, double duration,
                                   double lift) const {
  const double raised = std::max(0.0, lift + precision() - height_);
  return TimeToWallFrom(center + up() * raised, velocity, duration, false);
}

std::optional<Contact> BodySenses::RampAhead(const Motion& center, double duration) const {
  const double ankle = 3 * precision();
  std::optional<Contact> contact = Cast(Raised(center, ankle - height_), duration);
  if (!contact || contact->time == 0 || !CanStandOn(contact->normal)) return std::nullopt;
  const Vec3 velocity = center.VelocityAt(contact->time);
  const double steeper =
      ClimbOnFloor(contact->normal, Across(velocity, up()), up()) - Dot(velocity, up());
  if (steeper <= 0) return std::nullopt;
  contact->time = std::max(0.0, contact->time - ankle / steeper);
  return contact;
}

std::optional<BodySenses::Touch> BodySenses::FirstTouch(const Motion& center, double duration,
                                                        double lift, bool runs) const {
  const bool rises = Dot(center.velocity, up()) > 0;
  const std::optional<Contact> feet = Cast(Raised(center, lift - height_), duration);
  if (feet) duration = feet->time;
  // Its centre meets what its head and feet have missed, such as the edge of a slab.
  std::optional<Contact> above = height_ > 0 ? Cast(center, duration) : std::nullopt;
  if (rises) {
    // Never under its feet, where it would take its floor for a ceiling.
    const double head_height = std::max(std::min(radius_, height_), lift - height_);
    const auto head = Cast(Raised(center, head_height), above ? above->time : duration);
    if (head && Dot(head->normal, up()) < kCeiling) above = head;
  }
  const bool by_feet = !above || (feet && above->time >= duration);
  const std::optional<Contact>& first = by_feet ? feet : above;
  if (!first) return std::nullopt;
  const Vec3 velocity = center.VelocityAt(first->time);
  const double short_of_it = std::max(0.0, first->time - precision() / (Length(velocity) + kTiny));
  if (Dot(first->normal, up()) < kCeiling && Dot(velocity, up()) > 0 && rises) {
    return Touch{Touch::With::kCeiling, short_of_it};
  }
  const bool can_stand = CanStandOn(first->normal);
  if (!can_stand && runs) return Touch{Touch::With::kWall, short_of_it};
  // If its centre has come down on the floor, it has to stand up all the way.
  const double rise = !by_feet && first->time > 0 ? height_ : lift;
  return Touch{Touch::With::kFloor, first->time, {rise, can_stand ? first->normal : up()}};
}

}  // namespace vorhalt::internal
