// Newton's method for the intercept of each sampled trajectory. The trajectory is replaced by its
// tangent at the current arrival time, and the intercept of that tangent gives the next arrival
// time.
#include "chance/sample_aims.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "aim/find_arcs.h"
#include "collide/screen.h"
#include "collide/sweep.h"
#include "dynamics/dense_flight.h"
#include "dynamics/trial_flight.h"
#include "solve/varying/direct_arc.h"

namespace vorhalt::internal {
namespace {

// The limit on the iterations, and the miss at which they stop, as a fraction of the contact
// radius. The SteadyTurn and WeightedPaths tests check the aims, and `./dev bench chance` the cost.
constexpr int kMaxIterations = 8;
constexpr double kMissTolerance = 0.02;
// The budget charged for one iteration on one trajectory, apart from its trial flights.
constexpr int kIterationWork = 16;
// Blocks grow only while one costs less work than this. The Costly cases of `./dev bench chance`
// show how long a call takes to reach the work limit.
constexpr std::int64_t kCheapBlockWork = 1'000'000;
// All the trajectories of a block are in memory together. One with more generated pieces than this
// is discarded after each evaluation and regenerated for the next.
constexpr std::size_t kMaxHeldPieces = 256;

// The least room that is assumed about a burst at the edge of its blast, as a fraction of the
// reach.
constexpr double kMinBlastRoom = 0.1;

// The state of the iteration for one sample.
struct Iterate {
  int sample = 0;
  SampledTrajectory trajectory = {};
  SampleAim aim = {};
  bool in_reach = false;
  // The state of the point that is aimed at, at the current arrival time, and the target's centre.
  Motion target = {};
  Vec3 center = {};
  // About how far the shot may pass from that point and still hit.
  double radius = 0;
  // The flight of the final aim, unless the forces vary.
  TrialFlight trial = {};
};

class SampleAimSolver {
 public:
  SampleAimSolver(const HitCounter& counter, const ArcFamily& family)
      : counter_(counter),
        shot_(counter.shot()),
        family_(family),
        speed_(MuzzleSpeedOf(shot_.weapon)),
        iterates_(kBlockSize) {}

  // Appends the aims for `count` samples from `first` on. Returns the work of their trial flights.
  std::int64_t SolveBlock(int first, int count, std::vector<SampleAim>& aims) {
    block_work_ = 0;
    std::vector<Iterate*> active;
    for (int i = 0; i < count; ++i) {
      Iterate& iterate = *active.emplace_back(&iterates_[i]);
      iterate.sample = first + i;
      counter_.Draw(Stream::kSearch, iterate.sample, iterate.trajectory);
      iterate.aim = {{family_.direction, speed_, family_.earliest_launch}, family_.flight_time};
      iterate.in_reach = false;
      EvaluateTarget(iterate);
    }
    for (int iteration = 0; iteration < kMaxIterations && !active.empty(); ++iteration) {
      NewtonStep(active);
    }
    active.clear();
    for (Iterate& iterate : std::span(iterates_).first(count)) {
      if (iterate.in_reach) active.push_back(&iterate);
    }
    FlyAims(active);
    for (const Iterate* iterate : active) {
      if (!counter_.budget().spent()) aims.push_back(Linearized(*iterate));
    }
    return block_work_;
  }

 private:
  // The room is what the disc that the blast covers on the plane leaves about the point.
  void DropOnto(const BurstSite& plane, Iterate& iterate) const {
    Motion& point = iterate.target;
    const Vec3 pivot = shot_.PivotAt(iterate.aim.launch.time).position;
    const double height = Dot(point.position + pivot - plane.position, plane.normal);
    point = {point.position - plane.normal * height, Across(point.velocity, plane.normal)};
    const double reach = shot_.target.radius + shot_.weapon.projectile.blast_radius;
    const double of_center = height - Dot(family_.offset, plane.normal);
    const double disc = std::sqrt(std::max(0.0, Square(reach) - Square(of_center)));
    iterate.radius =
        std::max(disc - Length(Across(family_.offset, plane.normal)), kMinBlastRoom * reach);
  }

  void EvaluateTarget(Iterate& iterate) const {
    const SampleAim& aim = iterate.aim;
    iterate.target =
        counter_.TargetPieceAt(iterate.trajectory, aim.launch.time, aim.flight_time).motion;
    iterate.center = iterate.target.position;
    iterate.target.position = iterate.target.position + family_.offset;
    iterate.radius = counter_.RadiusAt(family_.offset);
    if (family_.surface) DropOnto(*family_.surface, iterate);
    if (iterate.trajectory.generated.pieces.size() <= kMaxHeldPieces) return;
    iterate.trajectory = {};
    counter_.Draw(Stream::kSearch, iterate.sample, iterate.trajectory);
  }

