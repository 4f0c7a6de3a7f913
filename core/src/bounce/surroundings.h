// What a bouncing ball asks of the scene, besides its flights.
#ifndef VORHALT_BOUNCE_SURROUNDINGS_H_
#define VORHALT_BOUNCE_SURROUNDINGS_H_

#include <optional>

#include "base/budget.h"
#include "bounce/half_spaces.h"
#include "bounce/touches.h"
#include "collide/sweep.h"
#include "collide/tracer.h"

namespace vorhalt::internal {

// A ball never tunnels, since its centre moves only in two ways: along a path that has been swept,
// or along a line that crosses no surface. Positions are measured from the pivot at the launch, and
// times from the launch.
class Surroundings {
 public:
  // All three must outlive it.
  Surroundings(const Shot& shot, const Launch& launch, Budget& budget);

  const Tracer& tracer() const { return tracer_; }
  // A point is flown as a ball of this radius. It is then never on a triangle, where it would have
  // no side, or on an edge, which has no normal.
  double least_radius() const { return least_radius_; }
  double radius() const { return radius_; }

  // In a planar world a ball may touch a triangle beside the plane, and is turned within it. False
  // if the normal has no part in the plane.
  bool TurnIntoPlane(Contact& contact) const;
  Ending EndingAt(const Touch& touch) const;
  // Whether the target is a point on the surface, right at the touch. It wins that tie.
  bool IsAtTarget(const Touch& touch, const Flight& flight) const;

  // The gap that a bounce leaves, so that the next flight starts clear of rounding errors.
  double SkinAt(const Touch& touch) const;
  // How far rounding to 32 bits may have moved the surface against the ball.
  double RoundingAt(const Touch& touch) const;
  // The gap at which a ball slides, so that it passes over the seams that such rounding leaves.
  double HoverAt(const Touch& touch) const;

  std::optional<Contact> FirstContact(const Piece& piece) const;
  // Whether the surface is still under a ball that slides on it.
  bool Holds(const Touch& support, const Vec3& center, double time) const;

  // Moves a ball to its hover over the supports, and by a skin off the other touches. `softly`: the
  // last of those is left by its hover too, since the ball may go on along it.
  Vec3 ClearOf(const Touches& touches, const Touches& supports, bool softly, const Vec3& center,
               double time) const;

  struct Fit {
    double radius = 0;
    double gap = 0;
    // As in Scene::NearestSurface. The centre may be this far inside a surface.
    double slack = 0;
  };
  // The nearest place at which a ball has a gap to all surfaces. Empty if there is none nearby.
  std::optional<Vec3> RoomNear(const Motion& center, double time, const Fit& fit) const;

 private:
  SweptSphere SphereOf(const Piece& piece) const;
  // The distance is that from the surface of a ball of `radius`.
  Separation NearestTo(const Motion& center, double time, const Fit& fit) const;

  const Shot& shot_;
  const Launch& launch_;
  Budget& budget_;
  Tracer tracer_;
  // From the shooter's position in the request.
  Vec3 pivot_;
  // The way that the shot makes in about a second, which gives lengths a scale in any unit.
  double stride_;
  double least_radius_;
  double radius_;
};

// Finds where a sliding ball leaves a surface. The scene has no such question, so it looks under
// the ball from time to time, and passes over a gap that lies between two looks.
class EdgeFinder {
 public:
  // Seconds. A longer piece would likely be swept in vain.
  double LongestPiece(const Touches& supports) const;

  // Shortens the piece to where the ball leaves a support, and returns which.
  std::optional<int> CutAtEdge(const Surroundings& around, const Touches& supports, Piece& piece,
                               const Budget& budget);

 private:
  // Seconds between two looks. The first is short, since a curved surface drops away at once. The
  // ball then follows it in short slides and falls.
  static constexpr double kFirstInterval = 2e-3;
  static constexpr double kLongestInterval = 1.0 / 30;

  double interval_ = kFirstInterval;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_BOUNCE_SURROUNDINGS_H_
