#include "tests/core/simd_targets.h"

#include <hwy/targets.h>

#include <cstdint>

namespace vorhalt::test {

void ForEachSimdTarget(const std::function<void()>& run) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    run();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace vorhalt::test
