// Reads 16-bit heightmaps, PNG through libpng, and places them as terrain.
#ifndef VORHALT_CLIENT_CLI_CONVERT_HEIGHTMAP_H_
#define VORHALT_CLIENT_CLI_CONVERT_HEIGHTMAP_H_

#include <absl/status/statusor.h>
#include <absl/strings/string_view.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "client/cli/convert/model.h"
#include "vorhalt/obstacle.h"

namespace vorhalt::convert {

// At least 2 by 2, row after row as in the file.
struct Heightmap {
  std::size_t columns = 0;
  std::vector<std::uint16_t> samples = {};

  std::size_t rows() const { return samples.size() / columns; }
};

// The samples are taken as they are stored, whatever gamma the file states.
absl::StatusOr<Heightmap> ReadPng(absl::string_view bytes);

// Without `columns` it must be square.
absl::StatusOr<Heightmap> ReadRaw(absl::string_view bytes, std::optional<std::size_t> columns,
                                  bool big_endian);

// In the game's coordinates. Columns follow each other along X, and rows along the other level
// axis.
struct Placement {
  Up up = Up::kY;
  // From one column to the next, and from one row to the next.
  std::array<double, 2> spacing = {};
  // Above the origin: the heights of the samples 0 and 65535.
  std::array<double, 2> height_range = {};
  // Of the first sample, or with `centered` of the map's middle.
  Position origin = {};
  bool centered = false;
  // The file's last row comes first.
  bool flip_rows = false;
  bool flip_diagonals = false;
};

HeightField ToHeightField(const Heightmap& map, const Placement& placement);

}  // namespace vorhalt::convert

#endif  // VORHALT_CLIENT_CLI_CONVERT_HEIGHTMAP_H_
