// The numbers that a glTF file keeps in its buffers.
#ifndef VORHALT_CLIENT_CLI_CONVERT_GLTF_ACCESSORS_H_
#define VORHALT_CLIENT_CLI_CONVERT_GLTF_ACCESSORS_H_

#include <absl/status/statusor.h>
#include <tiny_gltf.h>

#include <cstddef>
#include <map>
#include <span>
#include <utility>
#include <vector>

namespace vorhalt::convert {

// Refuses an index that is not within a list of the file, such as "nodes".
absl::Status CheckGltfIndex(const char* list, int index, std::size_t size);

// Reads each accessor once, however many primitives use it.
class GltfAccessors {
 public:
  explicit GltfAccessors(const tinygltf::Model& file) : file_(file) {}

  // All numbers of an accessor, which must have `width` for each element. They last as long as
  // this.
  absl::StatusOr<std::span<const double>> Get(int index, int width);

 private:
  const tinygltf::Model& file_;
  // By index and width.
  std::map<std::pair<int, int>, std::vector<double>> read_;
};

}  // namespace vorhalt::convert

#endif  // VORHALT_CLIENT_CLI_CONVERT_GLTF_ACCESSORS_H_
