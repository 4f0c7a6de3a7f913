// Reads a file that the caller has named in `field`, with errors that give the path and the cause.
#ifndef VORHALT_CLIENT_SRC_READ_FILE_H_
#define VORHALT_CLIENT_SRC_READ_FILE_H_

#include <absl/strings/str_cat.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <system_error>
#include <utility>

#include "vorhalt/result.h"

namespace vorhalt::internal {

inline Error FileError(const char* field, const std::string& path, const std::string& problem) {
  return {field, absl::StrCat("is \"", path, "\", which ", problem)};
}

inline Result<std::string> ReadFile(const char* field, const std::string& path) {
  std::error_code code;
  // A pipe could not be read again, and a device might never end.
  if (std::filesystem::is_regular_file(path, code)) {
    if (std::ifstream file(path, std::ios::binary); file) {
      std::ostringstream text;
      text << file.rdbuf();
      return std::move(text).str();
    }
    code.assign(errno, std::generic_category());
  }
  return FileError(field, path, code ? "cannot be read: " + code.message() : "is no regular file");
}

}  // namespace vorhalt::internal

#endif  // VORHALT_CLIENT_SRC_READ_FILE_H_
