#include "client/cli/files.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstring>
#include <fstream>
#include <istream>

namespace vorhalt::cli {
namespace {

// Several times the JSON of the largest request that a server takes.
constexpr std::size_t kMaxFileBytes = 256 << 20;

// Outside its comments a valid file is all ASCII, so no more of UTF-16 is decoded.
std::string DecodeText(const std::string& bytes) {
  const bool little_endian = absl::StartsWith(bytes, "\xFF\xFE");
  if (!little_endian && !absl::StartsWith(bytes, "\xFE\xFF")) {
    return std::string(absl::StripPrefix(bytes, "\xEF\xBB\xBF"));
  }
  std::string text;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const char low = bytes[little_endian ? i : i + 1];
    const char high = bytes[little_endian ? i + 1 : i];
    text += high == 0 && absl::ascii_isascii(low) ? low : '?';
  }
  return text;
}

absl::Status SystemError(const char* verb, const std::string& name) {
  return absl::InvalidArgumentError(
      absl::StrCat("cannot ", verb, " '", name, "': ", std::strerror(errno)));
}

}  // namespace

std::string FileName(const std::string& path) { return path == "-" ? "stdin" : path; }

absl::StatusOr<std::string> ReadText(const std::string& path, std::istream& in) {
  std::ifstream file;
  if (path != "-") file.open(path, std::ios::binary);
  std::istream& source = path == "-" ? in : file;
  std::string bytes;
  std::array<char, 1 << 16> chunk;
  while (source.good() && bytes.size() <= kMaxFileBytes) {
    source.read(chunk.data(), chunk.size());
    bytes.append(chunk.data(), source.gcount());
  }
  if (bytes.size() > kMaxFileBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat(FileName(path), " is over ", kMaxFileBytes >> 20, " MiB"));
  }
  if (!source.eof()) return SystemError("read", FileName(path));
  const std::string text = DecodeText(bytes);
  if (absl::StrContains(text, '\0')) {
    return absl::InvalidArgumentError(absl::StrCat(
        FileName(path), " is neither UTF-8 nor UTF-16 with a byte-order mark; save it as UTF-8"));
  }
  // Text from a web page or a word processor has no-break spaces and true minus signs.
  return absl::StrReplaceAll(
      text, {{"\r\n", "\n"}, {"\r", "\n"}, {"\xC2\xA0", " "}, {"\xE2\x88\x92", "-"}});
}

absl::Status WriteText(const std::string& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  file << text;
  if (file) file.close();
  return file ? absl::OkStatus() : SystemError("write", path);
}

}  // namespace vorhalt::cli
