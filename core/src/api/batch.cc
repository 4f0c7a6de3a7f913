#include "vorhalt/batch.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>
#include <vector>

#include "aim/intercept.h"
#include "check/group.h"
#include "check/world.h"
#include "solve/fast/kernels.h"

namespace vorhalt {
namespace internal {
namespace {

void Store(std::span<double> column, std::size_t row, const Vec3& v) {
  column[3 * row] = v.x;
  column[3 * row + 1] = v.y;
  column[3 * row + 2] = v.z;
}

// Whether the group has no columns but those that SolveColumns checks.
bool HasOnlyMotion(const ShotGroup& group) {
  return group.shooter_own_obstacles.empty() && group.target_own_obstacles.empty() &&
         group.hull_orientations.empty() && group.present_aims.empty();
}

// Takes a group's rows through checks, search and choice, kBlockSize at a time.
class GroupSolver {
 public:
  GroupSolver(const Scene& scene, const FlightModel& model, const ShotGroup& group,
              const AimColumns& aims)
      : scene_(scene),
        model_(model),
        group_(group),
        aims_(aims),
        takes_first_arc_(TakesFirstArc(scene, group.weapon, group.selection)),
        wants_launches_(!aims.launch_positions.empty() || !aims.launch_velocities.empty() ||
                        !aims.launch_times.empty()),
        by_columns_(takes_first_arc_ && SolvesColumns(model) && HasOnlyMotion(group)) {}

  std::optional<Error> Solve(std::size_t begin, std::size_t end) {
    room_ = std::min<std::size_t>(end - begin, kBlockSize);
    for (std::size_t first = begin; first < end; first += kBlockSize) {
      const std::size_t count = std::min<std::size_t>(kBlockSize, end - first);
      RowSet rest = ~RowSet{0} >> (kBlockSize - count);
      if (by_columns_) rest &= ~SolveInPlace(first, count);
      for (; rest != 0; rest &= rest - 1) {
        Load(first + std::countr_zero(rest));
        if (count_ == room_) SolveBlock();
      }
    }
    SolveBlock();
    return std::move(first_error_);
  }

 private:
  struct Block {
    std::vector<std::size_t> rows;
    std::vector<ArcProblem> problems;
    std::vector<Arcs> arcs;
  };

  // Returns the rows that it has answered.
  RowSet SolveInPlace(std::size_t first, std::size_t count) const {
    const RowSet done =
        SolveColumns(model_, {group_, aims_, scene_.planar(), TopSpeed(model_, {}), first, count});
    for (std::size_t i = 0; wants_launches_ && i < count; ++i) {
      if ((done >> i & 1) == 0) continue;
      const std::size_t index = first + i;
      const Row row(group_, index);
      const double* direction = &aims_.directions[3 * index];
      const Arc arc = {
          aims_.flight_times[index], {direction[0], direction[1], direction[2]}, row.speed()};
      WriteLaunch(index, aims_.outcomes[index] == Outcome::kHit ? &arc : nullptr, row.fire_delay());
    }
    return done;
  }

  void Load(std::size_t index) {
    const Row row(group_, index);
    if (!Admit(row, index)) return;
    if (block_.rows.empty()) {
      block_ = {std::vector<std::size_t>(room_), std::vector<ArcProblem>(room_),
                std::vector<Arcs>(room_)};
    }
    const Vec3 velocity = row.shooter_velocity();
    block_.rows[count_] = index;
    block_.problems[count_++] = {
        TargetFromPivot(row.shooter_position(), velocity, row.target_motion(), row.fire_delay()),
        velocity * group_.weapon.velocity_inheritance, row.speed(), group_.weapon.barrel_length};
  }

  // Rows whose first arc is of no use stay in the block for a second round.
  void SolveBlock() {
    for (Wanted wanted = FirstWanted(group_.selection); count_ > 0; wanted = Wanted::kAll) {
      FindArcs(model_, std::span(block_.problems).first(count_), wanted,
               std::span(block_.arcs).first(count_));
      Answer();
    }
  }

  bool Admit(const Row& row, std::size_t index) {
    std::optional<Error> error = row.Check(scene_, model_);
    if (!error) return true;
    if (!first_error_) first_error_ = std::move(error);
    Write(index, Outcome::kInvalid, nullptr);
    return false;
  }

