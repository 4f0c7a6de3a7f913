// The interface through which every motion model is sampled.
#ifndef VORHALT_CHANCE_FORECAST_H_
#define VORHALT_CHANCE_FORECAST_H_

#include <memory>

#include "base/budget.h"
#include "chance/random.h"
#include "chance/sampled_trajectory.h"

namespace vorhalt::internal {

// Selects one component of a forecast that is a mixture, such as one of several weighted paths.
struct MixtureDraw {
  // In [0, 1). The inverse of the cumulative distribution of the components maps it to one of them.
  double quantile = 0;
  // Whether the sample is used to choose the aim. Such samples enter no reported chance, so a
  // forecast may bias them.
  bool for_search = false;
};

// A probability distribution over the target's trajectories.
class Forecast {
 public:
  virtual ~Forecast() = default;

  // Draws one sample into `trajectory`, which must be new or last drawn from this forecast. The
  // forecast must outlive it.
  void Draw(const MixtureDraw& draw, Random random, SampledTrajectory& trajectory) const {
    trajectory.random = random;
    trajectory.generated.pieces.clear();
    Start(draw, trajectory);
  }

  // Appends at least one piece to the trajectory's generated track. It may go on until that lasts
  // beyond `time`, or has kMaxKeptPieces.
  virtual void Extend(SampledTrajectory& /*trajectory*/, double /*time*/,
                      Budget& /*budget*/) const {}

 private:
  // Sets the parts of a new sample that depend on the kind of forecast.
  virtual void Start(const MixtureDraw& draw, SampledTrajectory& trajectory) const = 0;
};

using ForecastPtr = std::unique_ptr<const Forecast>;

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_FORECAST_H_
