// Once each local minimum of the speed is among the throws, the speed is monotone between any two
// neighbours. The gaps between them are then opened slowest first. One that runs from a hindered
// throw to a usable one is halved down to the edge. One between two hindered throws is halved
// while an opening could hide in it.
#include "aim/minimum_speed.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <queue>
#include <utility>

#include "math/roots.h"

namespace vorhalt::internal {
namespace {

constexpr int kMaxJudgements = 3000;
// Shares of the flight time: the precision of an edge, the narrowest opening that is found between
// two different hindrances, and the narrowest within one.
constexpr double kEdgePrecision = 1e-9;
constexpr double kOpeningBetween = 1e-5;
constexpr double kOpeningWithin = 0.02;
// A throw at the edge of cover is moved this share of its flight time into the clear, so that it
// does not clip the edge by an engine's rounding.
constexpr double kClearance = 2e-5;

void AddMinima(ThrowSolver& solver, ThrowRange& range) {
  const std::size_t count = range.size();
  for (std::size_t i = 1; i + 1 < count; ++i) {
    Throw best = range[i];
    if (best.arc.speed > range[i - 1].arc.speed || best.arc.speed >= range[i + 1].arc.speed) {
      continue;
    }
    const auto speed_at = [&](double time) {
      const std::optional<Throw> thrown = solver.At(time, best);
      if (!thrown) return kInfinity;
      if (thrown->arc.speed < best.arc.speed) best = *thrown;
      return thrown->arc.speed;
    };
    FindMinimum(speed_at, range[i - 1].time(), {best.time(), best.arc.speed}, range[i + 1].time(),
                (!solver.model().is_linear() ? 1e-6 : 1e-9) * best.time());
    if (best.time() != range[i].time()) range.push_back(best);
  }
  std::sort(range.begin(), range.end(),
            [](const Throw& a, const Throw& b) { return a.time() < b.time(); });
}

class MinimumSpeedSearch {
 public:
  MinimumSpeedSearch(const Shot& shot, double launch_time, ThrowSolver& solver,
                     const std::function<bool(const Throw&)>& has_shape)
      : shot_(shot),
        mount_(shot),
        launch_time_(launch_time),
        solver_(solver),
        has_shape_(has_shape) {}

  // Takes over from a search that has found no usable throw up to `speed`.
  void Resume(const MinimumSpeed& so_far, double speed) {
    minimum_ = so_far;
    searched_speed_ = speed;
  }

  void Add(ThrowRange range) {
    AddMinima(solver_, range);
    Node* previous = nullptr;
    for (const Throw& thrown : range) {
      Node* node = &nodes_.emplace_back(Node{thrown});
      if (previous != nullptr || range.size() == 1)
        Open(previous != nullptr ? previous : node, node);
      previous = node;
    }
  }

  MinimumSpeed Run() {
    while (!gaps_.empty() && !(minimum_.usable && gaps_.top().speed() >= minimum_.usable->speed)) {
      if (judgements_ >= kMaxJudgements) solver_.budget().Exhaust();
      if (solver_.budget().spent()) break;
      const Gap gap = gaps_.top();
      gaps_.pop();
      Examine(*gap.slow, *gap.fast);
    }
    if (edge_ && minimum_.usable && edge_->thrown.time() == minimum_.usable->flight_time) {
      StepClear(*edge_);
    }
    minimum_.unfinished = solver_.unfinished();
    return minimum_;
  }

 private:
  struct Node {
    Throw thrown = {};
    bool judged = false;
    // Empty: the weapon cannot give this throw, or it lacks the shape.
    std::optional<Candidate> verdict = {};

    bool usable() const { return verdict && verdict->usable(); }
    bool blocked() const { return verdict && verdict->blocked(); }
  };

  struct Gap {
    Node* slow;
    Node* fast;

    double speed() const { return slow->thrown.arc.speed; }
    // The queue puts the greatest first.
    bool operator<(const Gap& other) const {
      if (speed() != other.speed()) return speed() > other.speed();
      return fast->thrown.time() > other.fast->thrown.time();
    }
  };

  // A usable throw that only just passes cover.
  struct Edge {
    Throw thrown;
    // The share of its flight time to add, to get clear.
    double way_out;
  };

  static void KeepSlower(std::optional<Arc>& kept, const Arc& arc) {
    if (!kept || arc.speed < kept->speed) kept = arc;
  }

  static bool HinderedAlike(const Node& a, const Node& b) {
    if (!a.verdict || !b.verdict) return !a.verdict && !b.verdict;
    const auto& first = a.verdict->impact;
    const auto& second = b.verdict->impact;
    if (first && second) return first->obstacle == second->obstacle;
    return a.verdict->hindrance == b.verdict->hindrance;
  }

