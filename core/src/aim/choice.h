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

// An arc at a launch time, and what rules it out, if anything.
struct Candidate {
  Candidate(const Launch& its_launch, double its_flight_time,
            Hindrance its_hindrance = Hindrance::kUnspecified)
      : launch(its_launch), flight_time(its_flight_time), hindrance(its_hindrance) {}
  Launch launch;
  double flight_time;
  // kUnspecified: it is clear and permitted.
  Hindrance hindrance;
  std::optional<Impact> impact;
  // From the target's centre to the point that it goes for, and which of its aim points that is.
  Vec3 offset;
  std::optional<int> aim_point;
  // Set for a burst near the target. `offset` then leads to the burst.
  std::optional<double> blast_distance;

  bool usable() const { return hindrance == Hindrance::kUnspecified; }
  bool blocked() const { return impact || hindrance == Hindrance::kLevel; }
};

// Tests the arc against the limits and the cover. Empty if the budget ran out.
std::optional<Candidate> Judge(const Shot& shot, const Mount& mount, const Arc& arc,
                               double launch_time, Budget& budget);

struct Choice {
  // Written out, since compilers would otherwise zero all of `chosen`, at a tenth of the cost of a
  // shot.
  explicit Choice(Outcome first_outcome = Outcome::kUnspecified) : outcome(first_outcome) {}

  // Keeps the memory, so that a batch can reuse one for all its rows.
  void Clear() {
    incomplete = needs_later_arcs = false;
    chosen.reset();
    others.clear();
  }

  // Takes `others` as all candidates, by flight time. Sets the outcome, moves the selected one to
  // `chosen`, and drops those that the selection ranks below it. `unfinished`: there may be arcs
  // after the last.
  void Conclude(Selection selection, bool unfinished);

  // Where there is no aim: what ruled out the one that the selection would have preferred.
  Hindrance HindranceOfPreferred(Selection selection) const {
    if (chosen || others.empty()) return Hindrance::kUnspecified;
    return (selection == Selection::kLatest ? others.back() : others.front()).hindrance;
  }

  Outcome outcome;
  bool incomplete = false;
  // The first arc is ruled out, as `others` says. Choose need not judge it again.
  bool needs_later_arcs = false;
  // For kHit and kPointBlank. For Selection::kAll it is the earliest.
  std::optional<Candidate> chosen;
  // By flight time: those that would have been preferred, and for Selection::kAll all the rest.
  std::vector<Candidate> others;
};

// For a weapon that launches at `launch_time` whatever its aim.
void Choose(const Shot& shot, Selection selection, const Arcs& arcs, double launch_time,
            Budget& budget, Choice& choice);

// For a target that is no farther than the muzzle. It has one aim, which only a solid barrel or
// its own blast can rule out.
void ChoosePointBlank(const Shot& shot, double speed, double launch_time, Budget& budget,
                      Choice& choice);

// Its hit_position is where the target is at the end of the flight.
Aim AimOf(const Shot& shot, const Candidate& candidate);

// Sets all but the outcome.
inline void WriteAim(const Shot& shot, const Candidate& candidate, ShotAnswer& answer) {
  const Launch& launch = candidate.launch;
  const Launcher launcher = shot.LauncherAt(launch.time);
  answer.direction = launch.direction;
  answer.launch_position = shot.InWorld(launcher.Muzzle(launch.direction), launch.time);
  answer.launch_velocity = launcher.Velocity(launch.direction * launch.speed);
  answer.flight_time = candidate.flight_time;
  answer.launch_time = launch.time;
  if (candidate.aim_point) answer.aim_point = candidate.aim_point;
}

inline ShotAnswer ShotAnswerOf(const Shot& shot, Outcome outcome, const Candidate& candidate) {
  ShotAnswer answer = {outcome};
  WriteAim(shot, candidate, answer);
  return answer;
}

inline ShotAnswer ShotAnswerOf(const Shot& shot, const Choice& choice) {
  return choice.chosen ? ShotAnswerOf(shot, choice.outcome, *choice.chosen)
                       : ShotAnswer{choice.outcome};
}

std::vector<RuledOutAim> RuledOutOf(const Shot& shot, std::span<const Candidate> candidates);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_CHOICE_H_
