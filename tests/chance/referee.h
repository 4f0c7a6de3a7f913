// Fires answers at what a target really does. It shares no code with the solver.
#ifndef VORHALT_TESTS_CHANCE_REFEREE_H_
#define VORHALT_TESTS_CHANCE_REFEREE_H_

#include <optional>

#include "tests/chance/dodgers.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::test {

// Whether the reference flight touches the target within `seconds`, and before any cover.
bool Hits(const HitChanceRequest& request, const Aim& aim, const Trail& trail, double seconds);

inline bool Hits(const HitChanceRequest& request, const Aim& aim, const Trail& trail) {
  return Hits(request, aim, trail, 1.5 * aim.flight_time + 0.1);
}

// `aim` as it leaves a weapon with the request's spread.
Aim WithSpread(const HitChanceRequest& request, Aim aim, Random& random);

// The aim of SolveIntercept.
std::optional<Aim> PlainLead(const HitChanceRequest& request);

// The same for a request without a velocity, with one that is fitted to the last 0.2 s.
std::optional<Aim> SightedLead(HitChanceRequest request);

// Shares of the shots.
struct Record {
  double hits = 0;
  // The mean of hit_chance.
  double stated = 0;
  // Of a lead that knows the true position and velocity.
  double plain_hits = 0;
  // The same, but where the request has no velocity: of a lead that fits one to the last 0.2 s.
  double sighted_plain_hits = 0;
};

// Each shot is at a target of its own, and is judged on `futures` ways in which that may go on.
// `change` may alter each request before it is sent.
Record Play(Habit habit, const Sight& sight, int shots, int futures, Random& random,
            const std::function<void(HitChanceRequest&)>& change = nullptr);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_CHANCE_REFEREE_H_
