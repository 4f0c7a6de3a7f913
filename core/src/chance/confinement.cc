#include "chance/confinement.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {
namespace {

// A step covers about this many strides of BodySenses, with bounds on the steps in one lead time.
// The Bodies tests show steps that are too long, and With/Body in `./dev bench chance` the cost.
constexpr double kStridesPerStep = 3;
constexpr double kMinStepsPerLeadTime = 5;
constexpr double kMaxStepsPerLeadTime = 32;
// A wall that is reached within this fraction of a step holds the body for all of it.
constexpr double kAtWallFraction = 0.02;
// The walks that are kept for each stream. This covers the default sample count.
constexpr int kMaxKeptWalks = kDefaultChanceSamples;
// The budget charged for a step, apart from its looks at the scene.
constexpr int kStepWork = 8;

// Appends the correction that gives the body `motion` while the free trajectory goes to `free`.
void Follow(const Motion& motion, const Vec3& free, double duration, ConfinedWalk& walk) {
  walk.correction.Append(duration, motion.RelativeTo({walk.free, (free - walk.free) / duration}));
  walk.free = free;
}

}  // namespace

Confinement::Confinement(const Shot& shot, const Stance& stance, double lead_time, Budget& budget)
    : stance_(stance),
      senses_(shot.scene, shot.shooter, shot.target, budget),
      has_obstacles_(stance.in_scene && shot.scene.has_obstacles()),
      has_floors_(!shot.scene.top_down()),
      lead_time_(lead_time),
      budget_(budget) {
  if (has_obstacles_ && stance.height < kInfinity) {
    open_ground_.emplace(senses_,
                         OpenGround::Foothold{stance.up * -stance.height, stance.floor_normal});
  }
}

std::shared_ptr<ConfinedWalk> Confinement::WalkOf(Stream stream, int sample) {
  if (sample >= kMaxKeptWalks) return std::make_shared<ConfinedWalk>();
  auto& walks = kept_[static_cast<std::size_t>(stream)];
  while (std::ssize(walks) <= sample) walks.push_back(std::make_shared<ConfinedWalk>());
  return walks[sample];
}

void Confinement::Extend(SampledTrajectory& trajectory, double time) const {
  ConfinedWalk& walk = *trajectory.walk;
  if (walk.step == 0) Begin(trajectory);
  while (walk.correction.end() <= time && !budget_.spent()) {
    budget_.Spend(kStepWork);
    // Steps grow late in a long flight, which bounds their number.
    const double duration = std::max(walk.step, walk.correction.end() / kMaxStepsPerLeadTime);
    if (walk.airborne) {
      StepInAir(trajectory, duration);
    } else {
      StepOnFoot(trajectory, duration);
    }
  }
}

void Confinement::Begin(SampledTrajectory& trajectory) const {
  ConfinedWalk& walk = *trajectory.walk;
  const Motion start = trajectory.FreeFrom(0, budget_).motion;
  const double speed = std::max(Length(start.velocity),
                                Length(FreeAfter(trajectory, lead_time_)) / lead_time_ + kTiny);
  walk.step = std::clamp(kStridesPerStep * senses_.stride() / speed,
                         lead_time_ / kMaxStepsPerLeadTime, lead_time_ / kMinStepsPerLeadTime);
  walk.free = start.position;
  walk.center = Across(start.position, stance_.up);
  if (!stance_.airborne) walk.center = walk.center - stance_.up * stance_.height;
  walk.floor_normal = stance_.floor_normal;
  walk.airborne = stance_.airborne;
  walk.climb = stance_.climb;
  walk.correction.pieces.reserve(8);
}

Vec3 Confinement::FreeAfter(SampledTrajectory& trajectory, double duration) const {
  return trajectory.FreeFrom(trajectory.walk->correction.end() + duration, budget_).motion.position;
}

Vec3 Confinement::RunTo(const ConfinedWalk& walk, const Vec3& free, double duration) const {
  return Across(free - walk.free, stance_.up) / duration + walk.push;
}

bool Confinement::ShortenToWall(const ConfinedWalk& walk, const Vec3& velocity,
                                double& duration) const {
  if (!has_obstacles_) return true;
  const double to_wall = senses_.TimeToWall(walk.center, velocity, duration, !walk.airborne);
  if (to_wall < kAtWallFraction * duration) return false;
  duration = std::min(duration, to_wall);
  return true;
}

