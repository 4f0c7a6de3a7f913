// The messages of the contract that are more than a struct of the core. The generated code reads
// and writes each field as the member of the same name, and does not compile where there is none.
#ifndef VORHALT_CLIENT_NPM_WASM_MESSAGES_H_
#define VORHALT_CLIENT_NPM_WASM_MESSAGES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "vorhalt/batch.h"
#include "vorhalt/bounce.h"
#include "vorhalt/hit_chance.h"
#include "vorhalt/intercept.h"
#include "vorhalt/lob.h"
#include "vorhalt/trajectory.h"

namespace vorhalt::wasm {

// Both point into the request.
struct LevelReference {
  std::string_view id = {};
  std::string_view data = {};
};

// Here and in Single, a member hides the core's one until it has been checked.
struct WorldMessage : World {
  std::optional<LevelReference> level = {};
  // Set by Levels::Resolve, in place of World::level.
  std::optional<Error> level_error = {};
};

template <typename Request>
struct Single : Request {
  std::optional<WorldMessage> world = {};
  std::optional<Target> target = {};
};

struct GroupMessage : ShotGroup {
  std::optional<WorldMessage> world = {};
  bool include_launch_state = false;
  bool include_details = false;
};

struct Call {
  std::variant<std::monostate, Single<InterceptRequest>, Single<LobRequest>,
               Single<HitChanceRequest>, Single<TrajectoryRequest>, Single<BounceRequest>>
      request = {};
};

struct BatchRequest {
  std::int64_t tick = 0;
  std::vector<GroupMessage> groups = {};
  std::optional<WorldMessage> world = {};
  std::vector<Call> calls = {};
  std::vector<TimedPath> paths = {};
};

// gRPC's status codes.
inline constexpr int kInvalidArgument = 3;
inline constexpr int kFailedPrecondition = 9;

struct Refusal {
  int code = kInvalidArgument;
  std::string message = {};
  std::optional<int> row = {};
};

inline Refusal RefusalOf(const Error& error, const std::string& prefix = "") {
  return {.message = prefix + error.Message(), .row = error.row};
}

struct ShotGroupResult {
  std::vector<Outcome> outcomes = {};
  std::vector<double> directions = {};
  std::vector<double> flight_times = {};
  std::optional<Refusal> error = {};
  std::vector<double> launch_positions = {};
  std::vector<double> launch_velocities = {};
  std::vector<double> launch_times = {};
  std::vector<double> hull_angles = {};
  std::vector<double> hit_positions = {};
  std::vector<Hindrance> hindrances = {};
  std::vector<std::int32_t> aim_points = {};
};

struct CallResult {
  std::variant<std::monostate, InterceptAnswer, LobAnswer, HitChanceAnswer, Trajectory,
               BounceAnswer, Refusal>
      response = {};
};

struct BatchResponse {
  std::int64_t tick = 0;
  std::vector<ShotGroupResult> groups = {};
  std::vector<CallResult> calls = {};
};

}  // namespace vorhalt::wasm

#endif  // VORHALT_CLIENT_NPM_WASM_MESSAGES_H_
