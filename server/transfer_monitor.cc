#include "server/transfer_monitor.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "server/fair_share.h"

namespace vorhalt::server {
namespace {

// A socket also receives headers, framing, pings and health checks. These allowances are generous,
// so that such bytes never add up to a backlog: for a call, a request and a check.
constexpr int kCallAllowanceBytes = 2048;
constexpr std::int64_t WithFraming(std::int64_t bytes) { return bytes + bytes / 100 + 256; }
constexpr int kCheckAllowanceBytes = 128;
// A smaller backlog is no sign of a stalled stream, and holds little.
constexpr int kLargeBacklogBytes = 128 << 10;
// Even when memory is short, a reply gets this long.
constexpr std::chrono::milliseconds kLeastWriteTime(100);

}  // namespace

void TransferMonitor::Call::ReadStarted(bool idle_is_normal) {
  idle_is_normal_ = idle_is_normal;
  reading_since_ = Clock::now();
}

void TransferMonitor::Call::ReadEnded(std::int64_t bytes) {
  reading_since_ = kNotStarted;
  connection_->second.accounted += WithFraming(bytes);
}

void TransferMonitor::Call::WriteStarted(std::int64_t unsent_bytes) {
  unsent_bytes_ = unsent_bytes;
  writing_since_ = Clock::now();
}

void TransferMonitor::Add(const std::string& caller, Call* call) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = connections_.try_emplace(caller);
  if (is_new) entry->second.received = received_(caller);
  entry->second.calls.insert(call);
  call->connection_ = &*entry;
}

void TransferMonitor::Remove(Call* call, std::int64_t discarded_bytes) {
  const std::lock_guard lock(mutex_);
  Connection& connection = call->connection_->second;
  const bool is_large = discarded_bytes > kLargeBacklogBytes;
  connection.accounted += kCallAllowanceBytes + (is_large ? 0 : discarded_bytes);
  if (is_large) connection.discarded += discarded_bytes;
  connection.calls.erase(call);
}

void TransferMonitor::Check(Clock::time_point now) {
  const std::lock_guard lock(mutex_);
  std::erase_if(connections_, [](const auto& entry) { return entry.second.calls.empty(); });
  for (auto& [caller, connection] : connections_) UpdateBacklog(caller, connection, now);
  EvictOverruns();
  EvictSlowRequests(now);
  EvictUnreadReplies(now);
}

void TransferMonitor::UpdateBacklog(const std::string& caller, Connection& connection,
                                    Clock::time_point now) {
  // In this order, so that all that is accounted for has been counted as received.
  const std::int64_t accounted = connection.accounted.exchange(0);
  const std::int64_t before = std::exchange(connection.received, received_(caller));
  connection.backlog = std::max<std::int64_t>(
      0, connection.backlog + connection.received - before - accounted - kCheckAllowanceBytes);
  WriteOff(connection, now);
  const bool stuck = connection.backlog > kLargeBacklogBytes && accounted == 0;
  connection.stuck_since = stuck ? std::min(connection.stuck_since, now) : Clock::time_point::max();
}

void TransferMonitor::WriteOff(Connection& connection, Clock::time_point now) {
  const auto settle = [&] {
    const auto may_hold_it = [&](const Call* call) {
      return call->reading_since_.load() <= connection.doubtful_since;
    };
    connection.doubtful = std::min(connection.doubtful, connection.backlog);
    if (connection.doubtful == 0 || std::ranges::any_of(connection.calls, may_hold_it)) return;
    connection.backlog -= std::exchange(connection.doubtful, 0);
  };
  settle();
  // Later figures wait their turn, or a steady flow of them would put the write-off off for ever.
  if (connection.doubtful > 0) return;
  connection.doubtful = std::exchange(connection.discarded, 0);
  connection.doubtful_since = now;
  settle();
}

void TransferMonitor::EvictOverruns() {
  std::int64_t total = 0;
  for (const auto& [caller, connection] : connections_) total += connection.backlog;
  while (total > 0) {
    Connection& largest = std::ranges::max_element(connections_, {}, [](const auto& entry) {
                            return entry.second.backlog;
                          })->second;
    if (FitsFairly(0, largest.backlog, total, limits_.arriving_bytes)) break;
    // Nothing tells which of its calls the bytes belong to.
    for (Call* call : largest.calls) call->Evict(Fault::kOverrun);
    total -= std::exchange(largest.backlog, 0);
  }
  arriving_bytes_ = total;
}

void TransferMonitor::EvictSlowRequests(Clock::time_point now) {
  const Clock::time_point cutoff = now - limits_.stall_timeout;
  for (const auto& [caller, connection] : connections_) {
    for (Call* call : connection.calls) {
      if (call->reading_since_.load() > cutoff) continue;
      if (call->idle_is_normal_ && connection.stuck_since > cutoff) continue;
      call->Evict(Fault::kSlowRequest);
    }
  }
}

void TransferMonitor::EvictUnreadReplies(Clock::time_point now) {
  std::vector<std::tuple<Clock::time_point, std::int64_t, Call*>> writes;
  std::int64_t total = 0;
  for (const auto& [caller, connection] : connections_) {
    for (Call* call : connection.calls) {
      const Clock::time_point since = call->writing_since_;
      if (since == Call::kNotStarted) continue;
      total += std::get<1>(writes.emplace_back(since, call->unsent_bytes_.load(), call));
    }
  }
  std::ranges::sort(writes, {}, [](const auto& write) { return std::get<0>(write); });
  for (const auto& [since, bytes, call] : writes) {
    const bool short_of_memory = total > limits_.unsent_bytes && now - since > kLeastWriteTime;
    if (!short_of_memory && now - since <= limits_.stall_timeout) return;
    call->WriteEnded();
    call->Evict(Fault::kUnreadReply);
    total -= bytes;
  }
}

}  // namespace vorhalt::server
