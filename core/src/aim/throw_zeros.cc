#include "aim/throw_zeros.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "math/roots.h"

namespace vorhalt::internal {
namespace {

// As a share of their place, the closest that the samples are set. Two zeros that are closer than
// this are still found, as a dip.
constexpr double kFinestSampling = 0.02;

class ZeroSearch {
 public:
  ZeroSearch(ThrowSolver& solver, ThrowRange range, const std::function<double(const Arc&)>& offset,
             double tolerance)
      : solver_(solver), range_(std::move(range)), offset_(offset), tolerance_(tolerance) {}

  ThrowZeros Run() {
    for (const Throw& thrown : range_) {
      if (solver_.budget().spent()) return {};
      samples_.push_back({thrown.place(), offset_(thrown.arc)});
    }
    Refine();
    const std::size_t count = samples_.size();
    for (std::size_t i = 0; i < count && !solver_.budget().spent(); ++i) {
      if (IsZero(i) && !IsTouch(i)) {
        i = AddRunFrom(i);
      } else if (i + 1 < count && !IsZero(i) && !IsZero(i + 1) && IsBelow(i) != IsBelow(i + 1)) {
        AddZeroBetween(range_[i], samples_[i], samples_[i + 1]);
      } else {
        AddZerosOfDip(i);
      }
    }
    return std::move(zeros_);
  }

 private:
  bool IsZero(std::size_t i) const { return std::abs(samples_[i].y) <= tolerance_; }
  bool IsBelow(std::size_t i) const { return samples_[i].y < 0; }

  // For a sample that is zero: whether its neighbours lie on one side, so that it may be one of two
  // zeros.
  bool IsTouch(std::size_t i) const {
    return i > 0 && i + 1 < samples_.size() && !IsZero(i - 1) && !IsZero(i + 1) &&
           IsBelow(i - 1) == IsBelow(i + 1);
  }

  // Whether the offset could come down to zero between samples i and i + 1 and go back, at twice
  // the steepest slope that is seen around them.
  bool MayHideZeros(std::size_t i) const {
    const Point& from = samples_[i];
    const Point& to = samples_[i + 1];
    if (to.x - from.x <= kFinestSampling * to.x) return false;
    if (std::max(std::abs(from.y), std::abs(to.y)) <= 100 * tolerance_) return false;
    double steepest = 0;
    for (std::size_t j = i > 0 ? i - 1 : 0; j <= i + 1 && j + 1 < samples_.size(); ++j) {
      steepest = std::max(steepest, std::abs(samples_[j + 1].y - samples_[j].y) /
                                        (samples_[j + 1].x - samples_[j].x));
    }
    return std::abs(from.y) + std::abs(to.y) < 2 * steepest * (to.x - from.x);
  }

  // Halves each such gap. That also parts three zeros that look like one.
  void Refine() {
    for (std::size_t i = 0; i + 1 < samples_.size();) {
      const std::optional<Throw> middle =
          MayHideZeros(i) ? solver_.At((samples_[i].x + samples_[i + 1].x) / 2, range_[i])
                          : std::nullopt;
      if (!middle) {
        ++i;
        continue;
      }
      const auto at = static_cast<std::ptrdiff_t>(i + 1);
      range_.insert(range_.begin() + at, *middle);
      samples_.insert(samples_.begin() + at, {middle->place(), offset_(middle->arc)});
    }
  }

  // Takes the samples from `first` on that are all zero, and returns the last of them.
  std::size_t AddRunFrom(std::size_t first) {
    std::size_t last = first;
    while (last + 1 < samples_.size() && IsZero(last + 1)) ++last;
    const bool by_speed = range_[first].by_speed;
    if (samples_[last].x <= (by_speed ? 1 : 1.1) * samples_[first].x) {
      zeros_.single.push_back(range_[first]);
      return last;
    }
    // Ever faster throws come ever closer to the shape of a straight line, and never have it.
    const bool is_limit = !by_speed && first == 0 && last + 1 < samples_.size() &&
                          std::abs(samples_[last + 1].y) < 100 * tolerance_;
    if (!is_limit) {
      zeros_.whole.emplace_back(range_.begin() + static_cast<std::ptrdiff_t>(first),
                                range_.begin() + static_cast<std::ptrdiff_t>(last + 1));
    }
    return last;
  }

