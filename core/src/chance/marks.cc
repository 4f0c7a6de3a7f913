// Newton's method on each future: it is replaced by its tangent at the arrival so far, and the
// intercept of that tangent gives the next arrival.
#include "chance/marks.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "aim/find_arcs.h"
#include "collide/sweep.h"
#include "dynamics/trial_flight.h"

namespace vorhalt::internal {
namespace {

constexpr int kMaxRounds = 8;
// A mark is good enough within this share of the contact radius.
constexpr double kPrecision = 0.02;
// The work of a round on one future, apart from its trial flights.
constexpr int kRoundWork = 16;
constexpr std::int64_t kCheapBlockWork = 1'000'000;
// A block's futures are all held at once, so a longer one is drawn anew for each look at it.
constexpr std::size_t kMaxHeldPieces = 256;

struct Pursuit {
  int sample = 0;
  Future future = {};
  Mark mark = {};
  bool in_reach = false;
  // At the arrival.
  Motion target = {};
};

class Marker {
 public:
  Marker(const HitCounter& counter, const Volley& volley)
      : counter_(counter),
        shot_(counter.shot()),
        volley_(volley),
        speed_(MuzzleSpeedOf(shot_.weapon)),
        pursuits_(kBlockSize) {}

  // Returns the work of its trial flights.
  std::int64_t MarkBlock(int first, int count, std::vector<Mark>& marks) {
    block_work_ = 0;
    std::vector<Pursuit*> busy;
    for (int i = 0; i < count; ++i) {
      Pursuit& pursuit = *busy.emplace_back(&pursuits_[i]);
      pursuit.sample = first + i;
      counter_.Draw(Stream::kSearch, pursuit.sample, pursuit.future);
      pursuit.mark = {{{}, speed_, volley_.earliest_launch}, volley_.flight_time};
      pursuit.in_reach = false;
      Locate(pursuit);
    }
    for (int round = 0; round < kMaxRounds && !busy.empty(); ++round) Improve(busy);
    for (int i = 0; i < count && !counter_.budget().spent(); ++i) {
      if (pursuits_[i].in_reach) marks.push_back(Finished(pursuits_[i]));
    }
    return block_work_;
  }

 private:
  void Locate(Pursuit& pursuit) const {
    const Mark& mark = pursuit.mark;
    pursuit.target = counter_.TargetFrom(pursuit.future, mark.launch.time, mark.flight_time).motion;
    if (pursuit.future.own.pieces.size() <= kMaxHeldPieces) return;
    pursuit.future = {};
    counter_.Draw(Stream::kSearch, pursuit.sample, pursuit.future);
  }

  // Leaves those in `busy` that need another round.
  void Improve(std::vector<Pursuit*>& busy) {
    Budget& budget = counter_.budget();
    budget.Spend(std::ssize(busy) * kRoundWork);
    if (budget.spent()) return busy.clear();
    // A longer barrel moves the whole flight along the aim.
    const double barrel = shot_.weapon.barrel_length + volley_.shortfall;
    for (std::size_t i = 0; i < busy.size(); ++i) {
      const Motion& target = busy[i]->target;
      problems_[i] = {Motion{target.position, target.velocity}.From(-busy[i]->mark.flight_time),
                      {shot_.launcher().inherited, barrel},
                      speed_};
    }
    FindArcs(shot_.model, shot_.features, std::span(problems_).first(busy.size()),
             volley_.high ? Wanted::kAll : Wanted::kFirst, std::span(arcs_).first(busy.size()),
             budget);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < busy.size(); ++i) {
      block_work_ += arcs_[i].work;
      if (!Take(arcs_[i], problems_[i].target, *busy[i])) busy[kept++] = busy[i];
    }
    busy.resize(kept);
  }

  // Returns whether the pursuit is over.
  bool Take(const Arcs& arcs, const Motion& tangent, Pursuit& pursuit) const {
    Mark& mark = pursuit.mark;
    if (arcs.count == 0) {
      // The tangent may run out of reach where the future does not, so try its point alone.
      const bool tried = pursuit.target.velocity == Vec3{};
      pursuit.target.velocity = {};
      pursuit.in_reach = false;
      return tried;
    }
    const Arc& arc = volley_.high ? arcs.found().back() : arcs.found().front();
    pursuit.in_reach = true;
    mark.launch.direction = arc.direction;
    mark.flight_time = arc.flight_time;
    if (shot_.features.Has(Feature::kTurnRate)) {
      const Mount& mount = counter_.mount();
      mark.launch.time =
          std::max(volley_.earliest_launch, mount.TurnTime(mount.Clamp(arc.direction)));
    }
    Locate(pursuit);
    const Vec3 error = pursuit.target.position - tangent.PositionAt(arc.flight_time);
    return Dot(error, error) <= Square(kPrecision * counter_.radius());
  }

  // A change of direction moves the shot, and what counts is the part across its passing velocity.
  Mark Finished(const Pursuit& pursuit) const {
    Mark mark = pursuit.mark;
    const double time = mark.flight_time;
    TrialFlight trial = {shot_.Velocity(mark.launch), time};
    if (shot_.model.is_parabola()) {
      trial.velocity = trial.launch_velocity + shot_.model.gravity * time;
      trial.jacobian = {{time, 0, 0}, {0, time, 0}, {0, 0, time}};
    } else {
      FlyTrial(shot_.model, trial, counter_.budget());
      counter_.budget().Spend(trial.work);
    }
    const Matrix passing = AxesAbout(Unit(trial.velocity - pursuit.target.velocity));
    const double spread = shot_.weapon.spread_degrees * kRadiansPerDegree;
    const auto miss_along = [&](const Vec3& axis) {
      const Vec3 miss =
          trial.jacobian.TransposedTimes(axis) * speed_ + axis * shot_.weapon.barrel_length;
      const Vec3 turned = Across(miss, mark.launch.direction);
      return miss / std::sqrt(Square(counter_.radius()) + 2 * Square(spread) * Dot(turned, turned));
    };
    mark.aside = miss_along(passing.x);
    mark.across = miss_along(passing.y);

    mark.outside_limits =
        counter_.mount().LimitBrokenBy(mark.launch.direction) != Hindrance::kUnspecified;
    if (shot_.scene.has_cover() && !mark.outside_limits) {
      // The flight ends at the target's surface.
      const double passing_speed = Length(trial.velocity - pursuit.target.velocity);
      const double until = std::max(0.0, time - counter_.radius() / (passing_speed + kTiny));
      mark.blocked =
          Sweep(shot_, mark.launch, TargetIs::kAbsent, until, counter_.budget()).impact.has_value();
    }
    return mark;
  }

  const HitCounter& counter_;
  const Shot& shot_;
  Volley volley_;
  double speed_;
  std::int64_t block_work_ = 0;
  std::vector<Pursuit> pursuits_;
  std::array<ArcProblem, kBlockSize> problems_;
  std::array<Arcs, kBlockSize> arcs_;
};

}  // namespace

std::vector<Mark> MarksOf(const HitCounter& counter, const Volley& volley, int count) {
  Marker marker(counter, volley);
  std::vector<Mark> marks;
  marks.reserve(count);
  // A block cannot be stopped halfway, so blocks grow only while they are cheap.
  int size = counter.shot().model.is_parabola() ? kBlockSize : 1;
  for (int first = 0; first < count && !counter.budget().spent();) {
    size = std::min(size, count - first);
    const std::int64_t work = marker.MarkBlock(first, size, marks);
    first += size;
    size = work < kCheapBlockWork ? std::min(2 * size, kBlockSize) : 1;
  }
  return marks;
}

}  // namespace vorhalt::internal