  void Open(Node* a, Node* b) {
    if (std::max(a->thrown.arc.speed, b->thrown.arc.speed) < searched_speed_) return;
    gaps_.push(a->thrown.arc.speed <= b->thrown.arc.speed ? Gap{a, b} : Gap{b, a});
  }

  void JudgeOnce(Node& node) {
    if (node.judged) return;
    node.judged = true;
    ++judgements_;
    if (!solver_.CanGive(node.thrown) || !has_shape_(node.thrown)) return;
    const Arc& arc = node.thrown.arc;
    node.verdict = Judge(shot_, mount_, arc, launch_time_, solver_.budget());
    KeepSlower(minimum_.of_all, arc);
    if (node.blocked()) KeepSlower(minimum_.blocked, arc);
    if (node.usable()) KeepSlower(minimum_.usable, arc);
  }

  void Examine(Node& slow, Node& fast) {
    JudgeOnce(slow);
    if (slow.usable()) return;
    JudgeOnce(fast);
    double narrowest = kOpeningBetween;
    if (fast.usable()) {
      narrowest = kEdgePrecision;
    } else if (HinderedAlike(slow, fast)) {
      narrowest = slow.blocked() ? kOpeningWithin : kInfinity;
    }
    const double width = fast.thrown.time() - slow.thrown.time();
    if (std::abs(width) <= narrowest * fast.thrown.time()) {
      const bool is_best = minimum_.usable && minimum_.usable->flight_time == fast.thrown.time();
      if (is_best && slow.blocked()) edge_ = {fast.thrown, std::copysign(kClearance, width)};
      return;
    }
    if (const auto middle = solver_.At(slow.thrown.time() + width / 2, slow.thrown)) {
      Node* node = &nodes_.emplace_back(Node{*middle});
      Open(&slow, node);
      Open(node, &fast);
    }
  }

  void StepClear(const Edge& edge) {
    const double time = edge.thrown.time() * (1 + edge.way_out);
    if (time > shot_.model.max_time) return;
    const auto thrown = solver_.At(time, edge.thrown);
    if (!thrown) return;
    Node node = {*thrown};
    JudgeOnce(node);
    if (node.usable()) minimum_.usable = thrown->arc;
  }

  const Shot& shot_;
  Mount mount_;
  double launch_time_;
  ThrowSolver& solver_;
  const std::function<bool(const Throw&)>& has_shape_;
  std::deque<Node> nodes_;
  std::priority_queue<Gap> gaps_;
  double searched_speed_ = -kInfinity;
  int judgements_ = 0;
  std::optional<Edge> edge_;
  MinimumSpeed minimum_;
};

}  // namespace

MinimumSpeed FindMinimumSpeed(const Shot& shot, double launch_time, ThrowSolver& solver,
                              std::vector<ThrowRange> ranges,
                              const std::function<bool(const Throw&)>& has_shape) {
  MinimumSpeedSearch search(shot, launch_time, solver, has_shape);
  for (ThrowRange& range : ranges) search.Add(std::move(range));
  return search.Run();
}

// A survey costs the more the higher its top speed is, so low ones are tried first.
MinimumSpeed FindMinimumSpeed(const Shot& shot, double launch_time, double top_speed,
                              Budget& budget) {
  ArcProblem problem = ArcProblemOf(shot, 0, launch_time);
  const Motion apart =
      problem.target.RelativeTo({{}, problem.launcher.inherited, shot.model.gravity});
  const double distance = Length(apart.position);
  const double likely = std::sqrt(2 * distance * Length(apart.acceleration)) +
                        Length(apart.velocity) + distance / shot.model.max_time + kMinMuzzleSpeed;
  const std::function<bool(const Throw&)> any_shape = [](const Throw& /*thrown*/) { return true; };
  MinimumSpeed minimum;
  for (const double speed : {1.5 * likely, 12 * likely, top_speed}) {
    const double searched_speed = std::exchange(problem.speed, std::min(speed, top_speed));
    ThrowSolver solver(shot, problem, budget);
    MinimumSpeedSearch search(shot, launch_time, solver, any_shape);
    if (searched_speed > 0 && !minimum.unfinished) search.Resume(minimum, searched_speed);
    for (ThrowRange& range : solver.Survey()) search.Add(std::move(range));
    minimum = search.Run();
    if (minimum.usable || speed >= top_speed || budget.spent()) break;
  }
  return minimum;
}

}  // namespace vorhalt::internal
