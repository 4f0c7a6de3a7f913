#include "client/cli/files.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <istream>

namespace vorhalt::cli {
namespace {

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
  return absl::NotFoundError(
      absl::StrCat("cannot ", verb, " '", name, "': ", std::strerror(errno)));
}

absl::StatusOr<std::string> ReadAll(std::istream& source, const std::string& name,
                                    std::size_t max_bytes) {
  std::string bytes;
  std::array<char, 1 << 16> chunk;
  while (source.good() && bytes.size() <= max_bytes) {
    source.read(chunk.data(), chunk.size());
    bytes.append(chunk.data(), source.gcount());
  }
  if (bytes.size() > max_bytes) {
    return absl::NotFoundError(absl::StrCat(name, " is over ", max_bytes >> 20, " MiB"));
  }
  if (!source.eof()) return SystemError("read", name);
  return bytes;
}

}  // namespace

std::string FileName(const std::string& path) { return path == "-" ? "stdin" : path; }

absl::StatusOr<std::string> ReadBytes(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return ReadAll(file, path, kMaxModelBytes);
}

absl::StatusOr<std::string> ReadText(const std::string& path, std::istream& in,
                                     std::size_t max_bytes) {
  std::ifstream file;
  if (path != "-") file.open(path, std::ios::binary);
  const absl::StatusOr<std::string> bytes =
      ReadAll(path == "-" ? in : file, FileName(path), max_bytes);
  if (!bytes.ok()) return bytes.status();
  const std::string text = DecodeText(*bytes);
  if (absl::StrContains(text, '\0')) {
    return absl::NotFoundError(absl::StrCat(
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

absl::Status ReplaceFile(const std::string& path, const std::string& bytes) {
  // Its ending keeps a server from taking it for a level.
  const std::string draft = absl::StrCat(path, ".", getpid(), ".part");
  std::FILE* file = std::fopen(draft.c_str(), "wbx");
  if (file == nullptr) return SystemError("write", path);
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                       std::fflush(file) == 0 && fsync(fileno(file)) == 0;
  if (std::fclose(file) == 0 && written && std::rename(draft.c_str(), path.c_str()) == 0) {
    return absl::OkStatus();
  }
  absl::Status status = SystemError("write", path);
  std::remove(draft.c_str());
  return status;
}

}  // namespace vorhalt::cli
