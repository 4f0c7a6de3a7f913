// A cheap, nearly smooth approximation of an aim's hit count.
#ifndef VORHALT_CHANCE_SURROGATE_H_
#define VORHALT_CHANCE_SURROGATE_H_

#include <span>

#include "chance/sample_aims.h"

namespace vorhalt::internal {

struct ScoredLaunch {
  Launch launch = {};
  double score = 0;
  // The sample aim that a starting point came from.
  std::size_t aim_index = 0;
};

// Sets each score to the sum over the samples of 1 / (1 + m^6), where m is the miss in contact
// radii. A term is 1 for a central hit and 1/2 for a grazing one, which favours aims with a margin.
// Misses of 3 radii or more add nothing.
void ScoreBySurrogate(std::span<const SampleAim> aims, std::span<ScoredLaunch> launches);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_SURROGATE_H_
