#include "collide/body.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {
namespace {

// On one plane, this many strides make one piece.
constexpr int kStridesPerPiece = 8;
// The parabola that stands in for this much of a turn is within 1e-6 radii of it.
constexpr double kTurnDegreesPerPiece = 2.8;
// Seconds in which the body takes a step up or down.
constexpr double kStepTime = 0.02;
// This bounds the memory. It is over an hour of running.
constexpr int kMaxMoves = 100'000;

// Zero if `part` is only what rounding has left of `whole`.
Vec3 WithoutRounding(const Vec3& part, const Vec3& whole) {
  return SumOfSizes(part) > 1e-12 * SumOfSizes(whole) ? part : Vec3{};
}

}  // namespace

Walker::Walker(const Scene& scene, const Shooter& shooter, const Target& target, Budget& budget)
    : scene_(scene),
      senses_(scene, shooter, target, budget),
      degrees_per_second_(Dot(target.turn_degrees_per_second, senses_.up())),
      acceleration_(target.acceleration == Vec3{} ? scene.gravity() : target.acceleration),
      run_(WithoutRounding(Across(target.velocity, senses_.up()), target.velocity)),
      climb_(Dot(target.velocity, senses_.up())) {
  const auto floor =
      senses_.FloorAt({}, std::max(senses_.height(), senses_.step()), senses_.precision());
  if (!floor) return;
  const Vec3 normal = senses_.CanStandOn(floor->normal) ? floor->normal : senses_.up();
  if (floor->normal != Vec3{} && floor->rise > 0) rise_ = floor->rise;
  if (!LeavesFloor(normal, target.velocity, senses_.up())) floor_ = normal;
}

Vec3 Walker::SidewaysPull() const {
  return WithoutRounding(Across(acceleration_, senses_.up()), acceleration_);
}

double Walker::StrideTime() const {
  const double pull = floor_ ? 0 : Length(SidewaysPull());
  double time = kInfinity;
  if (scene_.has_obstacles()) {
    // A body that only falls still looks ahead a stretch at a time, which keeps its searches local.
    time = std::min(1 + time_, Parabola{senses_.stride(), -Length(run_), -pull / 2}.FirstFall());
  }
  if (degrees_per_second_ != 0 && run_ != Vec3{}) {
    time = std::min(time, kTurnDegreesPerPiece / std::abs(degrees_per_second_));
  }
  return std::min(time, kMaxPathTime);
}

Motion Walker::Course(double duration) const {
  if (degrees_per_second_ == 0) return {position_, run_};
  const Motion end = TurnCurve(run_, senses_.up() * degrees_per_second_).At(duration);
  const Vec3 change = end.velocity - run_;
  return {position_, end.position / duration - change / 2, change / duration};
}

bool Walker::IsOnFloor(const Vec3& center) const {
  const auto floor = senses_.FloorAt(center, 1.05 * senses_.step(), senses_.step());
  // It may hover a little, but a point that sinks into its floor could not be hit.
  return floor && floor->rise >= -2 * senses_.precision() &&
         floor->rise <= 1e-3 * senses_.precision();
}

Piece Walker::Follow(const Motion& motion, double duration) {
  const Piece piece = {time_, duration, motion};
  if (duration == kInfinity) return piece;
  time_ = piece.end();
  position_ = motion.PositionAt(duration);
  const Motion end = motion.From(duration);
  climb_ = Dot(end.velocity, senses_.up());
  if (degrees_per_second_ != 0) {
    run_ = TurnCurve(run_, senses_.up() * degrees_per_second_).At(duration).velocity;
  } else if (!floor_) {
    run_ = run_ + SidewaysPull() * duration;
  }
  return piece;
}

Piece Walker::Walk() {
  if (run_ == Vec3{} && rise_ == 0) return Halt();
  const Vec3& up = senses_.up();
  const Vec3 normal = floor_.value_or(up);
  const double stride = rise_ != 0 ? kStepTime : StrideTime();
  const double duration =
      rise_ != 0 || degrees_per_second_ != 0 ? stride : kStridesPerPiece * stride;
  Motion motion = Course(duration);
  motion.velocity = motion.velocity + up * ClimbOnFloor(normal, motion.velocity, up);
  motion.acceleration = motion.acceleration + up * ClimbOnFloor(normal, motion.acceleration, up);
  const double to_wall =
      senses_.TimeToWallOnFoot(position_ + up * rise_, motion.velocity, duration);
  double end = std::min(duration, to_wall);
  std::optional<Contact> ramp;
  if (rise_ != 0) {
    motion.velocity = motion.velocity + up * (rise_ / kStepTime);
    rise_ *= 1 - end / kStepTime;
  } else if (scene_.has_obstacles()) {
    ramp = senses_.RampAhead(motion, end);
    if (ramp) end = ramp->time;
    for (Span span; span.to < end; span.from = span.to) {
      span.to = std::min(end, span.from + stride);
      if (!IsOnFloor(motion.PositionAt(span.to))) return LeaveFloor(motion, span);
    }
  }
  const Piece piece = Follow(motion, end);
  if (ramp) {
    floor_ = ramp->normal;
  } else if (to_wall <= duration) {
    run_ = {};
  }
  return piece;
}