  // Under varying forces a search for all arcs is too costly to be made for each sample.
  Arcs ArcNear(const SampleAim& aim, const ArcProblem& problem) const {
    Arcs arcs;
    const Arc guess = {aim.flight_time, aim.launch.direction};
    if (const auto arc = FindArcNear(shot_.model, problem, guess, arcs.work, counter_.budget()))
      arcs.Add(*arc);
    counter_.budget().Spend(arcs.work);
    return arcs;
  }

  // One iteration for each element of `active`. Removes those that have finished.
  void NewtonStep(std::vector<Iterate*>& active) {
    Budget& budget = counter_.budget();
    budget.Spend(std::ssize(active) * kIterationWork);
    if (budget.spent()) return active.clear();
    for (std::size_t i = 0; i < active.size(); ++i) {
      const Motion& target = active[i]->target;
      const SampleAim& aim = active[i]->aim;
      problems_[i] = {{Motion{target.position, target.velocity}.From(-aim.flight_time)},
                      shot_.LauncherAt(aim.launch.time),
                      speed_};
      // A longer barrel shifts the whole flight along the aim, so the real flight falls short by as
      // much.
      problems_[i].launcher.barrel += family_.shortfall;
    }
    if (shot_.model.varies()) {
      for (std::size_t i = 0; i < active.size(); ++i)
        arcs_[i] = ArcNear(active[i]->aim, problems_[i]);
    } else {
      FindArcs(shot_.model, shot_.features.Without({Feature::kTargetCurve, Feature::kTargetParts}),
               std::span(problems_).first(active.size()),
               family_.high_arc ? Wanted::kAll : Wanted::kFirst,
               std::span(arcs_).first(active.size()), budget);
    }
    std::size_t kept = 0;
    for (std::size_t i = 0; i < active.size(); ++i) {
      block_work_ += arcs_[i].work;
      if (!Update(arcs_[i], problems_[i].target.start, *active[i])) active[kept++] = active[i];
    }
    active.resize(kept);
  }

  // Takes the intercept of the tangent as the next iterate. Returns whether the iteration has
  // finished.
  bool Update(const Arcs& arcs, const Motion& tangent, Iterate& iterate) const {
    SampleAim& aim = iterate.aim;
    if (arcs.count == 0) {
      // The tangent may leave the weapon's reach although the trajectory does not. Retry with a
      // stationary target at the same point.
      const bool already_tried = iterate.target.velocity == Vec3{};
      iterate.target.velocity = {};
      iterate.in_reach = false;
      return already_tried;
    }
    const Arc& arc = family_.high_arc ? arcs.found().back() : arcs.found().front();
    iterate.in_reach = true;
    aim.launch.direction = arc.direction;
    aim.flight_time = arc.flight_time;
    if (shot_.features.Has(Feature::kTurnRate)) {
      const auto launch =
          counter_.mount().LaunchToward({arc.direction, speed_, family_.earliest_launch});
      if (launch) aim.launch.time = launch->time;
    }
    EvaluateTarget(iterate);
    const Vec3 error = iterate.target.position - tangent.PositionAt(arc.flight_time);
    return Dot(error, error) <= Square(kMissTolerance * iterate.radius);
  }

  // The end of the flight, and its Jacobian by the aim's direction.
  struct Arrival {
    Vec3 velocity = {};
    Matrix jacobian = {};
  };

  Arrival ArrivalUnderVaryingForces(const SampleAim& aim) const {
    constexpr double kTurn = 1e-4;
    std::int64_t work = 0;
    const Launcher launcher = shot_.LauncherAt(aim.launch.time);
    const auto end_of = [&](const Vec3& direction) {
      return DenseFlight(shot_.model, launcher, direction, speed_, work).At(aim.flight_time);
    };
    const Matrix axes = AxesAbout(aim.launch.direction);
    const FlightState end = end_of(axes.z);
    const Vec3 x = (end_of(Unit(axes.z + axes.x * kTurn)).position - end.position) / kTurn;
    const Vec3 y = (end_of(Unit(axes.z + axes.y * kTurn)).position - end.position) / kTurn;
    counter_.budget().Spend(work);
    return {
        end.velocity,
        {x * axes.x.x + y * axes.y.x, x * axes.x.y + y * axes.y.y, x * axes.x.z + y * axes.y.z}};
  }

  void FlyAims(std::span<Iterate* const> iterates) const {
    if (shot_.model.varies() || counter_.budget().spent()) return;
    std::vector<TrialFlight*> trials;
    for (Iterate* iterate : iterates) {
      const double time = iterate->aim.flight_time;
      TrialFlight& trial = iterate->trial = {shot_.Velocity(iterate->aim.launch), time};
      if (shot_.model.is_parabola()) {
        trial.velocity = trial.launch_velocity + shot_.model.gravity * time;
        trial.jacobian = {{time, 0, 0}, {0, time, 0}, {0, 0, time}};
      } else {
        trials.push_back(&trial);
      }
    }
    if (!trials.empty()) FlyTrials(shot_.model, trials, counter_.budget());
    for (const TrialFlight* trial : trials) counter_.budget().Spend(trial->work);
  }

