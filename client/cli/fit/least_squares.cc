#include "client/cli/fit/least_squares.h"

#include <cminpack.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>

#include "client/cli/fit/vector.h"

namespace vorhalt::fit {
namespace {

// Of a difference quotient, in units of the parameter's size.
constexpr double kDifference = 1e-6;
// The residual of a flight that the core refuses, in tolerances.
constexpr double kRefused = 1e12;
constexpr int kMaxEvaluations = 24;
// A single row may be off by this many tolerances.
constexpr double kWorstRow = 5;

Vec3 MeanOffset(const std::vector<Row>& rows, const std::vector<FlightState>& states) {
  Vec3 sum;
  for (std::size_t i = 0; i < rows.size(); ++i) sum = sum + (rows[i].position - states[i].position);
  return sum / static_cast<double>(rows.size());
}

// The parameters are the free figures and then each launch velocity, all divided by their sizes.
// A launch position only shifts its flight, so it is the mean offset and needs no parameter.
class Problem {
 public:
  Problem(Model model, const Log& log)
      : model_(std::move(model)),
        log_(log),
        axes_(log.planar ? 2 : 3),
        head_start_(model_.has(kThrust) ? log.top_speed : 0) {
    for (int figure = 0; figure < kFigureCount; ++figure) {
      const bool across_plane = log.planar && (figure == kGravityZ || figure == kWindZ);
      if (model_.free[figure] && !across_plane) figures_.push_back(static_cast<Figure>(figure));
    }
    for (const LoggedShot& shot : log.shots) {
      first_residual_.push_back(residual_count_);
      residual_count_ += axes_ * static_cast<int>(shot.rows.size());
    }
  }

  const std::vector<Figure>& figures() const { return figures_; }
  int residual_count() const { return residual_count_; }
  int axes() const { return axes_; }
  int parameter_count() const {
    return static_cast<int>(figures_.size() + axes_ * log_.shots.size());
  }

  std::vector<double> Pack(const Model& model) const {
    std::vector<double> x;
    x.reserve(parameter_count());
    for (const Figure figure : figures_) x.push_back(model.figures[figure] / SizeOf(figure, log_));
    for (const Launch& launch : model.launches) {
      for (int i = 0; i < axes_; ++i) {
        x.push_back(launch.direction.*kAxes[i] * (launch.speed + head_start_) / log_.top_speed);
      }
    }
    return x;
  }

  // Holds each value to what the core takes.
  Model Unpack(const double* x) const {
    Model model = model_;
    for (const Figure figure : figures_) {
      const double value = *x++ * SizeOf(figure, log_);
      model.figures[figure] = kNotNegative[figure] ? std::max(0.0, value) : value;
    }
    for (Launch& launch : model.launches) {
      Vec3 vector;
      for (int i = 0; i < axes_; ++i) vector.*kAxes[i] = *x++ * log_.top_speed;
      if (vector != Vec3{}) launch.direction = Normalized(vector);
      launch.speed = std::max(0.0, Length(vector) - head_start_);
      if (model.figures[kCap] > 0) launch.speed = std::min(launch.speed, model.figures[kCap]);
    }
    return model;
  }

  void Evaluate(const double* x, double* residuals) const {
    const Model model = Unpack(x);
    for (std::size_t shot = 0; shot < log_.shots.size(); ++shot)
      EvaluateShot(model, shot, residuals);
  }

  // By forward differences. A launch moves only its own shot. Columns are `stride` apart.
  void Differentiate(const double* at, const double* residuals, double* jacobian,
                     int stride) const {
    std::vector<double> x(at, at + parameter_count());
    const int shared = static_cast<int>(figures_.size());
    for (int j = 0; j < parameter_count(); ++j, jacobian += stride) {
      // A launch steps away from its bound: zero for a rocket, or else the cap.
      const bool down = j >= shared && (at[j] > 0) == (head_start_ == 0);
      const double step = down ? -kDifference : kDifference;
      x[j] += step;
      std::copy_n(residuals, residual_count_, jacobian);
      if (j < shared) {
        Evaluate(x.data(), jacobian);
      } else {
        EvaluateShot(Unpack(x.data()), (j - shared) / axes_, jacobian);
      }
      x[j] = at[j];
      for (int i = 0; i < residual_count_; ++i) {
        jacobian[i] = jacobian[i] == kRefused ? 0 : (jacobian[i] - residuals[i]) / step;
      }
    }
  }

