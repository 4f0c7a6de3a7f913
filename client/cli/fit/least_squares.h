// Fits a model's free figures and launches to a log, by MINPACK's Levenberg-Marquardt method.
#ifndef VORHALT_CLIENT_CLI_FIT_LEAST_SQUARES_H_
#define VORHALT_CLIENT_CLI_FIT_LEAST_SQUARES_H_

#include <array>
#include <vector>

#include "client/cli/fit/model.h"

namespace vorhalt::fit {

// The nearest minimum from `start`, with its misfit. That is infinite if the core refuses it.
Model Refined(const Model& start, const Log& log);

// The log less the model, at each row of a shot. Empty if the core refuses the flight.
std::vector<Vec3> Residuals(const Model& model, const Log& log, std::size_t shot);

// How far the truth may lie from a refined model.
struct Errors {
  // 0 for those that are not free.
  Figures figures = {};
  // On each shot's launch: a component of its velocity, and of its position.
  std::vector<double> velocities = {};
  std::vector<double> positions = {};
  // For each free figure, the change of all that takes it to the end of its error and spoils the
  // fit the least.
  std::array<Figures, kFigureCount> trade_offs = {};
};

Errors ErrorsOf(const Model& model, const Log& log);

}  // namespace vorhalt::fit

#endif  // VORHALT_CLIENT_CLI_FIT_LEAST_SQUARES_H_
