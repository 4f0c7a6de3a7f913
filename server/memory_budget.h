// Counts the bytes that requests and unsent replies hold, by caller.
#ifndef VORHALT_SERVER_MEMORY_BUDGET_H_
#define VORHALT_SERVER_MEMORY_BUDGET_H_

#include <cstdint>
#include <mutex>
#include <string>
#include <unordered_map>

namespace vorhalt::server {

class MemoryBudget {
 public:
  // What one call holds, until it is destroyed. For one thread at a time.
  class Share {
   public:
    explicit Share(MemoryBudget& budget) : budget_(budget) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share() { ShrinkTo(0); }

    // Returns false, and changes nothing, if the caller may not have that much more. The only
    // holder may have any amount. `caller` must be the same each time.
    bool Grow(const std::string& caller, std::int64_t bytes);
    // Never grows.
    void ShrinkTo(std::int64_t bytes);
    std::int64_t bytes() const { return bytes_; }

   private:
    MemoryBudget& budget_;
    // Null while the share is empty.
    std::pair<const std::string, std::int64_t>* account_ = nullptr;
    std::int64_t bytes_ = 0;
  };

  explicit MemoryBudget(std::int64_t limit) : limit_(limit) {}

  std::int64_t limit() const { return limit_; }
  std::int64_t held() const;

 private:
  const std::int64_t limit_;
  mutable std::mutex mutex_;
  std::int64_t held_ = 0;
  std::unordered_map<std::string, std::int64_t> accounts_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_MEMORY_BUDGET_H_
