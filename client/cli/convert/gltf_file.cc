#include "client/cli/convert/gltf_file.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <limits>
#include <nlohmann/json.hpp>
#include <string_view>
#include <utility>

#include "client/cli/convert/model.h"
#include "client/cli/files.h"

namespace vorhalt::convert {
namespace {

using Json = nlohmann::json;

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they are");

// A GLB file starts with five words: "glTF", its version, its length, the JSON's length and "JSON".
using GlbHeader = std::array<std::uint32_t, 5>;
constexpr int kGlbLength = 2;
constexpr int kGlbJsonLength = 3;

// Drops what applications attach. Returns false if the rest is too deep to follow by recursion.
bool DropExtras(Json& value, int depth = 0) {
  constexpr int kMaxDepth = 64;
  if (!value.is_structured()) return true;
  if (value.is_object()) value.erase("extras");
  return depth < kMaxDepth && std::all_of(value.begin(), value.end(), [&](Json& child) {
           return DropExtras(child, depth + 1);
         });
}

absl::Status CheckExtension(const std::string& name) {
  for (const char* harmless :
       {"KHR_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_", "KHR_lights_",
        "EXT_lights_", "KHR_mesh_quantization", "EXT_mesh_gpu_instancing"}) {
    if (name.starts_with(harmless)) return absl::OkStatus();
  }
  const bool draco = absl::StrContains(name, "draco");
  if (draco || absl::StrContains(name, "meshopt")) {
    return Fault("its meshes are compressed with ", draco ? "Draco" : "meshopt",
                 "; export it without compression");
  }
  return Fault("it requires the extension ", Excerpt(name), "; export it without");
}

// The library would take a member of the wrong type for one that is not there. This checks the
// indices and sizes at any depth of the member `key`, and CheckNode the transforms.
absl::Status CheckWholeNumbers(const Json& value, const std::string& key, const std::string& path) {
  if (key == "extensions") return absl::OkStatus();
  if (value.is_structured()) {
    for (const auto& item : value.items()) {
      absl::Status status =
          value.is_array()
              ? CheckWholeNumbers(item.value(), key, absl::StrCat(path, "[", item.key(), "]"))
              : CheckWholeNumbers(item.value(), item.key(),
                                  absl::StrCat(path, path.empty() ? "" : ".", item.key()));
      if (!status.ok()) return status;
    }
    return absl::OkStatus();
  }
  constexpr std::string_view kKeys[] = {
      "scene", "nodes",      "children", "mesh",       "mode",       "indices",   "POSITION",
      "count", "bufferView", "buffer",   "byteOffset", "byteLength", "byteStride"};
  constexpr unsigned kMost = std::numeric_limits<int>::max();
  const unsigned least = key == "byteLength" ? 1 : 0;
  if (std::ranges::count(kKeys, key) == 0 ||
      (value.is_number_unsigned() && value >= least && value <= kMost)) {
    return absl::OkStatus();
  }
  return Fault(Excerpt(path), " is ", Excerpt(value.dump()), "; it must be a whole number from ",
               least, " to ", kMost);
}

absl::Status CheckNode(const Json& node, std::size_t index) {
  for (const auto& [key, size] :
       {std::pair("matrix", 16U), {"translation", 3U}, {"rotation", 4U}, {"scale", 3U}}) {
    if (!node.contains(key)) continue;
    const Json& list = node[key];
    if (!list.is_array() || list.size() != size ||
        !std::all_of(list.begin(), list.end(), std::mem_fn(&Json::is_number))) {
      return Fault("nodes[", index, "].", key, " is ", Excerpt(list.dump()), "; it must be ", size,
                   " numbers");
    }
  }
  return absl::OkStatus();
}

// Keeps what shapes the scene. The library then opens no texture, and trips over no material.
absl::StatusOr<std::string> GeometryOnly(absl::string_view text) try {
  Json file = Json::parse(text.begin(), text.end());
  const std::string version = file.value("asset", Json::object()).value("version", "missing");
  if (!version.starts_with("2.")) {
    return Fault("asset.version is ", Excerpt(version), "; it must be glTF 2");
  }
  for (const Json& name : file["extensionsRequired"]) {
    if (absl::Status status = CheckExtension(name.get<std::string>()); !status.ok()) return status;
  }
  Json kept;
  for (const char* key :
       {"asset", "scene", "scenes", "nodes", "meshes", "accessors", "bufferViews", "buffers"}) {
    if (file.contains(key)) kept[key] = std::move(file[key]);
  }
  if (!DropExtras(kept)) return Fault("its JSON is nested too deeply");
  if (absl::Status status = CheckWholeNumbers(kept, "", ""); !status.ok()) return status;
  std::size_t index = 0;
  for (const Json& node : kept["nodes"]) {
    if (absl::Status status = CheckNode(node, index++); !status.ok()) return status;
  }
  for (Json& buffer : kept["buffers"]) {
    // The library would read a "+" in a file's name as a space.
    if (const std::string uri = buffer.value("uri", "data:"); !uri.starts_with("data:")) {
      buffer["uri"] = absl::StrReplaceAll(uri, {{"+", "%2B"}});
    }
  }
  return kept.dump();
} catch (const Json::exception& error) {
  // It starts with a tag such as "[json.exception.parse_error.101] ".
  const absl::string_view message = error.what();
  return Fault("its JSON is damaged or cut short: ",
               Excerpt(message.substr(message.find(' ') + 1)));
}

// Puts GeometryOnly in the place of a GLB file's JSON.
absl::Status KeepGeometry(std::string& glb) {
  GlbHeader header = {};
  std::memcpy(header.data(), glb.data(), std::min(sizeof(header), glb.size()));
  const std::size_t length =
      std::max<std::size_t>(header[kGlbLength], sizeof(header) + header[kGlbJsonLength]);
  if (glb.size() < length) {
    return Fault("it is cut short: it has ", glb.size(), " of ", length, " bytes");
  }
  absl::StatusOr<std::string> json =
      GeometryOnly(absl::string_view(glb).substr(sizeof(header), header[kGlbJsonLength]));
  if (!json.ok()) return json.status();
  json->resize((json->size() + 3) / 4 * 4, ' ');
  glb.resize(length);
  glb.replace(sizeof(header), header[kGlbJsonLength], *json);
  header[kGlbLength] = glb.size();
  header[kGlbJsonLength] = json->size();
  std::memcpy(glb.data(), header.data(), sizeof(header));
  // The library's own check of the binary chunk is off by this header of the chunk.
  glb.append(8, '\0');
  return absl::OkStatus();
}

// The library's only way to the disk.
struct BufferFolder {
  absl::StatusOr<std::string> Read(const std::string& name) const {
    std::error_code error;
    const std::filesystem::path file = std::filesystem::weakly_canonical(path / name, error);
    const std::filesystem::path within = file.lexically_relative(path);
    if (!error && (within.empty() || *within.begin() == "..")) {
      return Fault("its buffer '", Excerpt(name), "' lies outside its folder, and is not opened");
    }
    if (error || !std::filesystem::is_regular_file(file, error)) {
      return Fault("its buffer '", Excerpt(name),
                   "' is missing; put that file beside it, or export a GLB");
    }
    return cli::ReadBytes(file.string());
  }

