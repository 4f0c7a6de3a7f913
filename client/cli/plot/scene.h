// What a plot shows, in world space.
#ifndef VORHALT_CLIENT_CLI_PLOT_SCENE_H_
#define VORHALT_CLIENT_CLI_PLOT_SCENE_H_

#include <optional>
#include <string>
#include <vector>

#include "vorhalt/bounce.h"
#include "vorhalt/hit_chance.h"
#include "vorhalt/intercept.h"
#include "vorhalt/lob.h"
#include "vorhalt/result.h"
#include "vorhalt/trajectory.h"

namespace vorhalt::plot {

// In the order of drawing. The shots come last, from kBeyondCover on.
enum class Role {
  kHistory,
  kRoute,
  kTargetPath,
  // The part of a ruled-out arc that is never flown.
  kBeyondCover,
  kRuledOut,
  kBestAim,
  kNearMiss,
  kShot,
};

struct Line {
  Role role;
  // At least one.
  std::vector<Vec3> points;
  std::string label = {};
};

struct Scene {
  World world;
  // The weapon's pivot now.
  Vec3 shooter;
  std::optional<Target> target;
  std::vector<Line> lines = {};
  // Where shots strike cover.
  std::vector<Vec3> impacts = {};
  // When and where the shot that the plot is about arrives. The time counts from the request.
  double arrival_time = 0;
  Vec3 arrival = {};
  Vec3 target_on_arrival = {};
  // The points of that shot, also beyond any cover.
  std::vector<Vec3> main_arc = {};
  // In place of world.level, whose triangles only the core can read.
  Level level = {};
  // Where the shot touches what it bounces off.
  std::vector<Vec3> bounces = {};
  // Where shots burst, if they have a fuse or a blast, and how far that reaches.
  std::vector<Vec3> bursts = {};
  double blast_radius = 0;
};

// Each flies the answer's aims again in this process, since an answer holds only their ends. A
// flight that bounces needs the request's level for that.
Result<Scene> MakeScene(const InterceptRequest& request, const InterceptAnswer& answer);
Result<Scene> MakeScene(const LobRequest& request, const LobAnswer& answer);
Result<Scene> MakeScene(const BounceRequest& request, const BounceAnswer& answer);
Result<Scene> MakeScene(const HitChanceRequest& request, const HitChanceAnswer& answer);
Result<Scene> MakeScene(const TrajectoryRequest& request, const Trajectory& answer);

}  // namespace vorhalt::plot

#endif  // VORHALT_CLIENT_CLI_PLOT_SCENE_H_
