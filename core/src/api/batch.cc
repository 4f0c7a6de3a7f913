#include "vorhalt/batch.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "aim/intercept.h"
#include "api/batch_row.h"
#include "api/prepare.h"
#include "check/group.h"
#include "check/target.h"
#include "solve/fast/kernels.h"

namespace vorhalt {

namespace internal {
namespace {

void Store(std::span<double> column, std::size_t row, const Vec3& v) {
  column[3 * row] = v.x;
  column[3 * row + 1] = v.y;
  column[3 * row + 2] = v.z;
}

// A row with one of these shares no search with others.
constexpr Features kSolvedAlone = {Feature::kTargetCurve, Feature::kTargetParts, Feature::kBlast};

// Takes a group's rows through checks, search and choice, kBlockSize at a time.
class GroupSolver {
 public:
  GroupSolver(const WeaponSetup& setup, const ShotGroup& group, const AimColumns& aims,
              Budget& budget)
      : setup_(setup),
        group_(group),
        aims_(aims),
        budget_(budget),
        features_(setup.features() | FeaturesOf(group)),
        wants_launches_(!aims.launch_positions.empty() || !aims.launch_velocities.empty() ||
                        !aims.launch_times.empty()),
        wants_details_(!aims.hull_angles.empty() || !aims.hit_positions.empty() ||
                       !aims.hindrances.empty() || !aims.aim_points.empty()) {}

  // Returns the error of the first invalid row.
  std::optional<Error> Solve(std::size_t begin, std::size_t end) {
    // It answers rows straight from the columns. It judges no arc, so it has to support every
    // feature.
    const Kernel* kernel = KernelFor(features_);
    block_size_ = std::min<std::size_t>(end - begin, kBlockSize);
    for (std::size_t first = begin; first < end && !budget_.cancelled(); first += kBlockSize) {
      const std::size_t count = std::min<std::size_t>(kBlockSize, end - first);
      RowSet rest = ~RowSet{0} >> (kBlockSize - count);
      if (kernel != nullptr) rest &= ~SolveInPlace(*kernel, first, count);
      for (; rest != 0; rest &= rest - 1) {
        Load(first + std::countr_zero(rest));
        if (rows_.size() == block_size_) SolveBlock();
      }
    }
    SolveBlock();
    return std::move(first_error_);
  }

 private:
  struct Row {
    Row(const RowReader& reader, std::size_t its_index)
        : index(its_index),
          shooter(reader.shooter()),
          target(reader.target()),
          fire_delay(reader.fire_delay()) {}

    std::size_t index;
    Shooter shooter;
    Target target;
    double fire_delay;
    // Set once that has been ruled out.
    std::optional<Candidate> first_arc;
  };

  // Returns the rows that it has answered.
  RowSet SolveInPlace(const Kernel& kernel, std::size_t first, std::size_t count) const {
    const FlightModel& model = setup_.model();
    const RowSet done = SolveColumns(
        kernel, model, {group_, aims_, setup_.scene().planar(), TopSpeed(model, {}), first, count},
        budget_);
    if (wants_launches_ || wants_details_) AddOptionalColumns(first, done);
    return done;
  }

  // For the rows that SolveColumns has answered. They have no features, so one shot serves for all.
  void AddOptionalColumns(std::size_t first, RowSet done) const {
    Shooter shooter;
    Target target;
    const Shot shot = setup_.ShotOf(shooter, target);
    for (; done != 0; done &= done - 1) {
      const std::size_t index = first + std::countr_zero(done);
      if (aims_.outcomes[index] != Outcome::kHit) {
        WriteLaunch(index, {}, {}, 0);
        if (wants_details_) WriteDetails(index, {}, Hindrance::kUnspecified);
        continue;
      }
      const RowReader row(group_, index);
      shooter.position = row.shooter_position();
      shooter.velocity = row.shooter_velocity();
      const double* direction = &aims_.directions[3 * index];
      const Launch launch = {
          {direction[0], direction[1], direction[2]}, row.speed(), row.fire_delay()};
      WriteLaunch(index, shot.InWorld(shot.Muzzle(launch), launch.time), shot.Velocity(launch),
                  launch.time);
      if (!wants_details_) continue;
      target = row.target();
      WriteDetails(index, AimOf(shot, {launch, aims_.flight_times[index]}),
                   Hindrance::kUnspecified);
    }
  }

