// The limits of docs/aiming.md that tie one field of a request to another, written a second time.
#ifndef VORHALT_TESTS_SUPPORT_REFERENCE_LIMITS_H_
#define VORHALT_TESTS_SUPPORT_REFERENCE_LIMITS_H_

#include <string>
#include <vector>

#include "vorhalt/intercept.h"

namespace vorhalt::test {

// Aiming has tighter limits than simulating.
enum class Use { kAiming, kSimulating };

// The fields that a refusal of this shot may name. With none, it must be answered. Each figure must
// be within its own range, the world must have no obstacles, and steps_per_frame must be unset.
std::vector<std::string> FieldsBeyondLimits(const InterceptRequest& shot, Use use);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_SUPPORT_REFERENCE_LIMITS_H_
