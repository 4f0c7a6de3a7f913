// The aim that is most likely to hit a target that does not hold its course.
#ifndef VORHALT_HIT_CHANCE_H_
#define VORHALT_HIT_CHANCE_H_

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "vorhalt/aim.h"
#include "vorhalt/limits.h"
#include "vorhalt/prepared_world.h"
#include "vorhalt/result.h"
#include "vorhalt/shot.h"
#include "vorhalt/world.h"

namespace vorhalt {

struct Observation {
  // Relative to the state in the request, so at most 0.
  double time = 0;
  Vec3 position = {};
};

// Every hold_time the target draws an acceleration, evenly from all up to max_acceleration, and
// adds it to its own. Where that would take it past max_speed, it ends the hold at that speed.
struct RandomAcceleration {
  double max_acceleration = 0;
  // Required.
  double max_speed = 0;
  double hold_time = kDefaultHoldTime;
  // Otherwise the draws and the speed limit lie across `up`, and motion along it goes on as it is.
  bool airborne = false;
};

// The target's velocity turns at a constant rate. This takes the place of its acceleration.
struct SteadyTurn {
  // Right-handed about the axis.
  double degrees_per_second = 0;
  // The standard deviation of that rate, where it is not known exactly.
  double deviation_degrees_per_second = 0;
  // Any non-zero length. Unset: `up`, or +Z in a planar world whose `up` lies in the plane.
  std::optional<Vec3> axis = {};
};

// From the target's position straight to each waypoint in turn. The target stops at the last.
struct Path {
  std::vector<Vec3> waypoints = {};
  // Unset: the target's present speed.
  std::optional<double> speed = {};
  // The path's probability is its share of all the weights.
  double weight = 1;
};

// The target takes one of these.
struct WeightedPaths {
  std::vector<Path> paths = {};
};

// std::monostate: the target holds its present course.
using StatedMotion = std::variant<std::monostate, RandomAcceleration, SteadyTurn, WeightedPaths>;

struct HitChanceRequest {
  World world = {};
  Shooter shooter = {};
  Weapon weapon = {};
  // With a history, a velocity of zero counts as unknown and is learnt as well, unless
  // velocity_known.
  Target target = {};
  // The target's past, oldest first and at any spacing. Its habits are learnt from this.
  std::vector<Observation> history = {};
  // Holds where the history is too short to learn from.
  StatedMotion motion = {};
  // One seed gives one answer.
  std::int64_t seed = 0;
  // The futures on which each chance is estimated. Others choose the aim.
  int sample_count = kDefaultChanceSamples;
  // Set: the aim gets a random error of the size that yields this chance. Vary the seed.
  std::optional<double> wanted_hit_chance = {};
  // The target's velocity is the game's true one, even if it is zero, and overrules the history.
  bool velocity_known = false;
};

// Where the target's futures came from.
enum class MotionBasis : std::int32_t {
  kUnspecified = 0,
  kPresentCourse = 1,
  kStated = 2,
  // The rest are learnt from the history. It stands, runs straight or accelerates evenly.
  kStraight = 3,
  // It weaves, circles or strafes to a steady beat.
  kPeriodic = 4,
  // It dodges, and will do so as it did after similar past states.
  kIrregular = 5,
};

struct HitChanceAnswer {
  // kHit: there is an aim, however small its chance.
  Outcome outcome = Outcome::kUnspecified;
  // The shot to fire, for kHit and kPointBlank. The game adds the weapon's spread.
  std::optional<Aim> aim = {};
  // With a wanted chance, this is the mean over all draws of the aim error.
  double hit_chance = 0;
  // Of hit_chance, from sampling alone: it takes the motion model to be right.
  double standard_error = 0;
  // That of SolveIntercept's aim, on the same futures. 0 where it has none.
  double intercept_hit_chance = 0;
  MotionBasis motion_basis = MotionBasis::kUnspecified;
  // The standard deviation of the aim error on each axis. 0 without a wanted chance, where the
  // best aim does no better than was wanted, or where no shot can miss.
  double aim_error_degrees = 0;
  // Without the aim error.
  std::optional<Aim> best_aim = {};
  double best_hit_chance = 0;
};

Result<HitChanceAnswer> MaximizeHitChance(const HitChanceRequest& request);

// The same in a world that is already prepared. Leave request.world empty.
Result<HitChanceAnswer> MaximizeHitChanceIn(const PreparedWorld& world,
                                            const HitChanceRequest& request,
                                            const CallOptions& options = {});

}  // namespace vorhalt

#endif  // VORHALT_HIT_CHANCE_H_