  // Adds the row to the block, or refuses it.
  void Load(std::size_t index) {
    if (arcs_.empty()) {
      rows_.reserve(block_size_);
      problems_.reserve(block_size_);
      arcs_.resize(block_size_);
    }
    const RowReader reader(group_, index);
    Row& row = rows_.emplace_back(reader, index);
    if (setup_.scene().planar()) {
      row.shooter = OntoPlane(row.shooter);
      row.target = OntoPlane(row.target);
    }
    Checker check(setup_.scene().planar());
    check.Range("charge", reader.charge(), kMinCharge, kMaxCharge);
    check.Range("fire_delay", row.fire_delay, 0, kMaxTime);
    const std::int32_t path_index = reader.path_index();
    setup_.CheckShot(row.shooter, row.target,
                     {reader.speed(), group_.charges.empty() ? "weapon.muzzle_speed" : "charge",
                      row.fire_delay, path_index != kNoPath},
                     check);
    const TimedPath* path = path_index != kNoPath && check.ok()
                                ? CheckedPath(path_index, row.target.position, check)
                                : nullptr;
    if (check.ok() &&
        (path != nullptr || (setup_.features() | FeaturesOf(row.target)).HasAny(kSolvedAlone))) {
      SolveAlone(row, reader, path);
      return rows_.pop_back();
    }
    if (check.ok()) {
      problems_.push_back(
          ArcProblemOf(setup_.ShotOf(row.shooter, row.target), reader.speed(), row.fire_delay));
      return;
    }
    rows_.pop_back();
    if (!first_error_) first_error_ = InRow(*check.Take(), index);
    Write(index, {Outcome::kInvalid});
    WriteDetails(index, {}, Hindrance::kUnspecified);
  }

  // Null if the row is refused.
  const TimedPath* CheckedPath(std::int32_t index, const Vec3& start, Checker& check) {
    if (index < 0 || index >= std::ssize(group_.paths)) {
      check.Fail("target.path", "is " + Text(index) + "; the batch has " +
                                    std::to_string(group_.paths.size()) +
                                    " paths, and -1 stands for none");
      return nullptr;
    }
    const TimedPath* path = &group_.paths[index];
    if (check.planar()) path = &(flat_path_ = OntoPlane(*path));
    Checker inside(check.planar());
    CheckPath(*path, start, "", inside);
    if (inside.ok()) return path;
    check.Fail("target.path", "is " + Text(index) + ", and paths[" + Text(index) + "]" +
                                  inside.Take().value_or(Error{}).Message());
    return nullptr;
  }

  void SolveAlone(const Row& row, const RowReader& reader, const TimedPath* path) {
    if (!row_weapon_) row_weapon_ = group_.weapon;
    row_weapon_->charge = reader.charge();
    row_weapon_->fire_delay = row.fire_delay;
    const TargetMotion motion(setup_.scene(), row.shooter, row.target, path, budget_);
    const Shot of_group = setup_.ShotOf(row.shooter, row.target, motion.curve());
    const Shot shot = of_group.With(*row_weapon_, of_group.features);
    const Choice choice = SolveShot(shot, group_.selection, budget_);
    if (motion.gave_up()) return Write(row.index, shot, Choice(Outcome::kUndecided));
    Write(row.index, shot, choice);
  }

  // Rows whose first arc is of no use stay in the block for a second round, with all their arcs.
  void SolveBlock() {
    if (rows_.empty()) return;
    const Features features = features_.Without(kSolvedAlone);
    const auto arcs = [&] { return std::span(arcs_).first(problems_.size()); };
    FindArcs(setup_.model(), features, problems_, FirstWanted(features_), arcs(), budget_);
    // The row of each problem.
    std::array<std::uint8_t, kBlockSize> waiting;
    std::iota(waiting.begin(), waiting.end(), 0);
    while (true) {
      std::size_t kept = 0;
      for (std::size_t i = 0; i < problems_.size(); ++i) {
        if (Answer(rows_[waiting[i]], problems_[i], arcs_[i])) continue;
        waiting[kept] = waiting[i];
        arcs_[kept] = arcs_[i];
        problems_[kept++] = problems_[i];
      }
      problems_.resize(kept);
      if (kept == 0) return rows_.clear();
      FindLaterArcs(setup_.model(), features, problems_, arcs(), budget_);
    }
  }

  // Returns false if the row needs more arcs.
  bool Answer(Row& row, const ArcProblem& problem, const Arcs& arcs) {
    Shot shot = setup_.ShotOf(row.shooter, row.target);
    shot.wants_impacts = false;
    choice_.Clear();
    choice_.needs_later_arcs = row.first_arc.has_value();
    if (row.first_arc) choice_.others.push_back(*row.first_arc);
    if (!ChooseIntercept(shot, group_.selection, problem, arcs, row.fire_delay, budget_, choice_)) {
      if (choice_.others.size() == 1) row.first_arc = choice_.others[0];
      return false;
    }
    Write(row.index, shot, choice_);
    return true;
  }

