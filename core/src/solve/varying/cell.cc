#include "solve/varying/cell.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {
namespace {

// How far the miss may stray from the parabola through three samples, as a multiple of their second
// difference. `ratio` is that difference over the change from the middle to an end. For an arc of a
// circle the truth is below 0.064 ratio. A ratio near 2 means that all the change lies in one half,
// where it may be anything. RocketAccuracy loses planted shots if this is too small.
double DoubtFor(double ratio) {
  return std::min(0.03 + ratio * (0.05 + 0.12 * ratio * ratio), 2.0);
}

// How far the samples may be from a linear function, in half sides, for a single zero.
constexpr double kLinearEnough = 0.25;

}  // namespace

CellShape::CellShape(const CellSamples& samples) : samples_(samples) {
  constexpr std::array kStrides = {9, 3, 1};
  for (int which = 0; which < 3; ++which) {
    Side& side = sides_[which];
    const int stride = kStrides[which];
    for (int line = 0; line < 9; ++line) {
      const int first = line / 3 * kStrides[(which + 1) % 3] + line % 3 * kStrides[(which + 2) % 3];
      const Vec3& from = samples.misses_[first];
      const Vec3& middle = samples.misses_[first + stride];
      const Vec3& to = samples.misses_[first + 2 * stride];
      const Vec3 slope = (to - from) * 0.5;
      side.second_differences[line] = (to - middle) - (middle - from);
      side.slope = side.slope + slope * (1.0 / 9);
      const double size = Length(slope);
      const double bend = Length(side.second_differences[line]);
      side.size = std::max(side.size, size + bend / 2);
      side.bend = std::max(side.bend, bend);
      side.doubt = std::max(side.doubt, bend * DoubtFor(bend / (size + kTiny)));
    }
  }
}

// Between two of its samples a parabola dips by at most an eighth of its second difference. That is
// taken twice.
double CellShape::ClearanceAlong(const Vec3& axis) const {
  const Vec3 outward = Dot(axis, samples_.middle()) < 0 ? -axis : axis;
  double least = kInfinity;
  for (const Vec3& miss : samples_.misses_) least = std::min(least, Dot(miss, outward));
  for (const Side& side : sides_) {
    double dip = 0;
    for (const Vec3& bend : side.second_differences) dip = std::max(dip, Dot(bend, outward));
    least -= dip / 4 + side.doubt;
  }
  return least;
}

// The separating axes: the line to the middle, and the normals of the box's faces. Where the box is
// flat those are all one, and the directions across each edge in that plane take their place.
double CellShape::Clearance() const {
  const Vec3& middle = samples_.middle();
  double best = ClearanceAlong(Unit(middle));
  for (int which = 0; which < 3; ++which) {
    const Vec3& slope = sides_[which].slope;
    best = std::max({best, ClearanceAlong(Unit(Cross(slope, sides_[(which + 1) % 3].slope))),
                     ClearanceAlong(Unit(Across(middle, Unit(slope))))});
  }
  return best;
}

double CellShape::size() const { return std::ranges::max(sides_, {}, &Side::size).size; }

int CellShape::SideToHalve() const {
  const auto gain = [](const Side& side) { return side.doubt + side.bend / 4 + side.size / 16; };
  return static_cast<int>(std::ranges::max_element(sides_, {}, gain) - sides_.begin());
}

std::optional<CellShape::LinearZero> CellShape::FindLinearZero() const {
  const Matrix slopes = {sides_[0].slope, sides_[1].slope, sides_[2].slope};
  const Matrix inverse = slopes.InverseTransposed();
  bool linear = true;
  const Vec3* miss = samples_.misses_.data();
  CellSamples::ForEach([&](const CellSamples::Index& index) {
    const Vec3 place = {index[0] - 1.0, index[1] - 1.0, index[2] - 1.0};
    const Vec3 off = inverse.TransposedTimes(*miss++ - samples_.middle()) - place;
    linear = linear && std::abs(off.x) < kLinearEnough && std::abs(off.y) < kLinearEnough &&
             std::abs(off.z) < kLinearEnough;
  });
  if (!linear) return std::nullopt;
  const double steepest = std::max({Length(inverse.x), Length(inverse.y), Length(inverse.z)});
  return LinearZero{inverse.TransposedTimes(-samples_.middle()), kLinearEnough / 2 / steepest};
}

}  // namespace vorhalt::internal
