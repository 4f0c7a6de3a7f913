// Motion under constant acceleration: a target's curve, or one piece of a flight.
#ifndef VORHALT_MOTION_MOTION_H_
#define VORHALT_MOTION_MOTION_H_

#include "math/matrix.h"
#include "math/parabola.h"
#include "math/scalar.h"

namespace vorhalt::internal {

namespace scalar {
#include "motion/target_curve.inc"
}  // namespace scalar

struct Motion {
  Vec3 position = {};
  Vec3 velocity = {};
  Vec3 acceleration = {};

  Vec3 PositionAt(double t) const { return scalar::CurvePosition(*this, t); }
  Vec3 VelocityAt(double t) const { return scalar::CurveVelocity(*this, t); }
  // The same motion with its clock started at t.
  Motion From(double t) const { return {PositionAt(t), VelocityAt(t), acceleration}; }

  // As seen from `other`.
  Motion RelativeTo(const Motion& other) const {
    return {position - other.position, velocity - other.velocity,
            acceleration - other.acceleration};
  }

  // With each vector's components taken along the columns of `axes`.
  Motion Along(const Matrix& axes) const {
    return {axes.TransposedTimes(position), axes.TransposedTimes(velocity),
            axes.TransposedTimes(acceleration)};
  }

  Parabola Along(const Vec3& axis) const {
    return {Dot(position, axis), Dot(velocity, axis), Dot(acceleration, axis) / 2};
  }

  Parabola AlongAxis(int axis) const {
    return {Component(position, axis), Component(velocity, axis),
            Component(acceleration, axis) / 2};
  }

  // No less than the distance that is covered in `duration`.
  double MostTravel(double duration) const {
    return (SumOfSizes(velocity) + SumOfSizes(acceleration) * (duration / 2)) * duration;
  }
};

// One parabola in a chain of them.
struct Piece {
  double start = 0;
  double duration = 0;
  // With its clock started at `start`.
  Motion motion = {};

  double end() const { return start + duration; }
};

}  // namespace vorhalt::internal

#endif  // VORHALT_MOTION_MOTION_H_
