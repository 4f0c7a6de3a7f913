// Models are tried from the simplest on. Each is fitted without the latest sightings, and is
// believed if it leaves only noise and also foretells those. Its error there is its uncertainty.
#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "chance/harmonics.h"
#include "chance/learn.h"

namespace vorhalt::internal {
namespace {

// Shares of the tolerance: what a model may leave unexplained, and by how much it may mispredict.
constexpr double kUnexplained = 0.15;
constexpr double kMispredicted = 0.5;
// Where it mispredicts by more than this share, richer models are tried too. They must cut the
// squared error to kRicherGain of it.
constexpr double kNegligible = 0.1;
constexpr double kRicherGain = 0.5;
// The noise is itself an estimate, so a misfit may be this many times its variance.
constexpr double kNoiseSlack = 1.6;
// The shortest past that is fitted, in leads, and the shortest part of a longer one.
constexpr double kShortest = 2;
constexpr double kShortestPart = 2.8;
// A whole past that holds this many cycles is long enough for any lead.
constexpr double kFewestBeats = 3;
// The share of the tolerance that the fit of a part may leave, however noisy the sightings are.
constexpr double kMostMisfitOfPart = 0.25;
// Any smooth wandering has stretches that look like an arc. So a model of a part that has not been
// seen to repeat may mispredict by only this share of the tolerance.
constexpr double kMispredictedByArc = 0.1;
constexpr double kCyclesToRepeat = 1.2;
// And a part is fitted with a curve only if a line misses it by this share.
constexpr double kLeastBendOfPart = 0.75;
constexpr int kPiecesPerCycle = 64;

Vec3 Squares(const Vec3& v) { return {v.x * v.x, v.y * v.y, v.z * v.z}; }

class Steady final : public Forecast {
 public:
  // `scatter` is the standard deviation of the velocity's error along each axis.
  Steady(const Harmonics& fit, const Motion& drift, const Vec3& scatter)
      : drift_(drift), scatter_(scatter) {
    if (fit.count == 0) return;
    const double step = 1 / (fit.frequency * kPiecesPerCycle);
    swing_.loops = true;
    for (int i = 0; i < kPiecesPerCycle; ++i) {
      const Vec3 from = fit.SwingAt(i * step);
      const Vec3 to = fit.SwingAt((i + 1) * step);
      const Vec3 bend = (from + to - fit.SwingAt((i + 0.5) * step) * 2) * (4 / Square(step));
      swing_.Append(step, {from, (to - from) / step - bend * (step / 2), bend});
    }
  }

 private:
  void Start(const Lot& /*lot*/, Future& future) const override {
    if (swing_.loops) future.track = &swing_;
    // The sum of three even draws has variance 1, and is near enough to normal.
    const auto error = [&](double deviation) {
      double sum = 0;
      for (int i = 0; i < 3; ++i) sum += future.random.Signed();
      return sum * deviation;
    };
    future.drift = drift_;
    future.drift.velocity =
        drift_.velocity + Vec3{error(scatter_.x), error(scatter_.y), error(scatter_.z)};
  }

  Motion drift_;
  Vec3 scatter_;
  Track swing_;
};

class Examiner {
 public:
  Examiner(const Past& past, std::span<const Observation> sightings, bool whole)
      : past_(past),
        whole_(whole),
        most_misfit_(
            std::min(whole ? kInfinity : Square(kMostMisfitOfPart * past.tolerance),
                     kNoiseSlack * past.total_noise() + Square(kUnexplained * past.tolerance))),
        all_(sightings),
        latest_(sightings.last(
            std::clamp<std::size_t>(Since(sightings, -past.lead).size(), 3, sightings.size() / 2))),
        earlier_(sightings.first(sightings.size() - latest_.size())),
        line_(FitHarmonics(earlier_, 0, 0)) {}

  // Null where no model is believed.
  Lesson Examine() {
    const bool may_bend =
        whole_ || line_.misfit > past_.total_noise() + Square(kLeastBendOfPart * past_.tolerance);
    if (!Try(line_) && may_bend && !Try(FitParabola(earlier_))) TryWaves();
    return best_ ? LessonOf(*best_) : Lesson{};
  }

 private:
  struct Model {
    Harmonics fit;
    // Along each axis: the mean squared error of what it foretold.
    Vec3 error;
  };

  void TryWaves() {
    const Harmonics wave = FitNear(earlier_, StrongestFrequency(earlier_, line_), 1, 0.7);
    if (Try(wave)) return;
    // Corners need overtones, and in a figure of eight the strongest wave may be one itself.
    for (const auto& [share, count] : {std::pair{1.0, 3}, {1.0, 5}, {0.5, kMaxHarmonics}}) {
      // Overtones can mimic any single cycle, so it has to have been seen to repeat.
      const double frequency = wave.frequency * share;
      if (frequency * SpanOf(earlier_) < 1.8 || std::ssize(earlier_) < 8 * (count + 1)) return;
      if (FitHarmonics(earlier_, frequency, count).misfit > 4 * most_misfit_) continue;
      if (Try(FitNear(earlier_, frequency, count, 0.05))) return;
    }
  }