// The floor leaves the plane of `motion` within `span`. Mostly it bends, and the two planes meet
// where it does. Otherwise bisection finds the edge.
Piece Walker::LeaveFloor(const Motion& motion, Span span) {
  const Vec3& up = senses_.up();
  std::optional<BodySenses::Floor> floor;
  while (true) {
    floor = senses_.FloorAt(motion.PositionAt(span.to), 1.05 * senses_.step(), senses_.step());
    if (floor && senses_.CanStandOn(floor->normal)) {
      const Vec3 velocity = motion.VelocityAt(span.to);
      const double bend =
          span.to -
          floor->rise / (ClimbOnFloor(floor->normal, Across(velocity, up), up) - Dot(velocity, up));
      if (bend >= span.from && bend <= span.to && IsOnFloor(motion.PositionAt(bend))) {
        floor_ = floor->normal;
        return Follow(motion, bend);
      }
    }
    if ((span.to - span.from) * Length(run_) <= senses_.precision()) break;
    const double middle = (span.from + span.to) / 2;
    (IsOnFloor(motion.PositionAt(middle)) ? span.from : span.to) = middle;
  }
  const bool is_step = floor && senses_.CanStandOn(floor->normal);
  const bool is_wall = floor && !is_step && floor->rise > 0;
  const Piece piece = Follow(motion, is_wall ? span.from : span.to);
  if (floor && is_step) {
    floor_ = floor->normal;
    rise_ = floor->rise;
  } else if (is_wall) {
    run_ = {};
  } else {
    floor_.reset();
    climb_ = 0;
  }
  return piece;
}

Piece Walker::Fly() {
  const Vec3& up = senses_.up();
  const double duration = StrideTime();
  Motion motion = Course(duration);
  motion.velocity = motion.velocity + up * climb_;
  motion.acceleration = motion.acceleration + acceleration_;
  const Vec3 mean_run = run_ + SidewaysPull() * (duration / 2);
  const double to_wall = senses_.TimeToWallInAir(position_, mean_run, duration, rise_);
  const double end = std::min(duration, to_wall);
  // A body that jumps from a crouch has its feet drawn up.
  const auto touch = senses_.FirstTouch(motion, end, rise_, mean_run != Vec3{});
  if (!touch) {
    if (to_wall <= duration) return StopAtWall(motion, end);
    return Follow(motion, duration < kMaxPathTime ? duration : kInfinity);
  }
  if (touch->with == BodySenses::Touch::With::kWall) return StopAtWall(motion, touch->time);
  const Piece piece = Follow(motion, touch->time);
  if (touch->with == BodySenses::Touch::With::kCeiling) {
    climb_ = 0;
  } else {
    floor_ = touch->floor.normal;
    rise_ = touch->floor.rise;
  }
  return piece;
}

// In the air. From then on it slides down that wall.
Piece Walker::StopAtWall(const Motion& motion, double duration) {
  const Piece piece = Follow(motion, duration);
  run_ = {};
  acceleration_ = senses_.up() * Dot(acceleration_, senses_.up());
  return piece;
}

void BodyCurve::AddPiece() const {
  Piece piece;
  while (piece.end() == piece.start) {
    gave_up_ = ++moves_ > kMaxMoves || budget_.spent();
    piece = gave_up_ ? walker_.Halt() : walker_.Next();
  }
  pieces_.push_back(piece);
}

int BodyCurve::IndexAt(double clock) const {
  while (pieces_.empty() || pieces_.back().end() <= clock) AddPiece();
  const auto after = std::ranges::upper_bound(pieces_, clock, {}, &Piece::start);
  return std::max(0, static_cast<int>(after - pieces_.begin()) - 1);
}

Piece BodyCurve::PieceOf(int index) const {
  while (std::ssize(pieces_) <= index) AddPiece();
  return pieces_[index];
}

}  // namespace vorhalt::internal
