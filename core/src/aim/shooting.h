// Reads a front that has no closed form, by trial flights.
#ifndef VORHALT_AIM_SHOOTING_H_
#define VORHALT_AIM_SHOOTING_H_

#include <cstdint>
#include <optional>

#include "aim/front.h"
#include "flight/probe.h"

namespace vorhalt::internal {

// On a flown front and in the quick searches, as a share of the flight's reach.
inline constexpr double kProbeTolerance = 1e-6;

// To take a reading: Prepare, fly the probe that it returns, if any, and then Read. Flying is left
// to the caller so that many searches can share SIMD vectors. A reading that is unsure improves
// when the same time is prepared again.
class Front {
 public:
  // Both must outlive the front.
  Front(const FlightModel& model, const Engagement& engagement)
      : model_(&model), engagement_(&engagement), sphere_lasts_(SphereLasts(model, engagement)) {}

  // Before the first trial: fire it this way.
  void Suggest(const Vec3& direction) { suggested_ = direction; }

  // With `hasty`, a reading far from the last one may come from a rough flight.
  Probe* Prepare(double time, bool hasty = false);
  Reading Read(const Inquiry& inquiry);

  std::int64_t work() const { return work_; }
  bool exhausted() const { return work_ > kMaxProbeWork; }

 private:
  // A flown probe as the engagement sees it. Its barrel grows with the muzzle velocity, which
  // keeps the end smooth in that velocity, also below the weapon's speed.
  struct Trial {
    double time = 0;
    Vec3 muzzle_velocity = {};
    // Whether it was fired at the weapon's speed, and so lies on the front.
    bool full_speed = false;
    // From the shot to the target.
    Vec3 miss = {};
    Vec3 velocity = {};
    Vec3 acceleration = {};
    Matrix spread = {};
    Matrix spread_rate = {};
    double nonlinearity = 0;
    bool capped = false;
  };

  class Tangent;

  void AimFrom(const Trial& known, double time);
  Matrix InverseOf(const Trial& trial, Matrix spread) const;
  bool Settle(const Tangent& tangent, const Inquiry& inquiry, Reading& reading) const;
  Face FaceAt(const Tangent& tangent) const;
  void ReadFromInside(Reading& reading) const;

  const FlightModel* model_;
  const Engagement* engagement_;
  double sphere_lasts_;
  std::int64_t work_ = 0;
  std::optional<Vec3> suggested_;
  Probe probe_;
  Trial latest_;
  // The latest one whose reading was sure. Its time is 0 while there is none.
  Trial sure_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_SHOOTING_H_
