// The ways of a target that are not one parabola. Positions are measured from the target's position
// in the request, and a `clock` counts the seconds from then.
#ifndef VORHALT_MOTION_CURVES_H_
#define VORHALT_MOTION_CURVES_H_

#include <vector>

#include "motion/motion.h"
#include "vorhalt/shot.h"

namespace vorhalt::internal {

class PiecewiseCurve;

// A curve belongs to one call on one thread, since it may work out more of itself when it is asked.
// No answer depends on what was asked before.
class TargetCurve {
 public:
  virtual ~TargetCurve() = default;

  // The parabola that the target is on at this time. At a corner, it is the one after.
  virtual Motion At(double clock) const = 0;
  // For how long from `clock` on the target surely stays within `distance` of that parabola, or
  // `limit` if that is less.
  virtual double TimeWithin(double clock, double distance, double limit) const = 0;
  virtual double TopSpeedUntil(double clock) const = 0;

  // Null for a curve that is not made of parabolas.
  virtual const PiecewiseCurve* piecewise() const { return nullptr; }
  // Whether it has run out of work. What it has answered is then worthless.
  virtual bool gave_up() const { return false; }
};

class PiecewiseCurve : public TargetCurve {
 public:
  Motion At(double clock) const final;
  double TimeWithin(double clock, double distance, double limit) const final;
  double TopSpeedUntil(double clock) const final;
  const PiecewiseCurve* piecewise() const final { return this; }

  // Of the last piece that starts no later than `clock`.
  virtual int IndexAt(double clock) const = 0;
  // Each piece has a next one, but for the last, which lasts for ever.
  virtual Piece PieceOf(int index) const = 0;

 private:
  // For each piece so far: the top speed up to its end.
  mutable std::vector<double> top_speeds_;
};

class PathCurve final : public PiecewiseCurve {
 public:
  // `path` must outlive the curve, and its sizes must have passed their checks.
  PathCurve(const TimedPath& path, const Vec3& start) : path_(path), start_(start) {}

  int IndexAt(double clock) const override;
  Piece PieceOf(int index) const override;

 private:
  const TimedPath& path_;
  Vec3 start_;
};

// A velocity that turns at a steady rate, which makes a helix.
class TurnCurve final : public TargetCurve {
 public:
  TurnCurve(const Vec3& velocity, const Vec3& degrees_per_second);

  Motion At(double clock) const override;
  double TimeWithin(double clock, double distance, double limit) const override;
  double TopSpeedUntil(double /*clock*/) const override { return Length(along_ + ahead_); }

 private:
  double degrees_per_second_;
  // The velocity's parts along the axis and across it, and the second one a quarter turn later.
  Vec3 along_;
  Vec3 ahead_;
  Vec3 inward_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_MOTION_CURVES_H_
