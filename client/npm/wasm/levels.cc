#include "levels.h"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <utility>
#include <vector>

#include "fields.h"
#include "sha256.h"

namespace vorhalt::wasm {
namespace {

// For the levels that came with requests. The one used last stays whatever its size.
constexpr std::size_t kCacheBytes = std::size_t{256} << 20;

Result<std::string> IdOf(const LevelReference& reference) {
  if (reference.id.empty()) {
    if (!reference.data.empty()) return Sha256(reference.data);
    return Error{"level.id", "is missing; give the level's id, its data, or both"};
  }
  std::string id(reference.id);
  if (id.size() != 64 || id.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
    id = id.substr(0, 80);
    std::ranges::replace_if(
        id, [](unsigned char letter) { return std::isprint(letter) == 0; }, '?');
    return Error{"level.id",
                 "is \"" + id + "\"; it must be the SHA-256 of the level, in 64 hex digits"};
  }
  for (char& digit : id) digit = static_cast<char>(std::tolower(digit));
  if (reference.data.empty()) return id;
  const std::string actual = Sha256(reference.data);
  if (actual == id) return id;
  return Error{"level.id", "is " + id + ", but the SHA-256 of the data is " + actual};
}

Result<PreparedLevel> Build(std::string_view data) {
  Level level;
  Decoding decoding;
  Decoder(data, decoding).ReadMessage(level);
  if (decoding.damaged) {
    return Error{"level.data",
                 "is damaged, or is no level; `vorhalt level` makes one from OBJ or glTF"};
  }
  if (decoding.error) return Error{"level." + decoding.error->field, decoding.error->problem};
  return PreparedLevel::Create(level);
}

}  // namespace

Result<std::string> Levels::Add(std::string_view data) {
  const std::string id = Sha256(data);
  if (const Result<PreparedLevel> level = Get(id, data); !level.ok()) return level.error();
  known_.at(id).added = true;
  return id;
}

std::optional<Refusal> Levels::Resolve(std::span<WorldMessage* const> worlds) {
  // A level with nothing in it has no bytes to send.
  static const std::string kIdOfNothing = Sha256("");
  std::vector<std::pair<WorldMessage*, std::string>> wanted;
  std::map<std::string, std::string_view> data;
  for (WorldMessage* world : worlds) {
    if (!world->level) continue;
    const Result<std::string> id = IdOf(*world->level);
    if (!id.ok()) {
      world->level_error = id.error();
      continue;
    }
    wanted.emplace_back(world, *id);
    if (!world->level->data.empty() || *id == kIdOfNothing) data[*id] = world->level->data;
  }
  for (const auto& [world, id] : wanted) {
    if (known_.contains(id) || data.contains(id)) continue;
    return Refusal{kFailedPrecondition,
                   "world.level.id is " + id +
                       ", a level that is not known here; repeat the call with world.level.data"};
  }

  // A faulty level is not kept, and still is parsed only once.
  std::map<std::string, Result<PreparedLevel>> got;
  for (const auto& [world, id] : wanted) {
    if (!got.contains(id)) got.emplace(id, Get(id, data[id]));
    const Result<PreparedLevel>& level = got.at(id);
    if (level.ok()) {
      world->World::level = *level;
    } else {
      world->level_error = level.error();
    }
  }
  if (std::ranges::any_of(data, [](const auto& entry) { return !entry.second.empty(); })) Trim();
  return std::nullopt;
}

Result<PreparedLevel> Levels::Get(const std::string& id, std::string_view data) {
  auto entry = known_.find(id);
  if (entry == known_.end()) {
    const Result<PreparedLevel> level = Build(data);
    if (!level.ok()) return level.error();
    entry = known_.emplace(id, Entry{*level}).first;
  }
  entry->second.last_use = ++uses_;
  return entry->second.level;
}

void Levels::Trim() {
  std::map<std::uint64_t, std::string, std::greater<>> newest_first;
  for (const auto& [id, entry] : known_) {
    if (!entry.added) newest_first[entry.last_use] = id;
  }
  std::size_t bytes = 0;
  for (const auto& [last_use, id] : newest_first) {
    const bool is_newest = bytes == 0;
    bytes += known_.at(id).level.memory_bytes();
    if (!is_newest && bytes > kCacheBytes) known_.erase(id);
  }
}

}  // namespace vorhalt::wasm