  // The Jacobian is speed J + barrel_length, where J is that by the launch velocity.
  Arrival ArrivalOf(const Iterate& iterate) const {
    if (shot_.model.varies()) return ArrivalUnderVaryingForces(iterate.aim);
    const TrialFlight& trial = iterate.trial;
    const Matrix zero = {{}, {}, {}};
    return {trial.velocity, zero.Plus(trial.jacobian, speed_).Plus({}, shot_.weapon.barrel_length)};
  }

  // Two vectors whose dot products with a shift of the flight give the miss. To first order, only a
  // shift across the relative velocity counts. A burst also slides along that velocity until it is
  // back on its plane.
  std::array<Vec3, 2> MissAxes(const Vec3& relative_velocity) const {
    // The sine of the flattest strike that is taken as it is.
    constexpr double kFlattest = 0.005;
    const Vec3 way = Unit(relative_velocity);
    const Matrix axes = AxesAbout(family_.surface ? family_.surface->normal : way);
    if (!family_.surface) return {axes.x, axes.y};
    const double steepness = std::max(-Dot(way, axes.z), kFlattest);
    return {axes.x + axes.z * (Dot(axes.x, way) / steepness),
            axes.y + axes.z * (Dot(axes.y, way) / steepness)};
  }

  bool IsBlocked(const Iterate& iterate) const {
    const SampleAim& aim = iterate.aim;
    if (family_.surface) {
      const double until = std::min(kHorizonFactor * aim.flight_time, shot_.model.max_time);
      const std::optional<Burst> burst = counter_.BurstOf(aim.launch, until);
      return !burst || !BlastDistance(shot_, *burst, iterate.center, counter_.budget());
    }
    const Motion center = {iterate.center, iterate.target.velocity};
    const Target target = counter_.TargetThrough(center, aim.launch.time, aim.flight_time);
    const Shot at_sample = shot_.At(target);
    const auto [verdict, clear_until] =
        ScreenAim(at_sample, aim.launch, aim.flight_time, counter_.budget());
    return verdict != Screening::Verdict::kClear &&
           SweepAim(at_sample, aim.launch, aim.flight_time, counter_.budget(), clear_until).impact;
  }

  // Adds the miss gradients, and tests the aim against limits and cover. Along an axis n of the
  // miss, the gradient is g = J^T n, with J the Jacobian of the arrival. A spread of s radians
  // scatters the shot by d = s |g across the aim|, so g is divided by sqrt(radius^2 + 2 d^2).
  SampleAim Linearized(const Iterate& iterate) const {
    SampleAim aim = iterate.aim;
    const Arrival arrival = ArrivalOf(iterate);
    const double spread = shot_.weapon.spread_degrees * kRadiansPerDegree;
    const auto scaled_gradient = [&](const Vec3& axis) {
      const Vec3 gradient = arrival.jacobian.TransposedTimes(axis);
      const Vec3 transverse = Across(gradient, aim.launch.direction);
      return gradient /
             std::sqrt(Square(iterate.radius) + 2 * Square(spread) * Dot(transverse, transverse));
    };
    const auto [x, y] = MissAxes(arrival.velocity - iterate.target.velocity);
    aim.miss_gradient_x = scaled_gradient(x);
    aim.miss_gradient_y = scaled_gradient(y);

    aim.outside_limits =
        counter_.mount().At(aim.launch.time).LimitBrokenBy(aim.launch.direction) !=
            Hindrance::kUnspecified ||
        (shot_.features.Has(Feature::kBlast) &&
         ReachesShooter(shot_, {aim.launch, aim.flight_time, iterate.target.position}));
    aim.blocked = shot_.scene.has_cover() && !aim.outside_limits && IsBlocked(iterate);
    return aim;
  }

  const HitCounter& counter_;
  const Shot& shot_;
  ArcFamily family_;
  double speed_;
  std::int64_t block_work_ = 0;
  std::vector<Iterate> iterates_;
  std::array<ArcProblem, kBlockSize> problems_;
  std::array<Arcs, kBlockSize> arcs_;
};

}  // namespace

std::vector<SampleAim> SolveSampleAims(const HitCounter& counter, const ArcFamily& family,
                                       int count) {
  SampleAimSolver solver(counter, family);
  std::vector<SampleAim> aims;
  aims.reserve(count);
  // A block cannot be interrupted, so a costly one would overshoot the work limit. Unless flights
  // are parabolas, blocks start at one sample and double only while they are cheap.
  int size = counter.shot().model.is_parabola() ? kBlockSize : 1;
  for (int first = 0; first < count && !counter.budget().spent();) {
    size = std::min(size, count - first);
    const std::int64_t work = solver.SolveBlock(first, size, aims);
    first += size;
    size = work < kCheapBlockWork ? std::min(2 * size, kBlockSize) : 1;
  }
  return aims;
}

}  // namespace vorhalt::internal
