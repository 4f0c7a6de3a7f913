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
  walk.lift = stance_.airborne ? std::max(0.0, -stance_.height) : 0;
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
  const double to_wall = walk.airborne
                             ? senses_.TimeToWallInAir(walk.center, velocity, duration, walk.lift)
                             : senses_.TimeToWallOnFoot(walk.center, velocity, duration);
  if (to_wall < kAtWallFraction * duration) return false;
  duration = std::min(duration, to_wall);
  return true;
}

// A turn at any time within the step shows at a third or two thirds of it with at least half its
// size.
double Confinement::SwerveWithin(SampledTrajectory& trajectory, const Vec3& free,
                                 double duration) const {
  if (!has_obstacles_) return 0;
  const Vec3& from = trajectory.walk->free;
  double most = 0;
  for (const double share : {1.0 / 3, 2.0 / 3}) {
    const Vec3 off = FreeAfter(trajectory, share * duration) - from - (free - from) * share;
    most = std::max(most, Length(Across(off, stance_.up)));
  }
  return 2 * most;
}

void Confinement::Follow(SampledTrajectory& trajectory, const Motion& motion, double duration,
                         const Vec3& free, bool in_the_open) const {
  ConfinedWalk& walk = *trajectory.walk;
  const double swerve = in_the_open ? 0 : SwerveWithin(trajectory, free, duration);
  if (swerve <= senses_.precision() || !senses_.Cast(motion, duration, swerve)) {
    walk.correction.Append(duration, motion.RelativeTo({walk.free, (free - walk.free) / duration}));
  } else {
    // Its swerves might take it through a wall, so the correction cancels them piece by piece.
    const double start = walk.correction.end();
    for (double left = duration; left > 1e-9 * duration && !budget_.spent();) {
      budget_.Spend(kStepWork);
      const double time = walk.correction.end();
      // Rounding may leave `time` just short of a piece.
      const double nudge = 1e-12 * (time + duration + trajectory.time_shift);
      const Piece piece = trajectory.FreeFrom(time + nudge, budget_);
      const double length = std::min(piece.duration + nudge, left);
      walk.correction.Append(length,
                             motion.From(time - start).RelativeTo(piece.motion.From(-nudge)));
      left -= length;
    }
  }
  walk.free = free;
}

void Confinement::StepOnFoot(SampledTrajectory& trajectory, double duration) const {
  ConfinedWalk& walk = *trajectory.walk;
  const Vec3& up = stance_.up;
  const double whole_step = duration;
  Vec3 free = FreeAfter(trajectory, duration);
  const Vec3 run = RunTo(walk, free, duration);
  const Vec3 velocity = run + up * ClimbOnFloor(walk.floor_normal, run, up);
  Vec3 next = walk.center;
  const auto open = open_ground_ ? open_ground_->Walk(next, run * duration,
                                                      SwerveWithin(trajectory, free, duration))
                                 : std::nullopt;
  if (open) {
    next = open->center;
    walk.floor_normal = open->normal;
  } else if (ShortenToWall(walk, velocity, duration)) {
    const auto ramp = has_obstacles_ ? senses_.RampAhead({next, velocity}, duration) : std::nullopt;
    if (ramp && ramp->time < kAtWallFraction * duration) {
      // It is at the foot of the ramp, and takes the step anew on that.
      walk.floor_normal = ramp->normal;
      return;
    }
    if (ramp) duration = ramp->time;
    next = next + velocity * duration;
  }
  while (has_obstacles_ && !open && next != walk.center) {
    // A long step may pass the foot of some stairs, so it looks for a floor up to the body's head.
    // Shorter steps then tell stairs from a shelf or a ledge, and a wall from a steep slope.
    const double length = Length(run) * duration;
    const bool is_long = length > senses_.stride() / 2 && duration > kAtWallFraction * whole_step;
    const double highest = 1.05 * senses_.step();
    const double above =
        is_long ? std::max(highest, std::min(senses_.step() + length, 2 * senses_.height()))
                : highest;
    const auto floor = senses_.FloorAt(next, above, senses_.step());
    if (floor && senses_.CanStandOn(floor->normal) && floor->rise <= highest) {
      next = next + up * floor->rise;
      walk.floor_normal = floor->normal;
      break;
    }
    if (is_long) {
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
  Follow(trajectory, {from, (next + up * jump - from) / duration}, duration, free,
         open.has_value());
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

  using With = BodySenses::Touch::With;
  std::optional<BodySenses::Touch> touch;
  if (has_obstacles_ && has_floors_) {
    touch = senses_.FirstTouch(motion, duration, walk.lift, runs);
    if (touch && touch->with == With::kWall && touch->time < kAtWallFraction * duration) {
      runs = false;
      motion = straight_down;
      touch = senses_.FirstTouch(motion, duration, walk.lift, runs);
    }
  } else if (stance_.height < kInfinity) {
    Parabola height = motion.Along(up);
    height.value = std::max(height.value + stance_.height + walk.lift, kTiny);
    const double landing = height.FirstFall();
    if (landing <= duration) touch = {With::kFloor, landing, {walk.lift, walk.floor_normal}};
  }

  if (touch) duration = touch->time;
  if (duration > 1e-9 * whole_step) {
    const Vec3 free = FreeAfter(trajectory, duration);
    // Among obstacles only the line that was tested is known to be clear.
    if (!has_obstacles_) motion.velocity = RunTo(walk, free, duration) + up * walk.climb;
    Follow(trajectory, motion, duration, free, false);
    walk.center = motion.PositionAt(duration);
  }
  walk.climb = Dot(motion.VelocityAt(duration), up);
  walk.push = runs ? walk.push + Across(motion.acceleration, up) * duration : Vec3{};
  if (touch && touch->with == With::kCeiling) walk.climb = 0;
  if (touch && touch->with == With::kFloor) {
    walk.airborne = false;
    walk.floor_normal = touch->floor.normal;
    walk.center = walk.center + up * touch->floor.rise;
    walk.jump = -touch->floor.rise;
    walk.lift = 0;
  }
}

}  // namespace vorhalt::internal
