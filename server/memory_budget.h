// Limits the bytes that requests and unsent replies hold. Callers share the limit by FitsFairly.
#ifndef VORHALT_SERVER_MEMORY_BUDGET_H_
#define VORHALT_SERVER_MEMORY_BUDGET_H_

#include <cstdint>
#include <mutex>
#include <string>
#include <unordered_map>

namespace vorhalt::server {

class MemoryBudget {
  // Of a caller that holds any bytes.
  struct Account {
    std::int64_t held = 0;
    // The size that the last of its shares to be refused would have had.
    std::int64_t refused = 0;
  };

 public:
  // The bytes charged for one request and its reply, which the destructor gives back. One share
  // must not be used by two threads at once.
  class Share {
   public:
    explicit Share(MemoryBudget& budget) : budget_(budget) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share() { ShrinkTo(0); }

    // Returns false, and stays as it is, if the caller may not have that much more. While no other
    // share holds anything this one may exceed the limit, so that an idle server accepts every
    // valid request. `caller` must be the same each time.
    bool Grow(const std::string& caller, std::int64_t bytes);
    // Does nothing if the share is no larger than `bytes`.
    void ShrinkTo(std::int64_t bytes);
    std::int64_t bytes() const { return bytes_; }

   private:
    MemoryBudget& budget_;
    // The caller's entry in accounts_. Null while the share is empty.
    std::pair<const std::string, Account>* account_ = nullptr;
    std::int64_t bytes_ = 0;
  };

  explicit MemoryBudget(std::int64_t limit) : limit_(limit) {}

  std::int64_t limit() const { return limit_; }
  std::int64_t held() const;
  // Whether the caller holds little, and yet could not have as much again.
  bool IsShortFor(const std::string& caller) const;
  // Whether another request like the caller's last refused one would not fit either. One that was
  // larger than all it holds, as a level is beside ticks, says nothing of the next.
  bool WouldRefuseAgain(const std::string& caller) const;

 private:
  const std::int64_t limit_;
  mutable std::mutex mutex_;
  std::int64_t held_ = 0;
  std::unordered_map<std::string, Account> accounts_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_MEMORY_BUDGET_H_
