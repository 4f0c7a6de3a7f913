#include "server/payload.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>
#include <grpcpp/support/proto_buffer_reader.h>

#include <tuple>

#include "vorhalt/limits.h"
#include "vorhalt/v1/batch.pb.h"

namespace vorhalt::server {
namespace {

// Skips to the value of the field with this tag. It gives up after more fields than a valid batch
// has, so that it is always quick.
bool SkipTo(google::protobuf::io::CodedInputStream& input, std::uint32_t wanted) {
  using Format = google::protobuf::internal::WireFormatLite;
  for (int fields = 0; fields < 4 * kMaxGroups; ++fields) {
    const std::uint32_t tag = input.ReadTag();
    if (tag == wanted) return true;
    if (tag == 0 || Format::GetTagWireType(tag) == Format::WIRETYPE_START_GROUP) return false;
    if (!Format::SkipField(&input, tag)) return false;
  }
  return false;
}

}  // namespace

void Payload::Clear() {
  pieces_.Clear();
  joined_ = {};
}

std::string_view Payload::Join() {
  if (!pieces_.TrySingleSlice(&joined_).ok()) pieces_.DumpToSingleSlice(&joined_);
  pieces_.Clear();
  return {reinterpret_cast<const char*>(joined_.begin()), joined_.size()};
}

std::int64_t Payload::PeekTick() {
  // A tag is the field's number above three bits of type: 2 for a message and 0 for a varint.
  constexpr std::uint32_t kBatchTag = v1::StreamInterceptsRequest::kBatchFieldNumber << 3 | 2;
  constexpr std::uint32_t kTickTag = v1::SolveInterceptBatchRequest::kTickFieldNumber << 3;
  grpc::ProtoBufferReader reader(&pieces_);
  google::protobuf::io::CodedInputStream input(&reader);
  int length = 0;
  if (!SkipTo(input, kBatchTag) || !input.ReadVarintSizeAsInt(&length)) return 0;
  std::ignore = input.PushLimit(length);
  std::uint64_t tick = 0;
  if (!SkipTo(input, kTickTag) || !input.ReadVarint64(&tick)) return 0;
  return static_cast<std::int64_t>(tick);
}

bool LooksCompressed(std::string_view bytes) {
  if (bytes.size() < 2) return false;
  // RFC 1952 and RFC 1950.
  const int head = static_cast<unsigned char>(bytes[0]) << 8 | static_cast<unsigned char>(bytes[1]);
  return head == 0x1f8b || (head >> 8 == 0x78 && head % 31 == 0);
}

}  // namespace vorhalt::server
