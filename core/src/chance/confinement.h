// Keeps sampled trajectories on their floors and out of walls. A forecast knows nothing of either,
// and gives a free trajectory. This walks along that in steps, and adds a correction to it. So the
// turns within a step are kept, and the scene is looked at only once for each.
#ifndef VORHALT_CHANCE_CONFINEMENT_H_
#define VORHALT_CHANCE_CONFINEMENT_H_

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "chance/open_ground.h"
#include "chance/sampled_trajectory.h"
#include "chance/stance.h"
#include "collide/body_senses.h"

namespace vorhalt::internal {

// One sample's correction, and the state of its body at the end of that.
struct ConfinedWalk {
  Track correction = {};
  // Seconds.
  double step = 0;
  // Where the free trajectory is.
  Vec3 free = {};
  // Where the body's centre is, less `jump`.
  Vec3 center = {};
  // The height of a jump that the forecast makes. It is negative if the body has yet to stand up.
  double jump = 0;
  // How far its feet are drawn up, in a jump from a crouch.
  double lift = 0;
  Vec3 floor_normal = {};
  bool airborne = false;
  // The velocity along `up` in the air, and the one across it that the acceleration has added.
  double climb = 0;
  Vec3 push = {};
};

class Confinement {
 public:
  // `shot` and `budget` must outlive this. `lead_time` sets the scale of the steps.
  Confinement(const Shot& shot, const Stance& stance, double lead_time, Budget& budget);
  Confinement(const Confinement&) = delete;
  Confinement& operator=(const Confinement&) = delete;

  // Each sample is drawn several times, so the walks of the first few thousand are kept.
  std::shared_ptr<ConfinedWalk> WalkOf(Stream stream, int sample);

  // Extends the trajectory's walk beyond `time`, unless the budget runs out.
  void Extend(SampledTrajectory& trajectory, double time) const;

 private:
  void Begin(SampledTrajectory& trajectory) const;
  void StepOnFoot(SampledTrajectory& trajectory, double duration) const;
  void StepInAir(SampledTrajectory& trajectory, double duration) const;
  // Gives the body `motion` while the free trajectory goes to `free`. Its swerves on the way there
  // are kept, unless they come near cover.
  void Follow(SampledTrajectory& trajectory, const Motion& motion, double duration,
              const Vec3& free, bool in_the_open) const;
  // About the farthest that the free trajectory strays across `up` from its line to `free`. 0
  // without obstacles.
  double SwerveWithin(SampledTrajectory& trajectory, const Vec3& free, double duration) const;
  // Shortens `duration` to where the body meets a wall. Returns false if it is there already.
  bool ShortenToWall(const ConfinedWalk& walk, const Vec3& velocity, double& duration) const;
  // Where the free trajectory is, `duration` after the end of the walk.
  Vec3 FreeAfter(SampledTrajectory& trajectory, double duration) const;
  // The velocity across `up` that takes the body along with the free trajectory to `free`.
  Vec3 RunTo(const ConfinedWalk& walk, const Vec3& free, double duration) const;

  Stance stance_;
  BodySenses senses_;
  bool has_obstacles_;
  bool has_floors_;
  // A cache. Unset without obstacles, or without a floor under the target.
  mutable std::optional<OpenGround> open_ground_;
  double lead_time_;
  Budget& budget_;
  // By stream.
  std::array<std::vector<std::shared_ptr<ConfinedWalk>>, 4> kept_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_CONFINEMENT_H_
