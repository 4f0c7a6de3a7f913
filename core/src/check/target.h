// Checks a target.
#ifndef VORHALT_CHECK_TARGET_H_
#define VORHALT_CHECK_TARGET_H_

#include <string_view>
#include <vector>

#include "check/checker.h"
#include "collide/scene.h"
#include "vorhalt/shot.h"

namespace vorhalt::internal {

// Apart from what is inside its path. `has_path` stands for target.path, which a batch row keeps
// elsewhere.
void CheckTarget(const Target& target, bool has_path, const Scene& scene, Checker& check);

// For a target that starts at `start`. Fields are named under `field`.
void CheckPath(const TimedPath& path, const Vec3& start, std::string_view field, Checker& check);

void CheckAimPoints(const std::vector<Vec3>& points, std::string_view field, Checker& check);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHECK_TARGET_H_
