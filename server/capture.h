// Keeps requests that went badly as files, for `vorhalt replay`. A file holds the request's message
// alone, and so no header or token. Its name is TIME-NUMBER-REASON-TYPE.binpb.
#ifndef VORHALT_SERVER_CAPTURE_H_
#define VORHALT_SERVER_CAPTURE_H_

#include <absl/status/status.h>
#include <google/protobuf/message.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "server/options.h"
#include "server/output_queue.h"
#include "server/token_bucket.h"

namespace vorhalt::server {

class Capture {
 public:
  enum class Reason { kRefused, kUndecided, kSlow };

  explicit Capture(const Options& options);
  // Gives the queued files a moment to be written.
  ~Capture();

  // Makes the folder, and finds the captures of earlier runs. Call it once, first.
  absl::Status Open();

  // From any thread. It never waits for the disk, and drops what exceeds the rate or the queue.
  void Keep(const google::protobuf::Message& request, Reason reason);

  // A request that takes longer is slow.
  std::chrono::nanoseconds slow() const { return slow_; }
  std::int64_t written() const;
  std::int64_t dropped() const;

 private:
  class Folder;

  const std::chrono::nanoseconds slow_;
  // Shared with the queue's thread.
  const std::shared_ptr<Folder> folder_;
  OutputQueue queue_;
  std::mutex mutex_;
  // One for each reason, so that a flood of one kind hides no other.
  std::vector<TokenBucket> rates_;
  std::int64_t number_ = 0;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_CAPTURE_H_
