#include "vorhalt/level_file.h"

#include <absl/strings/str_cat.h>

#include <utility>

#include "client/src/read_file.h"
#include "proto/wire/level_file.h"

namespace vorhalt {

Result<PreparedLevel> PrepareLevel(const Level& level) {
  return PreparedLevel::Create(level, wire::Serialize(level));
}

Result<PreparedLevel> PrepareLevelFromBytes(std::string data) {
  const Result<Level> level = wire::ParseLevel(data);
  if (!level.ok()) return level.error();
  std::string id = wire::LevelIdOf(data);
  return PreparedLevel::Create(*level, {std::move(id), std::move(data)});
}

Result<PreparedLevel> PrepareLevelFromFile(const std::filesystem::path& path) {
  Result<std::string> data = internal::ReadFile("level", path.string());
  if (!data.ok()) return data.error();
  // No bytes are a valid level, but far more often an export that failed.
  if (data->empty()) return internal::FileError("level", path.string(), "is empty");
  Result<PreparedLevel> level = PrepareLevelFromBytes(*std::move(data));
  if (level.ok()) return level;
  return Error{level.error().field,
               absl::StrCat("in \"", path.string(), "\" ", level.error().problem)};
}

}  // namespace vorhalt
