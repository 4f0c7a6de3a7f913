#include "aim/throw_curves.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include "aim/find_arcs.h"

namespace vorhalt::internal {
namespace {

// This is numerical continuation with a change of parameter. A curve is followed by flight time for
// as long as that works. Where it turns back in time its speed still changes, so the turn is taken
// by speed, and the walk goes on by time in the other direction. Each stretch is one range.

// Shares of the flight time: the first step, the one below which a turn is suspected, and the one
// below which the curve has ended.
constexpr double kFirstStep = 1e-3;
constexpr double kStepAtTurn = 4e-3;
constexpr double kLeastStep = 1e-4;
// Shares of the speed: the least and the longest step round a turn.
constexpr double kLeastSpeedStep = 2e-3;
constexpr double kLongestSpeedStep = 0.1;
// A turn is over once the speed changes by less than this multiple of the time, both as shares.
constexpr double kSteepness = 8;
constexpr int kMaxTurns = 8;
// The ratio of two speeds of the ladder, where throws are usual.
constexpr double kRung = 1.25;
// In radians.
constexpr double kNearPole = 3e-3;

class CurveFollower {
 public:
  CurveFollower(ThrowSolver& solver, const std::vector<CurveEnd>& ends)
      : solver_(solver), ends_(ends), reached_(ends.size()) {}

  std::vector<ThrowRange> Run() {
    for (std::size_t i = 0; i < ends_.size() && !solver_.budget().spent(); ++i) {
      if (reached_[i]) continue;
      reached_[i] = true;
      FollowFromEnd(ends_[i]);
    }
    if (solver_.model().varying.spin.backspin != 0) FollowOtherCurves();
    if (!loose_ends_.empty()) solver_.SetUnfinished();
    return std::move(ranges_);
  }

 private:
  enum class Stop { kEnd, kStuck };

  void FollowFromEnd(const CurveEnd& end) {
    Throw from = solver_.ThrowOf(end.arc);
    later_ = !end.is_last;
    if (const std::optional<Throw> solved = solver_.TryAt(from.time(), from)) {
      from.line_rate = solved->line_rate;
      if (!end.at_cap) later_ = SpeedRate(from) < 0;
    }
    Follow(from, end.at_cap);
  }

  // A curve that begins at the pole need not reach the top speed, as that of the throws which are
  // aimed away from the target and curl back over. So this looks for arcs at a ladder of speeds.
  void FollowOtherCurves() {
    ArcProblem problem = solver_.problem();
    const double likely = LikelySpeed(solver_.model(), problem);
    const auto lower = [likely](double speed) {
      const bool is_usual = speed < 4 * likely && speed > likely / 2;
      return speed / (is_usual ? kRung : kRung * kRung * kRung);
    };
    for (problem.speed = lower(problem.speed); problem.speed > likely / 8;
         problem.speed = lower(problem.speed)) {
      if (solver_.budget().spent()) return;
      const Arcs arcs = FindArcs(solver_.shot(), problem, Wanted::kAll, solver_.budget());
      if (arcs.rest != Arcs::Rest::kNone) solver_.SetUnfinished();
      for (const Arc& arc : arcs.found()) FollowIfNew(solver_.ThrowOf(arc));
    }
    if (const auto longest = solver_.TryAt(solver_.model().max_time)) FollowIfNew(*longest);
  }

  void FollowIfNew(Throw from) {
    if (std::ranges::any_of(ranges_, [&](const ThrowRange& range) { return Holds(range, from); }))
      return;
    from.line_rate = solver_.TryAt(from.time(), from).value_or(from).line_rate;
    for (const bool later : {false, true}) {
      later_ = later;
      Follow(from, /*at_cap=*/false);
    }
  }

  // Whether the throw lies near the chord between the two samples on either side of it.
  static bool Holds(const ThrowRange& range, const Throw& thrown) {
    const double place = range.front().by_speed ? thrown.arc.speed : thrown.time();
    if (place < range.front().place() * (1 - kFirstStep) ||
        place > range.back().place() * (1 + kFirstStep)) {
      return false;
    }
    const auto after =
        std::min(std::ranges::lower_bound(range, place, {}, &Throw::place), range.end() - 1);
    const Throw& before = after == range.begin() ? *after : after[-1];
    const double share =
        std::clamp((place - before.place()) / (after->place() - before.place() + kTiny), 0.0, 1.0);
    const Vec3 chord = after->line - before.line;
    return std::abs(before.time() + share * (after->time() - before.time()) - thrown.time()) <
               0.05 * thrown.time() &&
           Length(before.line + chord * share - thrown.line) <
               Length(chord) / 4 + 0.01 * Length(thrown.line);
  }

