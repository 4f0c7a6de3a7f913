// The levels that one request refers to. Reading a request takes three steps: list them, get each
// from a cache or build it, and convert the request.
#ifndef VORHALT_PROTO_WIRE_REQUEST_LEVELS_H_
#define VORHALT_PROTO_WIRE_REQUEST_LEVELS_H_

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "vorhalt/level.h"
#include "vorhalt/result.h"
#include "vorhalt/v1/batch.pb.h"

namespace vorhalt::wire {

// The references in all worlds of a request.
template <typename SingleRequest>
std::vector<const v1::LevelReference*> LevelReferencesOf(const SingleRequest& request) {
  if (!request.world().has_level()) return {};
  return {&request.world().level()};
}
std::vector<const v1::LevelReference*> LevelReferencesOf(
    const v1::SolveInterceptBatchRequest& request);

// The FAILED_PRECONDITION that asks the caller to send a level.
absl::Status MissingLevel(const std::string& id);

class RequestLevels {
 public:
  struct Wanted {
    // Checked, and in lower case.
    std::string id;
    // If some reference carries it. It matches the id, and points into the request.
    std::optional<std::string_view> data = {};
    // For the caller to fill: from a cache, or with BuildLevel.
    std::optional<Result<PreparedLevel>> level = {};
  };

  // For a request that is to have none.
  RequestLevels() = default;
  // Checks the ids, and hashes all data. The request must outlive this.
  explicit RequestLevels(const std::vector<const v1::LevelReference*>& references);

  // Each level once, without those of faulty references.
  std::span<Wanted> wanted() { return wanted_; }

  // For a caller without a cache: builds those that are not filled yet. It fails with MissingLevel
  // if one of them has no data.
  absl::Status BuildRest();

  // What a reference of the request stands for. Error::field starts with "level".
  Result<PreparedLevel> Find(const v1::LevelReference& reference) const;

 private:
  std::vector<Wanted> wanted_;
  // An index into wanted_, or the fault of the reference.
  std::map<const v1::LevelReference*, Result<std::size_t>> places_;
};

}  // namespace vorhalt::wire

#endif  // VORHALT_PROTO_WIRE_REQUEST_LEVELS_H_
