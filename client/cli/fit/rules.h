// Weighs the step rules against each other. docs/fit.md says why positions alone cannot do that.
#ifndef VORHALT_CLIENT_CLI_FIT_RULES_H_
#define VORHALT_CLIENT_CLI_FIT_RULES_H_

#include <optional>
#include <vector>

#include "client/cli/fit/model.h"

namespace vorhalt::fit {

// What the user knows beside the log.
struct Known {
  std::optional<double> muzzle_speed = {};
  std::optional<Integrator> integrator = {};
  // A length by which the positions may be off, beyond rounding.
  double noise = 0;
};

// A rule is ruled out by one with this many more bits of evidence: odds of 1,000 to 1.
inline constexpr double kDecisiveBits = 10;

// Every integrator with each usual number of steps, and last the exact curve.
std::vector<std::optional<Stepping>> RulesToTry(const Log& log);

struct Candidate {
  Model model;
  // The evidence for it. Only differences mean something.
  double bits = 0;
};

// The rules under which the forces of `forces` explain the log and agree with what is known, best
// first. Of those with about equal evidence, one whose engine's defaults match comes first.
std::vector<Candidate> RankRules(const Model& forces, const Log& log, const Known& known);

}  // namespace vorhalt::fit

#endif  // VORHALT_CLIENT_CLI_FIT_RULES_H_
