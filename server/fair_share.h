// The rule by which callers share each limited resource: queued work, memory, open streams and the
// read limiter's queue.
#ifndef VORHALT_SERVER_FAIR_SHARE_H_
#define VORHALT_SERVER_FAIR_SHARE_H_

#include <cstdint>

namespace vorhalt::server {

// Whether a caller who holds `own` of the `total` in use may take `more`. Afterwards it may hold at
// most twice what is still free. If n callers each take all that they can, each settles at the
// share x of the limit with x = 2 (1 - n x), so x = 2 / (2n + 1): 2/3 for one caller. Some of the
// limit always stays free for a caller who asks for little.
constexpr bool FitsFairly(std::int64_t more, std::int64_t own, std::int64_t total,
                          std::int64_t limit) {
  return own + more <= 2 * (limit - total - more);
}

// The largest amount a of which two always fit while nothing else is in use. The tightest case is
// one caller asking for both: 2a <= 2 (limit - 2a).
constexpr std::int64_t FitsTwice(std::int64_t limit) { return limit / 3; }

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_FAIR_SHARE_H_
