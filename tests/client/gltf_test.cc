// `vorhalt level` on glTF and GLB files.
#include <absl/strings/escaping.h>

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/client/in_folder.h"

namespace vorhalt::test {
namespace {

using testing::ElementsAre;

class GltfTest : public InFolder {
 protected:
  void SetUp() override {
    InFolder::SetUp();
    Save("a+ b.bin", buffer_);
  }

  // One triangle of a square's four vertices, changed by a JSON merge patch.
  static std::string Gltf(const std::string& patch = "{}") {
    nlohmann::json file = nlohmann::json::parse(R"({
      "asset": {"version": "2.0"},
      "scenes": [{"nodes": [0]}],
      "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
      "materials": [{}],
      "images": [{"uri": "absent.png"}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                    {"bufferView": 1, "componentType": 5123, "count": 3, "type": "SCALAR"}],
      "bufferViews": [{"buffer": 0, "byteLength": 64, "byteStride": 16},
                      {"buffer": 0, "byteOffset": 64, "byteLength": 8}],
      "buffers": [{"uri": "a+%20b.bin", "byteLength": 72}]})");
    file.merge_patch(nlohmann::json::parse(patch));
    return file.dump(1);
  }

  static std::string WithUri(const std::string& uri) {
    return Gltf(R"({"buffers": [{"byteLength": 72, "uri": ")" + uri + "\"}]}");
  }

  std::string Glb() const {
    std::string json = Gltf(R"({"buffers": [{"byteLength": 72}]})");
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto size = static_cast<std::uint32_t>(json.size());
    return "glTF" + BytesOf<std::uint32_t>({2, 28 + size + 72, size}) + "JSON" + json +
           BytesOf<std::uint32_t>({72, 0x004E4942}) + buffer_;
  }

  const std::string indices_ = BytesOf<std::uint16_t>({1, 2, 3, 0});
  const std::string buffer_ =
      BytesOf<float>({0, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0, 9, 1, 1, 0, 9}) + indices_;
};

TEST_F(GltfTest, EveryContainerGivesTheSameBytes) {
  EXPECT_THAT(Convert("a.gltf", Gltf()).meshes.at(0).vertices,
              ElementsAre(1, 0, 0, 0, 1, 0, 1, 1, 0));
  const std::string clean = ReadFile("out.level");
  for (const auto& [name, bytes] : std::vector<std::pair<std::string, std::string>>{
           {"b.GLB", Glb()},
           {"c.gltf", "\xEF\xBB\xBF" + Gltf()},
           {"d.gltf",
            WithUri("data:application/octet-stream;base64," + absl::Base64Escape(buffer_))},
           {"e.gltf", Gltf(R"({"extensionsRequired": ["KHR_texture_basisu"]})")},
           {"f.obj", "v 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\n"}}) {
    Convert(name, bytes);
    EXPECT_EQ(ReadFile("out.level"), clean) << name;
  }
}

TEST_F(GltfTest, PlacesEachNodeByItsParents) {
  // The child doubles x, makes a quarter turn about Z, and rises by 5. Its parent swaps Y and Z.
  const Level level = Convert("a.gltf", Gltf(R"({"scene": 1,
      "scenes": [{"nodes": [0]}, {"nodes": [2]}],
      "nodes": [{"mesh": 0},
        {"mesh": 0, "name": "child", "scale": [2, 1, 1], "translation": [0, 5, 0],
         "rotation": [0, 0, 0.7071068, 0.7071068]},
        {"mesh": 0, "children": [1], "matrix": [1,0,0,0, 0,0,1,0, 0,1,0,0, 10,0,0,1]}]})"));
  ASSERT_EQ(level.meshes.size(), 2);
  EXPECT_THAT(level.meshes[0].vertices, ElementsAre(11, 0, 0, 10, 0, 1, 11, 0, 1));
  EXPECT_THAT(level.meshes[1].vertices, ElementsAre(10, 0, 7, 9, 0, 5, 9, 0, 7));
  EXPECT_THAT(Type("level a.gltf --list").out, testing::ContainsRegex("node 2\n  1 .*child\n"));
}

TEST_F(GltfTest, ReadsStripsAndFansAndSkipsLines) {
  const Level level = Convert("a.gltf", Gltf(R"({"meshes": [{"primitives": [
      {"attributes": {"POSITION": 0}, "mode": 5}, {"attributes": {"POSITION": 0}, "mode": 1},
      {"attributes": {"POSITION": 0}, "mode": 0}, {"attributes": {"POSITION": 0}, "mode": 6}]}]})"));
  EXPECT_THAT(level.meshes.at(0).triangles, ElementsAre(0, 1, 2, 1, 2, 3, 0, 1, 2, 0, 2, 3));
}

