// What must hold for a mixed scene: each answer by the references, the planted shot among the
// answers, and the answers with each other.

#ifndef VORHALT_TESTS_MIX_CHECKS_H_
#define VORHALT_TESTS_MIX_CHECKS_H_

#include <string>

#include "tests/mix/mixed_scenes.h"

namespace vorhalt::test {

struct Finding {
  // Empty: all is well.
  std::string fault = {};
  // Of the first call. After kUndecided nothing more is checked.
  Outcome outcome = Outcome::kUnspecified;
  // What was answered, for the message.
  std::string answers = {};
};

Finding CheckIntercept(Random& random, const MixedScene& mixed);
Finding CheckLob(Random& random, const MixedScene& mixed);
Finding CheckNearMiss(Random& random, const MixedScene& mixed);
// A turret turns as it was told and asks again at each tick, until it fires.
Finding CheckPursuit(Random& random, const MixedScene& mixed);
// Gives the shot a blast and perhaps a fuse, and often hides the target.
Finding CheckBlast(Random& random, const MixedScene& mixed);
// Lets the planted shot bounce, and puts the target where it goes.
Finding CheckBounce(Random& random, const MixedScene& mixed);

// What differs between the scene as a row of a batch and the answer to its single call, or "".
std::string FaultOfRow(const Scene& scene, const InterceptAnswer& single);

inline std::string Unless(bool holds, const std::string& fault) {
  return holds ? "" : fault + "; ";
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_MIX_CHECKS_H_
