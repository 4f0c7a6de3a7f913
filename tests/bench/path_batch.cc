#include "tests/bench/path_batch.h"

#include <cstddef>
#include <limits>

#include "tests/bench/workloads.h"
#include "tests/support/vacuum_reference.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

// Legs of 0.25 to 1.25 s at up to 10 m/s. The path takes about as long as the longest flights, so
// that a shot meets any of its legs.
TimedPath RandomPath(Vec3 position, Random& random) {
  TimedPath path;
  double time = 0;
  for (int i = 0; i < PathBatch::kPoints; ++i) {
    const double duration = random.Uniform(0.25, 1.25);
    time += duration;
    position = position + random.InBall(10) * duration;
    path.times.push_back(time);
    path.positions.insert(path.positions.end(), {position.x, position.y, position.z});
  }
  return path;
}

// Each leg, and the rest at the end, is part of a straight line, whose intercepts the reference
// knows. The earliest that lies within its own leg must be the row's.
bool IsEarliestOnPath(InterceptRequest shot, const TimedPath& path, const RowAnswer& row) {
  Vec3 from = shot.target.position;
  double start = 0;
  for (std::size_t i = 0; i <= path.times.size(); ++i) {
    const bool rests = i == path.times.size();
    const double end = rests ? std::numeric_limits<double>::infinity() : path.times[i];
    const Vec3 to = rests ? from : VectorInColumn(path.positions, i);
    const Vec3 velocity = (to - from) * (1 / (end - start));
    shot.target = {from - velocity * start, velocity};
    const VacuumReference reference(shot);
    for (const VacuumReference::Root& root : reference.roots()) {
      if (root.time < start || root.time > end) continue;
      return row.outcome == Outcome::kHit && row.flight_time >= root.after &&
             row.flight_time <= root.before &&
             reference.RelativeMiss(row.direction, row.flight_time) <= 1e-9;
    }
    from = to;
    start = end;
  }
  return row.outcome == Outcome::kOutOfReach;
}

}  // namespace

PathBatch::PathBatch(int rows) : shots_(WorkloadNamed("Vacuum").Shots(rows)), batch_(shots_) {
  Random random("VacuumPath");
  for (int i = 0; i < rows; ++i) {
    paths_.push_back(RandomPath(shots_[i].target.position, random));
    path_indices_.push_back(i);
  }
  ShotGroup& group = batch_.group();
  group.target_velocities = group.target_accelerations = {};
  group.target_paths = path_indices_;
  group.paths = paths_;
  AimColumns& aims = batch_.aims();
  aims.launch_positions = aims.launch_velocities = aims.launch_times = {};

  right_ = Solve();
  for (int i = 0; i < rows; ++i) {
    right_ = right_ && IsEarliestOnPath(shots_[i], paths_[i], batch_.Row(i));
    if (batch_.Row(i).outcome == Outcome::kHit) hit_share_ += 1.0 / rows;
  }
}

bool PathBatch::Solve() { return !batch_.Solve(Selection::kEarliest); }

}  // namespace vorhalt::test
