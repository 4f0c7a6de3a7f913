// Reads the flags of `vorhalt level`, and checks them against its files.
#ifndef VORHALT_CLIENT_CLI_LEVEL_FLAGS_H_
#define VORHALT_CLIENT_CLI_LEVEL_FLAGS_H_

#include <absl/status/statusor.h>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "client/cli/convert/heightmap.h"
#include "client/cli/convert/model.h"
#include "client/cli/flags.h"

namespace vorhalt::cli {

enum class LevelFormat { kObj, kGltf, kPng, kRaw, kLevel };

struct LevelInput {
  std::string path;
  // From the end of its name.
  LevelFormat format;
};

struct LevelSettings {
  std::vector<LevelInput> inputs;
  convert::Frame frame;
  convert::Placement placement;
  // Of a heightmap, from its first sample to its last. It then decides the placement's spacing.
  std::optional<std::array<double, 2>> size;
  // Of a RAW file.
  std::optional<std::size_t> columns;
  bool big_endian = false;
};

absl::StatusOr<LevelSettings> ReadLevelSettings(const std::vector<std::string>& files,
                                                const LevelFlags& flags);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_LEVEL_FLAGS_H_