  void Write(std::size_t index, const Shot& shot, const Choice& choice) const {
    Write(index, ShotAnswerOf(shot, choice));
    if (!wants_details_) return;
    WriteDetails(index, choice.chosen ? AimOf(shot, *choice.chosen) : Aim{},
                 choice.HindranceOfPreferred(group_.selection));
  }

  void Write(std::size_t index, const ShotAnswer& answer) const {
    aims_.outcomes[index] = answer.outcome;
    aims_.flight_times[index] = answer.flight_time;
    Store(aims_.directions, index, answer.direction);
    if (wants_launches_)
      WriteLaunch(index, answer.launch_position, answer.launch_velocity, answer.launch_time);
  }

  void WriteLaunch(std::size_t index, const Vec3& position, const Vec3& velocity,
                   double time) const {
    if (!aims_.launch_positions.empty()) Store(aims_.launch_positions, index, position);
    if (!aims_.launch_velocities.empty()) Store(aims_.launch_velocities, index, velocity);
    if (!aims_.launch_times.empty()) aims_.launch_times[index] = time;
  }

  void WriteDetails(std::size_t index, const Aim& aim, Hindrance hindrance) const {
    if (!aims_.hull_angles.empty()) {
      aims_.hull_angles[2 * index] = aim.hull_angles.elevation_degrees;
      aims_.hull_angles[2 * index + 1] = aim.hull_angles.yaw_degrees;
    }
    if (!aims_.hit_positions.empty()) Store(aims_.hit_positions, index, aim.hit_position);
    if (!aims_.hindrances.empty()) aims_.hindrances[index] = hindrance;
    if (!aims_.aim_points.empty()) aims_.aim_points[index] = aim.aim_point.value_or(kNoAimPoint);
  }

  const WeaponSetup& setup_;
  const ShotGroup& group_;
  const AimColumns& aims_;
  Budget& budget_;
  Features features_;
  bool wants_launches_;
  bool wants_details_;
  // The block: the rows that wait to be searched together.
  std::size_t block_size_ = 0;
  std::vector<Row> rows_;
  std::vector<ArcProblem> problems_;
  std::vector<Arcs> arcs_;
  Choice choice_;
  // For the row that is being solved alone: its weapon, and its path in a planar world.
  std::optional<Weapon> row_weapon_;
  TimedPath flat_path_;
  std::optional<Error> first_error_;
};

// Where the speed is the same in every row, a fault in it refuses the group instead of each row.
void CheckCommonSpeed(const ShotGroup& group, const FlightModel& model, Checker& check) {
  if (!group.charges.empty()) return;
  const double speed = MuzzleSpeedOf(group.weapon);
  if (group.shooter_velocities.empty() && !FeaturesOf(group).Has(Feature::kMovingMount)) {
    CheckSpeed("weapon.muzzle_speed", speed, model, {}, Purpose::kAiming, check);
  } else {
    CheckSpeedForAnyShooter("weapon.muzzle_speed", speed, model, check);
  }
}

}  // namespace
}  // namespace internal

std::optional<Error> SolveShotGroup(const PreparedWorld& world, const ShotGroup& group,
                                    const AimColumns& aims) {
  return SolveShotRowsIn(world, group, aims, 0, group.rows(), {});
}

std::optional<Error> SolveShotRows(const PreparedWorld& world, const ShotGroup& group,
                                   const AimColumns& aims, std::size_t first, std::size_t count) {
  return SolveShotRowsIn(world, group, aims, first, count, {});
}

std::optional<Error> SolveShotRowsIn(const PreparedWorld& world, const ShotGroup& group,
                                     const AimColumns& aims, std::size_t first, std::size_t count,
                                     const CallOptions& options) {
  using namespace internal;  // NOLINT(google-build-using-namespace)
  Checker check(world.scene().planar());
  const WeaponSetup setup(world.scene(), group.weapon, group.selection,
                          {.why_not_all = "a row has one aim"}, options, check);
  CheckGroup(group, aims, check);
  if (check.ok()) CheckCommonSpeed(group, setup.model(), check);
  if (!check.ok()) return check.Take();

  first = std::min(first, group.rows());
  count = std::min(count, group.rows() - first);
  Budget budget(options.cancel);
  std::optional<Error> row_error =
      GroupSolver(setup, group, aims, budget).Solve(first, first + count);
  if (auto error = FinishCall(budget, options)) return error;
  return row_error;
}

}  // namespace vorhalt
