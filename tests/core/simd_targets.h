#ifndef VORHALT_TESTS_CORE_SIMD_TARGETS_H_
#define VORHALT_TESTS_CORE_SIMD_TARGETS_H_

#include <functional>

namespace vorhalt::test {

// Calls `run` with the core confined to each instruction set that this machine has.
void ForEachSimdTarget(const std::function<void()>& run);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_CORE_SIMD_TARGETS_H_
