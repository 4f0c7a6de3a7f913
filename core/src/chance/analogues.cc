// Each moment of the past is turned about `up`, and also mirrored, to match the present. What
// followed the closest matches is a sample of what may follow now. How close a match has to be is
// settled by trying each strictness on the past itself.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "chance/learn.h"
#include "chance/moments.h"

namespace vorhalt::internal {
namespace {

// The shortest past that is learnt from, in leads.
constexpr double kShortest = 3;
// The moments of the past on which each strictness is tried.
constexpr int kRehearsals = 24;
// A stricter match has fewer moments to go by, so it must cut the squared error to this share.
constexpr double kStricterGain = 0.8;
// Where all matches count, one counts half if its velocity's squared difference is this share of
// the mean squared speed.
constexpr double kHalfWeight = 0.06;
// A few matches stand for all that could happen, so each is blurred by this share of their scatter.
constexpr double kBlur = 0.7;
// A past of n leads shows only about n sequels, and some spot is always crowded by luck. So the
// search leans toward the present course: kCaution / sqrt(n) of its futures swerve by no more than
// kCautiousSwerve of what their matches did.
constexpr double kCaution = 0.5;
constexpr double kCautiousSwerve = 0.5;
// The matches are dealt into this many equally likely replays.
constexpr int kReplays = 256;

struct Strictness {
  // How many of a moment's velocities are compared.
  int depth;
  // The share of the matches that count.
  double share;
};
constexpr std::array<Strictness, 3> kStrictnesses = {{{1, 1}, {kDepth, 0.35}, {kDepth, 0.12}}};

struct Match {
  const Moment* moment = nullptr;
  // The turn about `up`, after a mirroring where `side` is -1.
  SinCos turn = {};
  double side = 1;
  double distance = 0;
  double weight = 1;

  Vec3 Turned(const Vec3& v) const {
    return {turn.cos * v.x - turn.sin * side * v.y, turn.sin * v.x + turn.cos * side * v.y, v.z};
  }
};

class Matcher {
 public:
  explicit Matcher(const Moments& moments) : moments_(moments) {}

  // Leaves out the moments whose sequel overlaps that of `now`.
  void Find(const Moment& now, int depth) {
    matches_.clear();
    for (const Moment& then : moments_.earlier) {
      if (std::abs(then.time - now.time) < moments_.lead * 0.99) continue;
      double xx = 0;
      double yy = 0;
      double xy = 0;
      double yx = 0;
      double apart = 0;
      for (int k = 0; k < depth; ++k) {
        const Vec3& a = now.velocities[k];
        const Vec3& b = then.velocities[k];
        xx += a.x * b.x;
        yy += a.y * b.y;
        xy += a.x * b.y;
        yx += a.y * b.x;
        apart += Dot(a, a) + Dot(b, b) - 2 * a.z * b.z;
      }
      for (const double side : {1.0, -1.0}) {
        const SinCos best = {yx - side * xy, xx + side * yy};
        const double size = std::sqrt(Square(best.sin) + Square(best.cos));
        const SinCos turn = size > kTiny ? SinCos{best.sin / size, best.cos / size} : SinCos{};
        matches_.push_back({&then, turn, side, apart - 2 * size});
      }
    }
  }

  // Weights fall from 1 at the closest match to 0 at the end of the share. They sum to 1.
  void Weigh(double share) {
    double closest = 0;
    double cutoff = 0;
    if (share < 1) {
      distances_.clear();
      for (const Match& match : matches_) distances_.push_back(match.distance);
      const auto last = distances_.begin() +
                        static_cast<std::ptrdiff_t>(share * static_cast<double>(matches_.size()));
      std::nth_element(distances_.begin(), last, distances_.end());
      cutoff = *last;
      closest = *std::min_element(distances_.begin(), last + 1);
    }
    double total = 0;
    for (Match& match : matches_) {
      if (share == 1) {
        const double unlike = match.distance / (kHalfWeight * moments_.mean_square_speed + kTiny);
        match.weight = 1 / (1 + Square(std::min(unlike, 1e3)));
      } else if (cutoff > closest) {
        match.weight = std::max(0.0, cutoff - match.distance) / (cutoff - closest);
      } else {
        match.weight = match.distance <= cutoff ? 1 : 0;
      }
      total += match.weight;
    }
    for (Match& match : matches_) match.weight /= total;
  }

  // The velocity that makes up for a match's being slower or faster than `now`.
  Vec3 Correction(const Match& match, const Moment& now) const {
    return (now.velocities[0] - match.Turned(match.moment->velocities[0])) * moments_.persistence;
  }

  Vec3 Sequel(const Match& match, const Moment& now) const {
    return match.Turned(match.moment->sequel) + Correction(match, now) * moments_.lead;
  }

  const std::vector<Match>& matches() const { return matches_; }

