// What a command does that makes one call: gather the request, ask, plot and report.
#ifndef VORHALT_CLIENT_CLI_CALL_H_
#define VORHALT_CLIENT_CLI_CALL_H_

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/strip.h>

#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "client/cli/batch_report.h"
#include "client/cli/commands.h"
#include "client/cli/files.h"
#include "client/cli/json.h"
#include "client/cli/level_reference.h"
#include "client/cli/plot/svg.h"
#include "client/cli/report.h"
#include "client/cli/request_source.h"
#include "client/cli/verdict.h"
#include "proto/wire/answer.h"
#include "proto/wire/level_file.h"
#include "proto/wire/message_reader.h"
#include "proto/wire/response_reader.h"

namespace vorhalt::cli {

using grpc::health::v1::HealthCheckRequest;
using grpc::health::v1::HealthCheckResponse;

// Says why a call failed, and which flags may help.
inline std::string Explain(const absl::Status& status, const Invocation& invocation) {
  const std::string& server = invocation.options.server;
  const bool health = invocation.command->id == kHealth;
  switch (status.code()) {
    case absl::StatusCode::kUnavailable:
      return absl::StrCat("no server answers at ", server, " (", status.message(),
                          "); start vorhalt-server, or check --server and the --tls flags",
                          health ? "" : ", or solve with --local");
    case absl::StatusCode::kDeadlineExceeded:
      return absl::StrCat("no answer from ", server, " within the --timeout of ",
                          invocation.options.timeout, " s");
    case absl::StatusCode::kUnauthenticated:
      return absl::StrCat(server, " wants a --token_file with one of its tokens (",
                          status.message(), ")");
    case absl::StatusCode::kFailedPrecondition:
      if (health || !invocation.options.level_file.empty()) break;
      return absl::StrCat(status.message(), " (give the file with --level)");
    default:
      if (health && absl::IsNotFound(status)) return server + " has no such --service";
  }
  return absl::StrCat(invocation.options.local ? "the solver" : server, " answered ",
                      status.ToString());
}

// For a call that aims at a contact.
inline void WarnOfFusedBounce(const v1::Projectile& projectile,
                              std::vector<std::string>& warnings) {
  if (!projectile.has_bounce() || !projectile.has_fuse_time()) return;
  warnings.emplace_back(
      "this aims at a contact, but a grenade that bounces and has a fuse flies on "
      "from there; 'vorhalt bounce' aims its burst");
}

// Warns of each thing that acts through a force that the shot lacks. Linear damping is not drag: it
// ignores the air.
inline void WarnOfIdleAir(const v1::World& world, const v1::Projectile& projectile,
                          std::vector<std::string>& warnings) {
  if (projectile.drag_factor() != 0) return;
  const auto warn = [&](const char* what) {
    warnings.push_back(absl::StrCat(what, " nothing without drag; give --drag_factor and --mass"));
  };
  if (!projectile.drag_curve().airspeeds().empty()) warn("a drag curve does");
  if (projectile.spin().backspin() != 0 || projectile.spin().sidespin() != 0) return;
  const v1::Vec3& wind = world.wind();
  if (wind.x() != 0 || wind.y() != 0 || wind.z() != 0) warn("wind does");
  if (!world.air().empty()) warn("layers of air do");
}

// It shows a level whose data is in `message`.
template <typename Request, typename Response>
absl::Status Plot(Request message, const Response& response, const std::string& path) {
  Result<Level> level = wire::ParseLevel(message.world().level().data());
  if (!level.ok()) return absl::InternalError("cannot plot: " + level.error().Message());
  const bool has_level = !message.world().level().data().empty();
  constexpr bool kMayBounce = std::is_same_v<Request, v1::SolveBounceRequest> ||
                              std::is_same_v<Request, v1::SimulateTrajectoryRequest>;
  const bool bounces = kMayBounce && message.weapon().projectile().has_bounce();
  if (bounces && message.world().has_level() && !has_level) {
    return absl::InvalidArgumentError(
        "cannot plot a flight that bounces without its level; give its file with --level");
  }
  message.mutable_world()->clear_level();
  auto request = wire::Read(message);
  if (request.ok() && has_level && (bounces || message.target().has_standing_height())) {
    // The level decides the way of a shot that bounces off it, and of a body that walks on it.
    Result<PreparedLevel> floors = PreparedLevel::Create(*level);
    if (!floors.ok()) return absl::InternalError("cannot plot: " + floors.error().Message());
    request->world.level = *std::move(floors);
  }
  Result<plot::Scene> scene =
      request.ok() ? plot::MakeScene(*request, wire::Read(response)) : request.error();
  if (!scene.ok()) return absl::InternalError("cannot plot: " + scene.error().Message());
  scene->level = *std::move(level);
  std::string title = Report(response);
  title.erase(title.find('\n'));
  if constexpr (std::is_same_v<Response, v1::MaximizeHitChanceResponse>) {
    if (response.has_aim()) title = absl::StrFormat("Hit chance: %.2f", response.hit_chance());
  }
  if constexpr (std::is_same_v<Response, v1::SolveBounceResponse>) {
    if (response.has_aim()) absl::StrAppendFormat(&title, ", chance %.2f", response.hit_chance());
  }
  return WriteText(path, plot::Svg(*scene, title));
}

// A call of the aiming service is named as its request is, less the word "Request".
template <typename Request>
std::string MethodOf() {
  if (std::is_same_v<Request, HealthCheckRequest>) return "/grpc.health.v1.Health/Check";
  return absl::StrCat("/vorhalt.v1.AimingService/",
                      absl::StripSuffix(Request::descriptor()->name(), "Request"));
}

// Asks the server, or with --local this process. The request is left with the data of --level.
template <typename Request, typename Response>
absl::Status Ask(const Options& options, const Transport& transport,
                 const std::optional<SerializedLevel>& level, Request* request,
                 Response* response) {
  if constexpr (std::is_same_v<Request, HealthCheckRequest>) {
    return transport(options, MethodOf<Request>(), *request, response);
  } else {
    const auto call = [&] {
      response->Clear();
      return options.local ? wire::Answer(*request, response)
                           : transport(options, MethodOf<Request>(), *request, response);
    };
    if (!level) return call();
    absl::Status status = CallWithLevel(*level, WorldsOf(request), call);
    AddLevelData(*level, WorldsOf(request));
    return status;
  }
}

template <typename Request, typename Response>
absl::StatusOr<Output> Call(const Invocation& invocation, const Transport& transport,
                            std::istream& in) {
  constexpr bool kIsBatch = std::is_same_v<Request, v1::SolveInterceptBatchRequest>;
  constexpr bool kIsShot = !kIsBatch && !std::is_same_v<Request, HealthCheckRequest>;
  const Options& options = invocation.options;
  Request request;
  RequestSource source(invocation, in);
  absl::Status status = source.Fill(&request);
  if (!status.ok()) return status;
  if constexpr (kIsBatch) {
    // The report shows them. --json prints the response to the request as it is.
    for (v1::ShotGroup& group : *request.mutable_groups()) {
      if (!options.json) group.set_include_details(true);
    }
  }
  std::optional<SerializedLevel> level;
  if (!options.level_file.empty()) {
    absl::StatusOr<LevelFile> file = ReadLevelFile(options.level_file);
    if (!file.ok()) return file.status();
    level = std::move(file->serialized);
  }

  Response response;
  status = Ask(options, transport, level, &request, &response);
  if (absl::IsInvalidArgument(status)) {
    return absl::InvalidArgumentError(
        absl::StrCat(status.message(), source.Hint(request, status.message())));
  }
  if (!status.ok()) return absl::Status(status.code(), Explain(status, invocation));

  std::vector<std::string> warnings = source.Warnings();
  if constexpr (kIsShot) {
    WarnOfIdleAir(request.world(), request.weapon().projectile(), warnings);
    if constexpr (!std::is_same_v<Request, v1::SolveBounceRequest> &&
                  !std::is_same_v<Request, v1::SimulateTrajectoryRequest>) {
      WarnOfFusedBounce(request.weapon().projectile(), warnings);
    }
    if (!options.plot_file.empty() && request.world().has_level() &&
        request.world().level().data().empty()) {
      warnings.emplace_back("the plot lacks the level; give its file with --level");
    }
    if (!options.plot_file.empty()) status = Plot(request, response, options.plot_file);
    if (!status.ok()) return status;
  }
  return Output{options.json ? ToJson(response) : Report(response),
                Succeeded(request, response) ? kExitOk : kExitNoHit, warnings};
}

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_CALL_H_
