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

// It goes by their contents, so it does not matter how they are replaced.
class WatchedFiles {
 public:
  // Gets the contents in the order of the paths. An empty path has none.
  using Consumer = std::function<absl::Status(const std::vector<std::string>&)>;

  WatchedFiles(std::vector<std::string> paths, Consumer consumer)
      : paths_(std::move(paths)), consumer_(std::move(consumer)) {}

  absl::Status Load();
  // Loads the files if they have changed and read the same as at the last call, which passes over
  // one that is half written. Returns how that went, once for each change.
  std::optional<absl::Status> Poll();

 private:
  using Contents = absl::StatusOr<std::vector<std::string>>;

  Contents Read() const;
  absl::Status Consume();

  const std::vector<std::string> paths_;
  const Consumer consumer_;
  Contents seen_;
  Contents consumed_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_WATCHED_FILES_H_
