#include "vorhalt/version.h"

#include <hwy/targets.h>

#include <cstdint>

namespace vorhalt {

const char* Version() { return VORHALT_VERSION; }

const char* SimdTarget() {
  // Highway gives the better of two targets the lower bit.
  const std::int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
  return hwy::TargetName(usable & -usable);
}

}  // namespace vorhalt
