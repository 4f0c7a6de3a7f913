#include "server/heap.h"

#include <malloc.h>

#include <algorithm>

#include "server/process_metrics.h"

namespace vorhalt::server {
namespace {

// A smaller process keeps its free pages for the next burst. No overload of ticks alone gets here.
constexpr std::int64_t kLargeProcessBytes = 256 << 20;
// Bounds the pages that one trim gives back, during which malloc waits, and spares a process that
// is large for good reason.
constexpr std::int64_t kGrowthBytes = 8 << 20;

}  // namespace

// A batch's buffers are a few megabytes. glibc would hand them back to the kernel after each call
// and fault them in again, which costs more than solving a vacuum batch does.
//
// Each of glibc's arenas keeps the most that it ever held, and it makes eight for each CPU. With
// fewer, what one thread has freed serves the next: `./dev stress soak` shows the difference.
Heap::Heap([[maybe_unused]] int workers) {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
  mallopt(M_ARENA_MAX, std::max(workers, 2));
#endif
}

// By itself glibc gives back only the end of an arena. The holes before it cannot serve the large
// blocks that it maps one by one, and came to 80 MB in `./dev stress soak`.
void Heap::Trim() {
  const std::int64_t resident = ResidentBytes();
  trimmed_bytes_ = std::min(trimmed_bytes_, resident);
  if (resident < std::max(kLargeProcessBytes, trimmed_bytes_ + kGrowthBytes)) return;
#ifdef __GLIBC__
  malloc_trim(0);
#endif
  trimmed_bytes_ = ResidentBytes();
}

}  // namespace vorhalt::server
