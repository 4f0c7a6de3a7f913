#include "chance/stance.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "collide/body_senses.h"
#include "math/elementary.h"

namespace vorhalt::internal {
namespace {

// A height within this fraction of the contact radius, plus four deviations of the noise, is on the
// floor. It is small enough not to decide a hit. The jumpers of the TunedOn tests depend on it.
constexpr double kOnFloorFraction = 0.05;
// The prior of a jump's speed at its take-off, where noise hides that. It is as in earlier jumps,
// or else such that it rises for this many seconds. Its standard deviation is one of these
// fractions of it. They decide only the first 0.2 s of a jump (JumpedRunnerNoisy of the TunedOn
// tests).
constexpr double kUsualRiseTime = 0.45;
constexpr double kSeenJumpDeviation = 0.1;
constexpr double kNewJumpDeviation = 0.2;
// A floor is looked for this many strides down.
constexpr double kDeepestFloorStrides = 1e6;

class StanceFinder {
 public:
  StanceFinder(const Shot& shot, PreparedHistory& history)
      : shot_(shot), history_(history), up_(history.up) {
    margin_ = 4 * std::sqrt(history.NoiseVarianceAlong(up_)) +
              kOnFloorFraction * (shot.target.radius + shot.weapon.projectile.radius);
    const Vec3& own = shot.target.acceleration;
    stance_ = {
        .up = up_, .floor_normal = up_, .acceleration = own == Vec3{} ? shot.scene.gravity() : own};
  }

  Stance InScene(Budget& budget) {
    const BodySenses senses(shot_.scene, shot_.shooter, shot_.target, budget);
    const auto floor_under = [&](const Vec3& center) -> std::optional<BodySenses::Floor> {
      if (shot_.scene.top_down()) return std::nullopt;
      return senses.FloorAt(center, std::max(senses.height(), senses.step()),
                            kDeepestFloorStrides * senses.stride());
    };
    const auto height_over = [](const BodySenses::Floor& floor) {
      return floor.normal == Vec3{} ? 0 : -floor.rise;
    };
    margin_ += senses.precision();
    stance_.in_scene = true;
    const auto floor = floor_under({});
    stance_.height = floor ? height_over(*floor) : kInfinity;
    if (floor && senses.CanStandOn(floor->normal)) stance_.floor_normal = floor->normal;
    for (const Observation& observation : history_.observations) {
      const auto past = floor_under(observation.position);
      heights_.push_back(past ? height_over(*past) : kInfinity);
    }
    FindJumps();
    RewriteHistory();
    return stance_;
  }

  // The level is the median height. Most observations must lie on it and none under it.
  std::optional<Stance> OnLevel() {
    const std::vector<Observation>& observations = history_.observations;
    if (observations.size() < kMinFitObservations || Dot(stance_.acceleration, up_) >= 0) return {};
    for (const Observation& one : observations) heights_.push_back(Dot(one.position, up_));
    std::vector<double> sorted = heights_;
    const auto middle = sorted.begin() + std::ssize(sorted) / 2;
    std::nth_element(sorted.begin(), middle, sorted.end());
    for (double& height : heights_) height -= *middle;
    if (std::ranges::min(heights_) < -1.5 * margin_) return {};
    stance_.height = heights_.back();
    FindJumps();
    // A velocity that is not vouched for may be noise, so its jump must rise beyond the margin.
    const double rise = Square(stance_.climb) / (-2 * Dot(stance_.acceleration, up_));
    const auto recent = std::span(heights_).last(Since(observations, -history_.lead_time).size());
    if (std::max(std::ranges::max(recent), stance_.height + rise) <= 2 * margin_) return {};
    if (stance_.airborne && !IsInFreeFall()) return {};
    RewriteHistory();
    return stance_;
  }

 private:
  // Sets `take_off_`, and the stance's airborne, climb and jumps.
  void FindJumps() {
    // Back over the top of the present jump and down its other side. A target that jumps again at
    // once may never be seen on the floor, so a low point also ends the jump.
    take_off_ = heights_.size();
    for (double top = 0; take_off_ > 0 && heights_[take_off_ - 1] > margin_; --take_off_) {
      const double height = heights_[take_off_ - 1];
      if (top > 0 && heights_[take_off_] < top / 2 && height > heights_[take_off_]) break;
      top = std::max(top, height);
    }
    double highest = 0;
    for (const double height : std::span(heights_).first(take_off_)) {
      if (height < kInfinity) highest = std::max(highest, height);
    }
    stance_.jumps = highest > 3 * margin_ && stance_.height < kInfinity;
    stance_.airborne = stance_.height > margin_;
    if (history_.velocity) {
      const Vec3& velocity = *history_.velocity;
      stance_.climb = Dot(velocity, up_);
      stance_.airborne |= LeavesFloor(stance_.floor_normal, velocity, up_);
    } else if (stance_.airborne && heights_.size() > 1) {
      // The parabola through the present position and the first one in the air.
      const auto& [time, position] =
          history_.observations[std::min(take_off_, heights_.size() - 2)];
      const double climb = Dot(position, up_) / time - Dot(stance_.acceleration, up_) * time / 2;
      stance_.climb = std::clamp(FittedClimb(stance_.jumps ? highest : 0).value_or(climb),
                                 -kMaxSpeed, kMaxSpeed);
    }
  }

