// The files that the command line reads and writes.
#ifndef VORHALT_CLIENT_CLI_FILES_H_
#define VORHALT_CLIENT_CLI_FILES_H_

#include <absl/status/statusor.h>

#include <iosfwd>
#include <string>

namespace vorhalt::cli {

// What messages call it: the path "-" is stdin.
std::string FileName(const std::string& path);

// Takes UTF-8 or UTF-16 as editors and shells save them. The text has no byte-order mark, and its
// lines end in "\n".
absl::StatusOr<std::string> ReadText(const std::string& path, std::istream& in);

absl::Status WriteText(const std::string& path, const std::string& text);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_FILES_H_
