// `vorhalt level` on OBJ files, and what it does for every format.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <cmath>
#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include "proto/wire/level_file.h"
#include "tests/client/in_folder.h"

namespace vorhalt::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using ObjTest = InFolder;

const std::string kCorners = "v 1 2 3\nv 4 5 6\nv 7 8 10\n";
const std::string kTriangle = kCorners + "f 1 2 3\n";

TEST_F(ObjTest, MakesAMeshOfEachObjectAndGroup) {
  Save("a.obj", kCorners + "v 0 0 0\no empty\no door\nf 4 1 2\ng kn\x1b[2Job\nf 1 2 3 4\n");
  const Transcript result = Type("level a.obj -o a.level --list");
  const std::string data = ReadFile("a.level");
  const std::string summary = absl::StrCat(
      "Level\n  id         ", wire::LevelIdOf(data), "\n  bytes      ", data.size(),
      "\n  meshes     2\n  triangles  3\n  vertices   7\n  bounds     0,0,0 to 7,8,10\n");
  EXPECT_EQ(result.out, summary +
                            "\nMeshes\n  mesh  triangles  bounds           name\n"
                            "  0     1          0,0,0 to 4,5,6   door\n"
                            "  1     2          0,0,0 to 7,8,10  door/kn\\x1b[2Job\n");
  EXPECT_EQ(result.errors, "");
  EXPECT_EQ(Type("level a.level").out, summary);
}

TEST_F(ObjTest, ReadsFilesAsTheyAreSaved) {
  const Level level = Convert("a.obj", kTriangle);
  EXPECT_THAT(level.meshes.at(0).vertices, ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 10));
  EXPECT_THAT(level.meshes.at(0).triangles, ElementsAre(0, 1, 2));
  const std::string clean = ReadFile("out.level");
  for (const std::string& text : std::vector<std::string>{
           absl::StrReplaceAll(kTriangle, {{"\n", "\r\n"}}),
           absl::StrReplaceAll(kTriangle, {{" ", " \t"}, {"\n", " # note\n\n  "}}),
           "\xEF\xBB\xBF" + kTriangle,
           "# C:\\maps\\\nmtllib absent.mtl\nusemtl stone\n" + kTriangle + "l 1 2\np 3\n",
           kCorners + "f -3 -2 -1\nv 9 9 9\n",
           kCorners + "vt 0 0\nvn nan nan nan\nf 1/1/1 2//1 3/1\n",
           kCorners + "f 1 2 \\\n 3\n",
           "f 1 2 3\n" + kCorners,
           "v +1 2. 3e0 1 0 0\nv 4 5 6 1\nv 7 8 .1E2\nf 1 2 3\n",
       }) {
    Convert("B.OBJ", text);
    EXPECT_EQ(ReadFile("out.level"), clean) << text;
  }
}