 private:
  const Moments& moments_;
  std::vector<Match> matches_;
  std::vector<double> distances_;
};

Strictness BestStrictness(const Moments& moments, Matcher& matcher) {
  std::array<double, kStrictnesses.size()> errors = {};
  const std::size_t count = moments.earlier.size();
  for (std::size_t i = 0; i < count; i += count / kRehearsals + 1) {
    const Moment& now = moments.earlier[i];
    for (std::size_t s = 0; s < kStrictnesses.size(); ++s) {
      const auto [depth, share] = kStrictnesses[s];
      if (s == 0 || depth != kStrictnesses[s - 1].depth) matcher.Find(now, depth);
      if (matcher.matches().empty()) break;
      matcher.Weigh(share);
      Vec3 error = now.sequel;
      for (const Match& match : matcher.matches()) {
        if (match.weight > 0) error = error - matcher.Sequel(match, now) * match.weight;
      }
      errors[s] += Dot(error, error);
    }
  }
  std::size_t best = 0;
  for (std::size_t s = 1; s < kStrictnesses.size(); ++s) {
    if (errors[s] < kStricterGain * errors[best]) best = s;
  }
  return kStrictnesses[best];
}

class Analogues final : public Forecast {
 public:
  explicit Analogues(Moments moments) {
    Matcher matcher(moments);
    const Strictness strictness = BestStrictness(moments, matcher);
    matcher.Find(moments.present, strictness.depth);
    matcher.Weigh(strictness.share);

    const Matrix& axes = moments.axes;
    const Vec3 straight_on = moments.present.velocities[0] * moments.lead;
    double so_far = 0;
    double mean_swerve = 0;
    replays_.reserve(kReplays);
    for (const Match& match : matcher.matches()) {
      so_far += match.weight * kReplays;
      while (static_cast<double>(replays_.size()) + 0.5 < so_far) {
        const Matrix turn = {axes.Times(match.Turned({1, 0, 0})),
                             axes.Times(match.Turned({0, 1, 0})), axes.z};
        const Vec3 sequel = matcher.Sequel(match, moments.present);
        replays_.push_back(
            {.shift = match.moment->time,
             .turn = turn,
             .drift = {axes.Times(moments.present.position) - turn.Times(match.moment->position),
                       axes.Times(matcher.Correction(match, moments.present))},
             .blur = Length(sequel - straight_on)});
        mean_velocities_.push_back(axes.Times(sequel) / moments.lead);
        mean_swerve += replays_.back().blur / kReplays;
      }
    }
    // Running straight on is exactly the same each time, so only a swerve is blurred.
    for (Replay& replay : replays_) {
      replay.blur = kBlur * std::min(1.0, replay.blur / (mean_swerve + kTiny));
    }
    course_ = {axes.Times(moments.present.position), axes.Times(moments.present.velocities[0])};
    cautious_share_ = kCaution * std::sqrt(moments.lead / moments.present.time);
    track_ = std::move(moments.track);
  }

 private:
  struct Replay {
    double shift = 0;
    Matrix turn = {};
    Motion drift = {};
    double blur = 0;
  };

  void Start(const Lot& lot, Future& future) const override {
    const double share = lot.for_search ? cautious_share_ : 0;
    const bool cautious = lot.pick < share;
    const double pick = cautious ? lot.pick / share : (lot.pick - share) / (1 - share);
    const auto index = static_cast<std::size_t>(pick * static_cast<double>(replays_.size()));
    const Replay& replay = replays_[std::min(index, replays_.size() - 1)];
    future.track = &track_;
    future.shift = replay.shift;
    future.turn = replay.turn;
    future.drift = replay.drift;
    // Differences of replays scatter as the replays do, and only where the target goes.
    Vec3 scatter;
    for (const double sign : {0.5, -0.5, 0.5, -0.5}) {
      scatter = scatter + mean_velocities_[future.random.Below(mean_velocities_.size())] * sign;
    }
    future.drift.velocity = future.drift.velocity + scatter * replay.blur;
    if (cautious) Straighten(future, kCautiousSwerve * future.random.Uniform());
  }

  // Leaves the future the share `kept` of its swerve from the present course.
  void Straighten(Future& future, double kept) const {
    future.turn = {future.turn.x * kept, future.turn.y * kept, future.turn.z * kept};
    future.drift = {future.drift.position * kept + course_.position * (1 - kept),
                    future.drift.velocity * kept + course_.velocity * (1 - kept)};
  }

  Track track_;
  std::vector<Replay> replays_;
  // Of each replay, over the lead.
  std::vector<Vec3> mean_velocities_;
  Motion course_;
  double cautious_share_ = 0;
};

// Such as a run by a target that has only been seen to stand.
bool IsUnprecedented(const Moments& moments, double tolerance) {
  const double speed = Length(moments.present.velocities[0]);
  const auto comes_near = [&](const Moment& then) {
    return 2 * Length(then.velocities[0]) >= speed;
  };
  return speed * moments.lead > 2 * tolerance && std::ranges::none_of(moments.earlier, comes_near);
}

}  // namespace

Lesson LearnFromAnalogues(const Past& past) {
  const std::span<const Observation> sightings = SinceLastGap(past);
  if (sightings.size() < kFewestSightings || SpanOf(sightings) < kShortest * past.lead) return {};
  Moments moments = MomentsOf(past, sightings);
  if (IsUnprecedented(moments, past.tolerance)) return {};
  return {std::make_unique<Analogues>(std::move(moments)), MotionBasis::kIrregular};
}

}  // namespace vorhalt::internal
