// A Gaussian sum filter with change points. Each hypothesis says when the target last changed its
// velocity at a stroke, and whether it has stood since, and has a Kalman filter of its own. So the
// estimate averages over all of a steady leg, and yet follows a turn within a few observations.
// Between changes the acceleration is a first-order Markov process (Singer's model), whose size and
// duration are chosen by maximum likelihood.
#include "chance/state_filter.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "math/elementary.h"

namespace vorhalt::internal {
namespace {

// These were chosen on the Noisy cases of the TunedOn tests, and on the Dodgers tests' wanderers.

// Noise matters if a velocity from one step would miss by this fraction of the tolerance.
constexpr double kSignificantMiss = 0.5;
// The prior rate of sudden changes, per second, and the fraction of them that are stops.
constexpr double kChangeRate = 1;
constexpr double kStopFraction = 0.5;
// The likeliest hypotheses that are kept. With/NoVelocity in `./dev bench chance` has the cost.
constexpr std::size_t kMaxHypotheses = 4;
// The deviations of the acceleration that are tried, in usual speeds per second, and the seconds
// for which it lasts.
constexpr std::array kAgilities = {0.15, 0.4, 0.9, 2.0};
constexpr double kLongManoeuvre = 1.5;
constexpr double kShortManoeuvre = 0.25;

struct Process {
  // Of the acceleration on each axis.
  double deviation = 0;
  double seconds = kLongManoeuvre;
};

// Of position, velocity and acceleration along one axis. It is the same for each axis.
struct Covariance {
  double pp = 0;
  double pv = 0;
  double pa = 0;
  double vv = 0;
  double va = 0;
  double aa = 0;
};

struct Hypothesis {
  Motion mean = {};
  Covariance covariance = {};
  double weight = 1;
  bool stands = false;

  // P = F P F^T, for the F that holds the acceleration for `t`.
  void Advance(double t) {
    mean = mean.From(t);
    Covariance& c = covariance;
    const double half = t * t / 2;
    const Vec3 p_row = {c.pp + t * c.pv + half * c.pa, c.pv + t * c.vv + half * c.va,
                        c.pa + t * c.va + half * c.aa};
    const double va = c.va + t * c.aa;
    c = {p_row.x + t * p_row.y + half * p_row.z,
         p_row.y + t * p_row.z,
         p_row.z,
         c.vv + t * (c.va + va),
         va,
         c.aa};
  }

  // Keeps this fraction of the acceleration, and draws the rest anew.
  void Manoeuvre(double kept, double deviation) {
    mean.acceleration = mean.acceleration * kept;
    covariance.pa *= kept;
    covariance.va *= kept;
    covariance.aa = Square(kept) * covariance.aa + (1 - Square(kept)) * Square(deviation);
  }

  // The Kalman update. Returns the log likelihood of the position, up to a constant.
  double Observe(const Vec3& position, double noise_variance, int axes) {
    Covariance& c = covariance;
    const double variance = std::max(c.pp, 0.0) + noise_variance;
    const Vec3 innovation = position - mean.position;
    const Vec3 gain = Vec3{c.pp, c.pv, c.pa} / variance;
    mean = {mean.position + innovation * gain.x, mean.velocity + innovation * gain.y,
            mean.acceleration + innovation * gain.z};
    c = {c.pp - gain.x * c.pp, c.pv - gain.x * c.pv, c.pa - gain.x * c.pa,
         c.vv - gain.y * c.pv, c.va - gain.y * c.pa, c.aa - gain.z * c.pa};
    return -(Dot(innovation, innovation) / variance + axes * Log(variance)) / 2;
  }
};

// The motion along `up`, or across it.
struct Series {
  std::vector<Observation> observations = {};
  // On each of its `axes`.
  double noise_variance = 0;
  int axes = 1;
  // The usual speed of the whole motion.
  double speed = 0;
};

class Filter {
 public:
  Filter(const Series& series, const Process& process) : process_(process) {
    const Observation& first = series.observations.front();
    std::vector<Hypothesis> hypotheses = {{{first.position}, {series.noise_variance}}};
    states_.reserve(series.observations.size());
    double time = first.time;
    for (const Observation& observation : series.observations) {
      const double step = observation.time - std::exchange(time, observation.time);
      Predict(series, step, states_.empty() ? 1 : kChangeRate * step / (1 + kChangeRate * step),
              hypotheses);
      Update(series, observation.position, hypotheses);
      states_.push_back(Estimate(hypotheses, series.axes));
    }
  }

  const Process& process() const { return process_; }
  double log_likelihood() const { return log_likelihood_; }
  const std::vector<FilteredState>& states() const { return states_; }

 private:
  // The one Gaussian with the mean, and the variances of position and velocity, of those that
  // `counts`. Its weight is their sum.
  template <typename Counts>
  static Hypothesis Merged(std::span<const Hypothesis> hypotheses, int axes, const Counts& counts) {
    Hypothesis sum = {.weight = 0};
    for (const Hypothesis& one : hypotheses) sum.weight += counts(one) ? one.weight : 0;
    const auto share = [&](const Hypothesis& one) {
      return counts(one) && one.weight > 0 ? one.weight / sum.weight : 0;
    };
    for (const Hypothesis& one : hypotheses) {
      const double part = share(one);
      sum.mean = {sum.mean.position + one.mean.position * part,
                  sum.mean.velocity + one.mean.velocity * part,
                  sum.mean.acceleration + one.mean.acceleration * part};
    }
    for (const Hypothesis& one : hypotheses) {
      const Motion off = one.mean.RelativeTo(sum.mean);
      const double part = share(one);
      sum.covariance.pp += part * (one.covariance.pp + Dot(off.position, off.position) / axes);
      sum.covariance.vv += part * (one.covariance.vv + Dot(off.velocity, off.velocity) / axes);
    }
    return sum;
  }

