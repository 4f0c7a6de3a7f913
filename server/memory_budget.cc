#include "server/memory_budget.h"

#include "server/fair_share.h"

namespace vorhalt::server {
namespace {

// Hundreds of callers can leave less free than a game's ticks need. So a caller with at most the
// first part of the limit may go beyond it, by the second part.
constexpr int kLightCallerDivisor = 256;
constexpr int kReserveDivisor = 8;

bool Fits(std::int64_t more, std::int64_t own, std::int64_t total, std::int64_t limit) {
  return FitsFairly(more, own, total, limit) || (own + more <= limit / kLightCallerDivisor &&
                                                 total + more <= limit + limit / kReserveDivisor);
}

}  // namespace

bool MemoryBudget::Share::Grow(const std::string& caller, std::int64_t bytes) {
  if (bytes <= 0) return true;
  const std::lock_guard lock(budget_.mutex_);
  const auto account = budget_.accounts_.try_emplace(caller).first;
  const bool alone = budget_.held_ == bytes_;
  if (!alone && !Fits(bytes, account->second.held, budget_.held_, budget_.limit_)) {
    account->second.refused = bytes_ + bytes;
    if (account->second.held == 0) budget_.accounts_.erase(account);
    return false;
  }
  account_ = &*account;
  account_->second.held += bytes;
  budget_.held_ += bytes;
  bytes_ += bytes;
  return true;
}

void MemoryBudget::Share::ShrinkTo(std::int64_t bytes) {
  if (bytes >= bytes_) return;
  const std::lock_guard lock(budget_.mutex_);
  account_->second.held -= bytes_ - bytes;
  budget_.held_ -= bytes_ - bytes;
  bytes_ = bytes;
  if (account_->second.held == 0) budget_.accounts_.erase(budget_.accounts_.find(account_->first));
  if (bytes_ == 0) account_ = nullptr;
}

bool MemoryBudget::IsShortFor(const std::string& caller) const {
  const std::lock_guard lock(mutex_);
  const auto account = accounts_.find(caller);
  if (account == accounts_.end()) return false;
  const std::int64_t own = account->second.held;
  return own <= limit_ / kLightCallerDivisor && !Fits(own, own, held_, limit_);
}

bool MemoryBudget::WouldRefuseAgain(const std::string& caller) const {
  const std::lock_guard lock(mutex_);
  const auto account = accounts_.find(caller);
  if (account == accounts_.end()) return false;
  const auto [own, refused] = account->second;
  return refused > 0 && refused <= own && !Fits(refused, own, held_, limit_);
}

std::int64_t MemoryBudget::held() const {
  const std::lock_guard lock(mutex_);
  return held_;
}

}  // namespace vorhalt::server
