// Which seeded draws a property test runs.
#ifndef VORHALT_TESTS_PROJECTILE_DRAWS_H_
#define VORHALT_TESTS_PROJECTILE_DRAWS_H_

#include <vector>

namespace vorhalt::test {

// The first `count`, and those of `rare` that come later. Each rare one has shown a fault.
inline std::vector<int> Draws(int count, std::vector<int> rare) {
  std::erase_if(rare, [count](int draw) { return draw < count; });
  for (int draw = 0; draw < count; ++draw) rare.push_back(draw);
  return rare;
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_PROJECTILE_DRAWS_H_
