#include "aim/launch_search.h"

#include <algorithm>
#include <cmath>

#include "math/elementary.h"

namespace vorhalt::internal {
namespace {

// The launch times that one shot may try: over five minutes at kShortestChance.
constexpr std::size_t kMaxLaunches = 16'384;
// For one launch, besides its arcs.
constexpr int kLaunchWork = 100;
// The share of its distance that the target may move from one time of the grid to the next. A path
// that dips into reach for a share x of its distance does so by about x^2 / 8, which on the fine
// grid is the tolerance of an aim.
constexpr double kCoarseShare = 0.15;
constexpr double kFineShare = 0.005;
// Degrees. A turret that follows a promised aim arrives with no time to spare, and rounding may
// leave it a hair short. Where no launch nearby does better, so little is forgiven.
constexpr double kForgivenTurn = 5e-4;
// Degrees. An arc that swings by more than this between two samples gets one between them.
constexpr double kLargestSwing = 20;
// How far an arc may stray from constant rates between two samples, as a share of its swing, and in
// radians for each share that the target moves. The turrets of PlantedMixTest lose chances if these
// are too small.
constexpr double kMarginOfSwing = 0.25;
constexpr double kMarginOfMove = 0.5;
// Interpolation finds a smooth crossing within a few guesses. After these, it is bisected.
constexpr int kMaxGuesses = 8;

// The time in which something of this speed and acceleration can cover `distance`.
double TimeToCover(double distance, double speed, double acceleration) {
  return Parabola{distance, -speed, -acceleration / 2}.FirstFall();
}

double DegreesBetween(const Arc& a, const Arc& b) {
  return Length(a.direction - b.direction) / kRadiansPerDegree;
}

}  // namespace

LaunchSearch::LaunchSearch(const Shot& shot, const ArcsOverTime& arcs, double fire_delay,
                           Budget& budget)
    : shot_(shot),
      mount_(shot, fire_delay),
      arcs_(arcs),
      budget_(budget),
      first_(fire_delay),
      last_(std::max(fire_delay, mount_.LongestTurn() * (1 + 1e-8))),
      precision_(1e-8 * std::min(last_ - first_, 10.0) + 1e-15 * last_) {}

const Arcs& LaunchSearch::ArcsAt(double time, Wanted wanted) {
  const auto [entry, is_new] = solved_.try_emplace(time);
  Arcs& arcs = entry->second;
  if (!is_new && (wanted == Wanted::kFirst || arcs.rest != Arcs::Rest::kUnwanted)) return arcs;
  if (solved_.size() > kMaxLaunches) budget_.Exhaust();
  if (budget_.spent()) return arcs;
  arcs = arcs_.at(time, wanted);
  budget_.Spend(kLaunchWork);
  unfinished_ = unfinished_ || arcs.rest == Arcs::Rest::kUnknown;
  most_arcs_ = std::max(most_arcs_, arcs.count);
  return arcs;
}

LaunchSearch::Sample LaunchSearch::SampleAt(double time) {
  const Arcs& arcs = ArcsAt(time, rank_ == 0 ? Wanted::kFirst : Wanted::kAll);
  // The search for rank 0 must not depend on whether the later arcs happen to be known.
  Sample sample = {time, rank_ == 0 ? std::min(arcs.count, 1) : arcs.count};
  if (rank_ >= arcs.count) return sample;
  sample.arc = arcs.arcs[rank_];
  sample.pose = mount_.At(time).PoseOf(sample.arc->direction);
  sample.shortfall = mount_.ShortfallOf({time, sample.pose});
  const bool almost = !sample.ready() && sample.shortfall.by_limits <= 0 &&
                      sample.shortfall.by_turn <= kForgivenTurn;
  if (almost && (!almost_ || time < almost_->time)) almost_ = sample;
  return sample;
}

double LaunchSearch::FineStep(double time) const {
  if (shot_.features.HasAny({Feature::kTargetCurve, Feature::kMovingMount})) return kShortestChance;
  const Motion target = shot_.TargetAt(time).start;
  const double push = Length(target.acceleration);
  // The target moves by about kFineShare of its distance from the pivot at most, at any flight
  // time. From one of those to the next, that distance changes by at most a tenth.
  double step = kInfinity;
  for (double ahead = 0; ahead < shot_.model.max_time && step > kShortestChance;) {
    const Motion then = target.From(ahead);
    const double distance = Length(then.position);
    step = std::min(step, TimeToCover(kFineShare * distance,
                                      Length(then.velocity - shot_.shooter.velocity), push));
    // A target that turns back dips into reach by push step^2 / 8.
    step = std::min(step, kFineShare * std::sqrt(distance / (push + kTiny)));
    ahead += std::max(kShortestChance, TimeToCover(distance / 10, Length(then.velocity), push));
  }
  return std::max(kShortestChance, step);
}

double LaunchSearch::NextOnGrid(const Sample& sample) const {
  if (sample.time < fine_until_ && rank_ >= fine_from_rank_)
    return std::min(last_, sample.time + FineStep(sample.time));
  const TargetTrack track = shot_.TargetAt(sample.time);
  const Motion pivot = shot_.PivotAt(sample.time);
  const double pull = Length(pivot.acceleration);
  double step = kCoarseShare / (HullDegreesPerSecond() * kRadiansPerDegree + kTiny);
  for (const double flight_time : {0.0, sample.arc ? sample.arc->flight_time : 0}) {
    const Motion target = track.From(flight_time);
    const double distance = kCoarseShare * Length(target.position);
    // A change of the velocity that the shot takes along moves its end by that times the flight
    // time.
    const double speed = Length(target.velocity - pivot.velocity) + pull * flight_time;
    step = std::min(step, TimeToCover(distance, speed, Length(target.acceleration) + pull));
    step = track.TimeWithin(flight_time, distance, std::min(step, last_));
  }
  return std::min(last_, sample.time + std::max(step, kShortestChance));
}

double LaunchSearch::ShareMoved(const Sample& early, const Sample& late) const {
  const double flight_time = early.arc.value_or(Arc{}).flight_time;
  const Vec3 before = shot_.TargetAt(early.time).PositionAt(flight_time);
  const Vec3 after = shot_.TargetAt(late.time).PositionAt(flight_time);
  const double width = late.time - early.time;
  double moved = Length(after - before) +
                 Length(shot_.PivotAt(early.time).acceleration) * width * (flight_time + width);
  // On a curve it may have gone there and back.
  if (shot_.curve != nullptr)
    moved += shot_.curve->TopSpeedUntil(late.time + 1.5 * flight_time) * width;
  return std::min(1.0, moved / (Length(before) + kTiny));
}

// For two samples that are not of one and the same arc.
std::optional<double> LaunchSearch::SplitAtGap(const Sample& early, const Sample& late) const {
  const double width = late.time - early.time;
  const double middle = early.time + width / 2;
  if (!early.arc && !late.arc) {
    if (early.count > 0 && late.count > 0) return std::nullopt;
    if (width <= 1.001 * FineStep(early.time)) return std::nullopt;
    if (arcs_.may_have_any && !arcs_.may_have_any(early.time, late.time)) return std::nullopt;
    return middle;
  }
  // Just after it appears and just before it vanishes, an arc sweeps several degrees in no time.
  const auto is_close = [](const Sample& sample) {
    return std::max(sample.shortfall.by_turn, sample.shortfall.by_limits) < kLargestSwing / 2;
  };
  if (width > kShortestChance || is_close(early) || is_close(late)) return middle;
  return std::nullopt;
}

std::optional<double> LaunchSearch::SplitAlongArc(const Sample& early, const Sample& late,
                                                  int guesses) const {
  const double width = late.time - early.time;
  const double middle = early.time + width / 2;
  const double swing = DegreesBetween(early.arc.value_or(Arc{}), late.arc.value_or(Arc{})) +
                       HullDegreesPerSecond() * width;
  const bool wide = width > kShortestChance;
  if (wide && swing > kLargestSwing) return middle;

  const double stray = kMarginOfSwing * swing +
                       (wide ? kMarginOfMove * ShareMoved(early, late) / kRadiansPerDegree : 0);
  // Near the vertical, a small turn of the aim is a large one of its yaw.
  const double steepest =
      std::max(std::abs(early.pose.elevation_degrees), std::abs(late.pose.elevation_degrees));
  const double level = SinCosDegrees(std::min(90.0, steepest + stray)).cos;
  const Angles margin = {stray, std::min(360.0, stray / (level + kTiny))};
  const TimedAim from = {early.time, early.pose};
  const TimedAim to = {late.time, late.pose};
  const double spare = almost_ || late.ready() ? 0 : kForgivenTurn;
  const std::optional<Span> possible = mount_.ChanceBetween(from, to, margin, spare);
  if (!possible && !late.ready()) return std::nullopt;
  if (guesses >= kMaxGuesses) return middle;

  const std::optional<Span> likely = mount_.ChanceBetween(from, to, {}, 0);
  if (!late.ready()) {
    const Span span = likely.value_or(possible.value_or(Span{}));
    const double least = wide && !likely ? 0.25 : 0.01;
    return early.time + width * std::clamp((span.from + span.to) / 2, least, 1 - least);
  }
  // Pushed a little towards the middle, so that the bracket closes from both sides.
  const double guess = early.time + width * (likely ? likely->from : 1);
  const double push = 1e-3 * width * std::min(1.0, swing) + 0.4 * precision_;
  return guess + std::clamp(middle - guess, -push, push);
}

bool LaunchSearch::IsPastAlmost(double time) const {
  return almost_ && time > almost_->time + kShortestChance;
}

// The first ready sample after `early`, which is not ready, up to and including `late`.
// NOLINTNEXTLINE(misc-no-recursion): each level shrinks the interval, down to `precision_`.
std::optional<LaunchSearch::Sample> LaunchSearch::FirstReady(const Sample& early,
                                                             const Sample& late, int guesses) {
  if (budget_.spent() || IsPastAlmost(early.time)) return std::nullopt;
  const bool same_arc = early.arc && late.arc && early.count == late.count &&
                        std::abs(late.arc->flight_time - early.arc->flight_time) <
                            0.5 * std::min(late.arc->flight_time, early.arc->flight_time);
  std::optional<double> split;
  if (late.time - early.time > precision_) {
    split = same_arc ? SplitAlongArc(early, late, guesses) : SplitAtGap(early, late);
  }
  if (!split) return late.ready() ? std::optional(late) : std::nullopt;
  const Sample middle = SampleAt(*split);
  const bool guessed = same_arc && late.time - early.time <= kShortestChance;
  // A guess that has not even halved its side of a wide interval counts too.
  const auto guesses_for = [&](double width) {
    return guesses + (guessed || width > 0.8 * (late.time - early.time) ? 1 : 0);
  };
  if (auto ready = FirstReady(early, middle, guesses_for(middle.time - early.time))) return ready;
  if (middle.ready()) return std::nullopt;
  return FirstReady(middle, late, guesses_for(late.time - middle.time));
}

// An arc that comes into the limits is first moved onto them (onto_limits.h), and a moment later
// needs no moving. That later launch hits exactly.
LaunchSearch::Sample LaunchSearch::PastTheLimit(const Sample& ready) {
  const auto is_inside = [&](const Sample& sample) {
    return sample.ready() && sample.arc && !mount_.At(sample.time).IsOnLimit(sample.arc->direction);
  };
  if (ready.time == first_ || is_inside(ready)) return ready;
  Sample inside = SampleAt(ready.time + kShortestChance / 20);
  if (!is_inside(inside)) return ready;
  for (double before = ready.time; inside.time - before > 100 * precision_ && !budget_.spent();) {
    const Sample middle = SampleAt((before + inside.time) / 2);
    if (is_inside(middle)) {
      inside = middle;
    } else {
      before = middle.time;
    }
  }
  return inside;
}

std::vector<Span> LaunchSearch::GapsUntil(double until) const {
  std::vector<Span> gaps;
  bool in_gap = false;
  for (const auto& [time, arcs] : solved_) {
    if (time > until) break;
    if (arcs.count == 0 && in_gap) gaps.back().to = time;
    if (arcs.count == 0 && !in_gap) gaps.push_back({time, time});
    in_gap = arcs.count == 0;
  }
  return gaps;
}

std::optional<double> LaunchSearch::EndOfGapAt(double time) const {
  // The first arc keeps its samples, and so its bits, where only later arcs get a finer grid.
  if (!gaps_ || rank_ < fine_from_rank_) return std::nullopt;
  const auto gap = std::ranges::upper_bound(*gaps_, time, {}, &Span::to);
  return gap != gaps_->end() && gap->from <= time ? std::optional(gap->to) : std::nullopt;
}

std::optional<Chance> LaunchSearch::FirstChance(int rank, double until) {
  rank_ = rank;
  almost_.reset();
  Sample early = SampleAt(first_);
  std::optional<Sample> ready;
  if (early.ready()) ready = early;
  until = std::min(until, last_);
  while (!ready && early.time < until && !budget_.spent() && !IsPastAlmost(early.time)) {
    if (const std::optional<double> end = EndOfGapAt(early.time)) {
      early = SampleAt(*end);
      continue;
    }
    const Sample late = SampleAt(NextOnGrid(early));
    ready = FirstReady(early, late, 0);
    early = late;
  }
  ready = !ready || IsPastAlmost(ready->time) ? almost_ : PastTheLimit(*ready);
  if (!gaps_) gaps_ = GapsUntil(ready ? ready->time : until);
  if (!ready || !ready->arc || budget_.spent()) return std::nullopt;
  return Chance{ready->time, *ready->arc};
}

// A later arc is never shorter than the first arc of its own launch. So it can be a rival only
// where the first has been growing, and the second arc shows whether it comes close.
bool LaunchSearch::MayHaveRival(const Chance& first) {
  std::optional<double> quickest_launch;
  double quickest = first.arc.flight_time;
  for (const auto& [time, arcs] : solved_) {
    if (time >= first.launch_time || arcs.count == 0 || arcs.arcs[0].flight_time >= quickest)
      continue;
    quickest_launch = time;
    quickest = arcs.arcs[0].flight_time;
  }
  if (!quickest_launch) return false;
  const auto comes_close = [&](double time) {
    const Arcs& arcs = ArcsAt(time, Wanted::kAll);
    return arcs.count > 1 && arcs.arcs[1].flight_time < 1.3 * first.arc.flight_time;
  };
  return quickest < 0.7 * first.arc.flight_time || comes_close(*quickest_launch) ||
         comes_close(first.launch_time);
}

bool LaunchSearch::RefineGrid() {
  RefineGridUntil(kInfinity, 0);
  return first_ + FineStep(first_) < last_;
}

}  // namespace vorhalt::internal
