// Holds answers against the references. Each function says what is wrong, or returns "".
#ifndef VORHALT_TESTS_LEVEL_JUDGE_H_
#define VORHALT_TESTS_LEVEL_JUDGE_H_

#include <optional>
#include <string>

#include "tests/level/reference_cover.h"
#include "tests/support/aim_judge.h"
#include "vorhalt/aim.h"
#include "vorhalt/intercept.h"

namespace vorhalt::test {

// As a share of the path's length: a contact may be off by the aim's error and the sweep's.
inline constexpr double kContactTolerance = 2 * kAimTolerance;

// The highest point above the pivot, if it is `least_drop` above that and both ends of the flight.
std::optional<double> ApexOf(const Scene& scene, const Aim& aim, double least_drop);

// The launch is later than both the fire delay and the turn to this aim.
bool HasIdled(const Scene& scene, const Aim& aim);

// The fields of the aim's launch agree, it is within limits, and the turret can be there in time.
std::string FaultOfLaunch(const Scene& scene, Aim aim);

// The aim's fields agree, it hits, it is within limits, the turret can be there in time, and
// nothing is in the way. With a blast_distance, it hits by its burst.
std::string FaultOfAim(const Scene& scene, const Aim& aim);

// The aim would hit, and what is said to rule it out does.
std::string FaultOfRuledOut(const Scene& scene, const RuledOutAim& ruled_out);

// The shot is permitted, gets as far as it says and is then as near as it says.
// `target_error` is how far the solver's target may be from the scene's.
std::string FaultOfNearMiss(const Scene& scene, const NearMiss& near_miss, double target_error = 0);

// Nothing is struck earlier, and the point and the normal belong to what is named.
std::string FaultOfImpact(const Scene& scene, const FlownShot& shot, const Impact& impact,
                          double margin);

// All of the above for every part of an answer, and the outcome follows from those parts.
std::string FaultOfAnswer(const Scene& scene, const InterceptAnswer& answer,
                          double target_error = 0);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_LEVEL_JUDGE_H_
