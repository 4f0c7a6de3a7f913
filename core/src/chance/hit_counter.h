// Monte Carlo estimation of a hit chance: simulates a shot against sampled trajectories with the
// full flight model, and counts the hits.
#ifndef VORHALT_CHANCE_HIT_COUNTER_H_
#define VORHALT_CHANCE_HIT_COUNTER_H_

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "aim/mount.h"
#include "base/budget.h"
#include "chance/confinement.h"
#include "chance/fired_flight.h"
#include "chance/forecast.h"
#include "collide/blast.h"
#include "collide/shot.h"
#include "collide/sweep.h"

namespace vorhalt::internal {

// A candidate's horizon is this multiple of the longest flight time to any sampled trajectory.
// WeightedPaths.AreHitAtAnyMomentOfTheFlight covers contacts away from the intended arrival.
inline constexpr double kHorizonFactor = 2;

struct HitCount {
  double chance() const { return static_cast<double>(hits) / shots; }

  int shots = 0;
  int hits = 0;
  // The shots that would have hit if cover had not stopped them.
  int blocked = 0;
};

class HitCounter {
 public:
  // The first four must outlive this. `confinement` may be null. `lead_time` is the approximate
  // flight time in seconds, which sets the scale of the numerical tolerance.
  HitCounter(const Shot& shot, const Forecast& forecast, Confinement* confinement, Budget& budget,
             std::int64_t seed, double lead_time);

  const Shot& shot() const { return shot_; }
  const Mount& mount() const { return mount_; }
  Budget& budget() const { return budget_; }
  // The contact radius: the distance between the centres at which projectile and target touch.
  double radius() const { return radius_; }
  // About how far a shot may pass from the point at this offset from the centre, and still hit. One
  // outside the target's radius has no size of its own.
  double RadiusAt(const Vec3& offset) const;

  // Draws the trajectory of one sample. Returns the generator for that sample's aim error and
  // spread.
  Random Draw(Stream stream, int sample, SampledTrajectory& trajectory) const;

  // The target's motion from `flight_time` after the launch on, relative to the position of the
  // weapon's pivot at the launch.
  Piece TargetPieceAt(SampledTrajectory& trajectory, double launch_time, double flight_time) const;

  // A target that holds its course, and has the motion `at_hit` of TargetPieceAt at that time.
  Target TargetThrough(const Motion& at_hit, double launch_time, double flight_time) const;

  // Whether the shot keeps the weapon's clearance on its way to where it is at `flight_time`, and
  // bursts within reach of its shooter neither there nor on any cover.
  bool MayFire(const Launch& launch, double flight_time) const;

  // Where a shot with a blast bursts by `until`, if it meets no target.
  std::optional<Burst> BurstOf(const Launch& launch, double until) const;

  // The candidate's launch with a normally distributed error on each axis, clamped to the mount's
  // limits. An error that would have it burst within reach of the shooter is drawn again.
  Launch WithAimError(const CandidateAim& candidate, double error_degrees, Random& random) const;

  // Counts the hits on the first `count` samples of the stream, with an aim error whose standard
  // deviation is `error_degrees`. The result is invalid if the budget runs out.
  HitCount Run(const CandidateAim& candidate, double error_degrees, Stream stream, int count);
  // The same for two candidates without an aim error. Each sample is drawn only once.
  std::array<HitCount, 2> RunBoth(const CandidateAim& first, const CandidateAim& second,
                                  Stream stream, int count);

 private:
  // A sphere about the target's centre or an aim point. The projectile's centre hits by entering
  // it.
  struct Part {
    Vec3 offset = {};
    double radius = 0;
  };

  // The shots of one candidate at all samples.
  struct Series {
    CandidateAim candidate;
    double error_degrees;
    // Otherwise all shots fly alike, and share the impact and the burst.
    bool scatters;
    FiredFlight flight;
    // The present shot.
    CandidateAim fired = {};
    std::optional<Impact> impact = {};
    std::optional<Burst> burst = {};
    HitCount count = {};
  };

  // What becomes of one shot at one sample.
  enum class Verdict { kMiss, kHit, kBlocked };

  Series SeriesOf(const CandidateAim& candidate, double error_degrees, Stream stream);
  void RunAll(std::span<Series> all, Stream stream, int count);
  // Makes it the present sample, and returns what Draw does.
  Random Select(Stream stream, int sample);
  void FireAtSample(Series& series, Random random);

  // Of the present sample, as in TargetPieceAt.
  Vec3 TargetPositionAt(double launch_time, double flight_time);
  // Adds a normal angular error with a standard deviation of `degrees` on each axis.
  Vec3 PerturbDirection(const Vec3& direction, double degrees, Random& random) const;
  bool SparesShooter(const Launch& launch, double flight_time) const;
  // For a contact with the present sample. `shared` is the impact of a shot that all samples share.
  Verdict StrikeOf(const CandidateAim& fired, const std::optional<Impact>* shared);
  // Whether the burst reaches the present sample, and not the shooter.
  bool IsCaughtBy(const std::optional<Burst>& burst);
  // The interval of flight times outside which contact is impossible. `separation` is the vector
  // from the target to the projectile at the intended arrival.
  Span ContactWindow(const CandidateAim& candidate, const AxialSpeedBounds& bounds,
                     const Vec3& separation) const;
  // Whether the separation perpendicular to the bounds' axis is provably too large for a contact
  // within `span`.
  bool MissesLaterally(const CandidateAim& candidate, const AxialSpeedBounds& bounds,
                       const Vec3& separation, const Span& span) const;
  std::optional<double> FirstContact(double launch_time, Span span);
  std::optional<double> FirstContactWith(const Part& part, double launch_time, const Span& span);
  // Whether cover stops a solid barrel before it reaches the present sample, which the muzzle is
  // in.
  bool BarrelIsBlocked(const Launch& launch);
  // Where cover stops the shot, if it does by `until`.
  std::optional<Impact> FirstImpact(const Launch& launch, double until);
  // The height along the impact's normal below which the shot has gone through that surface, so
  // that no contact is excused. Cover that moves has none.
  double LevelOfNoReturn(const Impact& impact, const Launch& launch) const;
  // Whether a contact with the present sample at `time` counts, although the shot has this impact
  // before. It does if that is only with the surface that the target is on, as for an intercept.
  bool IsExcused(const Impact& impact, const Launch& launch, double time);

  const Shot& shot_;
  const Forecast& forecast_;
  Confinement* confinement_;
  Budget& budget_;
  std::int64_t seed_;
  Mount mount_;
  double radius_;
  // The centre first. All lie within `reach_` of it.
  std::vector<Part> parts_;
  double reach_ = 0;

  // The present sample, and the shot at it.
  SampledTrajectory* trajectory_ = nullptr;
  FiredFlight* flight_ = nullptr;

  // The search fires many candidates at the same few samples, so it keeps those that are costly to
  // generate. Any other is drawn into `latest_`.
  struct KeptSample {
    SampledTrajectory trajectory;
    Random random;
  };
  std::vector<KeptSample> kept_;
  SampledTrajectory latest_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_HIT_COUNTER_H_