  void Answer() {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      const std::size_t index = block_.rows[i];
      const ArcProblem& problem = block_.problems[i];
      const Arcs& arcs = block_.arcs[i];
      if (takes_first_arc_ && !problem.point_blank()) {
        Write(index, OutcomeOfFirstArc(arcs), arcs.count > 0 ? arcs.arcs.data() : nullptr,
              Row(group_, index).fire_delay());
      } else if (!Choose(index, problem, arcs)) {
        block_.rows[kept] = index;
        block_.problems[kept++] = problem;
      }
    }
    count_ = kept;
  }

  bool Choose(std::size_t index, const ArcProblem& problem, const Arcs& arcs) {
    const Row row(group_, index);
    const Shooter shooter = row.shooter();
    const Target target = row.target();
    if (!ChooseIntercept({scene_, model_, group_.weapon, shooter, target}, group_.selection,
                         problem, arcs, row.fire_delay(), choice_)) {
      return false;
    }
    if (const Candidate* chosen = choice_.chosen()) {
      const Arc arc = {chosen->flight_time, chosen->launch.direction, chosen->launch.speed};
      Write(index, choice_.outcome, &arc, chosen->launch.time);
    } else {
      Write(index, choice_.outcome, nullptr);
    }
    return true;
  }

  void Write(std::size_t index, Outcome outcome, const Arc* arc, double launch_time = 0) const {
    static constexpr Arc kNoArc;
    const Arc& written = arc != nullptr ? *arc : kNoArc;
    aims_.outcomes[index] = outcome;
    aims_.flight_times[index] = written.flight_time;
    Store(aims_.directions, index, written.direction);
    if (wants_launches_) WriteLaunch(index, arc, launch_time);
  }

  void WriteLaunch(std::size_t index, const Arc* arc, double launch_time) const {
    Vec3 position;
    Vec3 velocity;
    if (arc != nullptr) {
      const Row row(group_, index);
      const Shooter shooter = {row.shooter_position(), row.shooter_velocity()};
      const Target target;
      const Shot shot = {scene_, model_, group_.weapon, shooter, target};
      const Launch launch = {arc->direction, arc->speed, launch_time};
      position = shot.InWorld(shot.Muzzle(launch), launch_time);
      velocity = shot.Velocity(launch);
    }
    if (!aims_.launch_positions.empty()) Store(aims_.launch_positions, index, position);
    if (!aims_.launch_velocities.empty()) Store(aims_.launch_velocities, index, velocity);
    if (!aims_.launch_times.empty()) aims_.launch_times[index] = arc != nullptr ? launch_time : 0;
  }

  const Scene& scene_;
  const FlightModel& model_;
  const ShotGroup& group_;
  const AimColumns& aims_;
  bool takes_first_arc_;
  bool wants_launches_;
  bool by_columns_;
  Block block_;
  // The rows that the block can take, and those in it.
  std::size_t room_ = 0;
  std::size_t count_ = 0;
  Choice choice_;
  std::optional<Error> first_error_;
};

}  // namespace
}  // namespace internal

Result<PreparedWorld> PreparedWorld::Create(const World& world) {
  if (auto error = internal::CheckWorld(world)) return *std::move(error);
  return PreparedWorld(std::make_shared<const internal::Scene>(world));
}

std::optional<Error> SolveShotGroup(const PreparedWorld& world, const ShotGroup& group,
                                    const AimColumns& aims) {
  return SolveShotRows(world, group, aims, 0, group.rows());
}

std::optional<Error> SolveShotRows(const PreparedWorld& world, const ShotGroup& group,
                                   const AimColumns& aims, std::size_t first, std::size_t count) {
  using namespace internal;  // NOLINT(google-build-using-namespace)
  const Scene& scene = world.scene();
  Checker check(scene.planar());
  CheckGroup(group, aims, scene, check);
  if (!check.ok()) return check.Take();

  const Weapon& weapon = group.weapon;
  const FlightModel model = scene.ModelOf(weapon.projectile);
  CheckModel(model, check);
  if (group.charges.empty()) {
    const double speed = weapon.muzzle_speed * weapon.charge;
    if (group.shooter_velocities.empty()) {
      CheckSpeed("weapon.muzzle_speed", speed, model, {}, Purpose::kAiming, check);
    } else {
      CheckSpeedForAnyShooter("weapon.muzzle_speed", speed, model, check);
    }
  }
  if (!check.ok()) return check.Take();
  first = std::min(first, group.rows());
  count = std::min(count, group.rows() - first);
  return GroupSolver(scene, model, group, aims).Solve(first, first + count);
}

}  // namespace vorhalt
