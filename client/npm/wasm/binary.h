// Protobuf's binary format, read straight into the core's structs and written straight from them.
// tools/generate.js writes the calls for each field. Protobuf's own library would be larger than
// the solvers.
#ifndef VORHALT_CLIENT_NPM_WASM_BINARY_H_
#define VORHALT_CLIENT_NPM_WASM_BINARY_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "vorhalt/result.h"
#include "vorhalt/version.h"

namespace vorhalt::wasm {

static_assert(std::endian::native == std::endian::little);

// How a field travels. Integers, enums and bools are varints, and sint32 is a zigzag one.
enum class Kind { kDouble, kFloat, kVarint, kZigzag, kBytes, kMessage };

enum WireType { kVarintWire = 0, kFixed64Wire = 1, kLengthWire = 2, kFixed32Wire = 5 };

constexpr WireType WireTypeOf(Kind kind) {
  if (kind == Kind::kDouble) return kFixed64Wire;
  if (kind == Kind::kFloat) return kFixed32Wire;
  return kind == Kind::kVarint || kind == Kind::kZigzag ? kVarintWire : kLengthWire;
}

constexpr bool IsFixed(Kind kind) { return kind == Kind::kDouble || kind == Kind::kFloat; }

// The alternative of a oneof, which is chosen if it is not yet.
template <typename Alternative, typename... All>
Alternative& Choose(std::variant<All...>& oneof) {
  Alternative* chosen = std::get_if<Alternative>(&oneof);
  return chosen != nullptr ? *chosen : oneof.template emplace<Alternative>();
}

// What the decoders of a message and of its parts share.
struct Decoding {
  // The bytes are no message at all.
  bool damaged = false;
  // The first field that is unknown or has another type.
  std::optional<Error> error = {};
  // What the spans in the result point into.
  std::vector<std::shared_ptr<const void>> columns = {};

  bool ok() const { return !damaged && !error; }
};

// Reads one message. It needs the generated `Clear` and `ReadField` for the message's type.
class Decoder {
 public:
  Decoder(std::string_view bytes, Decoding& decoding) : rest_(bytes), decoding_(decoding) {}

  template <typename Message>
  void ReadMessage(Message& message, bool clear = true) {
    if (clear) Clear(*this, message);
    while (!decoding_.damaged && NextField()) ReadField(*this, message);
  }

  // The rest is for the generated code, and concerns the field at hand.

  std::uint64_t number() const { return number_; }

  void Unknown(const char* message_name) {
    if (decoding_.error) return;
    decoding_.error = {"#" + std::to_string(number_),
                       std::string("is not a field of ") + message_name + " in vorhalt " +
                           Version() + "; leave it out or use a newer package"};
  }

  template <Kind kKind, typename T>
  void Read(const char* name, T& value) {
    if (!HasType(name, WireTypeOf(kKind))) return;
    if constexpr (kKind == Kind::kMessage) {
      // A message that comes twice is merged.
      const std::uint64_t bit = std::uint64_t{1} << (number_ % 64);
      Error* error = ReadPart(value, (seen_ & bit) == 0);
      if (error != nullptr) error->field.insert(0, std::string(name) + ".");
      seen_ |= bit;
    } else if constexpr (kKind == Kind::kBytes) {
      value = payload_;
    } else {
      value = TakeNumber<kKind, T>(payload_);
    }
  }

  template <Kind kKind, typename T>
  void Read(const char* name, std::optional<T>& value) {
    Read<kKind>(name, value ? *value : value.emplace());
  }

  template <Kind kKind, typename T>
  void Read(const char* name, std::vector<T>& values) {
    if constexpr (kKind == Kind::kMessage) {
      if (!HasType(name, kLengthWire)) return;
      Error* error = ReadPart(values.emplace_back(), true);
      if (error == nullptr) return;
      error->field.insert(0, std::string(name) + "[" + std::to_string(values.size() - 1) + "].");
    } else if (wire_type_ != kLengthWire) {
      Read<kKind>(name, values.emplace_back());
    } else if constexpr (IsFixed(kKind)) {
      static_assert(sizeof(T) == (kKind == Kind::kDouble ? 8 : 4));
      const std::size_t before = values.size();
      const std::size_t count = payload_.size() / sizeof(T);
      decoding_.damaged |= payload_.size() % sizeof(T) != 0;
      values.resize(before + count);
      if (count > 0) std::memcpy(&values[before], payload_.data(), count * sizeof(T));
    } else {
      while (!payload_.empty()) values.push_back(TakeNumber<kKind, T>(payload_));
    }
  }

  template <Kind kKind, typename T>
  void Read(const char* name, std::span<const T>& column) {
    const auto values = std::make_shared<std::vector<T>>(column.begin(), column.end());
    Read<kKind>(name, *values);
    column = *values;
    decoding_.columns.push_back(values);
  }

 private:
  // Returns the first error if it lies in this part.
  template <typename Message>
  Error* ReadPart(Message& part, bool clear) {
    const bool had_error = decoding_.error.has_value();
    Decoder(payload_, decoding_).ReadMessage(part, clear);
    return decoding_.error && !had_error ? &*decoding_.error : nullptr;
  }

