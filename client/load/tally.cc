#include "client/load/tally.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>

namespace vorhalt::load {
namespace {

// A bucket is a time's leading eight bits and their position, so it is at most 1/128 wide.
constexpr int kKeptBits = 8;
constexpr std::size_t kBucketsPerDoubling = 1 << (kKeptBits - 1);

std::size_t BucketOf(std::uint64_t nanoseconds) {
  const int shift = std::max(0, static_cast<int>(std::bit_width(nanoseconds)) - kKeptBits);
  return shift * kBucketsPerDoubling + (nanoseconds >> shift);
}

std::uint64_t TopOf(std::size_t bucket) {
  const std::size_t shift = std::max<std::size_t>(bucket / kBucketsPerDoubling, 1) - 1;
  return ((bucket - shift * kBucketsPerDoubling + 1) << shift) - 1;
}

}  // namespace

void Histogram::Add(std::chrono::nanoseconds time) {
  const auto nanoseconds = static_cast<std::uint64_t>(std::max<std::int64_t>(time.count(), 0));
  const std::size_t bucket = BucketOf(nanoseconds);
  if (bucket >= buckets_.size()) buckets_.resize(bucket + 1);
  ++buckets_[bucket];
  ++count_;
  max_ = std::max(max_, nanoseconds);
}

double Histogram::Quantile(double share) const {
  const double rank = std::max(1.0, std::ceil(share * static_cast<double>(count_)));
  std::int64_t seen = 0;
  for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    seen += buckets_[bucket];
    if (static_cast<double>(seen) >= rank) {
      return static_cast<double>(std::min(TopOf(bucket), max_)) / 1e9;
    }
  }
  return 0;
}

std::int64_t Tally::failed() const {
  std::int64_t sum = 0;
  for (const auto& [name, kind] : failures) sum += kind.count;
  return sum;
}

}  // namespace vorhalt::load
