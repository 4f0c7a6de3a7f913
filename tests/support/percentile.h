#ifndef VORHALT_TESTS_SUPPORT_PERCENTILE_H_
#define VORHALT_TESTS_SUPPORT_PERCENTILE_H_

#include <algorithm>
#include <cstddef>
#include <vector>

namespace vorhalt::test {

// The value that has `percent` of the others below it: 50 gives the median, and 100 the largest.
// There must be at least one.
template <typename T>
T Percentile(std::vector<T> values, std::size_t percent) {
  std::ranges::sort(values);
  return values[std::min(values.size() * percent / 100, values.size() - 1)];
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_SUPPORT_PERCENTILE_H_
