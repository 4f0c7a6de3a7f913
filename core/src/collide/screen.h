// A quick look at an aim, which spares most of them the exact sweep. It sweeps a larger ball along
// a coarse flight, and settles only what SweepAim is sure to agree with.
#ifndef VORHALT_COLLIDE_SCREEN_H_
#define VORHALT_COLLIDE_SCREEN_H_

#include "base/budget.h"
#include "collide/shot.h"

namespace vorhalt::internal {

struct Screening {
  // kBlockedByLevel is given only where the shot wants no impacts.
  enum class Verdict { kUnsure, kClear, kBlockedByLevel };

  Verdict verdict = Verdict::kUnsure;
  // For kUnsure: the shot keeps its clearance before this time.
  double clear_until = 0;
};

// For a flight that meets the target at `until`.
Screening ScreenAim(const Shot& shot, const Launch& launch, double until, Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_COLLIDE_SCREEN_H_
