#include "server/parsed_size.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

namespace vorhalt::server {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::internal::WireFormatLite;

// Adds to `size` what the fields up to the stream's limit take beyond their bytes on the wire.
bool AddOverhead(google::protobuf::io::CodedInputStream& input, const Descriptor& type,
                 std::int64_t limit, std::int64_t& size) {
  // An unknown field is kept as a string, with an entry in a vector that grows by doubling.
  constexpr int kUnknownFieldBytes = 64;
  size += 32 + 12 * type.field_count();
  while (const std::uint32_t tag = input.ReadTag()) {
    if (size > limit) return false;
    const FieldDescriptor* field = type.FindFieldByNumber(WireFormatLite::GetTagFieldNumber(tag));
    const WireFormatLite::WireType sent_as = WireFormatLite::GetTagWireType(tag);
    const bool delimited = sent_as == WireFormatLite::WIRETYPE_LENGTH_DELIMITED;
    if (field != nullptr && field->message_type() != nullptr && delimited) {
      int length = 0;
      if (!input.ReadVarintSizeAsInt(&length)) return false;
      const auto outer = input.PushLimit(length);
      if (!AddOverhead(input, *field->message_type(), limit, size)) return false;
      input.PopLimit(outer);
      continue;
    }
    const int start = input.CurrentPosition();
    if (!WireFormatLite::SkipField(&input, tag)) return false;
    const std::int64_t length = input.CurrentPosition() - start;
    const bool known =
        field != nullptr && ((delimited && field->is_repeated()) ||
                             sent_as == WireFormatLite::WireTypeForFieldType(
                                            static_cast<WireFormatLite::FieldType>(field->type())));
    if (!known) {
      // A group may hold a further field in every second byte.
      size += kUnknownFieldBytes * (sent_as == WireFormatLite::WIRETYPE_START_GROUP ? length : 1);
    } else if (field->is_repeated() && field->type() != FieldDescriptor::TYPE_DOUBLE) {
      // A varint of one byte becomes four, in an array that grows by doubling.
      size += 8 * length;
    } else if (field->is_repeated() && !delimited) {
      size += 2 * length;
    }
  }
  return true;
}

}  // namespace

std::int64_t ParsedSize(std::string_view bytes, const Descriptor& type, std::int64_t limit) {
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                               static_cast<int>(bytes.size()));
  std::int64_t size = std::ssize(bytes);
  AddOverhead(input, type, limit, size);
  return size;
}

}  // namespace vorhalt::server
