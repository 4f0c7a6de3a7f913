// Loads the geometry of a glTF or GLB file, through TinyGLTF.
#ifndef VORHALT_CLIENT_CLI_CONVERT_GLTF_FILE_H_
#define VORHALT_CLIENT_CLI_CONVERT_GLTF_FILE_H_

#include <absl/status/statusor.h>
#include <tiny_gltf.h>

#include <string>

namespace vorhalt::convert {

// Besides `path` it opens only the buffers that the file names, and only in or below its folder.
// The transforms of the nodes have their right sizes, but no index is checked.
absl::StatusOr<tinygltf::Model> LoadGltf(const std::string& path);

}  // namespace vorhalt::convert

#endif  // VORHALT_CLIENT_CLI_CONVERT_GLTF_FILE_H_
