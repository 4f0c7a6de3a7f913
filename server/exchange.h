// One request on its way from bytes to a response: parsing, finding its levels, admission, and
// solving either on the spot or in the pool. exchange_kinds.cc has what differs between the
// methods.
#ifndef VORHALT_SERVER_EXCHANGE_H_
#define VORHALT_SERVER_EXCHANGE_H_

#include <absl/status/status.h>
#include <google/protobuf/arena.h>
#include <google/protobuf/message.h>

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "proto/wire/request_limit.h"
#include "server/capture.h"
#include "server/level_lookup.h"
#include "server/memory_budget.h"
#include "server/metrics.h"
#include "server/payload.h"
#include "server/pool.h"
#include "vorhalt/cost.h"

namespace vorhalt::server {

using wire::kMaxRequestBytes;
// The same limit holds for a request's memory once it is parsed.
inline constexpr int kMaxParsedBytes = kMaxRequestBytes;

// The call that a request came on.
class Call {
 public:
  // Names the connection. The server is shared fairly between connections.
  virtual const std::string& Caller() = 0;
  virtual Clock::time_point Deadline() const = 0;
  virtual bool Cancelled() const = 0;
  // From any thread: the exchange has ended, and may be destroyed.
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
    LevelCache& levels;
    const Metrics& metrics;
    // Null: nothing is captured.
    Capture* capture;
    Clock::duration max_batch_work;
  };

  using Factory = std::unique_ptr<Exchange> (*)(const Setting& setting);
  // For the method that takes this request. Null if there is none.
  static Factory FactoryFor(const google::protobuf::Descriptor& request);

  virtual ~Exchange() = default;

  // Empties `request`. Call::Answered follows once. So does `admission_done`, when the request has
  // been parsed and queued, parked for a level or answered; by then the exchange may be gone. Each
  // may come on any thread, and before this returns. With a `verdict` that is not OK, the request
  // is refused unparsed.
  void Begin(grpc::ByteBuffer& request, absl::Status verdict, std::function<void()> admission_done);

  // After the end. On a stream a status that is not OK is also written into the response.
  const absl::Status& status() const { return status_; }
  const google::protobuf::Message& response() const { return *response_; }
  bool solved_inline() const { return solved_inline_; }

 protected:
  Exchange(const Setting& setting, const google::protobuf::Message& request_type,
           const google::protobuf::Message& response_type);

  // Copies into request_ what a refusal must repeat, in case the request is never parsed.
  virtual void Skim(Payload& /*payload*/) {}
  // Comes first, and lists the request's levels. It may refuse the request through status_, or
  // bring deadline_ forward.
  virtual LevelLookup::References Inspect() = 0;
  // Converts the request. It may refuse it through status_.
  virtual Cost Plan(const wire::RequestLevels& levels) = 0;
  // For work that is surely short, on the thread of the call. Returns false if it leaves something
  // to Step.
  virtual bool SolveInline() = 0;
  // Comes last, whatever the status.
  virtual void Conclude() = 0;
  // What makes a response with an OK status worth capturing.
  virtual std::optional<Capture::Reason> Flaw() const = 0;
  // The refusal when Task::CpuLimit is reached, for the kinds that set one.
  virtual absl::Status OverLimit() const { return absl::InternalError("no limit on work is set"); }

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
  // Prepare as a task, for a request that is large or has waited for a level.
  class Preparation final : public Task, public LevelCache::Waiter {
   public:
    explicit Preparation(Exchange& exchange) : exchange_(exchange) {}

    // Submits it to the pool.
    void Resume() override;

   private:
    bool Step() override;
    bool Cancelled() const override { return exchange_.Cancelled(); }
    bool StartsLong() const override { return exchange_.StartsLong(); }
    void Finish(const Report& report) override;
    bool GaveUp(Clock::time_point now) const override {
      return now > exchange_.deadline_ || Cancelled();
    }

    Exchange& exchange_;
  };

  // The stages, in their order. A status_ that is not OK skips to End. For each level that is
  // being built, Admit parks the request, and Prepare goes on when the build has ended.
  void Prepare();
  void Admit();
  void End();

  absl::Status Parse();
  // Returns true if the request now waits for a build. It may then have ended already.
  bool Park();
  // Returns true if the pool has taken the request, which may then have ended already.
  bool SolveOrSubmit();
  absl::Status Hold(std::int64_t bytes);
  absl::Status StatusAfter(Ending ending) const;
  std::optional<Capture::Reason> WhyCapture() const;

  bool Cancelled() const final { return setting_.call.Cancelled(); }
  bool StartsLong() const final;
  void Interrupt() final { interrupted_ = true; }
  void Finish(const Report& report) final;

  Payload payload_;
  std::int64_t request_bytes_ = 0;
  Preparation preparation_{*this};
  std::function<void()> admission_done_;
  LevelLookup lookup_{setting_.levels, setting_.pool, setting_.memory};
  Cost cost_;
  bool parsed_ = false;
  bool waited_ = false;
  bool solved_inline_ = false;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_EXCHANGE_H_
