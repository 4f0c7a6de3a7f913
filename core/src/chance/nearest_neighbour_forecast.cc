// A nearest-neighbour forecast, also called the method of analogues. Each past state is rotated
// about `up`, with and without a reflection, to best match the present state. The motion that
// followed the nearest ones is resampled as the forecast. The size of the neighbourhood is chosen
// by cross-validation on the history.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "chance/delay_embedding.h"
#include "chance/doubt.h"
#include "chance/motion_model.h"
#include "chance/present_velocity.h"

namespace vorhalt::internal {
namespace {

// The constants in this file are heuristic. The Dodgers tests print the hit rates and reported
// chances that they affect (docs/hit-chance.md, "Measured hit rates").

// The shortest history that is used, in lead times.
constexpr double kMinNeighbourLeadTimes = 3;
// The most past states that cross-validation predicts. Its cost is proportional to this: see
// Default in `./dev bench chance`.
constexpr int kMaxValidationStates = 24;
// A smaller neighbourhood gives a noisier forecast, so it is chosen only if the ratio of its
// squared error to the best so far is below this. Dodgers.ThatStrafeAtRandomAreHitOneTimeInFour
// covers targets whose velocity follows a pattern, and ThatWanderAreHitNoLessThanByThePlainLead the
// others.
constexpr double kRequiredErrorRatio = 0.8;
// When all past states are used, a neighbour has weight 1/2 if its squared distance is this
// fraction of the mean squared speed. See Dodgers.ThatWanderAreHitNoLessThanByThePlainLead.
constexpr double kKernelHalfWidth = 0.06;
// A smoothed bootstrap: there are few distinct neighbours, so each sample gets a random velocity
// with up to this multiple of the standard deviation of their mean velocities. With too little, the
// reported chance is overconfident. Every Dodgers test compares it with the true hit rate.
constexpr double kJitterBandwidth = 0.7;
// A history of n lead times holds only about n independent displacements, and an aim at their
// densest cluster would overfit. So the search is regularized toward constant velocity: a fraction
// kShrunkFractionScale / sqrt(n) of its samples have their deviation from it multiplied by a
// uniform factor in [0, kMaxShrinkFactor). See Dodgers.ThatWanderAreHitNoLessThanByThePlainLead.
constexpr double kShrunkFractionScale = 0.5;
constexpr double kMaxShrinkFactor = 0.5;
// The neighbours may all come from one or two episodes, which the target need not repeat. So the
// search adds a prior of constant velocity, which is worth this many independent neighbours times
// the plain lead's hit rate so far. Its samples keep up to kMaxStraightFactor of their deviation.
// Both were chosen on StopAndGoShort of the TunedOn tests.
constexpr double kStraightPriorCount = 2;
constexpr double kMaxStraightFactor = 0.1;
// The weighted neighbours are resampled into this many equally likely segments of the history.
constexpr int kResampleCount = 256;

struct Neighbourhood {
  // How many of a state's velocities enter the distance.
  int dimension;
  // The fraction of the neighbours, nearest first, that get a weight.
  double fraction;
};
constexpr std::array<Neighbourhood, 3> kNeighbourhoods = {
    {{1, 1}, {kEmbeddingDimension, 0.35}, {kEmbeddingDimension, 0.12}}};

// A past state, aligned with the state whose future is to be predicted.
struct Neighbour {
  const EmbeddedState* state = nullptr;
  // The alignment multiplies y by `reflection`, which is 1 or -1, and then rotates about z.
  SinCos rotation = {};
  double reflection = 1;
  // The sum of the squared differences of the velocities, after the alignment.
  double square_distance = 0;
  double weight = 1;

  Vec3 Aligned(const Vec3& v) const {
    return {rotation.cos * v.x - rotation.sin * reflection * v.y,
            rotation.sin * v.x + rotation.cos * reflection * v.y, v.z};
  }
};

class NeighbourSearch {
 public:
  explicit NeighbourSearch(const DelayEmbedding& embedding) : embedding_(embedding) {}

