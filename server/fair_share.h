// The one rule by which callers share anything that is limited.
#ifndef VORHALT_SERVER_FAIR_SHARE_H_
#define VORHALT_SERVER_FAIR_SHARE_H_

#include <cstdint>

namespace vorhalt::server {

// Whether a caller who holds `own` of the `total` in use may take `more`. It may hold twice as much
// as it leaves free. So one greedy caller gets 2/3 of the limit, n of them get 2 / (2n + 1) each,
// and there is always room for a caller who asks for little.
constexpr bool FitsFairly(std::int64_t more, std::int64_t own, std::int64_t total,
                          std::int64_t limit) {
  return own + more <= 2 * (limit - total - more);
}

// Any two amounts up to this fit, whoever asks for them.
constexpr std::int64_t FitsTwice(std::int64_t limit) { return limit / 3; }

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_FAIR_SHARE_H_
