#include "client/cli/convert/gltf.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "client/cli/convert/gltf_accessors.h"
#include "client/cli/convert/gltf_file.h"

namespace vorhalt::convert {
namespace {

using Numbers = std::span<const double>;

// An affine map, as the images of the three axes and of the origin.
struct Transform {
  std::array<Position, 4> columns = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};

  // `weight` is 1 for a point and 0 for a direction.
  Position Apply(const Position& p, double weight = 1) const {
    Position image;
    for (int i = 0; i < 3; ++i) {
      image[i] = columns[0][i] * p[0] + columns[1][i] * p[1] + columns[2][i] * p[2] +
                 columns[3][i] * weight;
    }
    return image;
  }

  Transform After(const Transform& inner) const {
    Transform both;
    for (int i = 0; i < 4; ++i) both.columns[i] = Apply(inner.columns[i], i == 3 ? 1 : 0);
    return both;
  }
};

// Scales, then turns by the quaternion x, y, z, w, then moves. Each may be empty.
Transform Compose(Numbers translation, Numbers rotation, Numbers scale) {
  Transform result;
  if (!rotation.empty()) {
    const double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    const double k = 2 / (x * x + y * y + z * z + w * w);
    result.columns[0] = {1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)};
    result.columns[1] = {k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w)};
    result.columns[2] = {k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y)};
  }
  for (std::size_t i = 0; i < scale.size(); ++i) {
    for (double& entry : result.columns[i]) entry *= scale[i];
  }
  std::ranges::copy(translation, result.columns[3].begin());
  return result;
}

Transform TransformOf(const tinygltf::Node& node) {
  if (node.matrix.empty()) return Compose(node.translation, node.rotation, node.scale);
  Transform result;
  for (int i = 0; i < 4; ++i) std::copy_n(&node.matrix[4 * i], 3, result.columns[i].begin());
  return result;
}

// Which of a primitive's vertices, in their order, is this corner of this triangle.
std::size_t CornerOf(int mode, std::size_t triangle, int corner) {
  if (mode == TINYGLTF_MODE_TRIANGLES) return 3 * triangle + corner;
  return mode == TINYGLTF_MODE_TRIANGLE_FAN && corner == 0 ? 0 : triangle + corner;
}

class SceneReader {
 public:
  explicit SceneReader(const tinygltf::Model& file) : file_(file), accessors_(file) {}

  absl::StatusOr<Model> Read(const OnProgress& progress) && {
    const absl::StatusOr<std::vector<int>> roots = Roots();
    if (!roots.ok()) return roots.status();
    // The nodes that are still to come, last first, each with its parent's transform.
    std::vector<std::pair<int, Transform>> stack;
    const auto push = [&](const std::vector<int>& nodes, const Transform& parent) {
      for (std::size_t i = nodes.size(); i-- > 0;) stack.emplace_back(nodes[i], parent);
    };
    push(*roots, {});
    std::vector<bool> seen(file_.nodes.size());
    for (double done = 0; !stack.empty(); ++done) {
      const auto [index, parent] = stack.back();
      stack.pop_back();
      absl::Status status = CheckGltfIndex("nodes", index, file_.nodes.size());
      if (!status.ok()) return status;
      if (seen[index]) return Fault("nodes[", index, "] has two parents, or is its own ancestor");
      seen[index] = true;
      progress(done / seen.size());
      const tinygltf::Node& node = file_.nodes[index];
      const Transform transform = parent.After(TransformOf(node));
      const std::string name = node.name.empty() ? absl::StrCat("node ", index) : node.name;
      if (node.mesh != -1) status = AddNode(node, name, transform);
      if (!status.ok()) return Fault("in '", Excerpt(name), "', ", status.message());
      push(node.children, transform);
    }
    if (deforms_) model_.warnings.emplace_back("its skins and morph targets are not applied");
    return std::move(model_);
  }

 private:
  absl::StatusOr<std::vector<int>> Roots() const {
    if (file_.scenes.empty()) return Fault("it has no scene");
    const int scene = std::max(file_.defaultScene, 0);
    absl::Status status = CheckGltfIndex("scenes", scene, file_.scenes.size());
    if (!status.ok()) return status;
    return file_.scenes[scene].nodes;
  }

