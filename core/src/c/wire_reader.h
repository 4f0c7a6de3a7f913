// Protobuf's wire format, as far as a .level file uses it.
#ifndef VORHALT_C_WIRE_READER_H_
#define VORHALT_C_WIRE_READER_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <type_traits>
#include <vector>

namespace vorhalt::internal::c {

// Walks the fields of one message. It never reads beyond the message, and after the first fault in
// the whole input it finds no more fields and reads zeros.
class WireReader {
 public:
  struct Input {
    const unsigned char* bytes;
    std::size_t size;
    // The offset of the first field that could not be read.
    std::optional<std::size_t> fault = {};
  };

  explicit WireReader(Input& input) : WireReader(input, 0, input.size) {}

  // Moves to the next field, and returns false if there is none. Read the field or refuse it.
  bool Next() {
    if (!More()) return false;
    field_start_ = position_;
    tag_ = Varint();
    return true;
  }
  std::uint64_t number() const { return tag_ >> 3U; }

  void Refuse() {
    if (!input_.fault) input_.fault = field_start_;
  }

  // The field as a message.
  WireReader Message() {
    const std::uint64_t size = Varint();
    if (type() != kLengthDelimited || size > end_ - position_) Refuse();
    const std::size_t start = position_;
    if (!input_.fault) position_ += static_cast<std::size_t>(size);
    return {input_, start, position_};
  }

  // The field as a double, a float, an unsigned or signed integer, or a bool.
  template <typename T>
  void Read(T& value) {
    if (type() != kTypeOf<T>) Refuse();
    value = Number<T>();
  }

  // A repeated field comes packed or one number at a time, and may come more than once.
  template <typename T>
  void Read(std::vector<T>& values) {
    if (type() != kLengthDelimited) return Read(values.emplace_back());
    for (WireReader packed = Message(); packed.More();) values.push_back(packed.Number<T>());
  }

 private:
  enum Type { kVarint = 0, kFixed64 = 1, kLengthDelimited = 2, kFixed32 = 5 };

  template <typename T>
  static constexpr Type kTypeOf = std::is_integral_v<T> ? kVarint
                                                        : (sizeof(T) == 8 ? kFixed64 : kFixed32);

  WireReader(Input& input, std::size_t start, std::size_t end)
      : input_(input), field_start_(start), position_(start), end_(end) {}

  bool More() const { return position_ < end_ && !input_.fault; }
  std::uint64_t type() const { return tag_ & 7U; }

  // Seven bits a byte, lowest first. The top bit says that another byte follows.
  std::uint64_t Varint() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && More(); shift += 7) {
      const std::uint64_t byte = input_.bytes[position_++];
      value |= (byte & 0x7FU) << shift;
      if (byte < 0x80) return value;
    }
    Refuse();
    return 0;
  }

  template <typename T>
  T Number() {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(Varint());
    } else {
      static_assert(std::endian::native == std::endian::little);
      if (sizeof(T) > end_ - position_) Refuse();
      if (input_.fault) return 0;
      T value = 0;
      std::memcpy(&value, input_.bytes + position_, sizeof(T));
      position_ += sizeof(T);
      return value;
    }
  }

  Input& input_;
  std::size_t field_start_;
  std::size_t position_;
  std::size_t end_;
  std::uint64_t tag_ = 0;
};

}  // namespace vorhalt::internal::c

#endif  // VORHALT_C_WIRE_READER_H_
