// Searches for the aim that hits the most sampled trajectories.
#ifndef VORHALT_CHANCE_AIM_SEARCH_H_
#define VORHALT_CHANCE_AIM_SEARCH_H_

#include <optional>
#include <vector>

#include "chance/hit_counter.h"
#include "vorhalt/aim.h"

namespace vorhalt::internal {

struct AimSearchOptions {
  // SolveIntercept's aim, which assumes that the target holds its course. Unset if there is none.
  std::optional<CandidateAim> baseline = {};
  bool baseline_wins_ties = false;
  // Set where the baseline hits by a burst: from the target's centre to that.
  std::optional<Vec3> baseline_burst = {};
  // Offsets from the target's centre that are aimed at too, where the centre leaves room to gain.
  std::vector<Vec3> offsets = {};
  // The approximate flight time, in seconds.
  double flight_time = 0;
  // The number of sampled trajectories on which candidates are compared.
  int samples = 0;
  // The larger number that is used if the best candidate's advantage over the baseline is within
  // the sampling error. 0 for no such comparison.
  int tiebreak_samples = 0;
};

struct AimSearchResult {
  // Unset if there is no baseline and no sampled trajectory can be shot at.
  std::optional<CandidateAim> best = {};
  bool best_is_baseline = false;
  // The reason, if `best` is unset.
  Outcome failure = Outcome::kOutOfReach;
  // The baseline, with its horizon extended to that of the low-arc candidates for a fair
  // comparison.
  std::optional<CandidateAim> baseline = {};
};

AimSearchResult FindBestAim(HitCounter& counter, const AimSearchOptions& options);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_AIM_SEARCH_H_