 private:
  void EvaluateShot(const Model& model, std::size_t shot, double* residuals) const {
    const std::vector<Row>& rows = log_.shots[shot].rows;
    double* out = residuals + first_residual_[shot];
    const std::vector<FlightState> states = FlyAlong(model, log_, shot);
    if (states.empty()) {
      std::fill_n(out, axes_ * rows.size(), kRefused);
      return;
    }
    const Vec3 offset = MeanOffset(rows, states);
    const double weight = 1 / log_.shots[shot].tolerance;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Vec3 left = (rows[i].position - offset - states[i].position) * weight;
      for (int axis = 0; axis < axes_; ++axis) *out++ = left.*kAxes[axis];
    }
  }

  Model model_;
  const Log& log_;
  int axes_;
  // A rocket's launch parameter is longer than its velocity by this, so that it keeps a direction
  // at no speed.
  double head_start_;
  std::vector<Figure> figures_;
  std::vector<int> first_residual_;
  int residual_count_ = 0;
};

int Callback(void* data, int /*m*/, int /*n*/, const double* x, double* residuals, double* jacobian,
             int stride, int wanted) {
  const Problem& problem = *static_cast<const Problem*>(data);
  if (wanted == 1) problem.Evaluate(x, residuals);
  if (wanted == 2) problem.Differentiate(x, residuals, jacobian, stride);
  return 0;
}

void Minimize(Problem& problem, std::vector<double>& x) {
  const int m = problem.residual_count(), n = problem.parameter_count();
  std::vector<double> residuals(m), jacobian(m * n), scales(n, 1), qtf(n), work(3 * n + m);
  std::vector<int> pivots(n);
  int evaluations = 0, jacobians = 0;
  // Whatever the reason to stop, x is the best point so far, and the misfit says how good it is.
  lmder(Callback, &problem, m, n, x.data(), residuals.data(), jacobian.data(), m, /*ftol=*/1e-3,
        /*xtol=*/1e-10, /*gtol=*/0, kMaxEvaluations, scales.data(), /*mode=*/2, /*factor=*/1,
        /*nprint=*/0, &evaluations, &jacobians, pivots.data(), qtf.data(), work.data(), &work[n],
        &work[2 * n], &work[3 * n]);
}

// Sets the launch positions and the misfit.
void Measure(Model& model, const Log& log) {
  double misfit = 0;
  model.misfit = Model().misfit;
  for (std::size_t shot = 0; shot < log.shots.size(); ++shot) {
    const std::vector<Row>& rows = log.shots[shot].rows;
    const std::vector<FlightState> states = FlyAlong(model, log, shot);
    if (states.empty()) return;
    const Vec3 origin = model.launches[shot].position = MeanOffset(rows, states);
    double squares = 0, worst = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double off = Length(rows[i].position - origin - states[i].position);
      squares += off * off;
      worst = std::max(worst, off);
    }
    const double typical = std::sqrt(squares / ((log.planar ? 2.0 : 3.0) * rows.size()));
    misfit = std::max(misfit, std::max(typical, worst / kWorstRow) / log.shots[shot].tolerance);
  }
  model.misfit = misfit;
}

// The length, in tolerances, of the part of the log's error that a fit can take for a change of
// its parameters. Printing errors are independent, and give four standard deviations. Drift is
// smooth, so a fit takes in more of it than it leaves, and more rows do not average it out.
double HiddenError(const Problem& problem, const Log& log, const std::vector<double>& residuals) {
  const double m = problem.residual_count();
  const double left =
      std::inner_product(residuals.begin(), residuals.end(), residuals.begin(), 0.0) * m /
      (m - problem.parameter_count() - problem.axes() * log.shots.size());
  double printed = 0;
  for (const LoggedShot& shot : log.shots) {
    printed += problem.axes() * shot.rows.size() * std::pow(shot.print_error / shot.tolerance, 2);
  }
  return 4 * std::sqrt(left / m) + 3 * std::sqrt(std::max(0.0, left - 1.1 * printed)) + 1e-6;
}

