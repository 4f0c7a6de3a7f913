// Fires shots at sampled futures and counts the hits. Each is flown in full, by the flight model.
#ifndef VORHALT_CHANCE_HIT_COUNTER_H_
#define VORHALT_CHANCE_HIT_COUNTER_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "aim/mount.h"
#include "base/budget.h"
#include "chance/future.h"
#include "collide/shot.h"

namespace vorhalt::internal {

// A shot that may be fired.
struct Plan {
  Launch launch = {};
  // When it is meant to arrive, which is no later than the horizon.
  double flight_time = 0;
  // For how long it is followed.
  double horizon = 0;
};

struct Tally {
  double chance() const { return static_cast<double>(hits) / shots; }

  int shots = 0;
  int hits = 0;
  // Would have hit but for cover.
  int blocked = 0;
};

class HitCounter {
 public:
  // All three must outlive the trials. `lead` is about how long a shot flies.
  HitCounter(const Shot& shot, const Forecast& forecast, Budget& budget, std::int64_t seed,
             double lead);

  const Shot& shot() const { return shot_; }
  const Mount& mount() const { return mount_; }
  Budget& budget() const { return budget_; }
  // Centres this close are in contact.
  double radius() const { return radius_; }

  // Draws the future of a sample, and returns the numbers that are left for its shot.
  Random Draw(Stream stream, int sample, Future& future) const;

  // The target as the flight sees it, `flight_time` after a launch.
  Piece TargetFrom(Future& future, double launch_time, double flight_time) const;

  // The nearest launch that the mount permits, no earlier than `wish`. A planar world may have
  // none.
  std::optional<Launch> Permitted(const Launch& wish) const;

  // `launch` with a normal aim error, as far as the mount permits.
  Launch WithError(const Launch& launch, double error_degrees, Random& random) const;

  // On the first `count` samples of the stream. It means nothing once the work is spent.
  Tally Run(const Plan& plan, double error_degrees, Stream stream, int count);

 private:
  // Bounds on a whole flight's speed along an axis. A `slowest` of 0 or less is of no use.
  struct Advance {
    Vec3 axis = {};
    double slowest = 0;
    double fastest = 0;
  };

  Vec3 Scattered(const Vec3& direction, double degrees, Random& random) const;
  void Fire(const Launch& launch);
  const Piece& FlightAt(double time);
  Advance AdvanceOf(const Plan& plan);
  // The flight times outside which there is no contact. `apart` is from the target to the shot at
  // the planned arrival.
  Span Passing(const Plan& plan, const Advance& advance, const Vec3& apart) const;
  // Whether the two are surely too far apart across `axis` to touch within `span`.
  bool PassesWide(const Plan& plan, const Vec3& axis, const Vec3& apart, const Span& span) const;
  std::optional<double> FirstContact(double launch_time, const Span& span);
  double ClearUntil(const Launch& launch, double until);

  const Shot& shot_;
  const Forecast& forecast_;
  Budget& budget_;
  std::int64_t seed_;
  Mount mount_;
  double radius_;

  // The sample in hand. Shots without any scatter share one flight, so its pieces are kept.
  Future future_;
  std::optional<Flight> flight_;
  std::vector<Piece> pieces_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_HIT_COUNTER_H_
