// Decides when a level is sent to a replica that lacks it, and holds the batches that wait for it.
#ifndef VORHALT_CLIENT_SRC_LEVEL_UPLOADS_H_
#define VORHALT_CLIENT_SRC_LEVEL_UPLOADS_H_

#include <absl/status/status.h>

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/src/exchange.h"

namespace vorhalt::internal {

// One upload runs at a time. After it, the same level does not go to the same replica for a pause
// that doubles each time, so a replica that refuses or drops a level is not flooded with it.
// A replica is known by its address. For the link's thread alone.
class LevelUploads {
 public:
  bool running() const { return running_.has_value(); }
  // Whether the running upload is the one that this batch would need on this replica.
  bool Awaits(const Parcel& parcel, const std::string& replica) const;
  // Whether the batch's level has reached the replica since the batch was sent.
  bool ArrivedSince(const Parcel& parcel, const std::string& replica) const;

  // Starts an upload, or says why this level may not be sent now. None may be running.
  absl::Status Start(const SerializedLevel& level, const std::string& replica);
  // Keeps a batch until the running upload ends.
  void Hold(Parcel parcel);
  // Ends the running upload, and returns the batches that it held.
  std::vector<Parcel> End(const absl::Status& status);

  // The replica has stopped, so it is not to blame for losing the levels that it took.
  void NoteRestart(const std::string& replica);

 private:
  // A level's id, and a replica.
  using Key = std::pair<std::string, std::string>;

  struct LastUpload {
    absl::Status status;
    Clock::time_point ended;
    Clock::duration pause = {};
  };

  std::optional<Key> running_;
  std::vector<Parcel> held_;
  std::map<Key, LastUpload> history_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CLIENT_SRC_LEVEL_UPLOADS_H_
