// Replaces operator new, in the shared library too, so that a test can make it throw.
#ifndef VORHALT_TESTS_C_FAILING_NEW_H_
#define VORHALT_TESTS_C_FAILING_NEW_H_

namespace vorhalt::test {

// After this many more allocations, each one calls `fail`. A null `fail` ends that.
void FailAllocationsAfter(int count, void (*fail)());

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_C_FAILING_NEW_H_