  tinygltf::FsCallbacks Callbacks() {
    tinygltf::FsCallbacks callbacks = {};
    // Told that a file is not there, the library would look in the working directory.
    callbacks.FileExists = [](const std::string&, void*) { return true; };
    callbacks.ExpandFilePath = [](const std::string& name, void*) { return name; };
    callbacks.ReadWholeFile = [](std::vector<unsigned char>* out, std::string*,
                                 const std::string& name, void* data) {
      BufferFolder& folder = *static_cast<BufferFolder*>(data);
      const absl::StatusOr<std::string> bytes = folder.Read(name);
      if (bytes.ok()) out->assign(bytes->begin(), bytes->end());
      folder.status = bytes.status();
      return bytes.ok();
    };
    callbacks.user_data = this;
    return callbacks;
  }

  // Without symbolic links.
  std::filesystem::path path;
  absl::Status status = {};
};

}  // namespace

absl::StatusOr<tinygltf::Model> LoadGltf(const std::string& path) {
  absl::StatusOr<std::string> bytes = cli::ReadBytes(path);
  if (!bytes.ok()) return bytes.status();
  std::error_code ignored;  // The file has just been read from that folder.
  BufferFolder folder = {
      std::filesystem::canonical(std::filesystem::absolute(path).parent_path(), ignored)};
  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks(folder.Callbacks());
  tinygltf::Model model;
  std::string error;
  std::string warning;
  bool loaded = false;
  if (bytes->starts_with("glTF")) {
    if (absl::Status status = KeepGeometry(*bytes); !status.ok()) return status;
    loaded = loader.LoadBinaryFromMemory(&model, &error, &warning,
                                         reinterpret_cast<const unsigned char*>(bytes->data()),
                                         bytes->size());
  } else if (absl::EndsWithIgnoreCase(path, ".glb")) {
    return Fault("it is no GLB file, which would start with 'glTF'");
  } else {
    const absl::StatusOr<std::string> json = GeometryOnly(*bytes);
    if (!json.ok()) return json.status();
    loaded = loader.LoadASCIIFromString(&model, &error, &warning, json->data(), json->size(), "");
  }
  if (!folder.status.ok()) return folder.status;
  // The library leaves out a damaged primitive, and says so only in `error`.
  if (loaded && error.empty()) return model;
  return Fault("it is damaged or cut short: ",
               Excerpt(absl::StrReplaceAll(absl::StripAsciiWhitespace(error), {{"\n", " "}})));
}

}  // namespace vorhalt::convert
