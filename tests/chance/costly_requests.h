// Valid requests that each drive one kind of work as far as the limits allow.
#ifndef VORHALT_TESTS_CHANCE_COSTLY_REQUESTS_H_
#define VORHALT_TESTS_CHANCE_COSTLY_REQUESTS_H_

#include <functional>
#include <string>
#include <vector>

#include "vorhalt/hit_chance.h"

namespace vorhalt::test {

struct CostlyRequest {
  std::string name;
  std::function<HitChanceRequest()> make;
};

std::vector<CostlyRequest> CostlyRequests();

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_CHANCE_COSTLY_REQUESTS_H_
