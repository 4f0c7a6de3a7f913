#include "tests/bench/workloads.h"

#include <algorithm>
#include <cstddef>

#include "tests/bench/gsl_intercept.h"
#include "tests/bench/gsl_shooting.h"
#include "tests/support/aim_judge.h"
#include "tests/support/vacuum_reference.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

// Moves the target along its line of sight to between 5% inside and 1% outside the range.
void MoveToEdge(InterceptRequest& shot, Random& random) {
  const Vec3 sight = Unit(shot.target.position - shot.shooter.position);
  double within = 100;
  double beyond = 1500;
  for (int i = 0; i < 13; ++i) {
    const double middle = (within + beyond) / 2;
    shot.target.position = shot.shooter.position + sight * middle;
    (SolveIntercept(shot)->outcome == Outcome::kHit ? within : beyond) = middle;
  }
  shot.target.position = shot.shooter.position + sight * (within * random.Uniform(0.95, 1.01));
}

// A light shot of 25 m/s, which reaches 64 m in vacuum, at targets down a wind of 50 m/s.
void MoveDownwind(InterceptRequest& shot, Random& random) {
  shot.world.wind = {50, 0, 0};
  shot.weapon.muzzle_speed = 25;
  shot.weapon.projectile.drag_factor = 0.02;
  const Vec3 sight = Unit({1, random.Uniform(-0.1, 0.1), random.Uniform(-0.1, 0.1)});
  shot.target.position =
      shot.shooter.position + sight * Distance(shot.target.position, shot.shooter.position);
  shot.shooter.velocity = shot.shooter.velocity * 0.2;
  shot.target.velocity = shot.target.velocity * 0.2;
}

bool InVacuum(const InterceptRequest& shot) {
  const Projectile& projectile = shot.weapon.projectile;
  return !shot.world.stepping && !projectile.linear_damping && projectile.drag_factor == 0;
}

bool IsRight(const InterceptRequest& shot, const RowAnswer& row) {
  if (InVacuum(shot)) {
    const VacuumReference reference(shot);
    // The tests hold the core to the full promise, which the baseline does not keep.
    return row.outcome == reference.outcome() &&
           (row.outcome != Outcome::kHit ||
            (row.flight_time <= reference.roots().front().before &&
             reference.RelativeMiss(row.direction, row.flight_time) <= 1e-9));
  }
  return row.outcome == Outcome::kOutOfReach ||
         (row.outcome == Outcome::kHit &&
          RelativeMiss(shot, row.direction, row.flight_time) <= kAimTolerance);
}

}  // namespace

std::vector<InterceptRequest> Workload::Shots(int count) const {
  Random random(name);
  std::vector<InterceptRequest> shots = MixedShots(model, count, random, nearest, farthest);
  for (InterceptRequest& shot : shots) {
    if (kind == Kind::kEdgeOfRange) MoveToEdge(shot, random);
    if (kind == Kind::kTailWind) MoveDownwind(shot, random);
    shot.selection = selection;
  }
  return shots;
}

std::vector<Workload> Workloads() {
  using Kind = Workload::Kind;
  return {{"Vacuum", kVacuum, 10, 800},
          {"Damped", kDamped},
          {"Stepped", kStepped},
          {"DragLowArc", kDrag, 10, 380, 0.95, 0.999},
          {"DragHighArc", kDrag, 10, 380, 0.95, 0.999, Selection::kLatest},
          {"DragEdgeOfRange", kDrag, 10, 600, 0.7, 0.9, Selection::kEarliest, Kind::kEdgeOfRange},
          {"DragTailWind", kDrag, 80, 140, 0.3, 0.95, Selection::kEarliest, Kind::kTailWind},
          {"DragOutOfReach", kDrag, 550, 1000, 0, 0.1},
          {"SteppedDrag", kSteppedDrag, 10, 380, 0.95, 0.999}};
}

Workload WorkloadNamed(const std::string& name) {
  const std::vector<Workload> all = Workloads();
  return *std::ranges::find(all, name, &Workload::name);
}

Answers::Answers(std::span<const InterceptRequest> shots)
    : shots_(shots),
      weapon_(*PreparedWeapon::Create(*PreparedWorld::Create(shots[0].world), shots[0].weapon,
                                      shots[0].selection)),
      batch_(shots) {
  AimColumns& aims = batch_.aims();
  aims.launch_positions = aims.launch_velocities = aims.launch_times = {};
  batch_.group().selection = shots.front().selection;
}

void Answers::SolveAsBatch() {
  if (batch_.Solve(shots_.front().selection)) batch_.aims().outcomes[0] = Outcome::kInvalid;
}

void Answers::SolveSingly() {
  for (std::size_t i = 0; i < shots_.size(); ++i) {
    const Result<ShotAnswer> answer = weapon_.Solve(shots_[i].shooter, shots_[i].target);
    batch_.aims().outcomes[i] = answer->outcome;
    Keep(i, answer->direction, answer->flight_time);
  }
}

void Answers::SolveInFull() {
  for (std::size_t i = 0; i < shots_.size(); ++i) {
    const Result<InterceptAnswer> answer = SolveIntercept(shots_[i]);
    batch_.aims().outcomes[i] = answer->outcome;
    for (const Aim& aim : answer->aims) Keep(i, aim.direction, aim.flight_time);
  }
}

void Answers::Keep(std::size_t row, const Vec3& direction, double flight_time) {
  const AimColumns& aims = batch_.aims();
  aims.flight_times[row] = flight_time;
  aims.directions[3 * row] = direction.x;
  aims.directions[3 * row + 1] = direction.y;
  aims.directions[3 * row + 2] = direction.z;
}

void Answers::SolveByBaseline(double tolerance) {
  const World& world = shots_.front().world;
  if (InVacuum(shots_.front())) {
    SolveWithGsl(world.gravity.value_or(Vec3{}), batch_.group(), batch_.aims());
  } else {
    ShootWithGsl(world, tolerance, batch_.group(), batch_.aims());
  }
}

double Answers::hit_share() const {
  int hits = 0;
  for (std::size_t i = 0; i < shots_.size(); ++i) {
    hits += batch_.Row(i).outcome == Outcome::kHit ? 1 : 0;
  }
  return hits / static_cast<double>(shots_.size());
}

bool Answers::AreRight() const {
  for (std::size_t i = 0; i < shots_.size(); ++i) {
    if (!IsRight(shots_[i], batch_.Row(i))) return false;
  }
  return true;
}

bool Answers::CoverTheBaselines() const {
  Answers baseline(shots_);
  baseline.SolveByBaseline(1e-9);
  const double later_is_worse = shots_.front().selection == Selection::kLatest ? -1 : 1;
  for (std::size_t i = 0; i < shots_.size(); ++i) {
    const RowAnswer theirs = baseline.batch_.Row(i);
    const RowAnswer ours = batch_.Row(i);
    if (theirs.outcome == Outcome::kHit &&
        (ours.outcome != Outcome::kHit ||
         later_is_worse * (ours.flight_time - theirs.flight_time) > 0.01 * theirs.flight_time)) {
      return false;
    }
  }
  return true;
}

double LoosestTolerance(std::span<const InterceptRequest> shots) {
  Answers answers(shots);
  double decade = 1;
  for (int i = 0; i < 12; ++i, decade /= 10) {
    for (const double tolerance : {decade, 0.3 * decade}) {
      answers.SolveByBaseline(tolerance);
      if (answers.AreRight()) return tolerance;
    }
  }
  return decade;
}

}  // namespace vorhalt::test
