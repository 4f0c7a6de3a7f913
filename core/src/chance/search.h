// The search for the shot that hits the most futures.
#ifndef VORHALT_CHANCE_SEARCH_H_
#define VORHALT_CHANCE_SEARCH_H_

#include <optional>

#include "chance/hit_counter.h"
#include "vorhalt/aim.h"

namespace vorhalt::internal {

struct Search {
  // The plain intercept, if there is one.
  std::optional<Plan> plain = {};
  // It wins a tie.
  bool favour_plain = false;
  // About how long a shot flies.
  double flight_time = 0;
  // The futures to go by.
  int samples = 0;
  // Those that decide between the plain intercept and a rival that is too close to call. 0: none.
  int playoff_samples = 0;
};

struct Finding {
  // Unset: no shot hits any future.
  std::optional<Plan> best = {};
  bool best_is_plain = false;
  // Why not, where there is none.
  Outcome hindered = Outcome::kOutOfReach;
  // The plain intercept, followed for as long as its rivals.
  std::optional<Plan> plain = {};
};

// A shot is followed for this many times the flight to the farthest future.
inline constexpr double kHorizonFlights = 2;

Finding FindBestPlan(HitCounter& counter, const Search& search);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_SEARCH_H_
