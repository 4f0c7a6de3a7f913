// Fits a model of the target's motion to its history.
#ifndef VORHALT_CHANCE_MOTION_MODEL_H_
#define VORHALT_CHANCE_MOTION_MODEL_H_

#include "chance/forecast.h"
#include "chance/prepared_history.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::internal {

struct MotionModel {
  // Null if no model fits.
  ForecastPtr forecast = nullptr;
  MotionBasis basis = MotionBasis::kUnspecified;
  // Without a forecast: the target held one course all through the history, and has just left it.
  // Its past then tells nothing of how it turns.
  bool has_left_its_course = false;
};

// A line, a parabola or a harmonic regression, if one leaves only noise in its residuals and also
// predicts the latest observations, which are held out of the fit.
MotionModel FitRegressionModel(const PreparedHistory& history);

// A nearest-neighbour forecast, which resamples what the target did after the past states that most
// resemble its present one.
MotionModel FitNearestNeighbourModel(const PreparedHistory& history);

inline MotionModel FitMotionModel(const PreparedHistory& history) {
  if (history.observations.size() < kMinFitObservations) return {};
  MotionModel regression = FitRegressionModel(history);
  if (regression.forecast || regression.has_left_its_course) return regression;
  return FitNearestNeighbourModel(history);
}

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_MOTION_MODEL_H_
