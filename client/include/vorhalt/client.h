// A game server's way to the service. Whatever the service does not answer in time is solved in
// this process, with the same bits if both are of one release. docs/client.md has examples.
#ifndef VORHALT_CLIENT_H_
#define VORHALT_CLIENT_H_

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "vorhalt/bounce.h"
#include "vorhalt/client_options.h"
#include "vorhalt/hit_chance.h"
#include "vorhalt/intercept.h"
#include "vorhalt/intercept_batch.h"
#include "vorhalt/level_file.h"
#include "vorhalt/lob.h"
#include "vorhalt/result.h"
#include "vorhalt/trajectory.h"

namespace vorhalt {

namespace internal {
class ClientState;
class Exchange;
}  // namespace internal

// Counts since the client was made.
struct ClientStats {
  // Collected batches and blocking calls, by who answered them. See Source.
  struct Counts {
    std::int64_t service = 0;
    std::int64_t local = 0;
    std::int64_t late = 0;
    std::int64_t unavailable = 0;
    std::int64_t refused = 0;

    // How often this process stood in for the service.
    std::int64_t fallbacks() const { return late + unavailable + refused; }
  };

  Counts batches = {};
  Counts calls = {};
  // Batches that Collect was still solving after their deadline.
  std::int64_t overruns = 0;
  // Replies that were dropped because nothing waited for them any more.
  std::int64_t stale_replies = 0;
  // What last went wrong with the service, for a log. Empty: nothing yet.
  std::string last_failure = {};
};

// A batch on its way. It may be dropped without being collected, and may outlive its client.
class [[nodiscard]] PendingBatch {
 public:
  PendingBatch(PendingBatch&&) = default;
  PendingBatch& operator=(PendingBatch&&) = default;

  // Answers every shot and call. Without a reply it times a sample of the batch, and waits only so
  // long that solving it in process still ends by the deadline. It never waits past the deadline,
  // but it goes on solving where less time was left than that takes. A second call gets nothing.
  BatchAnswers Collect();

 private:
  friend class Client;
  PendingBatch(std::shared_ptr<internal::ClientState> client,
               std::shared_ptr<internal::Exchange> exchange)
      : client_(std::move(client)), exchange_(std::move(exchange)) {}

  std::shared_ptr<internal::ClientState> client_;
  std::shared_ptr<internal::Exchange> exchange_;
};

// Any number of threads may use one client. Copies share its connections, thread and counts.
// A world's level must come from level_file.h. The client names it by its id, and sends its data to
// each replica that lacks it.
class Client {
 public:
  using Clock = std::chrono::steady_clock;

  // Returns at once, and connects in the background. Only bad options and files are an error.
  static Result<Client> Create(const ClientOptions& options);

  // Hands the batch to the client's thread and returns. The answers are due at `deadline`.
  PendingBatch Send(InterceptBatch batch, Clock::time_point deadline) const;

  // As the core's functions of these names, with the same errors. They block for at most
  // call_timeout and the time to solve in process, so they are not for use within a tick.
  Result<InterceptAnswer> SolveIntercept(const InterceptRequest& request) const;
  Result<Trajectory> SimulateTrajectory(const TrajectoryRequest& request) const;
  Result<LobAnswer> SolveLob(const LobRequest& request) const;
  Result<HitChanceAnswer> MaximizeHitChance(const HitChanceRequest& request) const;
  Result<BounceAnswer> SolveBounce(const BounceRequest& request) const;

  // Whether a replica answers, waiting up to `timeout` for one. Nothing requires this call.
  bool WaitForService(std::chrono::milliseconds timeout) const;

  ClientStats stats() const;

 private:
  explicit Client(std::shared_ptr<internal::ClientState> state) : state_(std::move(state)) {}

  std::shared_ptr<internal::ClientState> state_;
};

}  // namespace vorhalt

#endif  // VORHALT_CLIENT_H_