void Confinement::StepOnFoot(SampledTrajectory& trajectory, double duration) const {
  ConfinedWalk& walk = *trajectory.walk;
  const Vec3& up = stance_.up;
  const double whole_step = duration;
  Vec3 free = FreeAfter(trajectory, duration);
  const Vec3 run = RunTo(walk, free, duration);
  const Vec3 velocity = run + up * ClimbOnFloor(walk.floor_normal, run, up);
  Vec3 next = walk.center;
  const auto open = open_ground_ ? open_ground_->Walk(next, run * duration) : std::nullopt;
  if (open) {
    next = open->center;
    walk.floor_normal = open->normal;
  } else if (ShortenToWall(walk, velocity, duration)) {
    next = next + velocity * duration;
  }
  while (has_obstacles_ && !open && next != walk.center) {
    // The floor may have begun to rise within the step. One above the body's head is a ceiling.
    const double length = Length(run) * duration;
    const double above =
        std::max(1.05 * senses_.step(), std::min(senses_.step() + length, 2 * senses_.height()));
    const auto floor = senses_.FloorAt(next, above, senses_.step());
    if (floor && senses_.CanStandOn(floor->normal)) {
      next = next + up * floor->rise;
      walk.floor_normal = floor->normal;
      break;
    }
    // Shorter steps tell a ledge from stairs, and a wall from a steep slope.
    if (length > senses_.stride() / 2 && duration > kAtWallFraction * whole_step) {
      duration /= 2;
      next = walk.center + velocity * duration;
    } else if (floor && floor->rise > 0) {
      duration = whole_step;
      next = walk.center;
    } else {
      walk.airborne = true;
      walk.climb = 0;
      break;
    }
  }
  if (duration != whole_step) free = FreeAfter(trajectory, duration);
  const double jump = stance_.jumps ? std::max(0.0, stance_.height + Dot(free, up)) : 0;
  const Vec3 from = walk.center + up * walk.jump;
  Follow({from, (next + up * jump - from) / duration}, free, duration, walk);
  walk.center = walk.airborne ? next + up * jump : next;
  walk.jump = walk.airborne ? 0 : jump;
}

void Confinement::StepInAir(SampledTrajectory& trajectory, double duration) const {
  ConfinedWalk& walk = *trajectory.walk;
  const Vec3& up = stance_.up;
  const double whole_step = duration;
  const Vec3 run = RunTo(walk, FreeAfter(trajectory, duration), duration);
  const Motion straight_down = {walk.center, up * walk.climb, up * Dot(stance_.acceleration, up)};
  Motion motion = {walk.center, run + up * walk.climb, stance_.acceleration};
  bool runs = ShortenToWall(walk, run, duration);
  if (!runs) motion = straight_down;

  const auto cast = [&](double height) {
    return senses_.Cast({walk.center + up * height, motion.velocity, motion.acceleration},
                        duration);
  };
  double landing = kInfinity;
  double ceiling = kInfinity;
  if (has_obstacles_ && has_floors_) {
    // Feet that start on or in the floor count as just above it.
    const double feet =
        1.5 * senses_.precision() - senses_.height() - std::min(0.0, stance_.height);
    std::optional<Contact> floor = cast(feet);
    if (floor && runs && !senses_.CanStandOn(floor->normal)) {
      runs = false;
      motion = straight_down;
      floor = cast(feet);
    }
    if (floor) {
      landing = floor->time;
      walk.floor_normal = senses_.CanStandOn(floor->normal) ? floor->normal : up;
    }
    const auto head =
        walk.climb > 0 ? cast(std::min(senses_.radius(), senses_.height())) : std::nullopt;
    if (head && Dot(head->normal, up) < -0.5) ceiling = head->time;
  } else if (stance_.height < kInfinity) {
    Parabola height = motion.Along(up);
    height.value = std::max(height.value + stance_.height, kTiny);
    landing = height.FirstFall();
  }

  const bool meets_wall = duration < whole_step;
  duration = std::min({duration, landing, ceiling});
  if (duration > 1e-9 * whole_step) {
    const Vec3 free = FreeAfter(trajectory, duration);
    if (runs && !meets_wall) motion.velocity = RunTo(walk, free, duration) + up * walk.climb;
    Follow(motion, free, duration, walk);
    walk.center = motion.PositionAt(duration);
  }
  walk.climb = Dot(motion.VelocityAt(duration), up);
  if (duration == ceiling) walk.climb = std::min(walk.climb, 0.0);
  walk.push = runs ? walk.push + Across(motion.acceleration, up) * duration : Vec3{};
  walk.airborne = duration != landing;
}

}  // namespace vorhalt::internal