  bool NextField() {
    if (rest_.empty()) return false;
    const std::uint64_t tag = TakeVarint(rest_);
    number_ = tag >> 3;
    wire_type_ = static_cast<int>(tag & 7);
    if (wire_type_ == kVarintWire) {
      payload_ = rest_;
      TakeVarint(rest_);
    } else if (wire_type_ == kLengthWire) {
      const std::uint64_t length = TakeVarint(rest_);
      payload_ = Take(rest_, length);
    } else if (wire_type_ == kFixed64Wire || wire_type_ == kFixed32Wire) {
      payload_ = Take(rest_, wire_type_ == kFixed64Wire ? 8 : 4);
    } else {
      decoding_.damaged = true;
    }
    decoding_.damaged |= number_ == 0;
    return !decoding_.damaged;
  }

  bool HasType(const char* name, WireType wanted) {
    if (wire_type_ == wanted) return true;
    if (!decoding_.error) decoding_.error = {name, "was sent as another type"};
    return false;
  }

  std::string_view Take(std::string_view& bytes, std::uint64_t count) {
    if (count > bytes.size()) {
      decoding_.damaged = true;
      return bytes = {};
    }
    const std::string_view taken = bytes.substr(0, static_cast<std::size_t>(count));
    bytes.remove_prefix(taken.size());
    return taken;
  }

  std::uint64_t TakeVarint(std::string_view& bytes) {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
      const auto byte = static_cast<std::uint8_t>(bytes.front());
      bytes.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    decoding_.damaged = true;
    bytes = {};
    return 0;
  }

  template <Kind kKind, typename T>
  T TakeNumber(std::string_view& bytes) {
    if constexpr (IsFixed(kKind)) {
      static_assert(std::is_same_v<T, std::conditional_t<kKind == Kind::kDouble, double, float>>);
      T value = 0;
      std::memcpy(&value, bytes.data(), sizeof(T));
      return value;
    } else {
      static_assert(std::is_integral_v<T> || std::is_enum_v<T>);
      const std::uint64_t value = TakeVarint(bytes);
      return static_cast<T>(kKind == Kind::kZigzag ? (value >> 1) ^ (0 - (value & 1)) : value);
    }
  }

  std::string_view rest_;
  Decoding& decoding_;
  std::uint64_t number_ = 0;
  int wire_type_ = 0;
  std::string_view payload_;
  // A bit for each field that has held a message.
  std::uint64_t seen_ = 0;
};

// Writes a message. It needs the generated `WriteFields` for the message's type.
class Encoder {
 public:
  std::string Finish() && { return std::move(bytes_); }

  // For a field that the TypeScript types promise in every reply, so T is no optional.
  template <Kind kKind, typename T>
  void Write(int number, const T& value) {
    PutVarint(number << 3 | WireTypeOf(kKind));
    if constexpr (kKind == Kind::kMessage) {
      Delimited([&] { WriteFields(*this, value); });
    } else if constexpr (kKind == Kind::kBytes) {
      Delimited([&] { bytes_ += value; });
    } else {
      PutNumber<kKind>(value);
    }
  }

  // `value` is an optional or a pointer.
  template <Kind kKind, typename T>
  void WriteIfSet(int number, const T& value) {
    if (value) Write<kKind>(number, *value);
  }

  template <Kind kKind, typename T>
  void WriteAll(int number, const std::vector<T>& values) {
    if constexpr (kKind == Kind::kMessage) {
      for (const T& value : values) Write<kKind>(number, value);
    } else if (!values.empty()) {
      PutVarint(number << 3 | kLengthWire);
      Delimited([&] {
        if constexpr (IsFixed(kKind)) {
          PutMemory(values.data(), values.size() * sizeof(T));
        } else {
          for (const T value : values) PutNumber<kKind>(value);
        }
      });
    }
  }

 private:
  // The length goes first but is known last. A varint may be padded, so it gets five bytes.
  template <typename Put>
  void Delimited(const Put& put) {
    constexpr std::size_t kLengthBytes = 5;
    const std::size_t start = bytes_.size();
    bytes_.append(kLengthBytes, 0);
    put();
    const std::size_t length = bytes_.size() - start - kLengthBytes;
    for (std::size_t i = 0; i < kLengthBytes; ++i) {
      const std::size_t more = i + 1 < kLengthBytes ? 0x80 : 0;
      bytes_[start + i] = static_cast<char>((length >> (7 * i) & 0x7f) | more);
    }
  }

  template <Kind kKind, typename T>
  void PutNumber(T value) {
    if constexpr (IsFixed(kKind)) {
      static_assert(std::is_same_v<T, std::conditional_t<kKind == Kind::kDouble, double, float>>);
      PutMemory(&value, sizeof(T));
    } else {
      const auto wide = static_cast<std::int64_t>(value);
      PutVarint(kKind == Kind::kZigzag ? (wide << 1) ^ (wide >> 63) : wide);
    }
  }

  void PutVarint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_.push_back(static_cast<char>(value | 0x80));
    bytes_.push_back(static_cast<char>(value));
  }

  void PutMemory(const void* data, std::size_t size) {
    bytes_.append(static_cast<const char*>(data), size);
  }

  std::string bytes_;
};

}  // namespace vorhalt::wasm

#endif  // VORHALT_CLIENT_NPM_WASM_BINARY_H_