// What float32 can do to a figure and leave no trace: round the same way in every step.
void AddUnseenBias(const Model& model, const Log& log, Errors& errors) {
  const double steps = model.stepping ? *model.stepping->steps_per_frame : 1;
  const double rate = kFloatRounding * steps / log.frame_time;
  for (int i = 0; i < kFigureCount; ++i) {
    if (!model.free[i]) continue;
    errors.figures[i] += 4 * kFloatRounding * std::abs(model.figures[i]) +
                         rate * log.duration * SizeOf(static_cast<Figure>(i), log) / 4;
  }
  for (std::size_t shot = 0; shot < log.shots.size(); ++shot) {
    const Launch& launch = model.launches[shot];
    errors.velocities[shot] += rate * Length(launch.position) + 4 * kFloatRounding * log.top_speed;
    const double lever = log.duration / 4 + launch.ticks_before * log.frame_time;
    errors.positions.push_back(errors.velocities[shot] * lever + log.shots[shot].print_error);
  }
}

}  // namespace

Model Refined(const Model& start, const Log& log) {
  Problem problem(start, log);
  std::vector<double> x = problem.Pack(start);
  Minimize(problem, x);
  Model model = problem.Unpack(x.data());
  // Beyond a bound a parameter has no slope, so it gets a second chance from the bound.
  std::vector<double> bounded = problem.Pack(model);
  if (!std::ranges::equal(x, bounded, [](double a, double b) { return std::abs(a - b) < 1e-9; })) {
    Minimize(problem, bounded);
    model = problem.Unpack(bounded.data());
  }
  Measure(model, log);
  return model;
}

std::vector<Vec3> Residuals(const Model& model, const Log& log, std::size_t shot) {
  const std::vector<FlightState> states = FlyAlong(model, log, shot);
  std::vector<Vec3> residuals;
  residuals.reserve(states.size());
  for (std::size_t i = 0; i < states.size(); ++i) {
    residuals.push_back(log.shots[shot].rows[i].position - model.launches[shot].position -
                        states[i].position);
  }
  return residuals;
}

Errors ErrorsOf(const Model& model, const Log& log) {
  const Problem problem(model, log);
  const int m = problem.residual_count(), n = problem.parameter_count(), stride = m + n;
  const std::vector<double> x = problem.Pack(model);
  std::vector<double> residuals(m), matrix(stride * n), diagonal(n), work(2 * n);
  problem.Evaluate(x.data(), residuals.data());
  problem.Differentiate(x.data(), residuals.data(), matrix.data(), stride);
  const double hidden = HiddenError(problem, log, residuals);
  // One more row for each parameter limits its error to its size, where the log says nothing.
  for (int j = 0; j < n; ++j) matrix[j * stride + m + j] = hidden;

  // With J = Q R, covar turns R into the inverse of J'J.
  std::vector<int> pivots(n);
  qrfac(stride, n, matrix.data(), stride, /*pivot=*/1, pivots.data(), n, diagonal.data(),
        work.data(), &work[n]);
  for (int j = 0; j < n; ++j) matrix[j * stride + j] = diagonal[j];
  covar(n, matrix.data(), stride, pivots.data(), /*tol=*/0, work.data());
  const auto deviation = [&](int j) { return std::sqrt(matrix[j * stride + j]); };

  Errors errors;
  const std::vector<Figure>& figures = problem.figures();
  int j = 0;
  for (const Figure figure : figures) {
    for (std::size_t i = 0; i < figures.size(); ++i) {
      errors.trade_offs[figure][figures[i]] =
          hidden * matrix[j * stride + i] / deviation(j) * SizeOf(figures[i], log);
    }
    errors.figures[figure] = errors.trade_offs[figure][figure];
    ++j;
  }
  while (j < n) {
    double most = 0;
    for (int axis = 0; axis < problem.axes(); ++axis) most = std::max(most, deviation(j++));
    errors.velocities.push_back(hidden * most * log.top_speed);
  }
  AddUnseenBias(model, log, errors);
  return errors;
}

}  // namespace vorhalt::fit