TEST_F(ObjTest, CoversAConcaveFaceAndNoMore) {
  // A dart whose shorter diagonal lies outside, a U, and a square led around a hole.
  using Outline = std::vector<std::pair<int, int>>;
  for (const auto& [outline, area] : std::vector<std::pair<Outline, double>>{
           {{{0, 0}, {9, 1}, {0, 2}, {1, 1}}, 8},
           {{{0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}}, 7},
           {{{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}, 8}}) {
    const int count = outline.size();
    for (int start = 0; start < 2 * count; ++start) {
      std::string text;
      std::string face = "f";
      for (int i = 0; i < count; ++i) {
        absl::StrAppend(&text, "v ", outline[i].first, " 5 ", outline[i].second, "\n");
        absl::StrAppend(&face, " ", 1 + (start + (start < count ? i : -i)) % count);
      }
      const Mesh mesh = Convert("a.obj", absl::StrCat(text, face, "\n")).meshes.at(0);
      double sum = 0;
      for (std::size_t i = 0; i < mesh.triangles.size(); i += 3) {
        const auto edge = [&](int corner, int axis) {
          return mesh.vertices[3 * mesh.triangles[i + corner] + axis] -
                 mesh.vertices[3 * mesh.triangles[i] + axis];
        };
        sum += std::abs(edge(1, 0) * edge(2, 2) - edge(2, 0) * edge(1, 2)) / 2;
      }
      EXPECT_EQ(sum, area) << face;
    }
  }
}

TEST_F(ObjTest, TurnsMirrorsAndScales) {
  const auto first_vertex = [](const std::string& flags) {
    std::vector<float> vertices = Convert("a.obj", kTriangle, flags).meshes.at(0).vertices;
    vertices.resize(3);
    return vertices;
  };
  EXPECT_THAT(first_vertex("--mirror x"), ElementsAre(-1, 2, 3));
  EXPECT_THAT(first_vertex("--up z"), ElementsAre(1, -3, 2));
  EXPECT_THAT(first_vertex("--file-up Z"), ElementsAre(1, 3, -2));
  EXPECT_THAT(first_vertex("--file_up z --up z --scale 1/2"), ElementsAre(0.5, 1, 1.5));
  EXPECT_THAT(first_vertex("--up z --mirror y --scale 100"), ElementsAre(100, 300, 200));
}

TEST_F(ObjTest, AFarModelKeepsItsDetailAndItsSeams) {
  const Level level = Convert("a.obj",
                              "v 5000000.01 0 0\nv 5000001.01 0 0\nv 5000000 1 0\nv 5000009 1 0\n"
                              "o a\nf 2 1 3\no b\nf 2 3 4\n");
  ASSERT_EQ(level.meshes.size(), 2);
  EXPECT_NEAR(level.meshes[0].origin.x + level.meshes[0].vertices[0], 5000001.01, 1e-6);
  EXPECT_EQ(level.meshes[0].origin, level.meshes[1].origin);
  EXPECT_EQ(level.meshes[0].vertices[0], level.meshes[1].vertices[0]);
}

TEST_F(ObjTest, NamesTheDamage) {
  ExpectDamaged("a.obj", "v 1 nan 3\n" + kTriangle, "a.obj: line 1: a coordinate is 'nan'");
  ExpectDamaged("a.obj", "v 1,5 2 3\n" + kTriangle, "line 1: a coordinate is '1,5'");
  ExpectDamaged("a.obj", kTriangle + "v 1 2", "2 coordinates; it needs 3 (the file may be cut");
  ExpectDamaged("a.obj", kCorners + "f 1 2", "line 4: a face has 2 corners");
  ExpectDamaged("a.obj", kCorners + "f 1 2 4\n", "line 4: a face uses vertex 4, but there are 3");
  ExpectDamaged("a.obj", kCorners + "f 1 2 -4\n", "vertex -4, but there are 3 before it");
  ExpectDamaged("a.obj", kCorners + "f 0 1 2\n", "a corner is '0'");
  ExpectDamaged("a.obj", kCorners + "f 1 2 4294967299\n", "a corner is '4294967299'");
  ExpectDamaged("a.obj", kCorners + "l 1 2\n", "it holds no triangles");
  ExpectDamaged("a.obj", "v 1e30 0 0\n" + kTriangle, "level.meshes[0].vertices[0]");
  ExpectDamaged("a.fbx", kTriangle, "must end in .obj");
  ExpectDamaged("a.level", kTriangle, "a.level is damaged");
  ExpectDamaged("a.level", "", "a.level is empty");
  ExpectRefused("level absent.obj", "vorhalt: cannot read 'absent.obj'");
  Save("a.obj", kCorners + "f 1 2 3");
  EXPECT_THAT(Type("level a.obj").errors, HasSubstr("warning: a.obj: its last line has no"));
}

TEST_F(ObjTest, RefusesFlagsThatCannotApply) {
  ExpectRefused("level", "level needs a file");
  ExpectRefused("level a.obj -o", "--output needs a value");
  ExpectRefused("level a.obj -o a.obj", "it must be FILE.level");
  ExpectRefused("level a.obj --scale 0", "--scale is '0'; it must be a number above 0");
  ExpectRefused("level a.obj --up x", "--up is 'x'; it must be y or z");
  ExpectRefused("level a.obj --size 1,1", "--size applies only to a heightmap");
  ExpectRefused("level a.level --scale 2", "--scale applies only to an OBJ or glTF file");
  ExpectRefused("level a.obj --scal 2", "did you mean --scale?");
}

TEST_F(ObjTest, ReplacesTheOutputWholeOrNotAtAll) {
  Save("out.level", "old");
  std::filesystem::create_hard_link("out.level", "reader");
  Convert("a.obj", kTriangle);
  EXPECT_EQ(ReadFile("reader"), "old");
  std::filesystem::create_directory("folder.level");
  ExpectRefused("level a.obj -o folder.level", "cannot write 'folder.level'");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator("."), {}), 4);
}

TEST_F(ObjTest, ShowsProgressOnATerminalAndWipesIt) {
  Save("a.obj", std::string(8192 - kTriangle.size(), '\n') + kTriangle);
  std::istringstream in;
  std::ostringstream out, errors;
  EXPECT_EQ(cli::Run({"level", "a.obj"}, {}, in, out, errors, /*errors_are_terminal=*/true), 0);
  EXPECT_THAT(errors.str(), HasSubstr("Reading a.obj 49%"));
  EXPECT_THAT(errors.str(), testing::EndsWith("\r\x1b[K"));
}

}  // namespace
}  // namespace vorhalt::test