  // The posterior mean of the present climb, for a jump from the floor that is seen through noise.
  // From a take-off at time s with the speed c, the height is c (t - s) - g (t - s)^2 / 2. That is
  // linear in c, which has a normal prior, and s is summed over. `top` is the height of earlier
  // jumps, or 0. Empty if no such jump explains the heights, as after a fall from a ledge.
  std::optional<double> FittedClimb(double top) const {
    constexpr int kTakeOffTimes = 32;
    constexpr std::size_t kObservationsBefore = 3;
    // Without noise, two heights in the air give the climb exactly. One needs the prior all the
    // same.
    const double least_variance = Square(0.01 * history_.tolerance);
    const double noise = history_.NoiseVarianceAlong(up_);
    if (noise < least_variance && take_off_ + 1 < heights_.size()) return std::nullopt;
    const double variance = std::max(noise, least_variance);
    const double gravity = -Dot(stance_.acceleration, up_);
    if (!(variance > 0 && gravity > 0) || take_off_ < kObservationsBefore) return std::nullopt;
    const std::vector<Observation>& observations = history_.observations;
    const std::size_t first = take_off_ - kObservationsBefore;
    const double usual = top > 0 ? std::sqrt(2 * gravity * top) : gravity * kUsualRiseTime;
    const double prior =
        variance / Square(usual * (top > 0 ? kSeenJumpDeviation : kNewJumpDeviation));
    double total = 0;
    double weighted = 0;
    for (int k = 0; k < kTakeOffTimes; ++k) {
      const double start =
          observations[first].time +
          (observations[take_off_].time - observations[first].time) * k / kTakeOffTimes;
      // The normal equations, with the prior as one more observation.
      double xx = prior;
      double xy = prior * usual;
      double yy = prior * Square(usual);
      for (std::size_t i = first; i < heights_.size(); ++i) {
        const double x = std::max(0.0, observations[i].time - start);
        const double y = heights_[i] + gravity * x * x / 2;
        xx += x * x;
        xy += x * y;
        yy += y * y;
      }
      // Rounding can make the sum of squares negative, and far more so than a tiny variance.
      const double squares = std::max(yy - xy * xy / xx, 0.0);
      // Chi-squared has a mean of one for each observation, so three is far beyond noise.
      const double excess = squares / variance - 3 * static_cast<double>(heights_.size() - first);
      if (!(excess < 10)) continue;
      const double weight = Exp(-excess / 2) / std::sqrt(xx);
      total += weight;
      weighted += weight * (xy / xx + gravity * start);
    }
    return total > 0 ? std::optional(weighted / total) : std::nullopt;
  }

  double FloorClimb() const {
    return ClimbOnFloor(stance_.floor_normal, Across(history_.velocity.value_or(Vec3{}), up_), up_);
  }

  // Tells a jump from a ramp or from the start of a flight.
  bool IsInFreeFall() const {
    const Parabola fall = {stance_.height, stance_.climb, Dot(stance_.acceleration, up_) / 2};
    for (std::size_t i = take_off_; i < heights_.size(); ++i) {
      if (std::abs(fall.At(history_.observations[i].time) - heights_[i]) > 2 * margin_)
        return false;
    }
    return true;
  }

  void RewriteHistory() {
    for (std::size_t i = 0; i < heights_.size(); ++i) {
      Vec3& position = history_.observations[i].position;
      position = Across(position, up_);
      if (!stance_.jumps) continue;
      position = position + up_ * ((heights_[i] < kInfinity ? heights_[i] : 0) - stance_.height);
    }
    if (history_.velocity) {
      const double climb = stance_.jumps && stance_.airborne ? stance_.climb - FloorClimb() : 0;
      history_.velocity = Across(*history_.velocity, up_) + up_ * climb;
    }
    history_.acceleration = {};
    if (stance_.jumps) return;
    Vec3& variance = history_.noise_variance;
    variance = {variance.x * (1 - Square(up_.x)), variance.y * (1 - Square(up_.y)),
                variance.z * (1 - Square(up_.z))};
  }

  const Shot& shot_;
  PreparedHistory& history_;
  Vec3 up_;
  // A height up to this is on the floor.
  double margin_ = 0;
  Stance stance_;
  // Over the floor, for each observation.
  std::vector<double> heights_;
  // The first observation of the present jump, or their count if the target is on the floor.
  std::size_t take_off_ = 0;
};

}  // namespace

std::optional<Stance> TakeStance(const Shot& shot, PreparedHistory& history, Budget& budget) {
  StanceFinder finder(shot, history);
  if (shot.target.standing_height) return finder.InScene(budget);
  return shot.curve == nullptr ? finder.OnLevel() : std::nullopt;
}

}  // namespace vorhalt::internal
