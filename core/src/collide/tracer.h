// Follows one flight through the scene, with a sphere of any size. sweep.h decides which.

#ifndef VORHALT_COLLIDE_TRACER_H_
#define VORHALT_COLLIDE_TRACER_H_

#include <optional>
#include <span>

#include "base/budget.h"
#include "collide/shot.h"
#include "collide/swept_sphere.h"
#include "collide/time_of_impact.h"
#include "dynamics/coarse_flight.h"
#include "dynamics/flight.h"

namespace vorhalt::internal {

// What is swept along the flight in place of the projectile.
struct SweptBody {
  double radius = 0;
  // Added to every position of the flight, for cover but not for the target.
  Vec3 offset = {};
  // As in SweptSphere.
  std::span<const Vec3> lifts = {};
  double ground_margin = 0;
  // It is known to meet no cover before this time.
  double clear_until = 0;
};

// The first thing that a body meets. With neither of the two, `time` is the end of the trace.
struct TraceEvent {
  // From the launch.
  double time = 0;
  bool touches_target = false;
  std::optional<Contact> contact = {};
  // Of the projectile at the contact.
  Vec3 center = {};
};

// Positions are measured from the pivot at the launch, and times from the launch. Every answer is
// worthless if the budget is spent afterwards.
class Tracer {
 public:
  // All three must outlive the tracer.
  Tracer(const Shot& shot, const Launch& launch, Budget& budget);

  // The target's centre or aim point that a projectile at `position` is nearest to touching.
  Vec3 NearestPartOfTarget(const Vec3& position, double time) const;

  // `from` must not be before the flight's present piece. It leaves the flight at the event's.
  TraceEvent Trace(Flight& flight, const SweptBody& body, double from, double until,
                   bool with_target) const;

  // When the flight's present piece first touches the target, or one of its aim points, between
  // these times.
  std::optional<double> TouchOfTarget(const Flight& flight, double from, double until) const;

  // How far from the target an aim may pass, on the flight's present piece.
  double ToleranceAt(const Flight& flight, double time) const;
  // No less than that, for any flight with at most this length of path and this time.
  double MostTolerance(double path, double time) const;

  // Holds a ball of this radius on every flight that the piece stands for.
  SweptSphere SphereAround(const CoarsePiece& piece, double radius) const;

  // As Scene::NearestSurface, among those within `reach` of point.position.
  Separation NearestSurface(const Motion& point, double time, double reach, double slack) const;

  // The first cover between two points at this time. The contact's time is the share of the way.
  std::optional<Contact> CoverOnLine(const Vec3& from, const Vec3& to, double time,
                                     bool with_ground) const;

 private:
  // What a look at the next pieces has shown. Infinite: nothing is met on them.
  struct LookAhead {
    double clear_of_cover_until = 0;
    double clear_of_target_until = 0;
    // The end of those pieces.
    double end = -1;
  };

  // Leaves `flight` at the last of those pieces.
  LookAhead LookAheadFrom(Flight& flight, const SweptBody& body, const Span& span,
                          bool with_target) const;
  double TimeClearOfTarget(const CoarsePiece& fit, double tolerance) const;
  SweptSphere SphereOf(Motion motion, double time, double duration, double radius) const;
  // For the sphere of this radius about the point at this offset from the target's centre.
  std::optional<double> TouchOfPart(const Flight& flight, const Vec3& offset, double radius,
                                    const Span& span) const;
  // A line in the time since the start of the piece.
  Parabola ToleranceOn(const Flight& flight) const;

  const Shot& shot_;
  const Launch& launch_;
  Budget& budget_;
  Vec3 pivot_;
  // Of its centre.
  TargetTrack target_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_TRACER_H_
