#include "aim/minimum_speed.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <queue>
#include <utility>

#include "aim/choice.h"
#include "aim/onto_limits.h"
#include "aim/throw_survey.h"
#include "aim/throw_zeros.h"
#include "math/roots.h"
#include "vorhalt/limits.h"

namespace vorhalt::internal {
namespace {

// First each local minimum of the speed, and each throw that lies on a limit, is added to the
// samples. Between two neighbours the speed is then monotone, and all throws or none are permitted.
// These gaps are examined slowest first. One that runs from a blocked throw to a usable one is
// halved down to the edge of the cover. One between two blocked throws is halved while an opening
// could hide in it.

constexpr int kMaxJudgements = 3000;
// Shares of a throw's place: the precision of an edge, the narrowest opening that is found between
// two different obstacles, between two triangles of a mesh, and within one obstacle.
constexpr double kEdgePrecision = 1e-9;
constexpr double kOpeningBetween = 1e-5;
constexpr double kOpeningInMesh = 0.005;
constexpr double kOpeningWithin = 0.02;
// A throw at the edge of cover is moved this share of its place into the clear, so that it does not
// clip the edge by an engine's rounding.
constexpr double kClearance = 2e-5;
// So where each sweep follows many pieces, the edge of cover is found only to this.
constexpr double kCostlyEdgePrecision = 1e-6;

double NarrowestOpening(const Impact& a, const Impact& b) {
  if (a.obstacle != b.obstacle || a.level_obstacle != b.level_obstacle ||
      a.level_mesh != b.level_mesh) {
    return kOpeningBetween;
  }
  return a.triangle == b.triangle ? kOpeningWithin : kOpeningInMesh;
}

void SortByPlace(ThrowRange& range) {
  std::stable_sort(range.begin(), range.end(),
                   [](const Throw& a, const Throw& b) { return a.place() < b.place(); });
}

void AddMinima(ThrowSolver& solver, ThrowRange& range) {
  const auto point_of = [](const Throw& thrown) { return Point{thrown.place(), thrown.arc.speed}; };
  const std::size_t count = range.size();
  for (std::size_t i = 1; i + 1 < count; ++i) {
    Throw best = range[i];
    if (best.arc.speed > range[i - 1].arc.speed || best.arc.speed >= range[i + 1].arc.speed) {
      continue;
    }
    const auto speed_at = [&](double place) {
      const std::optional<Throw> thrown = solver.At(place, best);
      if (!thrown) return kInfinity;
      if (thrown->arc.speed < best.arc.speed) best = *thrown;
      return thrown->arc.speed;
    };
    // The speed is quadratic about its minimum, unless that is a corner at zero.
    const Point least =
        FindSmoothMinimum(speed_at, point_of(range[i - 1]), point_of(best), point_of(range[i + 1]),
                          (solver.model().is_linear() ? 1e-9 : 1e-4) * best.place());
    if (!solver.model().is_linear() && least.y < 0.01 * range[i + 1].arc.speed) {
      FindMinimum(speed_at, least.x * (1 - 1e-4), least, least.x * (1 + 1e-4), 1e-7 * least.x);
    }
    if (best.place() != range[i].place()) range.push_back(best);
  }
  SortByPlace(range);
}

// Where only one arc is wanted, that is the slowest throw of all. A turret's is the best instead.
bool IsEnough(const Shot& shot, const MinimumSpeed& minimum) {
  return shot.arcs_wanted == 1 && minimum.of_all && !shot.features.Has(Feature::kTurnRate);
}

class MinimumSpeedSearch {
 public:
  MinimumSpeedSearch(ThrowSolver& solver, double launch_time,
                     const std::function<bool(const Arc&)>& has_shape)
      : shot_(solver.shot()),
        mount_(shot_, launch_time),
        launch_time_(launch_time),
        solver_(solver),
        has_shape_(has_shape) {}

  // Takes over from a search that has found no usable throw up to `speed`.
  void Resume(const MinimumSpeed& so_far, double speed) {
    minimum_ = so_far;
    searched_speed_ = speed;
  }

