// Checks the obstacles of a world or a level.
#ifndef VORHALT_CHECK_OBSTACLES_H_
#define VORHALT_CHECK_OBSTACLES_H_

#include <optional>
#include <string_view>
#include <vector>

#include "vorhalt/obstacle.h"
#include "vorhalt/result.h"

namespace vorhalt::internal {

struct ObstacleRules {
  // The path of the list, for errors.
  std::string_view field = {};
  int max_count = 0;
  // Of all height fields together.
  int max_heights = 0;
  // Whether every z must be 0.
  bool planar = false;
  // Whether a height field may be a single row.
  bool single_rows = false;
};

// `up` is of unit length.
std::optional<Error> CheckObstacles(const std::vector<Obstacle>& obstacles, const Vec3& up,
                                    const ObstacleRules& rules);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHECK_OBSTACLES_H_