  // Infinite where there is no throw. `near` becomes that throw.
  double OffsetAt(double place, Throw& near) {
    const std::optional<Throw> thrown = solver_.At(place, near);
    if (!thrown) return kInfinity;
    near = *thrown;
    return offset_(thrown->arc);
  }

  // It may be a jump across zero instead.
  bool AddIfZero(double place, Throw near) {
    const bool is_zero = std::abs(OffsetAt(place, near)) <= tolerance_;
    if (is_zero) zeros_.single.push_back(near);
    return is_zero;
  }

  void AddZeroBetween(Throw near, const Point& from, const Point& to) {
    const double width = (solver_.flown() ? 1e-10 : 1e-15) * to.x;
    const double place = FindZero([&](double x) { return OffsetAt(x, near); }, from, to, width).x;
    // Under varying forces a jump may be a fold of the curve that is finer than the samples.
    if (!AddIfZero(place, near) && solver_.model().varies()) solver_.SetUnfinished();
  }

  // A sample that is nearer to zero than both of its neighbours may have two zeros beside it, or a
  // double one.
  void AddZerosOfDip(std::size_t i) {
    if (i == 0 || i + 1 == samples_.size() || IsZero(i - 1) || IsZero(i + 1)) return;
    const double sign = IsBelow(i + 1) ? -1 : 1;
    if (!IsZero(i) && IsBelow(i) != IsBelow(i + 1)) return;
    const Point& before = samples_[i - 1];
    const Point& after = samples_[i + 1];
    const Point at = {samples_[i].x, sign * samples_[i].y};
    if (sign * before.y < at.y || sign * after.y <= at.y) return;
    const double steepest = std::max((sign * before.y - at.y) / (at.x - before.x),
                                     (sign * after.y - at.y) / (after.x - at.x));
    if (at.y > 2 * steepest * (after.x - before.x)) return;
    Throw near = range_[i];
    const Point lowest = FindMinimum([&](double x) { return sign * OffsetAt(x, near); }, before.x,
                                     at, after.x, tolerance_ * at.x / 100);
    if (lowest.y >= -tolerance_) {
      AddIfZero(lowest.x, near);
      return;
    }
    AddZeroBetween(near, before, {lowest.x, sign * lowest.y});
    AddZeroBetween(near, {lowest.x, sign * lowest.y}, after);
  }

  ThrowSolver& solver_;
  ThrowRange range_;
  // The place and the offset of each throw in `range_`.
  std::vector<Point> samples_;
  const std::function<double(const Arc&)>& offset_;
  double tolerance_;
  ThrowZeros zeros_;
};

}  // namespace

ThrowZeros FindThrowZeros(ThrowSolver& solver, ThrowRange range,
                          const std::function<double(const Arc&)>& offset, double tolerance) {
  return ZeroSearch(solver, std::move(range), offset, tolerance).Run();
}

ThrowRange FindThrowsOnLimits(ThrowSolver& solver, const ThrowRange& range, const Mount& mount) {
  ThrowRange on_limits;
  for (const AimLimit& limit : mount.Limits()) {
    const auto offset = [&](const Arc& arc) { return mount.OffsetFrom(limit, arc.direction); };
    const ThrowZeros zeros = FindThrowZeros(solver, range, offset, solver.flown() ? 2e-6 : 1e-11);
    on_limits.insert(on_limits.end(), zeros.single.begin(), zeros.single.end());
  }
  return on_limits;
}

}  // namespace vorhalt::internal
