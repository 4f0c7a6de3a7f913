// The way of a target with a standing_height: it falls, lands, follows slopes and stops at walls.
#ifndef VORHALT_COLLIDE_BODY_H_
#define VORHALT_COLLIDE_BODY_H_

#include <optional>
#include <vector>

#include "base/budget.h"
#include "collide/body_senses.h"
#include "motion/curves.h"

namespace vorhalt::internal {

// Moves a body through the scene, one piece after the other.
class Walker {
 public:
  // `scene` and `budget` must outlive the walker.
  Walker(const Scene& scene, const Shooter& shooter, const Target& target, Budget& budget);

  // It may take no time. There is none after one that lasts for ever.
  Piece Next() { return floor_ ? Walk() : Fly(); }
  // A piece that stays where the body is, for ever.
  Piece Halt() { return Follow({position_}, kInfinity); }

 private:
  // The part of the acceleration in the air that lies across `up`.
  Vec3 SidewaysPull() const;
  double StrideTime() const;
  // The motion across `up` for the next `duration`.
  Motion Course(double duration) const;
  bool IsOnFloor(const Vec3& center) const;
  // Moves the body on.
  Piece Follow(const Motion& motion, double duration);

  Piece Walk();
  Piece LeaveFloor(const Motion& motion, Span span);
  Piece Fly();
  Piece StopAtWall(const Motion& motion, double duration);

  const Scene& scene_;
  BodySenses senses_;
  // About `up`.
  double degrees_per_second_;
  // In the air.
  Vec3 acceleration_;

  double time_ = 0;
  Vec3 position_;
  // The velocity across `up`, and in the air the one along it.
  Vec3 run_;
  double climb_;
  // The normal of the floor that it is on. Unset: it is in the air.
  std::optional<Vec3> floor_;
  // How far it still has to rise to stand upright, as after a step.
  double rise_ = 0;
};

// It is worked out only as far as it is asked for.
class BodyCurve final : public PiecewiseCurve {
 public:
  // `scene` and `call_budget` must outlive the curve.
  BodyCurve(const Scene& scene, const Shooter& shooter, const Target& target, Budget& call_budget)
      : budget_(call_budget, kMaxWork), walker_(scene, shooter, target, budget_) {}

  int IndexAt(double clock) const override;
  Piece PieceOf(int index) const override;
  bool gave_up() const override { return gave_up_; }

 private:
  void AddPiece() const;

  mutable Budget budget_;
  mutable Walker walker_;
  mutable std::vector<Piece> pieces_;
  mutable int moves_ = 0;
  mutable bool gave_up_ = false;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_BODY_H_
