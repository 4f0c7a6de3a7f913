// Changes a request field by field, so that most results still pass the checks and reach a solver.
#ifndef VORHALT_TESTS_FUZZ_MUTATOR_H_
#define VORHALT_TESTS_FUZZ_MUTATOR_H_

#include <google/protobuf/message.h>

#include "tests/support/random.h"

namespace vorhalt::test {

// Changes a few fields, and then mostly mends what ties fields together.
void Mutate(Random& random, google::protobuf::Message& request);

// Gives `request` one field of some part of `donor`.
void Cross(Random& random, const google::protobuf::Message& donor,
           google::protobuf::Message& request);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_FUZZ_MUTATOR_H_
