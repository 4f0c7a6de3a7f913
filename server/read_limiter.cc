#include "server/read_limiter.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>

#include "server/fair_share.h"

namespace vorhalt::server {

bool ReadLimiter::HasPermitFor(const std::string& caller) const {
  const std::ptrdiff_t own = std::ranges::count(permits_, caller, &Permit::caller);
  const int kept = own > 0 || slow_callers_.contains(caller) ? limits_.permits / 4 : 0;
  return std::ssize(permits_) < limits_.permits - kept && own < limits_.permits_per_caller;
}

void ReadLimiter::Acquire(const std::string& caller, Reader* reader) {
  std::unique_lock lock(mutex_);
  // This overtakes nobody: a reader waits only while there is no permit that it may have.
  if (HasPermitFor(caller)) {
    permits_.push_back({reader, caller, std::chrono::steady_clock::now()});
    lock.unlock();
    return reader->OnReadPermitted();
  }
  auto queue = queue_of_.find(caller);
  const bool known = queue != queue_of_.end();
  if (!FitsFairly(1, known ? std::ssize(queue->second->readers) : 0, waiting_, limits_.waiting)) {
    lock.unlock();
    return reader->OnReadRefused();
  }
  if (!known) queue = queue_of_.emplace(caller, queues_.insert(queues_.end(), {caller})).first;
  queue->second->readers.push_back({reader, std::chrono::steady_clock::now()});
  ++waiting_;
}

void ReadLimiter::Release(const Reader* reader) {
  std::unique_lock lock(mutex_);
  std::erase_if(permits_, [&](const Permit& permit) { return permit.reader == reader; });
  if (const auto read = overdue_.extract(reader)) slow_callers_.extract(read.mapped());
  Reassign(std::move(lock));
}

void ReadLimiter::ExpirePermits(std::chrono::steady_clock::time_point now) {
  std::unique_lock lock(mutex_);
  std::erase_if(permits_, [&](const Permit& permit) {
    if (now - permit.since < limits_.permit_lifetime) return false;
    overdue_.emplace(permit.reader, permit.caller);
    slow_callers_.insert(permit.caller);
    return true;
  });
  Reassign(std::move(lock));
}

void ReadLimiter::Reassign(std::unique_lock<std::mutex> lock) {
  std::vector<Reader*> permitted;
  while (std::ssize(permits_) < limits_.permits) {
    const auto queue =
        std::ranges::find_if(queues_, [&](const Queue& next) { return HasPermitFor(next.caller); });
    if (queue == queues_.end()) break;
    permitted.push_back(queue->readers.front().reader);
    permits_.push_back({permitted.back(), queue->caller, std::chrono::steady_clock::now()});
    queue->readers.pop_front();
    --waiting_;
    if (queue->readers.empty()) {
      queue_of_.erase(queue->caller);
      queues_.erase(queue);
    } else {
      queues_.splice(queues_.end(), queues_, queue);
    }
  }
  lock.unlock();
  for (Reader* reader : permitted) reader->OnReadPermitted();
}

void ReadLimiter::RefuseWaiting(const std::string& caller) {
  std::unique_lock lock(mutex_);
  const auto queue = queue_of_.find(caller);
  if (queue == queue_of_.end()) return;
  const std::deque<Waiting> readers = std::move(queue->second->readers);
  waiting_ -= static_cast<int>(readers.size());
  queues_.erase(queue->second);
  queue_of_.erase(queue);
  lock.unlock();
  for (const Waiting& waiting : readers) waiting.reader->OnReadRefused();
}

std::chrono::nanoseconds ReadLimiter::LongestWait(const std::string& caller,
                                                  std::chrono::steady_clock::time_point now) {
  const std::lock_guard lock(mutex_);
  const auto queue = queue_of_.find(caller);
  if (queue == queue_of_.end()) return {};
  return now - queue->second->readers.front().since;
}

}  // namespace vorhalt::server
