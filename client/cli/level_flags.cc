#include "client/cli/level_flags.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <utility>

#include "client/cli/request_flags.h"

namespace vorhalt::cli {
namespace {

using convert::Fault;

absl::StatusOr<LevelFormat> FormatOf(const std::string& path) {
  using enum LevelFormat;
  for (const auto& [ending, format] : {std::pair(".obj", kObj),
                                       {".gltf", kGltf},
                                       {".glb", kGltf},
                                       {".png", kPng},
                                       {".raw", kRaw},
                                       {".r16", kRaw},
                                       {".level", kLevel}}) {
    if (absl::EndsWithIgnoreCase(path, ending)) return format;
  }
  return Fault("'", path, "' must end in .obj, .gltf, .glb, .png, .raw, .r16 or .level");
}

// Keeps the first fault.
class LevelFlagReader {
 public:
  const absl::Status& status() const { return status_; }

  void Require(bool holds, const absl::Status& fault) {
    if (!holds) status_.Update(fault);
  }

  template <std::size_t N>
  std::optional<std::array<double, N>> Numbers(const char* flag, const std::string& text,
                                               const char* expected, bool (*allowed)(double)) {
    if (text.empty()) return std::nullopt;
    const std::optional<std::vector<double>> numbers = ParseNumbers(text);
    std::array<double, N> result;
    if (!numbers || numbers->size() != N || !std::ranges::all_of(*numbers, allowed)) {
      status_.Update(Fault(flag, " is '", text, "'; it must be ", expected));
      return std::nullopt;
    }
    std::ranges::copy(*numbers, result.begin());
    return result;
  }

  // From 0 for X. `first` is the lowest that is allowed.
  std::optional<int> Axis(const char* flag, const std::string& text, int first) {
    if (text.empty()) return std::nullopt;
    const int axis = absl::ascii_tolower(text[0]) - 'x';
    if (text.size() == 1 && axis >= first && axis <= 2) return axis;
    status_.Update(Fault(flag, " is '", text, "'; it must be ", first == 0 ? "x, " : "", "y or z"));
    return std::nullopt;
  }

  convert::Up Up(const char* flag, const std::string& text) {
    return Axis(flag, text, 1) == 2 ? convert::Up::kZ : convert::Up::kY;
  }

  // Refuses those of the flags that are given, unless there is a file that they are for.
  void OnlyFor(bool has_file, const char* file,
               std::initializer_list<std::pair<const char*, bool>> flags) {
    for (const auto& [flag, given] : flags) {
      Require(has_file || !given, Fault(flag, " applies only to ", file));
    }
  }

 private:
  absl::Status status_;
};

bool IsFinite(double value) { return std::isfinite(value); }
bool IsPositive(double value) { return std::isfinite(value) && value > 0; }

void ReadHeightmapFlags(const LevelFlags& flags, LevelFlagReader& read, LevelSettings& settings) {
  convert::Placement& placement = settings.placement;
  const char* const two_lengths = "two numbers above 0, as in 100,100";
  settings.size = read.Numbers<2>("--size", flags.size, two_lengths, IsPositive);
  const auto spacing = read.Numbers<2>("--spacing", flags.spacing, two_lengths, IsPositive);
  const auto range =
      read.Numbers<2>("--height_range", flags.height_range, "the numbers LOW,HIGH", IsFinite);
  const auto z_scale =
      read.Numbers<1>("--unreal_z_scale", flags.unreal_z_scale, "a number above 0", IsPositive);
  const auto origin = read.Numbers<3>("--origin", flags.origin, "the numbers X,Y,Z", IsFinite);
  read.Require(spacing.has_value() != settings.size.has_value(),
               Fault("a heightmap needs either --size or --spacing"));
  read.Require(range.has_value() != z_scale.has_value(),
               Fault("a heightmap needs either --height_range or --unreal_z_scale"));
  if (spacing) placement.spacing = *spacing;
  if (range) placement.height_range = *range;
  // Unreal's height is (sample - 32768) / 128 times the landscape's Z scale.
  if (z_scale) placement.height_range = {-256 * (*z_scale)[0], 32767.0 / 128 * (*z_scale)[0]};
  if (origin) placement.origin = *origin;
  placement.up = settings.frame.game_up;
  placement.centered = flags.centered;
  placement.flip_rows = flags.flip_rows;
  placement.flip_diagonals = flags.flip_diagonals;
  settings.big_endian = flags.big_endian;
  if (flags.columns.empty()) return;
  int columns = 0;
  read.Require(absl::SimpleAtoi(flags.columns, &columns) && columns >= 2,
               Fault("--columns is '", flags.columns, "'; it must be a whole number from 2"));
  settings.columns = columns;
}

}  // namespace

absl::StatusOr<LevelSettings> ReadLevelSettings(const std::vector<std::string>& files,
                                                const LevelFlags& flags) {
  if (files.empty()) return Fault("level needs a file; 'vorhalt level --help' lists the kinds");
  LevelSettings settings;
  for (const std::string& path : files) {
    const absl::StatusOr<LevelFormat> format = FormatOf(path);
    if (!format.ok()) return format.status();
    settings.inputs.push_back({path, *format});
  }
  const auto count = [&](LevelFormat format) {
    return std::ranges::count(settings.inputs, format, &LevelInput::format);
  };
  const auto models = count(LevelFormat::kObj) + count(LevelFormat::kGltf);
  const auto heightmaps = count(LevelFormat::kPng) + count(LevelFormat::kRaw);

  LevelFlagReader read;
  read.Require(heightmaps <= 1, Fault("the flags place one heightmap; convert each on its own, "
                                      "and then join the .level files"));
  read.OnlyFor(models + heightmaps > 0, "a model or a heightmap", {{"--up", !flags.up.empty()}});
  read.OnlyFor(models > 0, "an OBJ or glTF file",
               {{"--scale", !flags.scale.empty()},
                {"--file_up", !flags.file_up.empty()},
                {"--mirror", !flags.mirror.empty()}});
  read.OnlyFor(heightmaps > 0, "a heightmap",
               {{"--size", !flags.size.empty()},
                {"--spacing", !flags.spacing.empty()},
                {"--height_range", !flags.height_range.empty()},
                {"--unreal_z_scale", !flags.unreal_z_scale.empty()},
                {"--origin", !flags.origin.empty()},
                {"--centered", flags.centered},
                {"--flip_rows", flags.flip_rows},
                {"--flip_diagonals", flags.flip_diagonals}});
  read.OnlyFor(count(LevelFormat::kRaw) > 0, "a RAW heightmap",
               {{"--columns", !flags.columns.empty()}, {"--big_endian", flags.big_endian}});

  settings.frame.game_up = read.Up("--up", flags.up);
  settings.frame.file_up = read.Up("--file_up", flags.file_up);
  settings.frame.mirror = read.Axis("--mirror", flags.mirror, 0);
  if (const auto scale = read.Numbers<1>("--scale", flags.scale, "a number above 0", IsPositive)) {
    settings.frame.scale = (*scale)[0];
  }
  if (heightmaps > 0) ReadHeightmapFlags(flags, read, settings);
  if (!read.status().ok()) return read.status();
  return settings;
}

}  // namespace vorhalt::cli
