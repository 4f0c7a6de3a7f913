// Makes a run's calls over gRPC, and enters how each ends in the ledger.
#ifndef VORHALT_CLIENT_LOAD_CALLER_H_
#define VORHALT_CLIENT_LOAD_CALLER_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "client/load/ledger.h"
#include "client/load/options.h"
#include "client/load/workload.h"

namespace vorhalt::load {

class Caller {
 public:
  // Returns when every connection stands. `samples` and `ledger` must outlive the caller.
  static absl::StatusOr<std::unique_ptr<Caller>> Connect(const Options& options,
                                                         const std::vector<Sample>& samples,
                                                         Ledger& ledger);

  // Waits for the unary calls, and gives up on the batches that streams still owe.
  virtual ~Caller() = default;

  // Starts the run's call of this number, which is open in the ledger. It does not block.
  virtual void Send(std::int64_t number, Clock::time_point due) = 0;
};

}  // namespace vorhalt::load

#endif  // VORHALT_CLIENT_LOAD_CALLER_H_
