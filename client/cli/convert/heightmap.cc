#include "client/cli/convert/heightmap.h"

#include <png.h>

#include <cmath>
#include <csetjmp>
#include <cstring>
#include <new>
#include <string>

#include "vorhalt/limits.h"

namespace vorhalt::convert {
namespace {

absl::Status CheckMapSize(std::size_t columns, std::size_t rows) {
  if (columns >= 2 && rows >= 2 && columns * rows <= kMaxLevelHeights) return absl::OkStatus();
  return Fault("it has ", columns, " by ", rows, " samples; it needs at least 2 by 2, and the ",
               "limit is ", kMaxLevelHeights, " in all");
}

class PngReader {
 public:
  explicit PngReader(absl::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, OnError,
                                    [](png_structp, png_const_charp /*warning*/) {})),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_read_fn(png_, this, OnRead);
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  absl::StatusOr<Heightmap> Read() {
    if (!Try([&] { png_read_info(png_, info_); })) return Fault(error_);
    if (const int bits = png_get_bit_depth(png_, info_); bits != 16) {
      return Fault("it is a PNG of ", bits, " bits a sample, which would give terraces; export ",
                   "the heightmap with 16");
    }
    const std::size_t columns = png_get_image_width(png_, info_);
    const std::size_t rows = png_get_image_height(png_, info_);
    if (absl::Status status = CheckMapSize(columns, rows); !status.ok()) return status;

    const std::size_t pixel_bytes = 2 * png_get_channels(png_, info_);
    std::vector<png_byte> pixels(columns * rows * pixel_bytes);
    std::vector<png_bytep> starts(rows);
    for (std::size_t row = 0; row < rows; ++row) starts[row] = &pixels[row * columns * pixel_bytes];
    if (!Try([&] { png_read_image(png_, starts.data()); }) ||
        !Try([&] { png_read_end(png_, nullptr); })) {
      return Fault(error_);
    }
    const bool has_colour = (png_get_color_type(png_, info_) & PNG_COLOR_MASK_COLOR) != 0;
    Heightmap map = {columns, std::vector<std::uint16_t>(columns * rows)};
    for (std::size_t i = 0; i < map.samples.size(); ++i) {
      const auto channel = [&](int k) {
        return pixels[i * pixel_bytes + 2 * k] << 8 | pixels[i * pixel_bytes + 2 * k + 1];
      };
      if (has_colour && (channel(0) != channel(1) || channel(0) != channel(2))) {
        return Fault("the pixel in column ", i % columns, " of row ", i / columns,
                     " has a colour; a heightmap is grey");
      }
      map.samples[i] = channel(0);
    }
    return map;
  }

 private:
  // libpng reports an error by a long jump, so `call` must hold nothing that has a destructor.
  template <typename Call>
  bool Try(const Call& call) {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    call();
    return true;
  }

  static void OnError(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->error_ =
        absl::StrCat("it cannot be read as a PNG: ", message);
    png_longjmp(png, 1);
  }

  static void OnRead(png_structp png, png_bytep out, std::size_t size) {
    absl::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (size > rest.size()) png_error(png, "the file is cut short");
    std::memcpy(out, rest.data(), size);
    rest.remove_prefix(size);
  }

  absl::string_view rest_;
  std::string error_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

absl::StatusOr<Heightmap> ReadPng(absl::string_view bytes) { return PngReader(bytes).Read(); }

absl::StatusOr<Heightmap> ReadRaw(absl::string_view bytes, std::optional<std::size_t> columns,
                                  bool big_endian) {
  const std::size_t count = bytes.size() / 2;
  const std::size_t width = columns.value_or(std::lround(std::sqrt(count)));
  if (columns && bytes.size() % (2 * width) != 0) {
    return Fault("it has ", bytes.size(), " bytes, which is no whole number of rows of ", width,
                 " 16-bit samples");
  }
  if (!columns && bytes.size() != 2 * width * width) {
    const std::size_t side = std::lround(std::sqrt(bytes.size()));
    return Fault("it has ", bytes.size(), " bytes, which is no square of 16-bit samples; ",
                 side * side == bytes.size()
                     ? "it seems to have 8 bits a sample, so export it with 16"
                     : "it is cut short, or needs --columns");
  }
  if (absl::Status status = CheckMapSize(width, columns ? count / width : width); !status.ok()) {
    return status;
  }
  Heightmap map = {width, std::vector<std::uint16_t>(count)};
  for (std::size_t i = 0; i < count; ++i) {
    const auto first = static_cast<std::uint8_t>(bytes[2 * i]);
    const auto second = static_cast<std::uint8_t>(bytes[2 * i + 1]);
    map.samples[i] = big_endian ? first << 8 | second : second << 8 | first;
  }
  return map;
}

HeightField ToHeightField(const Heightmap& map, const Placement& placement) {
  const auto [column_step, row_step] = placement.spacing;
  const bool y_up = placement.up == Up::kY;
  Position origin = placement.origin;
  if (placement.centered) {
    origin[0] -= column_step * (map.columns - 1) / 2;
    origin[y_up ? 2 : 1] -= row_step * (map.rows() - 1) / 2;
  }
  HeightField field = {.origin = {origin[0], origin[1], origin[2]},
                       .column_step = {column_step, 0, 0},
                       .row_step = y_up ? Vec3{0, 0, row_step} : Vec3{0, row_step, 0},
                       .columns = static_cast<int>(map.columns),
                       .flip_diagonals = placement.flip_diagonals};
  const auto [low, high] = placement.height_range;
  field.float_heights.reserve(map.samples.size());
  for (std::size_t row = 0; row < map.rows(); ++row) {
    const std::size_t start = (placement.flip_rows ? map.rows() - 1 - row : row) * map.columns;
    for (std::size_t i = start; i < start + map.columns; ++i) {
      field.float_heights.push_back(low + (high - low) * map.samples[i] / 65535);
    }
  }
  return field;
}

}  // namespace vorhalt::convert