  // Aligns each past state with `query`, by the orthogonal Procrustes solution in the plane. For
  // the velocities a of the query and b of the other state, with b reflected or not, let
  //   C = sum (a.x b.x + a.y b.y),  S = sum (a.y b.x - a.x b.y).
  // The best rotation is by atan2(S, C), and leaves the squared distance
  //   sum (|a|^2 + |b|^2 - 2 a.z b.z) - 2 sqrt(S^2 + C^2).
  // States within one lead time of the query are skipped. Their displacement overlaps the query's,
  // which would leak the answer into cross-validation.
  void Find(const EmbeddedState& query, int dimension) {
    neighbours_.clear();
    for (const EmbeddedState& other : embedding_.past_states) {
      if (std::abs(other.time - query.time) < embedding_.lead_time * 0.99) continue;
      double xx = 0;
      double yy = 0;
      double xy = 0;
      double yx = 0;
      double invariant_part = 0;
      for (int k = 0; k < dimension; ++k) {
        const Vec3& a = query.velocities[k];
        const Vec3& b = other.velocities[k];
        xx += a.x * b.x;
        yy += a.y * b.y;
        xy += a.x * b.y;
        yx += a.y * b.x;
        invariant_part += Dot(a, a) + Dot(b, b) - 2 * a.z * b.z;
      }
      for (const double reflection : {1.0, -1.0}) {
        const SinCos best = {yx - reflection * xy, xx + reflection * yy};
        const double norm = std::sqrt(Square(best.sin) + Square(best.cos));
        const double per_norm = 1 / (norm + kTiny);
        Neighbour& neighbour = neighbours_.emplace_back();
        neighbour.state = &other;
        if (norm > kTiny) neighbour.rotation = {best.sin * per_norm, best.cos * per_norm};
        neighbour.reflection = reflection;
        neighbour.square_distance = invariant_part - 2 * norm;
      }
    }
  }

  // Sets kernel weights that sum to 1. With all neighbours, the weight is proportional to
  //   1 / (1 + (squared distance / half width)^2).
  // With a fraction of them, it falls linearly in the squared distance, to 0 at that quantile.
  void Weigh(double fraction) {
    double closest = 0;
    double cutoff = 0;
    if (fraction < 1) {
      square_distances_.clear();
      for (const Neighbour& neighbour : neighbours_) {
        square_distances_.push_back(neighbour.square_distance);
      }
      const auto last =
          square_distances_.begin() +
          static_cast<std::ptrdiff_t>(fraction * static_cast<double>(neighbours_.size()));
      std::nth_element(square_distances_.begin(), last, square_distances_.end());
      cutoff = *last;
      closest = *std::min_element(square_distances_.begin(), last + 1);
    }
    const double per_width = 1 / (kKernelHalfWidth * embedding_.mean_square_speed + kTiny);
    double total = 0;
    for (Neighbour& neighbour : neighbours_) {
      if (fraction == 1) {
        neighbour.weight = 1 / (1 + Square(std::min(neighbour.square_distance * per_width, 1e3)));
      } else if (cutoff > closest) {
        neighbour.weight = std::max(0.0, cutoff - neighbour.square_distance);
      } else {
        neighbour.weight = neighbour.square_distance <= cutoff ? 1 : 0;
      }
      total += neighbour.weight;
    }
    for (Neighbour& neighbour : neighbours_) neighbour.weight /= total;
  }

  // A local linear correction: the part of the difference between the two states' velocities that
  // is expected to persist over the lead time.
  Vec3 VelocityCorrection(const Neighbour& neighbour, const EmbeddedState& query) const {
    return (query.velocities[0] - neighbour.Aligned(neighbour.state->velocities[0])) *
           embedding_.persistence;
  }

  Vec3 PredictedDisplacement(const Neighbour& neighbour, const EmbeddedState& query) const {
    return neighbour.Aligned(neighbour.state->displacement) +
           VelocityCorrection(neighbour, query) * embedding_.lead_time;
  }

  // The weighted mean of PredictedDisplacement, with the query's part taken out of the sum.
  Vec3 MeanDisplacement(const EmbeddedState& query) const {
    const double persists = embedding_.persistence * embedding_.lead_time;
    Vec3 mean = query.velocities[0] * persists;
    for (const Neighbour& neighbour : neighbours_) {
      if (neighbour.weight == 0) continue;
      const EmbeddedState& state = *neighbour.state;
      mean = mean + neighbour.Aligned(state.displacement - state.velocities[0] * persists) *
                        neighbour.weight;
    }
    return mean;
  }

  // Neighbours less than a lead time apart share most of their future. With w the weights, this is
  //   1 / sum over pairs of w_i w_j max(0, 1 - |t_i - t_j| / lead time),
  // which is Kish's effective sample size for observations that are correlated so.
  double IndependentCount() const {
    double sum = 0;
    for (std::size_t i = 0; i < neighbours_.size(); i += 2) {
      const double weight = neighbours_[i].weight + neighbours_[i + 1].weight;
      for (std::size_t j = i; weight > 0 && j < neighbours_.size(); ++j) {
        const double overlap =
            1 - (neighbours_[j].state->time - neighbours_[i].state->time) / embedding_.lead_time;
        if (overlap <= 0) break;
        sum += (j < i + 2 ? 1 : 2) * weight * neighbours_[j].weight * overlap;
      }
    }
    return 1 / sum;
  }

  const std::vector<Neighbour>& neighbours() const { return neighbours_; }