  void Follow(Throw from, bool at_cap) {
    for (int turn = 0; turn < kMaxTurns; ++turn) {
      ThrowRange range = {from};
      ThrowRange round_turn;
      Stop stop = WalkByTime(range, kStepAtTurn);
      if (stop == Stop::kStuck) {
        round_turn = WalkRoundTurn(range.back());
        if (round_turn.empty()) stop = WalkByTime(range, kLeastStep);
      }
      if (stop == Stop::kStuck && round_turn.empty() && !MayEnd(range, at_cap))
        AddLooseEnd(range.back().arc);
      Keep(std::move(range));
      if (round_turn.empty()) return;
      from = solver_.ThrowOf(round_turn.back().arc);
      later_ = from.time() > round_turn.end()[-2].time();
      Keep(std::move(round_turn));
      if (Reach(from)) return;
      from.line_rate = solver_.TryAt(from.time(), from).value_or(from).line_rate;
    }
    solver_.SetUnfinished();
  }

  // By the flight time.
  static double SpeedRate(const Throw& thrown) {
    return (Dot(thrown.arc.direction, thrown.line_rate) - thrown.arc.speed) / thrown.time();
  }

  // Whether a walk that is stuck has come to the top speed or the cap.
  bool MayEnd(const ThrowRange& range, bool began_at_cap) const {
    const Arc& last = range.back().arc;
    if (range.size() == 1) return began_at_cap;
    return solver_.IsHeldByCap(last) ||
           (last.speed > 0.99 * solver_.problem().speed && last.speed > range.end()[-2].arc.speed);
  }

  // Two walks that are stuck at one place have met at a turn too tight to take.
  void AddLooseEnd(const Arc& arc) {
    const auto is_here = [&](const Arc& other) {
      return std::abs(other.flight_time - arc.flight_time) < kFirstStep * arc.flight_time &&
             Length(other.direction * other.speed - arc.direction * arc.speed) < 0.01 * arc.speed;
    };
    if (std::erase_if(loose_ends_, is_here) == 0) loose_ends_.push_back(arc);
  }

  // Backspin has no axis in a vertical shot, so a curve that leads there ends. This is a step that
  // stays short of that pole at the present rate, or zero once it is reached.
  double StepTowardPole(const Throw& last, const Throw& next) const {
    const VaryingForces& forces = solver_.model().varying;
    const double before = Length(Across(last.arc.direction, forces.up));
    const double now = Length(Across(next.arc.direction, forces.up));
    if (forces.spin.backspin == 0 || now >= before || now > 0.2) return kInfinity;
    return now < kNearPole ? 0 : 0.8 * now / (before - now) * std::abs(next.time() - last.time());
  }

  // Extends `range`, and halves each step that fails down to this share of the time.
  Stop WalkByTime(ThrowRange& range, double least_step) {
    double step = kFirstStep * range.back().time() * (range.size() == 1 ? 1 : 2);
    double growth = kInfinity;
    while (range.size() < solver_.max_throws() && !solver_.budget().spent()) {
      const Throw& last = range.back();
      if (later_ && last.time() >= solver_.model().max_time) return Stop::kEnd;
      const double time = NextTime(last.time(), step);
      const std::optional<Throw> next = solver_.TryAt(time, last);
      step = std::abs(time - last.time());
      if (!next || !Continues(last, *next)) {
        if (step <= least_step * time) return Stop::kStuck;
        step /= 2;
        growth = 1;
        continue;
      }
      const double to_pole = StepTowardPole(last, *next);
      range.push_back(*next);
      if (const std::optional<Arc> end = Reach(*next)) {
        range.back().arc = *end;
        return Stop::kEnd;
      }
      step = std::min({growth * step, solver_.LongestStepFrom(*next), later_ ? time : time / 4});
      if (!later_) step = std::max(step, kFirstStep * time);
      if (to_pole == 0) return Stop::kEnd;
      step = std::min(step, to_pole);
      growth *= 2;
    }
    solver_.SetUnfinished();
    return Stop::kEnd;
  }

