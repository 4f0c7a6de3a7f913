// A vector of ArcProblems, loaded from structs or straight from a batch's columns.
#if defined(VORHALT_SOLVE_FAST_PROBLEMS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef VORHALT_SOLVE_FAST_PROBLEMS_INL_H_
#undef VORHALT_SOLVE_FAST_PROBLEMS_INL_H_
#else
#define VORHALT_SOLVE_FAST_PROBLEMS_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "motion/motion-inl.h"
#include "solve/general/arcs.h"
#include "vorhalt/batch.h"
#include "vorhalt/limits.h"

HWY_BEFORE_NAMESPACE();
namespace vorhalt::internal::HWY_NAMESPACE {

template <class D>
struct ProblemLanes {
  using V = hn::Vec<D>;

  MotionLanes<D> target;
  LauncherLanes<D> launcher;
  V speed;
  // The lanes to search in. The others may hold anything.
  hn::Mask<D> wanted;

  // Wants those of `lanes` that are not at point blank.
  HWY_INLINE void Want(hn::Mask<D> lanes) {
    wanted = hn::And(lanes, Inner(target.position, target.position) >
                                launcher.barrel * launcher.barrel + hn::Set(D(), kTiny));
  }
};

// Up to one vector of them.
template <class D>
HWY_INLINE ProblemLanes<D> LoadProblems(D d, std::span<const ArcProblem* const> problems) {
  const auto load = [&](auto of) HWY_ATTR {
    if constexpr (hn::MaxLanes(D()) == 1) return hn::Set(d, of(*problems[0]));
    LaneArray lanes;
    for (std::size_t lane = 0; lane < hn::Lanes(d); ++lane) {
      lanes[lane] = of(*problems[std::min(lane, problems.size() - 1)]);
    }
    return hn::LoadU(d, lanes.data());
  };
  const auto load_triple = [&](auto of) HWY_ATTR {
    return Triple<hn::Vec<D>>{load([&](const ArcProblem& e) { return of(e).x; }),
                              load([&](const ArcProblem& e) { return of(e).y; }),
                              load([&](const ArcProblem& e) { return of(e).z; })};
  };
  ProblemLanes<D> lanes;
  lanes.target.position = load_triple([](const ArcProblem& e) { return e.target.start.position; });
  lanes.target.velocity = load_triple([](const ArcProblem& e) { return e.target.start.velocity; });
  lanes.target.acceleration =
      load_triple([](const ArcProblem& e) { return e.target.start.acceleration; });
  lanes.launcher.inherited = load_triple([](const ArcProblem& e) { return e.launcher.inherited; });
  lanes.speed = load([](const ArcProblem& e) { return e.speed; });
  lanes.launcher.barrel = load([](const ArcProblem& e) { return e.launcher.barrel; });
  lanes.Want(hn::FirstN(d, problems.size()));
  return lanes;
}

// Up to one vector of a group's rows.
struct RowLanes {
  std::size_t first;
  std::size_t count;
  // Of each lane's row from `first`. Null: they follow each other.
  const std::uint8_t* offsets = nullptr;

  std::size_t RowOf(std::size_t lane) const {
    return first + (offsets == nullptr ? lane : offsets[lane]);
  }
  template <class D>
  HWY_INLINE bool AreOneWholeVector(D d) const {
    return offsets == nullptr && count == hn::Lanes(d);
  }
};

// Reads rows, and keeps track of those whose figures are within their limits.
template <class D>
class ColumnReader {
 public:
  using V = hn::Vec<D>;

  HWY_INLINE ColumnReader(const RowLanes& rows, bool planar)
      : valid_(hn::FirstN(D(), rows.count)), rows_(rows), planar_(planar) {}

  HWY_INLINE hn::Mask<D> valid() const { return valid_; }

  HWY_INLINE V Within(V value, double low, double high) {
    valid_ = hn::And(valid_, hn::And(value >= hn::Set(D(), low), value <= hn::Set(D(), high)));
    return value;
  }

  HWY_INLINE V Scalars(std::span<const double> column, double fallback, double low, double high) {
    if (column.empty()) return hn::Set(D(), fallback);
    return Within(hn::LoadU(D(), Rows(column, 1)), low, high);
  }

  HWY_INLINE Triple<V> Vectors(std::span<const double> column, double limit) {
    Triple<V> v = Broadcast(D(), Vec3{});
    if (column.empty()) return v;
    hn::LoadInterleaved3(D(), Rows(column, 3), v.x, v.y, v.z);
    const V most = hn::Set(D(), limit);
    const auto level = hn::And(hn::Abs(v.x) <= most, hn::Abs(v.y) <= most);
    valid_ = hn::And(hn::And(valid_, level), hn::Abs(v.z) <= hn::Set(D(), planar_ ? 0 : limit));
    return v;
  }

 private:
  // A whole vector of rows, padded where the column ends.
  HWY_INLINE const double* Rows(std::span<const double> column, std::size_t width) {
    if (rows_.AreOneWholeVector(D())) return column.data() + width * rows_.first;
    for (std::size_t lane = 0; lane < hn::Lanes(D()); ++lane) {
      const std::size_t row = rows_.RowOf(std::min(lane, rows_.count - 1));
      for (std::size_t i = 0; i < width; ++i) padded_[width * lane + i] = column[width * row + i];
    }
    return padded_.data();
  }

  hn::Mask<D> valid_;
  RowLanes rows_;
  bool planar_;
  std::array<double, std::size_t{3} * kMaxLanes> padded_;
};

// The same bits as ArcProblemOf gives. Rows that may be invalid are not wanted.
template <class D>
HWY_INLINE ProblemLanes<D> LoadRows(D d, const ShotGroup& group, bool planar, double top_speed,
                                    const RowLanes& rows) {
  using V = hn::Vec<D>;
  const Weapon& weapon = group.weapon;
  ColumnReader<D> read(rows, planar);
  ProblemLanes<D> lanes;
  lanes.target.position = read.Vectors(group.target_positions, kMaxLength) -
                          read.Vectors(group.shooter_positions, kMaxLength);
  lanes.target.velocity = read.Vectors(group.target_velocities, kMaxSpeed);
  lanes.target.acceleration = read.Vectors(group.target_accelerations, kMaxAcceleration);
  const Triple<V> shooter_velocity = read.Vectors(group.shooter_velocities, kMaxSpeed);
  lanes.launcher.inherited = InheritedVelocity(shooter_velocity, weapon.velocity_inheritance);
  const V charge = read.Scalars(group.charges, weapon.charge, kMinCharge, kMaxCharge);
  lanes.speed = read.Within(hn::Set(d, weapon.muzzle_speed) * charge, kMinMuzzleSpeed, top_speed);
  lanes.launcher.barrel = hn::Set(d, weapon.barrel_length);

  const V delay = read.Scalars(group.fire_delays, weapon.fire_delay, 0, kMaxTime);
  const auto delayed = delay != hn::Zero(d);
  if (!hn::AllFalse(d, delayed)) {
    const MotionLanes<D> later = TargetAtLaunch(lanes.target, shooter_velocity, delay);
    lanes.target.position = Blend(delayed, later.position, lanes.target.position);
    lanes.target.velocity = Blend(delayed, later.velocity, lanes.target.velocity);
  }
  lanes.Want(read.valid());
  return lanes;
}

}  // namespace vorhalt::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // VORHALT_SOLVE_FAST_PROBLEMS_INL_H_
