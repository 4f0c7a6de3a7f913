#include "server/level_footprint.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <algorithm>
#include <limits>

#include "server/parsed_size.h"
#include "vorhalt/v1/world.pb.h"

namespace vorhalt::server {
namespace {

using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedInputStream;

// A triangle's indices and its part of the tree, while that is being built.
constexpr std::int64_t kBytesPerTriangle = 144;
// The same for a mesh or an obstacle.
constexpr std::int64_t kBytesPerPart = 512;
// Vertices and heights are held as a message, in the core's form, and in the prepared level.
constexpr std::int64_t kCopiesOfNumbers = 3;

// Calls visit(field number, bytes of the value) for each field of a message. The bytes of a
// length-delimited value are without the length.
template <typename Visit>
void ForEachField(std::string_view message, const Visit& visit) {
  CodedInputStream input(reinterpret_cast<const std::uint8_t*>(message.data()),
                         static_cast<int>(message.size()));
  while (const std::uint32_t tag = input.ReadTag()) {
    const bool delimited =
        WireFormatLite::GetTagWireType(tag) == WireFormatLite::WIRETYPE_LENGTH_DELIMITED;
    int length = 0;
    if (delimited && !input.ReadVarintSizeAsInt(&length)) return;
    const int start = input.CurrentPosition();
    if (!(delimited ? input.Skip(length) : WireFormatLite::SkipField(&input, tag))) return;
    visit(WireFormatLite::GetTagFieldNumber(tag),
          message.substr(start, input.CurrentPosition() - start));
  }
}

// The bytes that a part takes once it is parsed. An unknown field takes far more than on the wire.
std::int64_t SizeAs(const google::protobuf::Descriptor* type, std::string_view bytes) {
  return ParsedSize(bytes, *type, std::numeric_limits<std::int64_t>::max());
}

struct Counts {
  void AddMesh(std::string_view mesh) {
    ForEachField(mesh, [&](int field, std::string_view value) {
      if (field == v1::Mesh::kTrianglesFieldNumber) {
        // Only the last byte of a varint has its high bit clear.
        indices += std::ranges::count_if(value, [](unsigned char byte) { return byte < 0x80; });
      } else if (field == v1::Mesh::kVerticesFieldNumber) {
        other_bytes += std::ssize(value);
      } else {
        other_bytes += SizeAs(v1::Vec3::descriptor(), value);
      }
    });
  }

  std::int64_t parts = 0;
  std::int64_t indices = 0;
  // Mostly vertices and heights.
  std::int64_t other_bytes = 0;
};

}  // namespace

std::int64_t BuildBytesOf(std::string_view data) {
  Counts counts;
  ForEachField(data, [&](int field, std::string_view value) {
    ++counts.parts;
    if (field == v1::Level::kMeshesFieldNumber) return counts.AddMesh(value);
    const bool obstacle = field == v1::Level::kObstaclesFieldNumber;
    counts.other_bytes +=
        SizeAs(obstacle ? v1::Obstacle::descriptor() : v1::Vec3::descriptor(), value);
  });
  const std::int64_t while_indexing = kBytesPerTriangle * counts.indices / 3 + counts.other_bytes;
  return kBytesPerPart * counts.parts +
         std::max(while_indexing, kCopiesOfNumbers * counts.other_bytes);
}

}  // namespace vorhalt::server
