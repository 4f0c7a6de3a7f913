#include "server/admission.h"

#include <algorithm>

#include "server/fair_share.h"

namespace vorhalt::server {
namespace {

using std::chrono::microseconds;

// A task is short if its estimate is at most this.
constexpr microseconds kShortTask(500);
// What a task costs its worker beside its steps: the wake-up and the reply.
constexpr microseconds kTaskOverhead(50);
// A flow is light while it has at most this part of the limit on work.
constexpr int kLightFlowDivisor = 4;
// From so many refusals on, a flow's next task is taken to be like its last.
constexpr int kFloodRefusals = 3;

// The prefixes of a flow's name, before the caller. The last marks a caller with tasks too small
// to need admission, and is never charged.
constexpr char kShort[] = "short ";
constexpr char kLong[] = "long ";
constexpr char kSmall[] = "small ";

}  // namespace

std::string FlowName(const std::string& caller, Clock::duration estimate) {
  return (estimate <= kShortTask ? kShort : kLong) + caller;
}

void Admission::Refusals::Count(Clock::time_point now) {
  count = std::min(count + 1, kFloodRefusals);
  last = now;
}

bool Admission::Refusals::IsFlood(Clock::time_point now) const {
  return count == kFloodRefusals && now < last + kFlowMemory;
}

Admission::Ticket Admission::Admit(const std::string& flow, Clock::duration estimate,
                                   Clock::time_point deadline, Clock::time_point now) {
  Account& account = accounts_[flow];
  const double correction =
      account.estimated.count() > 0 ? 1.0 * account.measured / account.estimated : 1.0;
  const Clock::duration charge(static_cast<Clock::rep>(std::clamp<double>(
      (correction * estimate + kTaskOverhead).count(), 1, FitsTwice(limit_.count()))));
  if (const Verdict verdict = Judge(account, charge, deadline, now);
      verdict != Verdict::kAdmitted) {
    account.for_work.Count(now);
    account.refused_charge = charge;
    refused_at_ = account.last_used = now;
    // No task is left that could mend its correction, so one costly task would shut it out for
    // good.
    if (account.idle() && correction > 1) {
      account.measured = (account.measured + account.estimated) / 2;
    }
    return {verdict};
  }

  ++tasks_;
  if (account.idle()) ++busy_accounts_;
  account.charge += charge;
  in_flight_ += charge;
  return {Verdict::kAdmitted, &account, estimate, charge};
}

void Admission::Release(const Ticket& ticket, Clock::duration measured, bool done,
                        Clock::time_point now) {
  Account& account = *ticket.account;
  account.last_used = now;
  if (done || measured > ticket.charge) {
    account.estimated += ticket.estimate - account.estimated / 8;
    account.measured += measured - account.measured / 8;
  }
  --tasks_;
  account.charge -= ticket.charge;
  in_flight_ -= ticket.charge;
  if (account.idle()) --busy_accounts_;
}

Admission::Verdict Admission::Foresee(const std::string& caller, bool fits_memory,
                                      Clock::time_point deadline, Clock::time_point now) const {
  Verdict verdict = Verdict::kAdmitted;
  if (now > refused_at_ + kFlowMemory) return verdict;
  for (const char* kind : {kSmall, kShort, kLong}) {
    const auto entry = accounts_.find(kind + caller);
    if (entry == accounts_.end()) continue;
    const Account& account = entry->second;
    verdict = account.for_work.IsFlood(now) ? Judge(account, account.refused_charge, deadline, now)
                                            : Verdict::kAdmitted;
    if (!fits_memory && account.for_memory.IsFlood(now)) verdict = Verdict::kNoMemory;
    if (verdict == Verdict::kAdmitted) break;
  }
  return verdict;
}

void Admission::NoteNoMemory(const std::string& caller, Clock::time_point now) {
  // The task may not have been parsed, so it is taken to be like most of the caller's work.
  Account* fullest = nullptr;
  for (const char* kind : {kShort, kLong}) {
    const auto entry = accounts_.find(kind + caller);
    if (entry == accounts_.end() || entry->second.idle()) continue;
    if (fullest == nullptr || entry->second.charge > fullest->charge) fullest = &entry->second;
  }
  if (fullest == nullptr) return;
  fullest->for_memory.Count(now);
  refused_at_ = now;
}

void Admission::NoteSmall(const std::string& caller, Clock::time_point now) {
  // The refused flow is still there, so the sweeps that will forget this one are still running.
  if (now < refused_at_ + kFlowMemory) accounts_[kSmall + caller].last_used = now;
}

void Admission::Sweep(Clock::time_point now) {
  std::erase_if(accounts_, [&](const auto& entry) {
    return entry.second.idle() && entry.second.last_used < now - kFlowMemory;
  });
}

Admission::Verdict Admission::Judge(const Account& account, Clock::duration charge,
                                    Clock::time_point deadline, Clock::time_point now) const {
  if (!HasRoom(account, charge)) return Verdict::kTooMuchWork;
  const bool late =
      deadline != Clock::time_point::max() && WouldBeLate(account, charge, deadline - now);
  return late ? Verdict::kTooLate : Verdict::kAdmitted;
}

bool Admission::HasRoom(const Account& account, Clock::duration charge) const {
  const auto fits_beside = [&](Clock::duration total) {
    return FitsFairly(charge.count(), account.charge.count(), total.count(), limit_.count());
  };
  if (fits_beside(in_flight_)) return true;
  // A few callers with long work can leave less free than a game's ticks need after a hiccup. But
  // flows get equal time, so of each other's work only as much as its own is ahead of a light one.
  const Clock::duration own = account.charge + charge;
  if (own > limit_ / kLightFlowDivisor) return false;
  Clock::duration ahead = {};
  for (const auto& [name, other] : accounts_) ahead += std::min(other.charge, own);
  return fits_beside(ahead);
}

// Without this, a queue that is longer than its callers' deadlines would have the workers start
// every task and finish none.
bool Admission::WouldBeLate(const Account& account, Clock::duration charge,
                            Clock::duration time_left) const {
  // A bare estimate may be far too high, and a caller who never runs would never correct it.
  if (tasks_ < 2 || (account.idle() && account.estimated.count() == 0)) return false;
  // Until the flow has had its work done, each other one gets as much, or all that it has.
  const int sharers = busy_accounts_ + (account.idle() ? 1 : 0);
  const Clock::duration work = std::min(in_flight_ + charge, (account.charge + charge) * sharers);
  return 1.25 * work / workers_ > time_left;
}

}  // namespace vorhalt::server
