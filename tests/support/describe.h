// Text for failure messages, with every digit that it takes to repeat the shot.
#ifndef VORHALT_TESTS_SUPPORT_DESCRIBE_H_
#define VORHALT_TESTS_SUPPORT_DESCRIBE_H_

#include <string>

#include "vorhalt/intercept.h"

namespace vorhalt::test {

std::string Describe(double value);
std::string Describe(const Vec3& vector);
std::string Describe(Outcome outcome);

// An initializer for the request's flight model and motion. It leaves out cover and the hull.
std::string Describe(const InterceptRequest& request);

// The outcome, and each aim in brief.
std::string Describe(const InterceptAnswer& answer);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_SUPPORT_DESCRIBE_H_
