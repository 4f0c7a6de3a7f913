// A batch, solved in pieces so that the caller can listen for the service in between. It answers as
// proto/wire/answer_batch.h does, which tests/npm/server.test.js checks.
#ifndef VORHALT_CLIENT_NPM_WASM_BATCH_H_
#define VORHALT_CLIENT_NPM_WASM_BATCH_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "levels.h"
#include "messages.h"
#include "vorhalt/cost.h"

namespace vorhalt::wasm {

class Batch {
 public:
  // To be filled before Start.
  BatchRequest& request() { return request_; }

  // Checks the batch as a whole and prepares its world.
  std::optional<Refusal> Start(Levels& levels);

  // Solves a call or some rows. Returns false if there were none left.
  bool SolvePiece();

  // The core's estimate for the pieces that are left.
  double seconds_left() const { return seconds_left_; }

  const BatchResponse& response() const { return response_; }

 private:
  std::optional<Error> CheckSize() const;
  std::optional<Error> EstimateCosts();
  void SolveCall(std::size_t index);
  // Returns false when the group is done.
  bool SolveRows(std::size_t index);

  BatchRequest request_;
  BatchResponse response_;
  std::optional<PreparedWorld> world_;
  std::vector<Cost> call_costs_;
  std::vector<Cost> group_costs_;
  double seconds_left_ = 0;

  std::size_t next_call_ = 0;
  std::size_t next_group_ = 0;
  std::size_t next_row_ = 0;
  // Of the group at hand.
  std::optional<PreparedWorld> group_world_;
};

}  // namespace vorhalt::wasm

#endif  // VORHALT_CLIENT_NPM_WASM_BATCH_H_
