// The files that the command line reads and writes.
#ifndef VORHALT_CLIENT_CLI_FILES_H_
#define VORHALT_CLIENT_CLI_FILES_H_

#include <absl/status/statusor.h>

#include <cstddef>
#include <iosfwd>
#include <string>

namespace vorhalt::cli {

// Several times the JSON of the largest request that a server takes.
inline constexpr std::size_t kMaxTextBytes = 256 << 20;
// For geometry. ICU decodes a little less than 1 GiB at once.
inline constexpr std::size_t kMaxModelBytes = 1000 << 20;

// What messages call it: the path "-" is stdin.
std::string FileName(const std::string& path);

// An error of this or the next is NOT_FOUND, and names the file.
absl::StatusOr<std::string> ReadBytes(const std::string& path);

// Takes UTF-8 or UTF-16 as editors and shells save them. The text has no byte-order mark, and its
// lines end in "\n".
absl::StatusOr<std::string> ReadText(const std::string& path, std::istream& in,
                                     std::size_t max_bytes = kMaxTextBytes);

absl::Status WriteText(const std::string& path, const std::string& text);

// Whoever reads `path`, even after a crash, finds the old file or the whole new one.
absl::Status ReplaceFile(const std::string& path, const std::string& bytes);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_FILES_H_