 private:
  const DelayEmbedding& embedding_;
  std::vector<Neighbour> neighbours_;
  std::vector<double> square_distances_;
};

// Chooses the neighbourhood whose weighted mean best predicts the displacements of evenly spaced
// past states, each from the rest of the history.
Neighbourhood CrossValidate(const DelayEmbedding& embedding, NeighbourSearch& search) {
  std::array<double, kNeighbourhoods.size()> errors = {};
  const std::size_t count = embedding.past_states.size();
  for (std::size_t i = 0; i < count; i += count / kMaxValidationStates + 1) {
    const EmbeddedState& query = embedding.past_states[i];
    for (std::size_t s = 0; s < kNeighbourhoods.size(); ++s) {
      const auto [dimension, fraction] = kNeighbourhoods[s];
      if (s == 0 || dimension != kNeighbourhoods[s - 1].dimension) search.Find(query, dimension);
      if (search.neighbours().empty()) break;
      search.Weigh(fraction);
      const Vec3 error = query.displacement - search.MeanDisplacement(query);
      errors[s] += Dot(error, error);
    }
  }
  std::size_t best = 0;
  for (std::size_t s = 1; s < kNeighbourhoods.size(); ++s) {
    if (errors[s] < kRequiredErrorRatio * errors[best]) best = s;
  }
  return kNeighbourhoods[best];
}

// The share of the past states from which a plain lead would have hit.
double ShareOnCourse(const DelayEmbedding& embedding, double tolerance) {
  const auto held = std::ranges::count_if(embedding.past_states, [&](const EmbeddedState& state) {
    return Length(state.displacement - state.velocities[0] * embedding.lead_time) < tolerance;
  });
  return static_cast<double>(held) / static_cast<double>(embedding.past_states.size());
}

class NearestNeighbourForecast final : public Forecast {
 public:
  NearestNeighbourForecast(DelayEmbedding embedding, double tolerance) {
    NeighbourSearch search(embedding);
    const Neighbourhood neighbourhood = CrossValidate(embedding, search);
    search.Find(embedding.present, neighbourhood.dimension);
    search.Weigh(neighbourhood.fraction);

    const Matrix& axes = embedding.axes;
    const Vec3 straight_displacement = embedding.present.velocities[0] * embedding.lead_time;
    double cumulative = 0;
    double mean_deviation = 0;
    segments_.reserve(kResampleCount);
    // Systematic resampling: each neighbour gets about weight * kResampleCount segments.
    for (const Neighbour& neighbour : search.neighbours()) {
      cumulative += neighbour.weight * kResampleCount;
      while (static_cast<double>(segments_.size()) + 0.5 < cumulative) {
        const Matrix transform = {axes.Times(neighbour.Aligned({1, 0, 0})),
                                  axes.Times(neighbour.Aligned({0, 1, 0})), axes.z};
        const Vec3 displacement = search.PredictedDisplacement(neighbour, embedding.present);
        segments_.push_back(
            {.time_shift = neighbour.state->time,
             .transform = transform,
             .drift = {axes.Times(embedding.present.position) -
                           transform.Times(neighbour.state->position),
                       axes.Times(search.VelocityCorrection(neighbour, embedding.present))},
             .jitter_scale = Length(displacement - straight_displacement)});
        mean_velocities_.push_back(axes.Times(displacement) / embedding.lead_time);
        mean_deviation += segments_.back().jitter_scale / kResampleCount;
      }
    }
    const double lead_times = embedding.present.time / embedding.lead_time;
    // A short history shows only part of what the target may do, so the samples that estimate a
    // chance get more jitter (ShortHistories.OfQuickStrafingGetATrueChance).
    scarcity_ = std::max(1.0, kAmpleLeadTimes / lead_times);
    const double prior_count = kStraightPriorCount * ShareOnCourse(embedding, tolerance);
    straight_fraction_ = prior_count / (prior_count + search.IndependentCount());
    // Until here jitter_scale holds a segment's deviation from constant velocity. Straight motion
    // repeats exactly, so segments that deviate less than the mean get proportionally less jitter.
    for (Segment& segment : segments_) {
      segment.jitter_scale =
          kJitterBandwidth * std::min(1.0, segment.jitter_scale / (mean_deviation + kTiny));
    }
    straight_motion_ = {axes.Times(embedding.present.position),
                        axes.Times(embedding.present.velocities[0])};
    shrunk_fraction_ =
        kShrunkFractionScale * std::sqrt(embedding.lead_time / embedding.present.time);
    track_ = std::move(embedding.track);
  }

 private:
  // The history from one neighbour on, moved and aligned so that it continues the present state.
  struct Segment {
    double time_shift = 0;
    Matrix transform = {};
    Motion drift = {};
    double jitter_scale = 0;
  };

