#include "proto/wire/level_file.h"

#include <google/protobuf/io/coded_stream.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <cstdint>
#include <limits>
#include <new>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "proto/wire/message_reader.h"
#include "proto/wire/request_writer.h"
#include "vorhalt/limits.h"
#include "vorhalt/v1/world.pb.h"

namespace vorhalt::wire {
namespace {

// An empty mesh or obstacle is two bytes, and takes fifty times that once it is parsed. So they are
// counted first. Every field of a Level is a message.
bool HasTooManyParts(std::string_view data) {
  constexpr std::uint32_t kLengthDelimited = 2;
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast): Protobuf reads unsigned bytes.
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(data.data()),
                                               static_cast<int>(data.size()));
  for (int parts = 0; parts <= 2 * (kMaxMeshes + kMaxLevelObstacles); ++parts) {
    const std::uint32_t tag = input.ReadTag();
    std::uint64_t value = 0;
    if (tag == 0 || !input.ReadVarint64(&value)) return false;
    if (tag % 8 == kLengthDelimited && !input.Skip(static_cast<int>(value))) return false;
  }
  return true;
}

}  // namespace

std::string LevelIdOf(std::string_view data) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest = {};
  // It fails only for want of memory.
  if (EVP_Digest(data.data(), data.size(), digest.data(), nullptr, EVP_sha256(), nullptr) != 1) {
    throw std::bad_alloc();
  }
  return absl::BytesToHexString(std::string(digest.begin(), digest.end()));
}

SerializedLevel Serialize(const Level& level) {
  v1::Level message;
  Write(level, &message);
  std::string data = message.SerializeAsString();
  std::string id = LevelIdOf(data);
  return {std::move(id), std::move(data)};
}

Result<Level> ParseLevel(std::string_view data) {
  constexpr std::size_t kMaxBytes = std::numeric_limits<int>::max();
  if (data.size() > kMaxBytes) {
    return Error{"level.data",
                 absl::StrCat("has ", data.size(), " bytes; the limit is ", kMaxBytes)};
  }
  if (HasTooManyParts(data)) {
    return Error{"level.data", absl::StrCat("holds too many parts; the limit is ", kMaxMeshes,
                                            " meshes and ", kMaxLevelObstacles, " obstacles")};
  }
  v1::Level message;
  if (!message.ParseFromArray(data.data(), static_cast<int>(data.size()))) {
    return Error{"level.data",
                 "is damaged, or is no level; `vorhalt level` makes one from OBJ or glTF"};
  }
  return Read(message);
}

Result<PreparedLevel> BuildLevel(std::string_view data, std::string id,
                                 const std::atomic<bool>* cancel) {
  const Result<Level> level = ParseLevel(data);
  return level.ok() ? PreparedLevel::Create(*level, {.id = std::move(id)}, cancel) : level.error();
}

}  // namespace vorhalt::wire
