#include "server/level_folder.h"

#include <absl/strings/str_cat.h>
#include <spdlog/spdlog.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <limits>
#include <set>
#include <system_error>

#include "proto/wire/answer.h"
#include "proto/wire/level_file.h"

namespace vorhalt::server {
namespace {

absl::StatusOr<PreparedLevel> LoadLevel(const std::filesystem::path& path) {
  // The most that Protobuf parses.
  constexpr std::uintmax_t kMaxBytes = std::numeric_limits<int>::max();
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return absl::InvalidArgumentError(error.message());
  // That would be a valid level, but is more likely a copy that failed.
  if (size == 0) return absl::InvalidArgumentError("the file is empty");
  if (size > kMaxBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("it has ", size, " bytes; the limit is ", kMaxBytes));
  }
  std::string data(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(data.data(), std::ssize(data))) {
    return absl::InvalidArgumentError(std::generic_category().message(errno));
  }
  const Result<PreparedLevel> level = wire::BuildLevel(data, wire::LevelIdOf(data));
  if (!level.ok()) return wire::StatusOf(level.error());
  return *level;
}

}  // namespace

absl::Status PreloadLevels(const std::string& folder, LevelCache& cache) {
  std::error_code error;
  std::set<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().extension() == ".level") paths.insert(entry.path());
  }
  if (error) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--level_dir is '", folder, "'; it must be a folder that can be read: ", error.message()));
  }
  if (paths.empty()) spdlog::warn("--level_dir is '{}', which has no *.level file", folder);
  for (const std::filesystem::path& path : paths) {
    const absl::StatusOr<PreparedLevel> level = LoadLevel(path);
    if (!level.ok()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "cannot load '", path.string(), "' of --level_dir: ", level.status().message()));
    }
    cache.Preload(*level);
    spdlog::info("loaded level {} from {}: {} bytes", level->serialized().id, path.string(),
                 level->memory_bytes());
  }
  return absl::OkStatus();
}

}  // namespace vorhalt::server
