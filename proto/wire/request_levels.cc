#include "proto/wire/request_levels.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "proto/wire/level_file.h"

namespace vorhalt::wire {
namespace {

constexpr std::size_t kIdDigits = 64;

Result<RequestLevels::Wanted> Identify(const v1::LevelReference& reference) {
  const std::string& data = reference.data();
  if (reference.id().empty()) {
    if (data.empty())
      return Error{"level.id", "is missing; give the level's id, its data, or both"};
    return RequestLevels::Wanted{LevelIdOf(data), data};
  }
  if (reference.id().size() != kIdDigits ||
      !std::ranges::all_of(reference.id(), absl::ascii_isxdigit)) {
    return Error{"level.id", absl::StrCat("is \"", absl::CHexEscape(reference.id().substr(0, 80)),
                                          "\"; it must be the SHA-256 of the level, in ", kIdDigits,
                                          " hex digits")};
  }
  const std::string id = absl::AsciiStrToLower(reference.id());
  // A level with nothing in it has no bytes to send.
  static const std::string kIdOfNothing = LevelIdOf("");
  if (data.empty() && id != kIdOfNothing) return RequestLevels::Wanted{id};
  const std::string actual = LevelIdOf(data);
  if (actual == id) return RequestLevels::Wanted{id, data};
  return Error{"level.id", absl::StrCat("is ", id, ", but the SHA-256 of the data is ", actual)};
}

}  // namespace

std::vector<const v1::LevelReference*> LevelReferencesOf(
    const v1::SolveInterceptBatchRequest& request) {
  std::vector<const v1::LevelReference*> references;
  const auto add = [&](const v1::World& world) {
    if (world.has_level()) references.push_back(&world.level());
  };
  add(request.world());
  for (const v1::ShotGroup& group : request.groups()) add(group.world());
  for (const v1::Call& call : request.calls()) {
    add(call.intercept().world());
    add(call.lob().world());
    add(call.hit_chance().world());
    add(call.trajectory().world());
    add(call.bounce().world());
  }
  return references;
}

absl::Status MissingLevel(const std::string& id) {
  return absl::FailedPreconditionError(
      absl::StrCat("world.level.id is ", id,
                   ", a level that is not known here; repeat the call with world.level.data"));
}

RequestLevels::RequestLevels(const std::vector<const v1::LevelReference*>& references) {
  std::map<std::string, std::size_t> by_id;
  for (const v1::LevelReference* reference : references) {
    const Result<Wanted> wanted = Identify(*reference);
    if (!wanted.ok()) {
      places_.emplace(reference, wanted.error());
      continue;
    }
    const auto [entry, is_new] = by_id.emplace(wanted->id, wanted_.size());
    if (is_new) wanted_.push_back(*wanted);
    if (wanted->data) wanted_[entry->second].data = wanted->data;
    places_.emplace(reference, entry->second);
  }
}

absl::Status RequestLevels::BuildRest() {
  for (const Wanted& wanted : wanted_) {
    if (!wanted.level && !wanted.data) return MissingLevel(wanted.id);
  }
  for (Wanted& wanted : wanted_) {
    if (!wanted.level && wanted.data) wanted.level = BuildLevel(*wanted.data, wanted.id);
  }
  return absl::OkStatus();
}

Result<PreparedLevel> RequestLevels::Find(const v1::LevelReference& reference) const {
  const Error unresolved = {"level", "is set; no level can be used here"};
  const auto place = places_.find(&reference);
  if (place == places_.end()) return unresolved;
  if (!place->second.ok()) return place->second.error();
  return wanted_[*place->second].level.value_or(unresolved);
}

}  // namespace vorhalt::wire