TEST_F(GltfTest, ReadsInstancesAndSparseAndQuantizedAccessors) {
  const Level instanced = Convert("a.gltf", Gltf(R"({"nodes": [{"mesh": 0, "scale": [2, 2, 2],
      "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}}]})"));
  EXPECT_EQ(instanced.meshes.at(0).triangles.size(), 12);
  EXPECT_THAT(Type("level out.level").out, testing::HasSubstr("0,0,0 to 4,4,0"));

  // Zeros, but for vertex 1, which is the bytes 1, 0, 2 over 255.
  const Level sparse = Convert("a.gltf", Gltf(R"({"accessors": [
      {"componentType": 5121, "normalized": true, "count": 4, "type": "VEC3", "sparse": {"count": 1,
       "indices": {"bufferView": 1, "componentType": 5123}, "values": {"bufferView": 1}}},
      {"bufferView": 1, "componentType": 5123, "count": 3, "type": "SCALAR"}]})"),
                               "--scale 255");
  EXPECT_THAT(sparse.meshes.at(0).vertices, ElementsAre(1, 0, 2, 0, 0, 0));
}

TEST_F(GltfTest, OpensNothingOutsideItsFolder) {
  std::filesystem::create_directory("in");
  std::filesystem::create_symlink("../a+ b.bin", "in/link.bin");
  ExpectDamaged("in/a.gltf", Gltf(), "its buffer 'a+ b.bin' is missing");
  for (const std::string& uri : std::vector<std::string>{
           "../a+ b.bin", "%2E%2E/a+ b.bin", "link.bin", std::filesystem::absolute("a+ b.bin")}) {
    ExpectDamaged("in/a.gltf", WithUri(uri), "lies outside its folder");
  }
  Save("in/b.bin", buffer_);
  EXPECT_EQ(Convert("a.gltf", WithUri("in/b.bin")).meshes.size(), 1);
}

TEST_F(GltfTest, NamesTheDamage) {
  for (const auto& [patch, error] : std::vector<std::pair<std::string, std::string>>{
           {R"({"extensionsRequired": ["KHR_draco_mesh_compression"]})", "compressed with Draco"},
           {R"({"extensionsRequired": ["ACME_shapes"]})", "requires the extension ACME_shapes"},
           {R"({"asset": {"version": "1.0"}})", "asset.version is 1.0"},
           {R"({"nodes": [{"mesh": 7}]})", "meshes[7] is used, but the file has 1 meshes"},
           {R"({"nodes": [{"children": [0]}]})", "nodes[0] has two parents"},
           {R"({"nodes": [{"children": [null]}]})", "nodes[0].children[0] is null"},
           {R"({"buffers": [{"byteLength": 0}]})", "buffers[0].byteLength is 0"},
           {R"({"nodes": [{"children": [3]}]})", "nodes[3] is used"},
           {R"({"nodes": [{"mesh": 0, "scale": [null, 1, 1]}]})", "nodes[0].scale is [null,1,1]"},
           {R"({"nodes": [{"mesh": 0, "rotation": [0, 0, 0, 0]}]})", "no finite place"},
           {R"({"meshes": [{"primitives": [{"indices": 1}]}]})", "'attributes'"},
           {R"({"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})", "multiple of 3"},
           {R"({"bufferViews": [{"buffer": 0, "byteLength": 40}, {"buffer": 0, "byteLength": 8}]})",
            "accessors[0]: its 4 elements reach past the 40 bytes"},
           {R"({"bufferViews": [{"buffer": 0, "byteLength": 80}, {"buffer": 0, "byteLength": 8}]})",
            "bufferViews[0] reaches past the 72 bytes"}}) {
    ExpectDamaged("a.gltf", Gltf(patch), error);
  }
  ExpectDamaged("a.gltf", Gltf().substr(0, 99), "a.gltf: its JSON is damaged or cut short");
  const std::string glb = Glb();
  for (std::size_t size = 4; size < glb.size(); size += 13) {
    ExpectDamaged("a.glb", glb.substr(0, size), "it is cut short");
  }
  Save("a+ b.bin", buffer_.substr(0, 50));
  ExpectDamaged("a.gltf", Gltf(), "File size mismatch");
  Save("a+ b.bin", buffer_.substr(0, 64) + BytesOf<std::uint16_t>({1, 2, 4, 0}));
  ExpectDamaged("a.gltf", Gltf(), "has the index 4, but there are 4 vertices");
  Save("a+ b.bin", BytesOf(std::vector<float>(16, NAN)) + indices_);
  ExpectDamaged("a.gltf", Gltf(), "vertex 1 of accessors[0] is nan");
}

}  // namespace
}  // namespace vorhalt::test
