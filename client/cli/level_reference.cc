#include "client/cli/level_reference.h"

#include <absl/strings/match.h>
#include <absl/strings/str_format.h>

#include <utility>

#include "client/cli/files.h"
#include "proto/wire/level_file.h"

namespace vorhalt::cli {

absl::StatusOr<LevelFile> ReadLevelFile(const std::string& path) {
  absl::StatusOr<std::string> data = ReadBytes(path);
  if (!data.ok()) return data.status();
  // No bytes are a level with nothing in it, but far more likely a copy that failed.
  if (data->empty()) return absl::InvalidArgumentError(path + " is empty");
  Result<Level> level = wire::ParseLevel(*data);
  if (!level.ok()) {
    const Error& error = level.error();
    return absl::InvalidArgumentError(error.field == "level.data"
                                          ? absl::StrCat(path, " ", error.problem)
                                          : absl::StrCat(path, ": ", error.Message()));
  }
  std::string id = wire::LevelIdOf(*data);
  return LevelFile{{std::move(id), *std::move(data)}, *std::move(level)};
}

std::vector<v1::World*> WorldsOf(v1::SolveInterceptBatchRequest* request) {
  std::vector<v1::World*> worlds;
  const auto add = [&](auto* holder) {
    if (holder->has_world()) worlds.push_back(holder->mutable_world());
  };
  add(request);
  for (v1::ShotGroup& group : *request->mutable_groups()) add(&group);
  for (v1::Call& call : *request->mutable_calls()) {
    if (call.has_intercept()) add(call.mutable_intercept());
    if (call.has_lob()) add(call.mutable_lob());
    if (call.has_bounce()) add(call.mutable_bounce());
    if (call.has_hit_chance()) add(call.mutable_hit_chance());
    if (call.has_trajectory()) add(call.mutable_trajectory());
  }
  return worlds;
}

void AddLevelData(const SerializedLevel& level, const std::vector<v1::World*>& worlds) {
  for (v1::World* world : worlds) {
    if (!absl::EqualsIgnoreCase(world->level().id(), level.id)) continue;
    world->mutable_level()->set_data(level.data);
    return;
  }
}

absl::Status CallWithLevel(const SerializedLevel& level, const std::vector<v1::World*>& worlds,
                           const std::function<absl::Status()>& call) {
  for (v1::World* world : worlds) {
    world->clear_level();
    world->mutable_level()->set_id(level.id);
  }
  absl::Status status = call();
  if (!absl::IsFailedPrecondition(status)) return status;
  AddLevelData(level, worlds);
  status = call();
  // A busy server gives this code too, and then says so.
  if (!absl::IsResourceExhausted(status) || absl::StrContains(status.message(), "overloaded")) {
    return status;
  }
  return absl::ResourceExhaustedError(absl::StrFormat(
      "the --level has %.1f MiB, too much for a request; put the file into the server's "
      "--level_dir (%s)",
      level.data.size() / 1048576.0, status.message()));
}

}  // namespace vorhalt::cli
