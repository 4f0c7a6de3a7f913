#include "chance/open_ground.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace vorhalt::internal {
namespace {

// The grid reaches this many cells each way from the target. A cell is one stride wide, which is as
// finely as a body feels its floor.
constexpr int kHalfWidth = 64;
constexpr int kWidth = 2 * kHalfWidth;
// A way whose bounding box has more cells is cheaper to test in the scene.
constexpr double kMaxCellsPerWay = 100;

}  // namespace

OpenGround::OpenGround(const BodySenses& senses, const Foothold& start)
    : senses_(senses),
      start_(start),
      axes_(AxesAbout(senses.up())),
      side_(senses.stride()),
      places_(std::size_t{kWidth} * kWidth) {}

std::optional<OpenGround::Foothold> OpenGround::Walk(const Vec3& from, const Vec3& move,
                                                     double margin) {
  const Vec3 across = Across(move, senses_.up());
  if (across == Vec3{}) return std::nullopt;
  const Vec3 a = axes_.TransposedTimes(from) / side_;
  const Vec3 b = axes_.TransposedTimes(from + across + Unit(across) * senses_.radius()) / side_;
  const double left = std::floor(std::min(a.x, b.x) - margin / side_);
  const double right = std::floor(std::max(a.x, b.x) + margin / side_);
  const double bottom = std::floor(std::min(a.y, b.y) - margin / side_);
  const double top = std::floor(std::max(a.y, b.y) + margin / side_);
  const bool within = std::min(left, bottom) >= -kHalfWidth && std::max(right, top) < kHalfWidth &&
                      (right - left + 1) * (top - bottom + 1) <= kMaxCellsPerWay;
  if (!within) return std::nullopt;
  for (auto row = static_cast<int>(bottom); row <= static_cast<int>(top); ++row) {
    for (auto column = static_cast<int>(left); column <= static_cast<int>(right); ++column) {
      if (CellAt(column, row) == nullptr) return std::nullopt;
    }
  }
  // The survey may have found another storey than the body's.
  if (Length(FootholdAt(from).center - from) > senses_.step() / 2) return std::nullopt;
  return FootholdAt(from + across);
}

// Bilinear interpolation.
OpenGround::Foothold OpenGround::FootholdAt(const Vec3& point) {
  const Vec3 at = axes_.TransposedTimes(point) / side_;
  const double column = std::floor(at.x);
  const double row = std::floor(at.y);
  const Cell* cell = CellAt(static_cast<int>(column), static_cast<int>(row));
  // Rounding may put a point on a cell's edge into the next one.
  if (cell == nullptr) return {point, start_.normal};
  const auto& [a, b, c, d] = cell->heights;
  const double first = a + (b - a) * (at.x - column);
  const double second = c + (d - c) * (at.x - column);
  return {Across(point, senses_.up()) + senses_.up() * (first + (second - first) * (at.y - row)),
          cell->normal};
}

const OpenGround::Cell* OpenGround::CellAt(int column, int row) {
  if (std::min(column, row) < -kHalfWidth || std::max(column, row) >= kHalfWidth) return nullptr;
  std::int16_t& place = places_[(row + kHalfWidth) * kWidth + column + kHalfWidth];
  if (place == 0) {
    place = -1;
    if (const std::optional<Cell> cell = Survey(column, row)) {
      open_.push_back(*cell);
      place = static_cast<std::int16_t>(open_.size());
    }
  }
  return place > 0 ? &open_[place - 1] : nullptr;
}

// The floor is felt at each corner. Any wall that passes through a cell crosses one of its
// diagonals, so rays follow both, at the heights of the knees and the centre.
std::optional<OpenGround::Cell> OpenGround::Survey(int column, int row) const {
  const Vec3& up = senses_.up();
  Cell cell;
  std::array<Vec3, 4> corners;
  for (int i = 0; i < 4; ++i) {
    const int corner_row = row + i / 2;
    const Vec3 across = axes_.Times({(column + i % 2) * side_, corner_row * side_, 0});
    const Vec3 on_plane = start_.center + across + up * ClimbOnFloor(start_.normal, across, up);
    const auto floor = senses_.FloorAt(on_plane, std::max(2 * senses_.height(), senses_.step()),
                                       kHalfWidth * side_);
    if (!floor || !senses_.CanStandOn(floor->normal)) return std::nullopt;
    corners[i] = on_plane + up * floor->rise;
    cell.heights[i] = Dot(corners[i], up);
    cell.normal = floor->normal;
  }
  const auto [lowest, highest] = std::ranges::minmax(cell.heights);
  if (highest - lowest > senses_.step()) return std::nullopt;
  for (const int i : {0, 1}) {
    const Vec3 diagonal = corners[3 - i] - corners[i];
    for (const Vec3& offset : {Vec3{}, up * (senses_.step() - senses_.height())}) {
      if (senses_.Cast({corners[i] + offset, diagonal}, 1)) return std::nullopt;
    }
  }
  return cell;
}

}  // namespace vorhalt::internal
