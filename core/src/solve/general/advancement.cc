#include "solve/general/advancement.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {
namespace {

// After this many unsure answers for one time, the step that led there is halved.
constexpr int kMaxUnsure = 6;

}  // namespace

bool ConservativeAdvancement::Take(const Proximity& proximity) {
  const double since = proximity.time - cleared_;
  if (proximity.side == Proximity::Side::kUnsure) {
    if (++unsure_in_a_row_ % kMaxUnsure == 0) time_ = cleared_ + since / 2;
    return false;
  }
  unsure_in_a_row_ = 0;

  // A target that grazes the boundary stays within the tolerance for several queries, and may then
  // turn up just outside the tolerance, on either side. All of that is one crossing.
  const bool grazing = std::max(crossing_speed_, std::abs(proximity.gap_rate)) * since <
                       graze_ * proximity.tolerance;
  if (proximity.side == Proximity::Side::kOnBoundary) {
    outside_ = proximity.gap_rate > 0;
    crossed_ = kInfinity;
    last_crossing_ = proximity.time;
    StepOn(proximity);
    crossing_speed_ = std::abs(proximity.gap_rate);
    return !grazing;
  }
  const bool outside = proximity.side == Proximity::Side::kOutside;
  if (outside == outside_ || grazing) {
    if (outside != outside_) crossed_ = kInfinity;
    outside_ = outside;
    StepOn(proximity);
    crossing_speed_ = kInfinity;
    return false;
  }
  // The target has changed sides, so the last step passed a crossing. Go back by Newton's method,
  // or bisect.
  crossed_ = proximity.time;
  const double newton = proximity.time - proximity.gap / proximity.gap_rate;
  if (since < 1e-3 * (crossed_ - last_crossing_) && newton < cleared_) {
    // The bracket has closed without a crossing, so the side that was found at its start was wrong.
    // Move that start back.
    cleared_ = std::max(2 * newton - crossed_, (last_crossing_ + crossed_) / 2);
    time_ = (cleared_ + crossed_) / 2;
    return false;
  }
  time_ = newton > cleared_ + since / 16 && newton < crossed_ ? newton : cleared_ + since / 2;
  return false;
}

void ConservativeAdvancement::StepOn(const Proximity& proximity) {
  cleared_ = proximity.time;
  const double left = horizon_ - cleared_;
  // From inside, a safe step is only an estimate, so the horizon itself has to be looked at.
  done_ = crossed_ == kInfinity &&
          (left <= 0 || (outside_ && proximity.safe_step > kHorizonMargin * left));
  time_ = std::min(cleared_ + std::max(proximity.safe_step, 1e-15 * cleared_), horizon_);
  if (time_ >= crossed_) time_ = (cleared_ + crossed_) / 2;
}

}  // namespace vorhalt::internal
