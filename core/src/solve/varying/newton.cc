#include "solve/varying/newton.h"

#include <algorithm>
#include <cmath>

#include "solve/general/shooting.h"

namespace vorhalt::internal {
namespace {

constexpr int kMaxSteps = 16;
// Shares of the reach: the turn between the shots of a Jacobian, and the step beyond which it is
// worked out afresh. The rockets of `./dev bench solver` show what that costs.
constexpr double kDifference = 1e-3;
constexpr double kStale = 0.1;

}  // namespace

Jacobian::Jacobian(const ShotFamily& family, const Angles& angles, const Angles& step,
                   Precision precision)
    : step_(step),
      middle_(family.Fly(angles, precision)),
      raised_(family.Fly({angles.elevation_degrees + step.elevation_degrees, angles.yaw_degrees},
                         precision)),
      turned_(family.Fly({angles.elevation_degrees, angles.yaw_degrees + step.yaw_degrees},
                         precision)) {}

Jacobian::Columns Jacobian::At(double time) {
  const Vec3 middle = middle_.At(time).position;
  return {(raised_.At(time).position - middle) / step_.elevation_degrees,
          (turned_.At(time).position - middle) / step_.yaw_degrees};
}

// A stepped flight has only one precision.
NewtonSolver::NewtonSolver(const ShotFamily& family, const Angles& first, const Angles& reach,
                           Precision precision)
    : family_(family),
      reach_(reach),
      angles_(first),
      precision_(family.model.rule ? Precision::kFine : precision),
      jacobian_(family, first, DifferenceStep(), precision_) {}

// Away from the pole, beyond which backspin has the opposite axis.
Angles NewtonSolver::DifferenceStep() const {
  return {std::copysign(kDifference * reach_.elevation_degrees, -angles_.elevation_degrees),
          kDifference * reach_.yaw_degrees};
}

// The flight can be read at any time for next to nothing, so the time is solved for first.
std::optional<Angles> NewtonSolver::LinearStep(double& time) {
  constexpr int kMaxTimes = 6;
  Vec3 step;
  for (int i = 0; i < kMaxTimes; ++i) {
    const FlightState shot = flight().At(time);
    const Motion target = family_.problem.target.From(time);
    const Jacobian::Columns columns = jacobian_.At(time);
    const Matrix slopes = {columns.by_elevation, columns.by_yaw, shot.velocity - target.velocity};
    step = slopes.InverseTransposed().TransposedTimes(target.position - shot.position);
    if (!(SumOfSizes(step) < kInfinity)) return std::nullopt;
    const double before = time;
    time = std::min(std::clamp(time + step.z, 0.7 * time, 1.4 * time), family_.model.max_time);
    if (std::abs(time - before) < 1e-7 * time) break;
  }
  return Angles{step.x, step.y};
}

std::optional<Arc> NewtonSolver::ArcIfItHits(double time) {
  if (!later_ && precision_ == Precision::kCoarse) return std::nullopt;
  const FlightState shot = flight().At(time);
  const double miss = Length(shot.position - family_.problem.target.PositionAt(time));
  if (!(miss <= kShootingTolerance * flight().PathTo(shot))) return std::nullopt;
  return Arc{time, flight().direction(), family_.problem.speed};
}

std::optional<Arc> NewtonSolver::Solve(double time) {
  double last_size = kInfinity;
  for (int count = 0; count < kMaxSteps && !family_.exhausted(); ++count) {
    const std::optional<Angles> step = LinearStep(time);
    if (const auto arc = ArcIfItHits(time); arc || !step)
      return family_.exhausted() ? std::nullopt : arc;
    const double size = std::max(std::abs(step->elevation_degrees) / reach_.elevation_degrees,
                                 std::abs(step->yaw_degrees) / reach_.yaw_degrees);
    if (count > 3 && size > last_size) break;
    angles_.elevation_degrees += step->elevation_degrees / std::max(1.0, size);
    angles_.yaw_degrees += step->yaw_degrees / std::max(1.0, size);
    if (size > kStale || size > 0.2 * last_size) {
      if (size <= kStale) precision_ = Precision::kFine;
      jacobian_ = Jacobian(family_, angles_, DifferenceStep(), precision_);
      later_.reset();
    } else {
      later_ = family_.Fly(angles_);
    }
    last_size = size;
  }
  return std::nullopt;
}

}  // namespace vorhalt::internal
