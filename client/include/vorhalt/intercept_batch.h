// The shots and calls of one game tick, and their answers.
#ifndef VORHALT_INTERCEPT_BATCH_H_
#define VORHALT_INTERCEPT_BATCH_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "vorhalt/aim.h"
#include "vorhalt/batch.h"
#include "vorhalt/bounce.h"
#include "vorhalt/hit_chance.h"
#include "vorhalt/intercept.h"
#include "vorhalt/lob.h"
#include "vorhalt/result.h"
#include "vorhalt/shot.h"
#include "vorhalt/trajectory.h"
#include "vorhalt/world.h"

namespace vorhalt {

namespace internal {

// The columns of a ShotGroup. One that would hold only its default is empty.
struct BatchRows {
  std::size_t size() const { return shots.size(); }

  // Each row's place in the batch.
  std::vector<std::size_t> shots = {};
  std::vector<double> shooter_positions = {};
  std::vector<double> shooter_velocities = {};
  std::vector<double> target_positions = {};
  std::vector<double> target_velocities = {};
  std::vector<double> target_accelerations = {};
  std::vector<double> charges = {};
  std::vector<double> fire_delays = {};
  std::vector<std::int32_t> shooter_own_obstacles = {};
  std::vector<std::int32_t> target_own_obstacles = {};
  std::vector<double> hull_orientations = {};
  std::vector<double> present_aims = {};
  // Indices into InterceptBatch::paths.
  std::vector<std::int32_t> target_paths = {};
  std::vector<double> target_turns = {};
  std::vector<double> shooter_accelerations = {};
  std::vector<double> hull_turns = {};
  std::vector<double> mount_offsets = {};
};

struct BatchGroup {
  // Its charge and fire delay are the defaults; each row has its own.
  Weapon weapon = {};
  Selection selection = Selection::kEarliest;
  double target_radius = 0;
  BatchRows rows = {};
  std::optional<double> target_standing_height = {};
  std::vector<Vec3> target_aim_points = {};
  bool target_any_part = false;
};

using BatchCall =
    std::variant<InterceptRequest, LobRequest, HitChanceRequest, TrajectoryRequest, BounceRequest>;

}  // namespace internal

// Shots in one world. Those that share a selection, a weapon (but for its charge and fire delay)
// and a kind of target (its radius, standing height, aim points and any_part) travel and are solved
// as one group, so few kinds are cheapest. Equal paths are kept and sent once.
class InterceptBatch {
 public:
  explicit InterceptBatch(World world) : world_(std::move(world)) {}

  // Returns the index of the shot's answer: 0, then 1, and so on. `selection` is not kAll.
  std::size_t Add(const Shooter& shooter, const Weapon& weapon, const Target& target,
                  Selection selection = Selection::kEarliest);

  // Each adds a single call in the batch's world, and returns the index of its answer among those
  // of its kind. Leave `request.world` empty; a call that sets it is refused.
  std::size_t AddIntercept(InterceptRequest request) { return AddCall(std::move(request)); }
  std::size_t AddLob(LobRequest request) { return AddCall(std::move(request)); }
  std::size_t AddHitChance(HitChanceRequest request) { return AddCall(std::move(request)); }
  std::size_t AddTrajectory(TrajectoryRequest request) { return AddCall(std::move(request)); }
  std::size_t AddBounce(BounceRequest request) { return AddCall(std::move(request)); }

  // Asks for BatchAnswers::details.
  void IncludeDetails() { includes_details_ = true; }

  // The number of shots. Calls do not count.
  std::size_t size() const { return size_; }
  bool includes_details() const { return includes_details_; }
  const World& world() const { return world_; }

  // For the client's own use.
  const std::vector<internal::BatchGroup>& groups() const { return groups_; }
  const std::vector<internal::BatchCall>& calls() const { return calls_; }
  const std::vector<TimedPath>& paths() const { return paths_; }

 private:
  std::size_t AddCall(internal::BatchCall call);
  // Returns its index in paths_.
  std::int32_t AddPath(const TimedPath& path);

  World world_;
  std::vector<internal::BatchGroup> groups_;
  // For all but the first few groups: from the hash of a kind of shot to its last group.
  std::unordered_map<std::size_t, std::size_t> later_groups_;
  std::size_t size_ = 0;
  std::vector<internal::BatchCall> calls_;
  std::array<std::size_t, std::variant_size_v<internal::BatchCall>> calls_of_kind_ = {};
  bool includes_details_ = false;
  std::vector<TimedPath> paths_;
  std::unordered_multimap<std::size_t, std::int32_t> paths_by_hash_;
};

// Who solved a batch. All but kService mean this process, and say why.
enum class Source : std::int32_t {
  kService = 0,
  // The client has no server, or the batch is empty or has a level without an id.
  kLocal = 1,
  // No reply had come when the client finished the batch itself, to keep the deadline.
  kLate = 2,
  // No replica answers, or too many batches are waiting for one.
  kUnavailable = 3,
  // The service refused the batch or a whole group, or its reply did not fit the batch, or it lacks
  // the level and cannot be sent it.
  kRefused = 4,
};

// What a turret needs beyond a ShotAnswer.
struct ShotDetails {
  // As in Aim, and zeros where there is no aim.
  Angles hull_angles = {};
  Vec3 hit_position = {};
  // For a shot without an aim: what ruled out the one that the selection preferred, if any did.
  Hindrance hindrance = Hindrance::kUnspecified;

  friend bool operator==(const ShotDetails&, const ShotDetails&) = default;
};

struct BatchAnswers {
  // One for each shot, in the order of InterceptBatch::Add.
  std::vector<ShotAnswer> shots = {};
  // Why the first kInvalid shot is so. Error::row is that shot's index.
  std::optional<Error> error = {};
  Source source = Source::kLocal;
  // One for each shot after InterceptBatch::IncludeDetails, and otherwise empty.
  std::vector<ShotDetails> details = {};
  // One for each call of that kind, with the answer or the error that it would get on its own.
  std::vector<Result<InterceptAnswer>> intercepts = {};
  std::vector<Result<LobAnswer>> lobs = {};
  std::vector<Result<HitChanceAnswer>> hit_chances = {};
  std::vector<Result<Trajectory>> trajectories = {};
  std::vector<Result<BounceAnswer>> bounces = {};
};

}  // namespace vorhalt

#endif  // VORHALT_INTERCEPT_BATCH_H_