  void Start(const MixtureDraw& draw, SampledTrajectory& trajectory) const override {
    const double fraction =
        draw.for_search ? straight_fraction_ + (1 - straight_fraction_) * shrunk_fraction_ : 0;
    const bool shrunk = draw.quantile < fraction;
    const double quantile =
        shrunk ? draw.quantile / fraction : (draw.quantile - fraction) / (1 - fraction);
    const auto index = static_cast<std::size_t>(quantile * static_cast<double>(segments_.size()));
    const Segment& segment = segments_[std::min(index, segments_.size() - 1)];
    trajectory.track = &track_;
    trajectory.time_shift = segment.time_shift;
    trajectory.transform = segment.transform;
    trajectory.drift = segment.drift;
    // (v1 - v2 + v3 - v4) / 2, for four randomly chosen mean velocities, has mean zero and the same
    // covariance as they have. So the jitter lies only in directions in which the target moves.
    Vec3 jitter;
    for (const double sign : {0.5, -0.5, 0.5, -0.5}) {
      jitter =
          jitter + mean_velocities_[trajectory.random.UniformIndex(mean_velocities_.size())] * sign;
    }
    if (!draw.for_search) jitter = jitter * scarcity_;
    trajectory.drift.velocity = trajectory.drift.velocity + jitter * segment.jitter_scale;
    if (!shrunk) return;
    const bool straight = trajectory.random.Uniform() * fraction < straight_fraction_;
    ShrinkTowardStraight(trajectory, (straight ? kMaxStraightFactor : kMaxShrinkFactor) *
                                         trajectory.random.Uniform());
  }

  // trajectory = factor * trajectory + (1 - factor) * straight motion.
  void ShrinkTowardStraight(SampledTrajectory& trajectory, double factor) const {
    trajectory.transform = {trajectory.transform.x * factor, trajectory.transform.y * factor,
                            trajectory.transform.z * factor};
    trajectory.drift = {
        trajectory.drift.position * factor + straight_motion_.position * (1 - factor),
        trajectory.drift.velocity * factor + straight_motion_.velocity * (1 - factor)};
  }

  Track track_;
  std::vector<Segment> segments_;
  // The mean velocity of each segment over the lead time.
  std::vector<Vec3> mean_velocities_;
  Motion straight_motion_;
  double shrunk_fraction_ = 0;
  double scarcity_ = 1;
  double straight_fraction_ = 0;
};

// Whether the target does what it did in no past state, by enough to matter. No neighbour then
// resembles the present. It may be twice as fast as ever, as when it runs after only standing, or
// half as fast, or it may rise or fall as never before.
bool IsOutOfDistribution(const DelayEmbedding& embedding, const PreparedHistory& history) {
  const auto is_new = [&](double speed, const auto& is_like) {
    return speed * embedding.lead_time > 2 * history.tolerance &&
           std::ranges::none_of(embedding.past_states, is_like);
  };
  const double speed = Length(embedding.present.velocities[0]);
  if (is_new(speed, [&](const EmbeddedState& other) {
        return 2 * Length(other.velocities[0]) >= speed;
      })) {
    return true;
  }
  // The embedding's own estimate of the velocity lags behind a sudden change.
  const VelocityEstimate latest = PresentVelocity(history);
  const double climb = Dot(latest.velocity, history.up);
  if (is_new(std::abs(climb) - 2 * latest.error, [&](const EmbeddedState& other) {
        return 2 * other.velocities[0].z * climb >= Square(climb);
      })) {
    return true;
  }
  // A target that goes to and fro is slow at each turn, so the interval before counts too.
  const double usual = std::sqrt(embedding.mean_square_speed);
  const double slow = Length(latest.velocity);
  const double before = Length(embedding.present.velocities[1]);
  return 2 * slow < usual && is_new(usual - slow - latest.error, [&](const EmbeddedState& other) {
           return Length(other.velocities[0]) < slow + usual / 2 &&
                  Length(other.velocities[1]) < before + usual / 4;
         });
}

}  // namespace

MotionModel FitNearestNeighbourModel(const PreparedHistory& history) {
  const std::span<const Observation> observations = SinceLastGap(history);
  if (observations.size() < kMinFitObservations ||
      DurationOf(observations) < kMinNeighbourLeadTimes * history.lead_time) {
    return {};
  }
  DelayEmbedding embedding = EmbedHistory(history, observations);
  if (IsOutOfDistribution(embedding, history)) return {};
  return {std::make_unique<NearestNeighbourForecast>(std::move(embedding), history.tolerance),
          MotionBasis::kIrregular, DoubtAfter(DurationOf(observations) / history.lead_time)};
}

}  // namespace vorhalt::internal
