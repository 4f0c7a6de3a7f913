// One request on its way from bytes to a response: parsing, admission, and solving either on the
// spot or in the pool. It knows nothing of gRPC.
#ifndef VORHALT_SERVER_EXCHANGE_H_
#define VORHALT_SERVER_EXCHANGE_H_

#include <absl/status/status.h>
#include <google/protobuf/arena.h>
#include <google/protobuf/message.h>

#include <array>
#include <atomic>
#include <memory>
#include <string>
#include <string_view>

#include "server/memory_budget.h"
#include "server/metrics.h"
#include "server/pool.h"
#include "vorhalt/cost.h"

namespace vorhalt::server {

// The largest batch, with every column full and a world at every limit, is 19 MB.
inline constexpr int kMaxRequestBytes = 32 << 20;
inline constexpr int kMaxParsedBytes = 64 << 20;

// Counts a refusal that is due to overload, and returns its status.
absl::Status Overloaded(const Metrics& metrics, Refusal reason);
// OK for kAdmitted, and otherwise as above.
absl::Status StatusOf(const Metrics& metrics, Pool::Verdict verdict);
bool IsOverload(const absl::Status& status);

// The call that a request came on.
class Call {
 public:
  // Names the connection. The server is shared fairly between connections.
  virtual const std::string& Caller() = 0;
  virtual Clock::time_point Deadline() const = 0;
  virtual bool Cancelled() const = 0;
  // From a worker: the exchange has ended, and may be destroyed.
  virtual void Answered() = 0;

 protected:
  ~Call() = default;
};

class Exchange : public Task {
 public:
  // All must outlive the exchange.
  struct Setting {
    Call& call;
    // The call owns this, since the reply outlives the exchange.
    MemoryBudget::Share& memory;
    Pool& pool;
    const Metrics& metrics;
  };

  using Factory = std::unique_ptr<Exchange> (*)(const Setting& setting);
  // For the method that takes this request. Null if there is none.
  static Factory FactoryFor(const google::protobuf::Descriptor& request);

  virtual ~Exchange() = default;

  // Returns true if the exchange has ended. Otherwise Call::Answered follows, perhaps even before
  // this returns. `bytes` are not needed afterwards.
  bool Begin(std::string_view bytes);

  // After the end. On a stream a status that is not OK is also written into the response.
  const absl::Status& status() const { return status_; }
  const google::protobuf::Message& response() const { return *response_; }

 protected:
  Exchange(const Setting& setting, const google::protobuf::Message& request_type,
           const google::protobuf::Message& response_type);

  // Comes first, and converts the request. It may refuse it through status_, or bring deadline_
  // forward.
  virtual Cost Plan() = 0;
  // For work that is surely short, on the thread of the call. Returns false if it leaves something
  // to Step.
  virtual bool SolveInline() = 0;
  // Comes last, whatever the status.
  virtual void Conclude() = 0;

  const Setting setting_;
  const Clock::time_point arrival_ = Clock::now();
  Clock::time_point deadline_ = setting_.call.Deadline();
  absl::Status status_;
  // The pool sets this through Interrupt, and the core reads it through options_.
  std::atomic<bool> interrupted_ = false;
  const CallOptions options_ = {.cancel = &interrupted_};
  // Enough for a single shot and its answer.
  alignas(8) std::array<char, 3072> first_block_;
  google::protobuf::Arena arena_{first_block_.data(), first_block_.size()};
  google::protobuf::Message* const request_;
  google::protobuf::Message* const response_;

 private:
  absl::Status Parse(std::string_view bytes);
  absl::Status Hold(std::int64_t bytes);
  bool End(absl::Status status);

  bool Cancelled() const final { return setting_.call.Cancelled(); }
  void Interrupt() final { interrupted_ = true; }
  void Finish(const Report& report) final;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_EXCHANGE_H_
