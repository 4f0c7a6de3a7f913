// The shooting method: finds the point of the boundary that is nearest the target by trial flights,
// where there is no closed form.
#ifndef VORHALT_SOLVE_GENERAL_SHOOTING_H_
#define VORHALT_SOLVE_GENERAL_SHOOTING_H_

#include <cstdint>
#include <optional>

#include "dynamics/trial_flight.h"
#include "solve/general/reachable_set.h"

namespace vorhalt::internal {

// A trial flight hits if it misses by no more than this share of its reach.
inline constexpr double kShootingTolerance = 1e-6;

// To answer a query: call Prepare, fly the trial that it returns, if any, and then call Read.
// Flying is left to the caller so that many searches can share SIMD vectors. An unsure answer
// improves when the same time is prepared again.
class ShootingSolver {
 public:
  // Both must outlive the solver.
  ShootingSolver(const FlightModel& model, const ArcProblem& problem)
      : model_(&model), problem_(&problem), sphere_until_(SphereUntil(model, problem)) {}

  // Before the first trial: fire it this way.
  void Suggest(const Vec3& direction) { suggested_ = direction; }

  // With `allow_coarse`, a query far from the last one may get a coarse flight, which is cheaper.
  TrialFlight* Prepare(double time, bool allow_coarse = false);
  Proximity Read(const ProximityQuery& query);

  std::int64_t work() const { return work_; }
  bool exhausted() const { return work_ > kMaxTrialWork; }

 private:
  // One iterate of Newton's method: a trial flight, and how it misses the target. The barrel is
  // scaled with the muzzle velocity, as if it added barrel / speed seconds of straight flight. That
  // keeps the end of the flight smooth in the muzzle velocity, also below the weapon's speed.
  struct Iterate {
    double time = 0;
    Vec3 muzzle_velocity = {};
    // Whether it was fired at the weapon's speed, and so lies on the boundary.
    bool full_speed = false;
    // From the shot to the target.
    Vec3 miss = {};
    Vec3 velocity = {};
    Vec3 acceleration = {};
    Matrix jacobian = {};
    Matrix jacobian_rate = {};
    double nonlinearity = 0;
    bool capped = false;
  };

  class Tangent;

  void AimFrom(const Iterate& known, double time);
  Matrix InverseOf(const Iterate& iterate, Matrix jacobian) const;
  bool Settle(const Tangent& tangent, const ProximityQuery& query, Proximity& proximity) const;
  void AddBarrelOffset();
  double SafeStepFrom(const SupportPlane& plane, const Proximity& proximity, double lead) const;
  SupportPlane SupportPlaneAt(const Tangent& tangent) const;
  void ReadFromInside(Proximity& proximity) const;
  void ReadWithinBarrel(Proximity& proximity) const;

  const FlightModel* model_;
  const ArcProblem* problem_;
  double sphere_until_;
  std::int64_t work_ = 0;
  std::optional<Vec3> suggested_;
  TrialFlight trial_;
  Iterate latest_;
  // The latest one that gave a sure answer. Its time is 0 while there is none.
  Iterate sure_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_SOLVE_GENERAL_SHOOTING_H_