  // Moves the hypotheses on by `step`, and adds two for a change in the middle of it, which has the
  // probability `change`.
  void Predict(const Series& series, double step, double change,
               std::vector<Hypothesis>& hypotheses) const {
    const double kept = process_.seconds / (process_.seconds + step);
    Hypothesis before = Merged(hypotheses, series.axes, [](const Hypothesis&) { return true; });
    before.Advance(step / 2);
    for (Hypothesis& one : hypotheses) {
      if (!one.stands) one.Manoeuvre(kept, process_.deviation);
      one.Advance(step);
      one.weight *= 1 - change;
    }
    // A time that is uniform over the step has the variance step^2 / 12.
    const Vec3& velocity = before.mean.velocity;
    const double place_variance =
        before.covariance.pp + Dot(velocity, velocity) * Square(step) / (12 * series.axes);
    hypotheses.push_back({{before.mean.position}, {place_variance}, change * kStopFraction, true});
    hypotheses.push_back(
        {{before.mean.position, velocity},
         {.pp = place_variance, .vv = Square(series.speed), .aa = Square(process_.deviation)},
         change * (1 - kStopFraction)});
    hypotheses.back().Advance(step / 2);
  }

  // Bayes' rule, and then the pruning.
  void Update(const Series& series, const Vec3& position, std::vector<Hypothesis>& hypotheses) {
    std::erase_if(hypotheses, [](const Hypothesis& one) { return !(one.weight > 0); });
    std::array<double, kMaxHypotheses + 2> logs = {};
    double highest = -kInfinity;
    for (std::size_t i = 0; i < hypotheses.size(); ++i) {
      logs[i] = hypotheses[i].Observe(position, series.noise_variance, series.axes);
      highest = std::max(highest, logs[i]);
    }
    double total = 0;
    for (std::size_t i = 0; i < hypotheses.size(); ++i) {
      total += hypotheses[i].weight *= Exp(logs[i] - highest);
    }
    log_likelihood_ += highest + Log(total);
    for (Hypothesis& one : hypotheses) one.weight /= total;
    while (hypotheses.size() > kMaxHypotheses) {
      hypotheses.erase(std::ranges::min_element(hypotheses, {}, &Hypothesis::weight));
    }
  }

  // A shot between a target that stands and one that runs misses both, so the likelier is taken.
  static FilteredState Estimate(std::span<const Hypothesis> hypotheses, int axes) {
    double standing = 0;
    for (const Hypothesis& one : hypotheses) standing += one.stands ? one.weight : -one.weight;
    const Hypothesis likelier = Merged(
        hypotheses, axes, [&](const Hypothesis& one) { return one.stands == (standing > 0); });
    return {likelier.mean, axes * std::max(likelier.covariance.vv, 0.0)};
  }

  Process process_;
  double log_likelihood_ = 0;
  std::vector<FilteredState> states_;
};

// The likelihood is taken to have one peak over the agilities.
Filter LikeliestFilter(const Series& series) {
  Filter best(series, {});
  const auto improves = [&](const Process& process) {
    Filter other(series, process);
    if (!(other.log_likelihood() > best.log_likelihood())) return false;
    best = std::move(other);
    return true;
  };
  for (const double agility : kAgilities) {
    if (!improves({agility * series.speed})) break;
  }
  if (const double deviation = best.process().deviation; deviation > 0) {
    improves({deviation, kShortManoeuvre});
  }
  return best;
}

}  // namespace

std::vector<FilteredState> FilterHistory(const PreparedHistory& history) {
  const std::vector<Observation>& observations = history.observations;
  if (history.velocity || observations.size() < kMinFitObservations) return {};
  const double step = DurationOf(observations) / static_cast<double>(observations.size());
  const double variance = history.total_noise_variance();
  if (std::sqrt(2 * variance) * history.lead_time <= kSignificantMiss * history.tolerance * step) {
    return {};
  }
  const double speed = UsualSpeed(history);
  const double vertical_variance = history.NoiseVarianceAlong(history.up);
  const int level_axes = history.noise_variance.z == 0 && history.up.z == 0 ? 1 : 2;
  // No axis is taken to be exact, which would leave no hypothesis with any likelihood.
  const double least = 1e-3 * variance;
  Series along = {{}, std::max(vertical_variance, least), 1, speed};
  Series across = {
      {}, std::max((variance - vertical_variance) / level_axes, least), level_axes, speed};
  for (const auto& [time, position] : observations) {
    across.observations.push_back({time, Across(position, history.up)});
    along.observations.push_back({time, position - across.observations.back().position});
  }
  const Filter level = LikeliestFilter(across);
  const Filter heights = LikeliestFilter(along);
  // After a huge jump, rounding can leave a covariance that no distribution has.
  if (!std::isfinite(level.log_likelihood() + heights.log_likelihood())) return {};
  std::vector<FilteredState> states = level.states();
  for (std::size_t i = 0; i < states.size(); ++i) {
    const auto& [motion, velocity_variance] = heights.states()[i];
    Motion& sum = states[i].motion;
    sum = {sum.position + motion.position, sum.velocity + motion.velocity,
           sum.acceleration + motion.acceleration};
    states[i].velocity_variance += velocity_variance;
    if (!(Length(sum.velocity) <= kMaxSpeed && Length(sum.acceleration) <= kMaxAcceleration)) {
      return {};
    }
  }
  return states;
}

}  // namespace vorhalt::internal
