#include "server/watched_files.h"

#include <absl/strings/str_cat.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace vorhalt::server {

WatchedFiles::Contents WatchedFiles::Read() const {
  std::vector<std::string> contents;
  for (const std::string& path : paths_) {
    std::string& text = contents.emplace_back();
    if (path.empty()) continue;
    // Only regular files can be polled. Opening a pipe could block for ever, and reading empties
    // it.
    std::error_code ignored;
    if (std::filesystem::exists(path, ignored) &&
        !std::filesystem::is_regular_file(path, ignored)) {
      return absl::InvalidArgumentError(absl::StrCat("'", path, "' is not a regular file"));
    }
    std::ifstream file(path, std::ios::binary);
    if (!file) {
      return absl::NotFoundError(absl::StrCat("cannot read '", path, "': ", std::strerror(errno)));
    }
    std::ostringstream stream;
    stream << file.rdbuf();
    text = stream.str();
  }
  return contents;
}

absl::Status WatchedFiles::Consume() {
  consumed_ = seen_;
  return seen_.ok() ? consumer_(*seen_) : seen_.status();
}

absl::Status WatchedFiles::Load() {
  seen_ = Read();
  return Consume();
}

std::optional<absl::Status> WatchedFiles::Poll() {
  const Contents before = std::exchange(seen_, Read());
  if (seen_ != before || seen_ == consumed_) return std::nullopt;
  return Consume();
}

}  // namespace vorhalt::server
