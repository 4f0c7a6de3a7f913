// The families of shots on which solvers of the intercept quartic go wrong.
#ifndef VORHALT_TESTS_CORE_VACUUM_SHOTS_H_
#define VORHALT_TESTS_CORE_VACUUM_SHOTS_H_

#include <cstddef>
#include <ostream>
#include <string>
#include <vector>

#include "tests/support/random.h"
#include "vorhalt/intercept.h"

namespace vorhalt::test {

struct VacuumFamily {
  std::string name;
  // Each changes an everyday shot: first what the rows of a batch share, then a row's own part.
  void (*vary_group)(Random&, InterceptRequest&) = nullptr;
  void (*vary_row)(Random&, InterceptRequest&) = nullptr;
  // Some of the family's shots have at least this many roots.
  std::size_t roots = 2;

  std::vector<InterceptRequest> DrawGroup(Random& random, int rows) const;

  friend std::ostream& operator<<(std::ostream& out, const VacuumFamily& family) {
    return out << family.name;
  }
};

std::vector<VacuumFamily> VacuumFamilies();

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_CORE_VACUUM_SHOTS_H_
