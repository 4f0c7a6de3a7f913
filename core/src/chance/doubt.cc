#include "chance/doubt.h"

#include <algorithm>
#include <utility>

namespace vorhalt::internal {
namespace {

class DoubtedForecast final : public Forecast {
 public:
  DoubtedForecast(ForecastPtr trusted, double doubt, double speed, const MovementSpace& space)
      : trusted_(std::move(trusted)), doubt_(doubt), speed_(speed), space_(space) {}

 private:
  void Start(const MixtureDraw& draw, SampledTrajectory& trajectory) const override {
    trusted_->Draw(draw, trajectory.random, trajectory);
    if (draw.for_search || trajectory.random.Uniform() >= doubt_) return;
    // A stop at a uniform time within the lead time changes the mean velocity by half the speed on
    // average.
    const auto [x, y] = trajectory.random.Normals();
    Vec3 change = AxesAbout(space_.up).Times({x, y, 0}) * (speed_ / 2);
    if (space_.planar) change.z = 0;
    trajectory.drift.velocity = trajectory.drift.velocity + change;
  }

  ForecastPtr trusted_;
  double doubt_;
  double speed_;
  MovementSpace space_;
};

}  // namespace

// It falls as 1 / n, as in Laplace's rule of succession. The factor was chosen on the Short cases
// of the TunedOn tests.
double DoubtAfter(double lead_times) {
  return 0.6 * std::max(0.0, 1 / std::max(lead_times, 2.0) - 1 / kAmpleLeadTimes);
}

ForecastPtr WithDoubt(ForecastPtr forecast, double doubt, const PreparedHistory& history,
                      const MovementSpace& space) {
  if (doubt == 0) return forecast;
  return std::make_unique<DoubtedForecast>(std::move(forecast), doubt, UsualSpeed(history), space);
}

}  // namespace vorhalt::internal
