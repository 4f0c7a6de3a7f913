#include "client/cli/convert/gltf_accessors.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "client/cli/convert/model.h"
#include "vorhalt/limits.h"

namespace vorhalt::convert {
namespace {

// Where a run of elements lies in a buffer view, and how it is stored.
struct Elements {
  int view;
  std::size_t offset;
  std::size_t count;
  int width;
  int component_type;
  // Whole numbers then stand for 0 to 1, or for -1 to 1.
  bool normalized;
};

template <typename T>
absl::StatusOr<std::vector<double>> DecodeAs(const tinygltf::Model& file, const Elements& run) {
  absl::Status status = CheckGltfIndex("bufferViews", run.view, file.bufferViews.size());
  if (!status.ok()) return status;
  const tinygltf::BufferView& view = file.bufferViews[run.view];
  status = CheckGltfIndex("buffers", view.buffer, file.buffers.size());
  if (!status.ok()) return status;
  const std::vector<unsigned char>& buffer = file.buffers[view.buffer].data;
  if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset) {
    return Fault("bufferViews[", run.view, "] reaches past the ", buffer.size(),
                 " bytes of its buffer");
  }
  const std::size_t size = run.width * sizeof(T);
  const std::size_t stride = view.byteStride == 0 ? size : view.byteStride;
  const std::size_t needed = run.count == 0 ? 0 : (run.count - 1) * stride + size;
  if (run.offset > view.byteLength || needed > view.byteLength - run.offset) {
    return Fault("its ", run.count, " elements reach past the ", view.byteLength,
                 " bytes of bufferViews[", run.view, "]");
  }
  std::vector<double> numbers(run.count * run.width);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    T value;
    std::memcpy(
        &value,
        &buffer[view.byteOffset + run.offset + i / run.width * stride + i % run.width * sizeof(T)],
        sizeof(T));
    numbers[i] = value;
    if (std::is_integral_v<T> && run.normalized) {
      numbers[i] = std::max(numbers[i] / std::numeric_limits<T>::max(), -1.0);
    }
  }
  return numbers;
}

absl::StatusOr<std::vector<double>> Decode(const tinygltf::Model& file, const Elements& run) {
  if (run.count > kMaxVertices) {
    return Fault("it has ", run.count, " elements; the limit is ", kMaxVertices);
  }
  if (run.view == -1) return std::vector<double>(run.count * run.width);
  switch (run.component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return DecodeAs<std::int8_t>(file, run);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return DecodeAs<std::uint8_t>(file, run);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return DecodeAs<std::int16_t>(file, run);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return DecodeAs<std::uint16_t>(file, run);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return DecodeAs<std::uint32_t>(file, run);
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return DecodeAs<float>(file, run);
    default:
      return Fault("its componentType is ", run.component_type, ", which glTF does not have");
  }
}

absl::StatusOr<std::vector<double>> ReadAccessor(const tinygltf::Model& file,
                                                 const tinygltf::Accessor& accessor, int width) {
  if (const int actual = tinygltf::GetNumComponentsInType(accessor.type); actual != width) {
    return Fault("its elements have ", actual, " numbers; they need ", width);
  }
  // The extension would hold the data that the accessor lacks.
  if (accessor.bufferView == -1 && !accessor.sparse.isSparse) {
    return Fault("it has no bufferView; export the file without compression such as Draco");
  }
  absl::StatusOr<std::vector<double>> numbers =
      Decode(file, {accessor.bufferView, accessor.byteOffset, accessor.count, width,
                    accessor.componentType, accessor.normalized});
  if (!numbers.ok() || !accessor.sparse.isSparse) return numbers;

  // A sparse accessor replaces some of those elements.
  const auto& sparse = accessor.sparse;
  const auto count = static_cast<std::size_t>(sparse.count);
  const absl::StatusOr<std::vector<double>> places =
      Decode(file, {sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset),
                    count, 1, sparse.indices.componentType, false});
  if (!places.ok()) return places.status();
  const absl::StatusOr<std::vector<double>> values =
      Decode(file, {sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset),
                    count, width, accessor.componentType, accessor.normalized});
  if (!values.ok()) return values.status();
  for (std::size_t i = 0; i < count; ++i) {
    const double place = (*places)[i];
    if (!(place >= 0 && place < accessor.count)) {
      return Fault("a sparse index is ", place, "; it must be below ", accessor.count);
    }
    std::copy_n(&(*values)[i * width], width, &(*numbers)[static_cast<std::size_t>(place) * width]);
  }
  return numbers;
}

}  // namespace

absl::Status CheckGltfIndex(const char* list, int index, std::size_t size) {
  if (index >= 0 && std::cmp_less(index, size)) return absl::OkStatus();
  return Fault(list, "[", index, "] is used, but the file has ", size, " ", list);
}

absl::StatusOr<std::span<const double>> GltfAccessors::Get(int index, int width) {
  if (const auto known = read_.find({index, width}); known != read_.end()) return known->second;
  absl::Status status = CheckGltfIndex("accessors", index, file_.accessors.size());
  if (!status.ok()) return status;
  absl::StatusOr<std::vector<double>> numbers = ReadAccessor(file_, file_.accessors[index], width);
  if (!numbers.ok()) return Fault("accessors[", index, "]: ", numbers.status().message());
  return read_[{index, width}] = *std::move(numbers);
}

}  // namespace vorhalt::convert
