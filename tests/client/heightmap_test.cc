// `vorhalt level` on heightmaps.
#include <png.h>

#include <cstdint>
#include <string>
#include <vector>

#include "tests/client/in_folder.h"

namespace vorhalt::test {
namespace {

using testing::ElementsAre;

class HeightmapTest : public InFolder {
 protected:
  // Of 3 by 2 pixels.
  static std::string Png(png_uint_32 format, const std::vector<std::uint16_t>& channels) {
    png_image image = {};
    image.version = PNG_IMAGE_VERSION;
    image.width = 3;
    image.height = 2;
    image.format = format;
    std::string bytes(1000, '\0');
    png_alloc_size_t size = bytes.size();
    EXPECT_TRUE(
        png_image_write_to_memory(&image, bytes.data(), &size, 0, channels.data(), 0, nullptr));
    return bytes.substr(0, size);
  }

  HeightField Field(const std::string& flags) const {
    return std::get<HeightField>(Convert("a.png", png_, flags).obstacles.at(0).shape);
  }

  const std::vector<std::uint16_t> samples_ = {0, 1, 258, 32768, 40000, 65535};
  const std::string png_ = Png(PNG_FORMAT_LINEAR_Y, samples_);
  const std::string plain_ = "--spacing 1,1 --height_range 0,65535";
};

TEST_F(HeightmapTest, EveryFormatGivesTheSameBytes) {
  EXPECT_THAT(Field(plain_).float_heights, testing::ElementsAreArray(samples_));
  const std::string clean = ReadFile("out.level");
  std::vector<std::uint16_t> grey, swapped;
  for (const std::uint16_t sample : samples_) {
    grey.insert(grey.end(), 3, sample);
    swapped.push_back(sample >> 8 | sample << 8);
  }
  Convert("b.PNG", Png(PNG_FORMAT_LINEAR_RGB, grey), plain_);
  EXPECT_EQ(ReadFile("out.level"), clean);
  Convert("c.r16", BytesOf(samples_), plain_ + " --columns 3");
  EXPECT_EQ(ReadFile("out.level"), clean);
  Convert("d.raw", BytesOf(swapped), plain_ + " --columns 3 --big_endian");
  EXPECT_EQ(ReadFile("out.level"), clean);
}

TEST_F(HeightmapTest, IsPlacedAsTheEnginesDo) {
  const HeightField unity = Field("--size 100,30 --height_range 0,600 --origin -5,2,7 --flip_rows");
  EXPECT_EQ(unity.origin, (Vec3{-5, 2, 7}));
  EXPECT_EQ(unity.column_step, (Vec3{50, 0, 0}));
  EXPECT_EQ(unity.row_step, (Vec3{0, 0, 30}));
  EXPECT_EQ(unity.float_heights.at(2), 600);
  EXPECT_THAT(Type("level out.level").out, testing::HasSubstr("-5,2,7 to 95,602,37"));

  const HeightField unreal = Field("--up z --spacing 100,50 --unreal_z_scale 128");
  EXPECT_EQ(unreal.row_step, (Vec3{0, 50, 0}));
  EXPECT_THAT(unreal.float_heights, ElementsAre(-32768, -32767, -32510, 0, 7232, 32767));
  EXPECT_THAT(Type("level out.level").out, testing::ContainsRegex("up +0,0,1"));

  const HeightField godot = Field(plain_ + " --centered --origin 10,3,10 --flip_diagonals");
  EXPECT_EQ(godot.origin, (Vec3{9, 3, 9.5}));
  EXPECT_TRUE(godot.flip_diagonals);
}

TEST_F(HeightmapTest, JoinsOtherFilesWithTheSameUp) {
  Field(plain_);
  const Level level = Convert("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "out.level");
  EXPECT_EQ(level.meshes.size(), 1);
  EXPECT_EQ(level.obstacles.size(), 1);
  ExpectRefused("level out.level a.png --up z " + plain_, "a.png: its up is 0,0,1");
}

TEST_F(HeightmapTest, NamesTheDamage) {
  ExpectDamaged("a.png", Png(PNG_FORMAT_GRAY, samples_), "a PNG of 8 bits a sample", plain_);
  std::vector<std::uint16_t> colours(18);
  colours[13] = 1;
  ExpectDamaged("a.png", Png(PNG_FORMAT_LINEAR_RGB, colours), "column 1 of row 1 has a colour",
                plain_);
  for (std::size_t size = 0; size < png_.size(); size += 7) {
    ExpectDamaged("a.png", png_.substr(0, size), "cut short", plain_);
  }
  ExpectDamaged("a.png", "GIF89a and so on", "Not a PNG", plain_);
  ExpectDamaged("a.raw", BytesOf(samples_), "12 bytes, which is no square", plain_);
  ExpectDamaged("a.raw", std::string(25, 'a'), "seems to have 8 bits", plain_);
  ExpectDamaged("a.raw", BytesOf(samples_), "rows of 4", plain_ + " --columns 4");
  ExpectDamaged("a.raw", "", "at least 2 by 2", plain_);
  ExpectDamaged("a.png", png_, "either --size or --spacing", "--height_range 0,1");
  ExpectDamaged("a.png", png_, "either --height_range or", "--size 1,1");
  ExpectDamaged("a.png", png_, "--size is '1'", "--size 1 --height_range 0,1");
}

}  // namespace
}  // namespace vorhalt::test
