// Reads the triangles of a glTF or GLB scene.
#ifndef VORHALT_CLIENT_CLI_CONVERT_GLTF_H_
#define VORHALT_CLIENT_CLI_CONVERT_GLTF_H_

#include <absl/status/statusor.h>

#include <string>

#include "client/cli/convert/model.h"

namespace vorhalt::convert {

// A part for each node of the default scene that has triangles, placed by its own transform and its
// parents'. A node comes before its children. Lines and points are left out.
absl::StatusOr<Model> ReadGltf(const std::string& path, const OnProgress& progress);

}  // namespace vorhalt::convert

#endif  // VORHALT_CLIENT_CLI_CONVERT_GLTF_H_
