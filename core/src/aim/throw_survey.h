// Samples all the throws that meet a target.

#ifndef VORHALT_AIM_THROW_SURVEY_H_
#define VORHALT_AIM_THROW_SURVEY_H_

#include <vector>

#include "aim/throws.h"

namespace vorhalt::internal {

// Covers every throw that needs no more than the solver's top speed.
std::vector<ThrowRange> SurveyThrows(ThrowSolver& solver);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_THROW_SURVEY_H_