  MinimumSpeed Run(std::vector<ThrowRange> ranges) {
    for (ThrowRange& range : ranges) AddMinima(solver_, range);
    if (!IsSlowestUsable(ranges) && !IsEnough(shot_, minimum_)) {
      for (ThrowRange& range : ranges) Add(std::move(range));
    }
    while (!gaps_.empty() && !(minimum_.usable && gaps_.top().speed() >= minimum_.usable->speed)) {
      if (judgements_ >= kMaxJudgements) solver_.budget().Exhaust();
      if (solver_.budget().spent()) break;
      const Gap gap = gaps_.top();
      gaps_.pop();
      Examine(*gap.slow, *gap.fast);
    }
    if (edge_ && minimum_.usable && edge_->thrown.arc.speed == minimum_.usable->speed) {
      StepClear(*edge_);
    }
    minimum_.unfinished = solver_.unfinished();
    return minimum_;
  }

 private:
  struct Node {
    Throw thrown = {};
    bool on_limit = false;
    bool judged = false;
    // Empty: the weapon cannot give this throw, or it lacks the shape.
    std::optional<Candidate> verdict = {};

    bool usable() const { return verdict && verdict->usable(); }
    bool blocked() const { return verdict && verdict->blocked(); }
    bool forbidden() const { return verdict && !usable() && !blocked(); }
  };

  struct Gap {
    Node* slow;
    Node* fast;

    double speed() const { return slow->thrown.arc.speed; }
    // The queue puts the greatest first.
    bool operator<(const Gap& other) const {
      if (speed() != other.speed()) return speed() > other.speed();
      return fast->thrown.place() > other.fast->thrown.place();
    }
  };

  // A usable throw that only just passes cover.
  struct Edge {
    Throw thrown;
    // The share of its place to add, to get clear.
    double way_out;
  };

  static void KeepSlower(std::optional<Arc>& kept, const Arc& arc) {
    if (!kept || arc.speed < kept->speed) kept = arc;
  }

  // The narrowest gap between these two that is worth halving, as a share of their place. `slow` is
  // not usable.
  double NarrowestBetween(const Node& slow, const Node& fast) const {
    if ((slow.forbidden() && fast.on_limit) || (slow.on_limit && fast.forbidden()))
      return kInfinity;
    if (fast.usable())
      return slow.blocked() && !shot_.model.is_parabola() ? kCostlyEdgePrecision : kEdgePrecision;
    if (!slow.verdict || !fast.verdict)
      return !slow.verdict && !fast.verdict ? kInfinity : kOpeningBetween;
    const std::optional<Impact>& first = slow.verdict->impact;
    const std::optional<Impact>& second = fast.verdict->impact;
    if (first && second) return NarrowestOpening(*first, *second);
    return slow.verdict->hindrance == fast.verdict->hindrance ? kInfinity : kOpeningBetween;
  }

  // The usual case, which needs no more than one judgement.
  bool IsSlowestUsable(const std::vector<ThrowRange>& ranges) {
    const Throw* slowest = nullptr;
    for (const ThrowRange& range : ranges) {
      for (const Throw& thrown : range) {
        if (slowest == nullptr || thrown.arc.speed < slowest->arc.speed) slowest = &thrown;
      }
    }
    if (slowest == nullptr || slowest->arc.speed < searched_speed_) return false;
    Node node = {*slowest};
    JudgeOnce(node);
    return node.usable();
  }

  void Add(ThrowRange range) {
    const ThrowRange on_limits = FindThrowsOnLimits(solver_, range, mount_);
    range.insert(range.end(), on_limits.begin(), on_limits.end());
    SortByPlace(range);
    Node* previous = nullptr;
    for (const Throw& thrown : range) {
      const auto is_this = [&](const Throw& other) { return other.place() == thrown.place(); };
      Node* node = &nodes_.emplace_back(Node{thrown, std::ranges::any_of(on_limits, is_this)});
      if (previous != nullptr) Open(previous, node);
      previous = node;
    }
    if (range.size() == 1) Open(previous, previous);
  }

  void Open(Node* a, Node* b) {
    if (std::max(a->thrown.arc.speed, b->thrown.arc.speed) < searched_speed_) return;
    gaps_.push(a->thrown.arc.speed <= b->thrown.arc.speed ? Gap{a, b} : Gap{b, a});
  }