  // Where a node shows its mesh, in its own frame: once, or as EXT_mesh_gpu_instancing says.
  absl::StatusOr<std::vector<Transform>> Instances(const tinygltf::Node& node) {
    const auto extension = node.extensions.find("EXT_mesh_gpu_instancing");
    if (extension == node.extensions.end() || !extension->second.Has("attributes")) {
      return std::vector<Transform>(1);
    }
    const tinygltf::Value& attributes = extension->second.Get("attributes");
    constexpr const char* kNames[] = {"TRANSLATION", "ROTATION", "SCALE"};
    constexpr int kWidths[] = {3, 4, 3};
    std::array<Numbers, 3> columns;
    std::optional<std::size_t> count;
    for (int i = 0; i < 3; ++i) {
      if (!attributes.Has(kNames[i])) continue;
      const auto numbers = accessors_.Get(attributes.Get(kNames[i]).GetNumberAsInt(), kWidths[i]);
      if (!numbers.ok()) return numbers.status();
      columns[i] = *numbers;
      const std::size_t size = numbers->size() / kWidths[i];
      if (count.value_or(size) != size) {
        return Fault("the instances have ", size, " of ", kNames[i], "; they need ", *count);
      }
      count = size;
    }
    std::vector<Transform> instances(count.value_or(1));
    for (std::size_t n = 0; n < instances.size(); ++n) {
      const auto row = [&](int i) {
        return columns[i].empty() ? Numbers() : columns[i].subspan(n * kWidths[i], kWidths[i]);
      };
      instances[n] = Compose(row(0), row(1), row(2));
    }
    return instances;
  }

  absl::Status AddNode(const tinygltf::Node& node, const std::string& name,
                       const Transform& transform) {
    absl::Status status = CheckGltfIndex("meshes", node.mesh, file_.meshes.size());
    if (!status.ok()) return status;
    const tinygltf::Mesh& mesh = file_.meshes[node.mesh];
    const auto has_weight = [](const std::vector<double>& weights) {
      return std::ranges::any_of(weights, [](double weight) { return weight != 0; });
    };
    deforms_ |= node.skin != -1 || has_weight(node.weights) || has_weight(mesh.weights);
    const absl::StatusOr<std::vector<Transform>> instances = Instances(node);
    if (!instances.ok()) return instances.status();
    Part part = {name};
    for (const Transform& instance : *instances) {
      for (const tinygltf::Primitive& primitive : mesh.primitives) {
        status = AddPrimitive(primitive, transform.After(instance), part);
        if (!status.ok()) return status;
      }
    }
    if (!part.corners.empty()) model_.parts.push_back(std::move(part));
    return status;
  }

  absl::Status AddPrimitive(const tinygltf::Primitive& primitive, const Transform& transform,
                            Part& part) {
    const int mode = primitive.mode;
    if (mode < TINYGLTF_MODE_POINTS || mode > TINYGLTF_MODE_TRIANGLE_FAN) {
      return Fault("a primitive's mode is ", mode, "; it must be from 0 to 6");
    }
    const auto attribute = primitive.attributes.find("POSITION");
    if (mode < TINYGLTF_MODE_TRIANGLES || attribute == primitive.attributes.end()) {
      return absl::OkStatus();
    }
    const absl::StatusOr<Numbers> positions = accessors_.Get(attribute->second, 3);
    if (!positions.ok()) return positions.status();
    const bool indexed = primitive.indices != -1;
    const absl::StatusOr<Numbers> indices =
        indexed ? accessors_.Get(primitive.indices, 1) : Numbers();
    if (!indices.ok()) return indices.status();

    const std::size_t vertices = positions->size() / 3;
    const std::size_t count = indexed ? indices->size() : vertices;
    if (mode == TINYGLTF_MODE_TRIANGLES && count % 3 != 0) {
      return Fault("a list of triangles has ", count, " corners; it needs a multiple of 3");
    }
    const std::size_t triangles =
        mode == TINYGLTF_MODE_TRIANGLES ? count / 3 : std::max<std::size_t>(count, 2) - 2;
    triangles_ += triangles;
    absl::Status status = CheckCounts(model_.parts.size() + 1, triangles_);
    if (!status.ok()) return status;
    for (std::size_t i = 0; i < 3 * triangles; ++i) {
      const std::size_t place = CornerOf(mode, i / 3, i % 3);
      const double index = indexed ? (*indices)[place] : place;
      if (!(index >= 0 && index < vertices)) {
        return Fault("accessors[", primitive.indices, "] has the index ", NumberText(index),
                     ", but there are ", vertices, " vertices");
      }
      const Numbers p = positions->subspan(3 * static_cast<std::size_t>(index), 3);
      const Position corner = transform.Apply({p[0], p[1], p[2]});
      if (!std::isfinite(corner[0] + corner[1] + corner[2])) {
        if (std::isfinite(p[0] + p[1] + p[2])) {
          return Fault("the transform gives no finite place; a rotation may be all zeros");
        }
        return Fault("vertex ", NumberText(index), " of accessors[", attribute->second, "] is ",
                     p[0], ",", p[1], ",", p[2], "; it must be finite");
      }
      part.corners.push_back(corner);
    }
    return status;
  }

  const tinygltf::Model& file_;
  GltfAccessors accessors_;
  Model model_;
  std::size_t triangles_ = 0;
  bool deforms_ = false;
};

}  // namespace

absl::StatusOr<Model> ReadGltf(const std::string& path, const OnProgress& progress) {
  const absl::StatusOr<tinygltf::Model> file = LoadGltf(path);
  if (!file.ok()) return file.status();
  return SceneReader(*file).Read(progress);
}

}  // namespace vorhalt::convert
