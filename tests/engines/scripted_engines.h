// The engines that a script drives in another process: those in node/ and godot/.
#ifndef VORHALT_TESTS_ENGINES_SCRIPTED_ENGINES_H_
#define VORHALT_TESTS_ENGINES_SCRIPTED_ENGINES_H_

#include <vector>

#include "tests/engines/real_engines.h"

namespace vorhalt::test {

std::vector<EnginePath> FlyByScript(Integrator engine, const std::vector<FiredShot>& shots);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_ENGINES_SCRIPTED_ENGINES_H_
