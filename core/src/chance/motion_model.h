// Fits a model of the target's motion to its history.
#ifndef VORHALT_CHANCE_MOTION_MODEL_H_
#define VORHALT_CHANCE_MOTION_MODEL_H_

#include "chance/forecast.h"
#include "chance/prepared_history.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::internal {

// The shortest history that is fitted, in lead times.
inline constexpr double kMinLeadTimes = 2;

struct MotionModel {
  // Null if no model fits.
  ForecastPtr forecast = nullptr;
  MotionBasis basis = MotionBasis::kUnspecified;
  // The probability that the target does something that the forecast lacks (doubt.h).
  double doubt = 0;
  // Without a forecast: the target held one course all through the history, and has just left it.
  // Its past then tells nothing of how it turns.
  bool has_left_its_course = false;
  // It left that course by stopping, which may be too recent for any other estimate to show.
  bool has_stopped = false;
};

// A line, a parabola or a harmonic regression, if one leaves only noise in its residuals and also
// predicts the latest observations, which are held out of the fit.
MotionModel FitRegressionModel(const PreparedHistory& history);

// A nearest-neighbour forecast, which resamples what the target did after the past states that most
// resemble its present one.
MotionModel FitNearestNeighbourModel(const PreparedHistory& history);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_MOTION_MODEL_H_