  // Noise is unrelated from one sighting to the next, and motion that a fit has missed is not.
  bool LeavesOnlyNoise(const Harmonics& fit) const {
    if (!(fit.misfit <= most_misfit_)) return false;
    double shared = 0;
    Vec3 before;
    for (const Observation& sighting : earlier_) {
      const Vec3 rest = sighting.position - fit.At(sighting.time);
      shared += Dot(rest, before);
      before = rest;
    }
    const auto count = static_cast<double>(earlier_.size());
    return std::abs(shared) / count <=
           Square(kUnexplained * past_.tolerance) + 2.5 * fit.misfit / std::sqrt(count);
  }

  // Keeps the model if it is believed and beats the simpler ones. Returns whether the best so far
  // leaves too little for another to explain.
  bool Try(const Harmonics& trial) {
    if (!LeavesOnlyNoise(trial)) return false;
    Vec3 error;
    for (const Observation& sighting : latest_) {
      error = error + Squares(sighting.position - trial.At(sighting.time));
    }
    error = error / static_cast<double>(latest_.size());
    const auto within = [&](double share) {
      return SumOfSizes(error) <= 2 * past_.total_noise() + Square(share * past_.tolerance);
    };
    const bool proven = whole_ || trial.frequency * SpanOf(all_) > kCyclesToRepeat;
    if (!within(proven ? kMispredicted : kMispredictedByArc)) return false;
    if (!best_ || SumOfSizes(error) < kRicherGain * SumOfSizes(best_->error))
      best_ = {trial, error};
    return within(kNegligible);
  }

  Harmonics Refitted(const Harmonics& trial) const {
    if (trial.count > 0) return FitNear(all_, trial.frequency, trial.count, 0.03);
    return trial.acceleration == Vec3{} ? FitHarmonics(all_, 0, 0) : FitParabola(all_);
  }

  Lesson LessonOf(const Model& model) const {
    const Harmonics fit = Refitted(model.fit);
    if (SpanOf(all_) < kShortest * past_.lead && SpanOf(all_) * fit.frequency < kFewestBeats) {
      return {};
    }
    // Noise in the sightings leaves a fit this unsure at its end, even if it foretold them well.
    const double unsure = (4.0 + 4 * fit.count + (fit.acceleration == Vec3{} ? 0 : 5)) /
                          static_cast<double>(all_.size());
    const auto scatter = [&](double square, double variance) {
      return std::sqrt(std::max(square - kNoiseSlack * variance, 0.0) + unsure * variance) /
             std::min(past_.lead, SpanOf(all_) / 2);
    };
    const Vec3& error = model.error;
    const Vec3& noises = past_.noise;
    return {std::make_unique<Steady>(fit, DriftOf(fit),
                                     Vec3{scatter(error.x, noises.x), scatter(error.y, noises.y),
                                          scatter(error.z, noises.z)}),
            fit.count == 0 ? MotionBasis::kStraight : MotionBasis::kPeriodic};
  }

  // The present state in the request overrules the fit where noise cannot explain the difference.
  Motion DriftOf(const Harmonics& fit) const {
    const double noise = std::sqrt(past_.total_noise());
    Motion drift = {fit.terms[0], fit.terms[1], fit.acceleration};
    const bool strayed = Length(fit.At(0)) > 4 * noise * std::sqrt(past_.observations_per_sighting);
    if (strayed) drift.position = -fit.SwingAt(0);
    if (fit.count > 0) return drift;
    if (past_.acceleration != Vec3{}) drift.acceleration = past_.acceleration;
    if (!past_.velocity) return drift;
    // The velocity may be no more than the difference of two sightings.
    const double spacing = SpanOf(all_) / static_cast<double>(all_.size());
    if (strayed || Length(*past_.velocity - drift.velocity) * spacing > 3 * noise) {
      drift.velocity = *past_.velocity;
    }
    return drift;
  }

  const Past& past_;
  bool whole_;
  double most_misfit_;
  std::span<const Observation> all_;
  std::span<const Observation> latest_;
  std::span<const Observation> earlier_;
  Harmonics line_;
  std::optional<Model> best_;
};

}  // namespace

Lesson LearnSteady(const Past& past) {
  // A habit may be younger than the history. A short stretch of any motion looks steady, so a part
  // of the history must be longer to count than the whole, and noise is less of an excuse.
  for (const double share : {1.0, 0.5, 0.3}) {
    const bool whole = share == 1;
    const double length = share * SpanOf(past.sightings);
    const std::span<const Observation> sightings = Since(past.sightings, -length);
    if (sightings.size() < kFewestSightings) break;
    if (!whole && length < kShortestPart * past.lead) break;
    Examiner examiner(past, sightings, whole);
    if (Lesson lesson = examiner.Examine(); lesson.forecast) return lesson;
  }
  return {};
}

}  // namespace vorhalt::internal
