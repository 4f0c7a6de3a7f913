#include "server/memory_budget.h"

#include "server/fair_share.h"

namespace vorhalt::server {

bool MemoryBudget::Share::Grow(const std::string& caller, std::int64_t bytes) {
  if (bytes <= 0) return true;
  const std::lock_guard lock(budget_.mutex_);
  const auto account = budget_.accounts_.try_emplace(caller).first;
  const bool alone = budget_.held_ == bytes_;
  if (!alone && !FitsFairly(bytes, account->second, budget_.held_, budget_.limit_)) {
    if (account->second == 0) budget_.accounts_.erase(account);
    return false;
  }
  account_ = &*account;
  account_->second += bytes;
  budget_.held_ += bytes;
  bytes_ += bytes;
  return true;
}

void MemoryBudget::Share::ShrinkTo(std::int64_t bytes) {
  if (bytes >= bytes_) return;
  const std::lock_guard lock(budget_.mutex_);
  account_->second -= bytes_ - bytes;
  budget_.held_ -= bytes_ - bytes;
  bytes_ = bytes;
  if (account_->second == 0) budget_.accounts_.erase(budget_.accounts_.find(account_->first));
  if (bytes_ == 0) account_ = nullptr;
}

std::int64_t MemoryBudget::held() const {
  const std::lock_guard lock(mutex_);
  return held_;
}

}  // namespace vorhalt::server
