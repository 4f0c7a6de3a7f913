// Puts the level of --level into a request, and sends its data only to a server that asks.
#ifndef VORHALT_CLIENT_CLI_LEVEL_REFERENCE_H_
#define VORHALT_CLIENT_CLI_LEVEL_REFERENCE_H_

#include <absl/status/statusor.h>

#include <functional>
#include <string>
#include <vector>

#include "vorhalt/level.h"
#include "vorhalt/v1/batch.pb.h"

namespace vorhalt::cli {

struct LevelFile {
  SerializedLevel serialized;
  // Its values are not checked yet.
  Level level;
};

// An error names the file.
absl::StatusOr<LevelFile> ReadLevelFile(const std::string& path);

// The worlds that a request has. A single call always has one.
template <typename SingleRequest>
std::vector<v1::World*> WorldsOf(SingleRequest* request) {
  return {request->mutable_world()};
}
std::vector<v1::World*> WorldsOf(v1::SolveInterceptBatchRequest* request);

// Gives the data to the first of the worlds that has this id. It serves the others too.
void AddLevelData(const SerializedLevel& level, const std::vector<v1::World*>& worlds);

// Makes `level` that of all the worlds, and has `call` send their request: with the id alone, and
// with the data as well if that is asked for.
absl::Status CallWithLevel(const SerializedLevel& level, const std::vector<v1::World*>& worlds,
                           const std::function<absl::Status()>& call);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_LEVEL_REFERENCE_H_
