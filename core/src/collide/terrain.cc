#include "collide/terrain.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "collide/sphere_impact.h"
#include "collide/time_of_impact.h"

namespace vorhalt::internal {
namespace {

constexpr int kSquareWork = 2;
constexpr int kCellWork = 6;
// For the two triangles of a cell, besides the advances to a contact.
constexpr int kBallWork = 12;
// Deeper than any flight can fall.
constexpr double kBottom = 1e30;

}  // namespace

Terrain::Terrain(int obstacle, const HeightField& field, const Vec3& up)
    : obstacle_(obstacle), flip_diagonals_(field.flip_diagonals), origin_(field.origin) {
  MipLevel samples = {field.columns, static_cast<int>(field.height_count()) / field.columns,
                      field.heights, field.float_heights};
  Vec3 row_step = field.row_step;
  if (samples.rows == 1) {
    // A planar world's profile becomes a strip with the plane along its middle.
    row_step = Cross(up, field.column_step);
    origin_ = origin_ - row_step / 2;
    samples.rows = 2;
    samples.doubles.insert(samples.doubles.end(), field.heights.begin(), field.heights.end());
    samples.floats.insert(samples.floats.end(), field.float_heights.begin(),
                          field.float_heights.end());
  }
  steps_ = {field.column_step, row_step, up};
  gradients_ = steps_.InverseTransposed();
  size_ = Length(field.column_step) * samples.columns + Length(row_step) * samples.rows;
  sides_ = {field.column_step * (samples.columns - 1), row_step * (samples.rows - 1)};
  mips_.push_back(std::move(samples));
  BuildMipmap();
  size_ += std::abs(highest());
}

void Terrain::BuildMipmap() {
  do {
    const MipLevel& below = mips_.back();
    // A square of 2 by 2 cells has 3 by 3 samples.
    const int overlap = mips_.size() == 1 ? 1 : 0;
    MipLevel mip = {(below.columns - overlap + 1) / 2, (below.rows - overlap + 1) / 2};
    const bool in_floats = !below.floats.empty();
    const std::size_t count = static_cast<std::size_t>(mip.columns) * mip.rows;
    mip.doubles.reserve(in_floats ? 0 : count);
    mip.floats.reserve(in_floats ? count : 0);
    for (int row = 0; row < mip.rows; ++row) {
      const int middle = std::min(2 * row + 1, below.rows - 1);
      const int last = std::min(2 * row + 1 + overlap, below.rows - 1);
      const auto top_of = [&](int column) {
        column = std::min(column, below.columns - 1);
        return std::max(
            {below.At(column, 2 * row), below.At(column, middle), below.At(column, last)});
      };
      for (int column = 0; column < mip.columns; ++column) {
        const double top = std::max(
            {top_of(2 * column), top_of(2 * column + 1), top_of(2 * column + 1 + overlap)});
        in_floats ? mip.floats.push_back(static_cast<float>(top)) : mip.doubles.push_back(top);
      }
    }
    mips_.push_back(std::move(mip));
  } while (mips_.back().columns * mips_.back().rows > 1);
}

std::size_t Terrain::memory_bytes() const {
  std::size_t bytes = sizeof(Terrain);
  for (const MipLevel& mip : mips_) {
    bytes += sizeof(mip) + mip.doubles.size() * sizeof(double) + mip.floats.size() * sizeof(float);
  }
  return bytes;
}

double Terrain::Highest(int mip, int column, int row) const {
  const MipLevel& at = mips_[mip];
  if (mip > 0) return at.At(column, row);
  return std::max({at.At(column, row), at.At(column + 1, row), at.At(column, row + 1),
                   at.At(column + 1, row + 1)});
}

Bvh::Leaf Terrain::LeafAlong(const Matrix& axes) const {
  const Vec3 first = axes.TransposedTimes(sides_[0]) / 2;
  const Vec3 second = axes.TransposedTimes(sides_[1]) / 2;
  const double padding = Bvh::kPadding * (SumOfSizes(origin_) + size_);
  Bvh::Leaf leaf = {axes.TransposedTimes(origin_) + first + second};
  for (int axis = 0; axis < 3; ++axis) {
    const double center = Component(leaf.center, axis);
    const double reach =
        std::abs(Component(first, axis)) + std::abs(Component(second, axis)) + padding;
    leaf.bounds[axis] = {center - reach, center + reach};
  }
  leaf.bounds[2].low = -kBottom;
  leaf.bounds[2].high += highest();
  return leaf;
}

Terrain::Track Terrain::TrackOf(const SweptSphere& swept) const {
  const Vec3 corner = origin_ - swept.origin;
  const Motion local = swept.motion.RelativeTo({corner}).Along(gradients_);
  const double skin = SkinFor(SumOfSizes(corner) + SumOfSizes(swept.motion.position) + size_,
                              SumOfSizes(swept.origin));
  const double cell_skin = skin * (SumOfSizes(gradients_.x) + SumOfSizes(gradients_.y));
  return {{local.AlongAxis(0), local.AlongAxis(1), local.AlongAxis(2)},
          swept.duration,
          skin,
          {cell_skin + swept.radius * Length(gradients_.x),
           cell_skin + swept.radius * Length(gradients_.y),
           2 * skin + swept.radius * Length(gradients_.z)}};
}

std::array<Triangle, 2> Terrain::TrianglesOf(int column, int row, const Vec3& origin) const {
  const auto at = [&](int c, int r) {
    return (origin_ - origin) +
           steps_.Times({1.0 * (column + c), 1.0 * (row + r), mips_[0].At(column + c, row + r)});
  };
  const int flip = flip_diagonals_ ? 1 : 0;
  const Vec3 from = at(flip, 0);
  const Vec3 to = at(1 - flip, 1);
  return {Triangle{{from, to, at(1 - flip, 0)}}, Triangle{{from, to, at(flip, 1)}}};
}

template <typename Visit>
// NOLINTNEXTLINE(misc-no-recursion): the depth is the number of mip levels.
void Terrain::SearchSquare(const Track& track, int mip, int column, int row, Span span,
                           const Contact& first, Budget& budget, const Visit& visit) const {
  if (budget.spent()) return;
  budget.Spend(kSquareWork);
  const std::array<int, 2> corner = {column << mip, row << mip};
  if (corner[0] >= mips_[0].columns - 1 || corner[1] >= mips_[0].rows - 1) return;
  span.to = std::min(span.to, first.time);
  if (span.from > span.to) return;
  for (int axis = 0; axis < 2; ++axis) {
    const Parabola along = track.path[axis].Minus(corner[axis]);
    if (!span.KeepWhereNotAbove(along.Minus((1 << mip) + track.reach[axis])) ||
        !span.KeepWhereNotAbove(along.Negated().Minus(track.reach[axis]))) {
      return;
    }
  }
  if (!span.KeepWhereNotAbove(track.path[2].Minus(Highest(mip, column, row) + track.reach[2]))) {
    return;
  }
  if (mip == 0) {
    budget.Spend(kCellWork);
    visit(column, row);
    return;
  }
  // Nearest first, so that an early contact spares the rest.
  const int flip = (track.path[0].SlopeAt(span.from) < 0 ? 1 : 0) +
                   (track.path[1].SlopeAt(span.from) < 0 ? 2 : 0);
  for (int child = 0; child < 4; ++child) {
    SearchSquare(track, mip - 1, 2 * column + ((child ^ flip) & 1), 2 * row + ((child ^ flip) >> 1),
                 span, first, budget, visit);
  }
}

void Terrain::Collide(const SweptSphere& swept, Contact& first, Budget& budget) const {
  if (swept.Ignores(obstacle_)) return;
  const Track track = TrackOf(swept);
  const auto collide = [&](int column, int row) {
    if (swept.radius == 0) return CollidePoint(track, column, row, first);
    budget.Spend(kBallWork);
    for (const Triangle& top : TrianglesOf(column, row, swept.origin)) {
      const auto separation_of = [&](const Motion& now) {
        return SeparationFromPrism(top, steps_.z, now.position, track.skin);
      };
      const LocalSweep local = {.motion = swept.motion, .skin = track.skin};
      if (auto contact = FindContact(separation_of, swept, local, budget)) {
        contact->obstacle = obstacle_;
        contact->scale = scale();
        if (contact->standoff == swept.radius || MoveToSurface(swept, top, *contact, budget))
          first.KeepFirst(*contact);
      }
    }
  };
  SearchSquare(track, static_cast<int>(mips_.size()) - 1, 0, 0, {0, swept.duration}, first, budget,
               collide);
}

bool Terrain::MoveToSurface(SweptSphere swept, const Triangle& top, Contact& contact,
                            Budget& budget) const {
  swept.motion = swept.motion.From(contact.time);
  swept.duration = 0;
  Separation nearest = {contact.standoff, contact.normal};
  FindNearest(swept, nearest, budget);
  const auto is_leaving = [&] { return Dot(swept.motion.velocity, nearest.normal) > 0; };
  if (is_leaving()) {
    const Vec3 away = swept.motion.position - top.ClosestPointTo(swept.motion.position);
    nearest = {Length(away), Unit(away)};
    if (is_leaving() || nearest.distance > swept.radius) return false;
  }
  contact.standoff = nearest.distance;
  contact.normal = nearest.normal;
  return true;
}

void Terrain::FindNearest(const SweptSphere& sphere, Separation& nearest, Budget& budget) const {
  if (sphere.Ignores(obstacle_)) return;
  const Track track = TrackOf(sphere);
  Separation own;
  const auto measure = [&](int column, int row) {
    budget.Spend(kBallWork);
    for (const Triangle& top : TrianglesOf(column, row, sphere.origin)) {
      own.KeepNearer(SeparationFromPrism(top, steps_.z, sphere.motion.position, track.skin));
    }
  };
  SearchSquare(track, static_cast<int>(mips_.size()) - 1, 0, 0, {}, {}, budget, measure);
  // From inside, the way out through a side of the field may be the shorter one.
  for (int axis = 0; axis < 2 && own.distance < 0; ++axis) {
    const Vec3& gradient = axis == 0 ? gradients_.x : gradients_.y;
    const double before = track.path[axis].value;
    const double after = (axis == 0 ? mips_[0].columns : mips_[0].rows) - 1 - before;
    const double distance = -std::min(before, after) / Length(gradient);
    if (distance > own.distance) own = {distance, Unit(before < after ? -gradient : gradient)};
  }
  nearest.KeepNearer(own);
}

// The cell's sides and its diagonal cut the path into intervals, each over one triangle or none.
// Over a triangle the height above the surface is a parabola in time.
void Terrain::CollidePoint(const Track& track, int column, int row, Contact& first) const {
  const Parabola x = track.path[0].Minus(column);
  const Parabola y = track.path[1].Minus(row);
  const double sign = flip_diagonals_ ? -1 : 1;
  // Positive over the triangle that has the side y = 1.
  const Parabola diagonal = {y.value - sign * x.value - (flip_diagonals_ ? 1 : 0),
                             y.slope - sign * x.slope, y.bend - sign * x.bend};
  std::array<double, 12> cuts = {0, track.duration};
  int count = 2;
  for (const Parabola& line : {x, x.Minus(1), y, y.Minus(1), diagonal}) {
    for (const double time : line.Zeros()) {
      if (time > 0 && time < track.duration) cuts[count++] = time;
    }
  }
  std::partial_sort(cuts.begin(), cuts.begin() + count, cuts.begin() + count);

  const MipLevel& samples = mips_[0];
  for (int cut = 0; cut + 1 < count; ++cut) {
    const double from = cuts[cut];
    const double middle = (from + cuts[cut + 1]) / 2;
    if (std::abs(x.At(middle) - 0.5) > 0.5 || std::abs(y.At(middle) - 0.5) > 0.5) continue;
    // The triangle's right angle is at this corner.
    const int corner_y = diagonal.At(middle) > 0 ? 1 : 0;
    const int corner_x = flip_diagonals_ ? corner_y : 1 - corner_y;
    const double by_x = samples.At(column + 1, row + corner_y) - samples.At(column, row + corner_y);
    const double by_y = samples.At(column + corner_x, row + 1) - samples.At(column + corner_x, row);
    const Parabola& z = track.path[2];
    const Parabola above =
        Parabola{z.value - samples.At(column + corner_x, row + corner_y) -
                     by_x * (x.value - corner_x) - by_y * (y.value - corner_y),
                 z.slope - by_x * x.slope - by_y * y.slope, z.bend - by_x * x.bend - by_y * y.bend}
            .From(from);
    const Vec3 uphill = gradients_.Times({-by_x, -by_y, 1});
    const double skin = track.skin * SumOfSizes(uphill);
    const auto time = FindTimeOfImpact(above, cuts[cut + 1] - from, skin);
    if (!time) continue;
    const bool from_the_side = from > 0 && above.value < -4 * skin;
    first.KeepFirst(
        {from + *time,
         obstacle_,
         from_the_side ? NormalOfNearestEdge(column + x.At(from), row + y.At(from)) : Unit(uphill),
         0,
         {},
         scale()});
    return;
  }
}

Vec3 Terrain::NormalOfNearestEdge(double column, double row) const {
  const double to_last_column = mips_[0].columns - 1 - column;
  const double to_last_row = mips_[0].rows - 1 - row;
  if (std::min(column, to_last_column) < std::min(row, to_last_row)) {
    return Unit(column < to_last_column ? -gradients_.x : gradients_.x);
  }
  return Unit(row < to_last_row ? -gradients_.y : gradients_.y);
}

}  // namespace vorhalt::internal