  void JudgeOnce(Node& node) {
    if (node.judged) return;
    node.judged = true;
    ++judgements_;
    if (!solver_.CanGive(node.thrown) || !has_shape_(node.thrown.arc)) return;
    const Arc arc = OntoLimits(shot_, mount_, node.thrown.arc, launch_time_, FlightTime::kKept,
                               solver_.budget());
    node.verdict = Judge(shot_, mount_, arc, launch_time_, solver_.budget());
    KeepSlower(minimum_.of_all, arc);
    if (node.blocked()) KeepSlower(minimum_.blocked, arc);
    if (node.usable()) KeepSlower(minimum_.usable, arc);
  }

  void Examine(Node& slow, Node& fast) {
    JudgeOnce(slow);
    if (slow.usable()) return;
    JudgeOnce(fast);
    const double width = fast.thrown.place() - slow.thrown.place();
    if (std::abs(width) <= NarrowestBetween(slow, fast) * fast.thrown.place()) {
      const bool is_best = minimum_.usable && minimum_.usable->speed == fast.thrown.arc.speed;
      if (is_best && slow.blocked()) edge_ = {fast.thrown, std::copysign(kClearance, width)};
      return;
    }
    if (const auto middle = solver_.At(slow.thrown.place() + width / 2, slow.thrown)) {
      Node* node = &nodes_.emplace_back(Node{*middle});
      Open(&slow, node);
      Open(node, &fast);
    }
  }

  void StepClear(const Edge& edge) {
    const double place = edge.thrown.place() * (1 + edge.way_out);
    if (place > (edge.thrown.by_speed ? solver_.problem().speed : shot_.model.max_time)) return;
    const auto thrown = solver_.At(place, edge.thrown);
    if (!thrown) return;
    Node node = {*thrown};
    JudgeOnce(node);
    if (node.verdict && node.usable()) {
      minimum_.usable = {thrown->time(), node.verdict->launch.direction, thrown->arc.speed};
    }
  }

  const Shot& shot_;
  Mount mount_;
  double launch_time_;
  ThrowSolver& solver_;
  const std::function<bool(const Arc&)>& has_shape_;
  std::deque<Node> nodes_;
  std::priority_queue<Gap> gaps_;
  double searched_speed_ = -kInfinity;
  int judgements_ = 0;
  std::optional<Edge> edge_;
  MinimumSpeed minimum_;
};

}  // namespace

MinimumSpeed FindMinimumSpeed(ThrowSolver& solver, double launch_time,
                              std::vector<ThrowRange> ranges,
                              const std::function<bool(const Arc&)>& has_shape) {
  return MinimumSpeedSearch(solver, launch_time, has_shape).Run(std::move(ranges));
}

// A survey costs the more the higher its top speed is, so low ones are tried first.
MinimumSpeed FindMinimumSpeed(const Shot& shot, double launch_time, double top_speed,
                              Budget& budget) {
  ArcProblem problem = ArcProblemOf(shot, 0, launch_time);
  const double likely = LikelySpeed(shot.model, problem);
  const std::function<bool(const Arc&)> any_shape = [](const Arc& /*arc*/) { return true; };
  MinimumSpeed minimum;
  for (double speed = 1.5 * likely;;) {
    const double searched_speed = std::exchange(problem.speed, std::min(speed, top_speed));
    ThrowSolver solver(shot, problem, budget);
    MinimumSpeedSearch search(solver, launch_time, any_shape);
    if (searched_speed > 0 && !minimum.unfinished) search.Resume(minimum, searched_speed);
    minimum = search.Run(SurveyThrows(solver));
    if (minimum.usable || IsEnough(shot, minimum) || speed >= top_speed || budget.spent()) break;
    // A survey that finds no throw at all is cheap, so the next may be only a little higher.
    const bool empty = !minimum.of_all && !minimum.unfinished;
    speed = speed < 10 * likely ? speed * (empty ? 2.5 : 8) : top_speed;
  }
  return minimum;
}

}  // namespace vorhalt::internal
