// What a flight strikes. Each shape is a distance function, and a flight advances by no more than
// that distance, so it cannot step over a contact, however thin the shape.
#ifndef VORHALT_TESTS_LEVEL_REFERENCE_COVER_H_
#define VORHALT_TESTS_LEVEL_REFERENCE_COVER_H_

#include <optional>
#include <utility>

#include "tests/support/reference_flight.h"
#include "vorhalt/aim.h"
#include "vorhalt/intercept.h"
#include "vorhalt/vec3.h"
#include "vorhalt/world.h"

namespace vorhalt::test {

// A scene is a world, a shooter, a weapon and a target, whichever call is made of it.
using Scene = InterceptRequest;

// The height of the surface over or under `point`, along `up`. Beyond an edge: that of the edge.
double TerrainHeight(const HeightField& field, const Vec3& up, const Vec3& point);

struct Contact {
  double time = 0;
  // Unset: the ground.
  std::optional<int> obstacle = {};
};

// The flight of an aim's direction, muzzle_speed and launch_time, up to its flight_time. Times
// count from the launch. It refers to the scene, which must outlive it.
class FlownShot {
 public:
  FlownShot(const Scene& scene, const Aim& aim);

  const Launch& launch() const { return launch_; }
  const ReferenceFlight& flight() const { return flight_; }
  double path_length() const { return flight_.PathLength(duration_); }

  // From the target's centre to the point that is aimed at: the aim's aim_point, or with any_part
  // its hit_position.
  const Vec3& offset() const { return offset_; }
  // To that point.
  double DistanceToTarget(double time) const;
  // When the ball first comes within `margin` of the target's sphere or of an aim point, or else
  // the flight's end.
  double ArrivalTime(double margin) const;

  // Every shape grows by `margin`, or shrinks where that is negative. Whatever is struck by a
  // solver that is good to within m is struck between the contacts for m and for -m.
  // With a negative margin it forgives all that docs/cover.md forgives at the flight's two ends.
  std::optional<Contact> FirstContact(double until, double margin) const;
  std::optional<double> ContactWith(const Obstacle& obstacle, double until, double margin,
                                    double from = 0) const;

  // How far 32-bit rounding may have moved an end of the flight. 0 unless one is on a surface.
  double Rounding() const;
  // Until when the ball may be smaller, since the muzzle is nearer to cover than its radius.
  double ShrunkUntil() const;

  // From a point to an obstacle (unset: the ground), negative inside. It is exact outside solids
  // and for the ground. For terrain it is exact from 0 to 1, and otherwise may be too small.
  double Gap(std::optional<int> obstacle, const Vec3& point, double time) const;

  // For the ground and terrain: a measure that is linear across their surface.
  double RoughGap(std::optional<int> obstacle, const Vec3& point) const;

 private:
  template <typename GapAt>
  std::optional<double> Advance(const GapAt& gap_at, double other_speed, double from,
                                double until) const;
  // The target's centre or the aim point that `point` is nearest to touching, and the gap to it.
  std::pair<Vec3, double> NearestPart(const Vec3& point, double clock) const;
  double RoundingOfCoordinates() const;
  // From a point to the nearest obstacle that can block this shot.
  double Clearance(const Vec3& point, double time) const;
  // Walks from one end of the flight towards the other, and returns the time at which the ball has
  // left the cover for good.
  double Leaving(double from, double to) const;

  const Scene& scene_;
  Vec3 up_;
  double launch_time_;
  double duration_;
  Launch launch_;
  ReferenceFlight flight_;
  Vec3 offset_;
  double top_speed_ = 0;
};

// The cosine between the shot's velocity as the target sees it and the normal of the surface that
// all shots of this flight time reach. It is 0 at the edge of reach, where two aims of opposite
// signs merge.
double Squareness(const Scene& scene, const Aim& hit);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_LEVEL_REFERENCE_COVER_H_