  // Stops at the time of each end that may be this curve's, and twice before it.
  double NextTime(double from, double step) const {
    const double sign = later_ ? 1 : -1;
    double time = std::min(from + sign * step, solver_.model().max_time);
    for (std::size_t i = 0; i < ends_.size(); ++i) {
      const double end = ends_[i].arc.flight_time;
      const double gap = sign * (end - from);
      if (reached_[i] || gap <= 0 || gap > 2 * sign * (time - from)) continue;
      // The one just before the end shows an extreme of a shape next to it as a dip.
      const double near = end - sign * kFirstStep * end;
      const double stop = gap > 0.1 * end              ? from + sign * gap / 2
                          : gap > 2 * kFirstStep * end ? near
                                                       : end;
      if (sign * stop < sign * time) time = stop;
    }
    return time;
  }

  // Whether Newton's method has stayed on the curve.
  bool Continues(const Throw& last, const Throw& next) const {
    const Vec3 expected = last.line + last.line_rate * (next.time() - last.time());
    return Length(next.line - expected) <=
           0.3 * Length(last.line) + solver_.problem().launcher.barrel;
  }

  // In the order of the walk. Empty if the speed leads no farther either.
  ThrowRange WalkRoundTurn(const Throw& from) {
    const double top = solver_.problem().speed;
    const std::optional<Throw> start =
        from.arc.speed > 0 ? solver_.AtSpeed(from.arc.speed, from) : std::nullopt;
    if (!start) return {};
    const double sign = (SpeedRate(from) > 0) == later_ ? 1 : -1;
    ThrowRange range = {*start};
    double step = 5 * kLeastSpeedStep;
    while (step >= kLeastSpeedStep && range.size() < solver_.max_throws() &&
           !solver_.budget().spent()) {
      const Throw last = range.back();
      const double speed = std::min(last.arc.speed * (1 + sign * step), top);
      if (speed == last.arc.speed || speed < 1e-3 * from.arc.speed) break;
      const std::optional<Throw> next = solver_.AtSpeed(speed, last);
      if (!next || Length(next->arc.direction - last.arc.direction) > 0.3) {
        step /= 2;
        continue;
      }
      range.push_back(*next);
      const double time_share = std::abs(next->time() / last.time() - 1);
      const bool has_left = std::abs(next->time() / from.time() - 1) > 2 * kStepAtTurn;
      if (has_left && kSteepness * time_share > step) break;
      step = std::min(2 * step, kLongestSpeedStep);
    }
    if (range.size() < 2) range.clear();
    return range;
  }

  // The end that this throw is, if any. It then needs no walk of its own.
  std::optional<Arc> Reach(const Throw& thrown) {
    for (std::size_t i = 0; i < ends_.size(); ++i) {
      const Arc& end = ends_[i].arc;
      const Vec3 apart = thrown.arc.direction * thrown.arc.speed - end.direction * end.speed;
      if (reached_[i] || std::abs(thrown.time() - end.flight_time) > 1e-4 * end.flight_time ||
          Length(apart) > 5e-3 * end.speed) {
        continue;
      }
      reached_[i] = true;
      return end;
    }
    return std::nullopt;
  }

  void Keep(ThrowRange range) {
    if (range.front().place() > range.back().place()) std::ranges::reverse(range);
    ranges_.push_back(std::move(range));
  }

  ThrowSolver& solver_;
  const std::vector<CurveEnd>& ends_;
  std::vector<bool> reached_;
  // Which way the walk by time is going.
  bool later_ = true;
  std::vector<ThrowRange> ranges_;
  // Where a walk is stuck, so that more of its curve may be unseen.
  std::vector<Arc> loose_ends_;
};

}  // namespace

std::vector<ThrowRange> FollowCurves(ThrowSolver& solver, const std::vector<CurveEnd>& ends) {
  return CurveFollower(solver, ends).Run();
}

}  // namespace vorhalt::internal
