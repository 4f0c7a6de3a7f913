// Files that are read again when they change.
#ifndef VORHALT_SERVER_WATCHED_FILES_H_
#define VORHALT_SERVER_WATCHED_FILES_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace vorhalt::server {

// It compares contents and not timestamps, so it sees a change whether a file was rewritten,
// renamed or reached through a new symbolic link.
class WatchedFiles {
 public:
  // Gets the files' contents in the order of the paths. An empty path gives an empty string.
  using Consumer = std::function<absl::Status(const std::vector<std::string>&)>;

  WatchedFiles(std::vector<std::string> paths, Consumer consumer)
      : paths_(std::move(paths)), consumer_(std::move(consumer)) {}

  // Reads the files and passes them to the consumer.
  absl::Status Load();
  // Passes changed files to the consumer, but only once two calls in a row have read the same, so
  // that a half-written file is skipped. Returns the result once for each change, and else nullopt.
  std::optional<absl::Status> Poll();

 private:
  using Contents = absl::StatusOr<std::vector<std::string>>;

  Contents Read() const;
  absl::Status Consume();

  const std::vector<std::string> paths_;
  const Consumer consumer_;
  // What was last read, and what was last reported, whether accepted or not.
  Contents seen_;
  Contents consumed_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_WATCHED_FILES_H_
