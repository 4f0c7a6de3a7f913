// Once each local minimum of the speed is among the throws, the speed is monotone between any two
// neighbours. The gaps between them are then opened slowest first. One that runs from a hindered
// throw to a usable one is halved down to the edge. One between two hindered throws is halved
// while an opening could hide in it.
#include "aim/gentlest.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <queue>
#include <utility>

#include "math/search.h"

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

void AddMinima(Thrower& thrower, Stretch& stretch) {
  const std::size_t count = stretch.size();
  for (std::size_t i = 1; i + 1 < count; ++i) {
    Throw best = stretch[i];
    if (best.arc.speed > stretch[i - 1].arc.speed || best.arc.speed >= stretch[i + 1].arc.speed) {
      continue;
    }
    const auto speed_at = [&](double time) {
      const std::optional<Throw> pitch = thrower.At(time, best);
      if (!pitch) return kInfinity;
      if (pitch->arc.speed < best.arc.speed) best = *pitch;
      return pitch->arc.speed;
    };
    FindMinimum(speed_at, stretch[i - 1].time(), {best.time(), best.arc.speed},
                stretch[i + 1].time(), (thrower.model().drag > 0 ? 1e-6 : 1e-9) * best.time());
    if (best.time() != stretch[i].time()) stretch.push_back(best);
  }
  std::sort(stretch.begin(), stretch.end(),
            [](const Throw& a, const Throw& b) { return a.time() < b.time(); });
}

class GentlestSearch {
 public:
  GentlestSearch(const Shot& shot, double launch_time, Thrower& thrower,
                 const std::function<bool(const Throw&)>& has_shape)
      : shot_(shot),
        mount_(shot),
        launch_time_(launch_time),
        thrower_(thrower),
        has_shape_(has_shape) {}

  // Takes over from a search that has found no usable throw up to `speed`.
  void Resume(const Gentlest& so_far, double speed) {
    gentlest_ = so_far;
    searched_speed_ = speed;
  }

  void Add(Stretch stretch) {
    AddMinima(thrower_, stretch);
    Node* previous = nullptr;
    for (const Throw& pitch : stretch) {
      Node* node = &nodes_.emplace_back(Node{pitch});
      if (previous != nullptr || stretch.size() == 1)
        Open(previous != nullptr ? previous : node, node);
      previous = node;
    }
  }

  Gentlest Run() {
    while (!gaps_.empty() &&
           !(gentlest_.usable && gaps_.top().speed() >= gentlest_.usable->speed)) {
      if (judgements_ >= kMaxJudgements) thrower_.work().SpendAll();
      if (thrower_.work().spent()) break;
      const Gap gap = gaps_.top();
      gaps_.pop();
      Examine(*gap.slow, *gap.fast);
    }
    if (edge_ && gentlest_.usable && edge_->pitch.time() == gentlest_.usable->flight_time) {
      StepClear(*edge_);
    }
    gentlest_.unfinished = thrower_.unfinished();
    return gentlest_;
  }

 private:
  struct Node {
    Throw pitch = {};
    bool judged = false;
    // Empty: the weapon cannot give this throw, or it lacks the shape.
    std::optional<Candidate> verdict = {};

    bool usable() const { return verdict && verdict->usable(); }
    bool blocked() const { return verdict && verdict->blocked(); }
  };

  struct Gap {
    Node* slow;
    Node* fast;

    double speed() const { return slow->pitch.arc.speed; }
    // The queue puts the greatest first.
    bool operator<(const Gap& other) const {
      if (speed() != other.speed()) return speed() > other.speed();
      return fast->pitch.time() > other.fast->pitch.time();
    }
  };

  // A usable throw that only just passes cover.
  struct Edge {
    Throw pitch;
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
    if (std::max(a->pitch.arc.speed, b->pitch.arc.speed) < searched_speed_) return;
    gaps_.push(a->pitch.arc.speed <= b->pitch.arc.speed ? Gap{a, b} : Gap{b, a});
  }

  void JudgeOnce(Node& node) {
    if (node.judged) return;
    node.judged = true;
    ++judgements_;
    if (!thrower_.CanGive(node.pitch) || !has_shape_(node.pitch)) return;
    const Arc& arc = node.pitch.arc;
    node.verdict = Judge(shot_, mount_, arc, launch_time_, thrower_.work());
    KeepSlower(gentlest_.of_all, arc);
    if (node.blocked()) KeepSlower(gentlest_.blocked, arc);
    if (node.usable()) KeepSlower(gentlest_.usable, arc);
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
    const double width = fast.pitch.time() - slow.pitch.time();
    if (std::abs(width) <= narrowest * fast.pitch.time()) {
      const bool is_best = gentlest_.usable && gentlest_.usable->flight_time == fast.pitch.time();
      if (is_best && slow.blocked()) edge_ = {fast.pitch, std::copysign(kClearance, width)};
      return;
    }
    if (const auto middle = thrower_.At(slow.pitch.time() + width / 2, slow.pitch)) {
      Node* node = &nodes_.emplace_back(Node{*middle});
      Open(&slow, node);
      Open(node, &fast);
    }
  }

  void StepClear(const Edge& edge) {
    const double time = edge.pitch.time() * (1 + edge.way_out);
    if (time > shot_.model.max_time) return;
    const auto pitch = thrower_.At(time, edge.pitch);
    if (!pitch) return;
    Node node = {*pitch};
    JudgeOnce(node);
    if (node.usable()) gentlest_.usable = pitch->arc;
  }

  const Shot& shot_;
  Mount mount_;
  double launch_time_;
  Thrower& thrower_;
  const std::function<bool(const Throw&)>& has_shape_;
  std::deque<Node> nodes_;
  std::priority_queue<Gap> gaps_;
  double searched_speed_ = -kInfinity;
  int judgements_ = 0;
  std::optional<Edge> edge_;
  Gentlest gentlest_;
};

}  // namespace

Gentlest FindGentlest(const Shot& shot, double launch_time, Thrower& thrower,
                      std::vector<Stretch> stretches,
                      const std::function<bool(const Throw&)>& has_shape) {
  GentlestSearch search(shot, launch_time, thrower, has_shape);
  for (Stretch& stretch : stretches) search.Add(std::move(stretch));
  return search.Run();
}

// A survey costs the more the higher its top speed is, so low ones are tried first.
Gentlest FindGentlest(const Shot& shot, double launch_time, double top_speed, Work& work) {
  Engagement engagement = EngagementOf(shot, 0, launch_time);
  const Motion apart = engagement.target.RelativeTo({{}, engagement.inherited, shot.model.gravity});
  const double distance = Length(apart.position);
  const double likely = std::sqrt(2 * distance * Length(apart.acceleration)) +
                        Length(apart.velocity) + distance / shot.model.max_time + kMinMuzzleSpeed;
  const std::function<bool(const Throw&)> any_shape = [](const Throw& /*pitch*/) { return true; };
  Gentlest gentlest;
  for (const double speed : {1.5 * likely, 12 * likely, top_speed}) {
    const double searched_speed = std::exchange(engagement.speed, std::min(speed, top_speed));
    Thrower thrower(shot.model, engagement, work);
    GentlestSearch search(shot, launch_time, thrower, any_shape);
    if (searched_speed > 0 && !gentlest.unfinished) search.Resume(gentlest, searched_speed);
    for (Stretch& stretch : thrower.Survey()) search.Add(std::move(stretch));
    gentlest = search.Run();
    if (gentlest.usable || speed >= top_speed || work.spent()) break;
  }
  return gentlest;
}

}  // namespace vorhalt::internal
