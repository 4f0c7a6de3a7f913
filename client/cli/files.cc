#include "client/cli/files.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <istream>

namespace vorhalt::cli {
namespace {

// Several times the JSON of the largest request that a server takes.
constexpr std::size_t kMaxFileBytes = 256 << 20;

// To UTF-8, from the encoding that a byte-order mark names. Without a mark ICU reads UTF-8. Bytes
// that are not valid, such as a Latin-1 letter in a comment, become U+FFFD.
std::string DecodeText(const std::string& bytes) {
  const auto size = static_cast<std::int32_t>(bytes.size());
  UErrorCode error = U_ZERO_ERROR;
  std::string text;
  icu::UnicodeString(bytes.data(), size,
                     ucnv_detectUnicodeSignature(bytes.data(), size, nullptr, &error))
      .toUTF8String(text);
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
  // A log that is still being written may end in half a character. Files that were joined have a
  // byte-order mark each, and text from a web page has no-break spaces and true minus signs.
  return absl::StrReplaceAll(
      absl::StripSuffix(text, "\uFFFD"),
      {{"\r\n", "\n"}, {"\r", "\n"}, {"\uFEFF", ""}, {"\u00A0", " "}, {"\u2212", "-"}});
}

absl::Status WriteText(const std::string& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  file << text;
  if (file) file.close();
  return file ? absl::OkStatus() : SystemError("write", path);
}

}  // namespace vorhalt::cli
