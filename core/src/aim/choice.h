// Judges arcs by the weapon's limits and by cover, and picks the ones that were asked for.
#ifndef VORHALT_AIM_CHOICE_H_
#define VORHALT_AIM_CHOICE_H_

#include <optional>
#include <span>
#include <vector>

#include "aim/mount.h"
#include "base/budget.h"
#include "solve/general/arcs.h"
#include "vorhalt/aim.h"

namespace vorhalt::internal {

struct Candidate {
  Launch launch = {};
  double flight_time = 0;
  // kUnspecified: it is clear and permitted.
  Hindrance hindrance = Hindrance::kUnspecified;
  std::optional<Impact> impact = {};

  bool usable() const { return hindrance == Hindrance::kUnspecified; }
  bool blocked() const { return impact.has_value(); }
};

// Empty if the work ran out.
std::optional<Candidate> Judge(const Shot& shot, const Mount& mount, const Arc& arc,
                               double launch_time, Budget& budget);

// A batch reuses one for all its rows.
struct Choice {
  // For the selections of one aim: that aim, if the outcome is kHit or kPointBlank.
  const Candidate* chosen() const;

  // Sets the outcome from the candidates. `unfinished`: there may be arcs after the last.
  void Conclude(Selection selection, bool unfinished);

  Outcome outcome = Outcome::kUnspecified;
  bool incomplete = false;
  // By flight time: the selected aims, and those that would have been preferred.
  std::vector<Candidate> candidates = {};
};

// For a weapon that launches at `launch_time` whatever its aim.
void Choose(const Shot& shot, Selection selection, const Arcs& arcs, double launch_time,
            Budget& budget, Choice& choice);

// The one aim at a target that is no farther than the muzzle.
Candidate PointBlank(const Shot& shot, double speed, double launch_time);

// Aims at where the target is at the end of the flight.
Aim AimOf(const Shot& shot, const Candidate& candidate);

std::vector<RuledOutAim> RuledOutOf(const Shot& shot, std::span<const Candidate> candidates);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_CHOICE_H_
