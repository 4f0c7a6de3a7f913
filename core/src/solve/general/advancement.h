// Conservative advancement: walks through the flight times in steps that cannot pass a crossing of
// the boundary, and so finds every crossing in order. Some safe steps are estimates. If one turns
// out to have passed a crossing, that is bracketed and found by bisection.
#ifndef VORHALT_SOLVE_GENERAL_ADVANCEMENT_H_
#define VORHALT_SOLVE_GENERAL_ADVANCEMENT_H_

#include "solve/general/reachable_set.h"

namespace vorhalt::internal {

class ConservativeAdvancement {
 public:
  // No crossing may come before `start`. With `has_corners`, as in an engine's steps, the gap may
  // turn back at once.
  explicit ConservativeAdvancement(double horizon, double start = 0, bool has_corners = false)
      : horizon_(horizon), time_(start), graze_(has_corners ? 8 : 16) {}

  // Whether all crossings up to the horizon have been found.
  bool done() const { return done_; }

  // The time to look at next.
  ProximityQuery query() const { return {time_, (time_ - cleared_) / 2}; }

  // Takes the answer to query(), and returns whether it is a new crossing.
  bool Take(const Proximity& proximity);

 private:
  void StepOn(const Proximity& proximity);

  double horizon_;
  double time_;
  // In tolerances, the most that the speed of a crossing times the time until the next may be, for
  // both to count as one. Either way the target dips in by at most 4 tolerances.
  double graze_;
  // All crossings up to this time are known, and the target is on this side just after it.
  double cleared_ = 0;
  bool outside_ = true;
  // The speed at which the target crossed, if it was on the boundary at that time. Otherwise
  // infinity.
  double crossing_speed_ = kInfinity;
  // A later time at which it is known to be on the other side, because a step went too far.
  double crossed_ = kInfinity;
  double last_crossing_ = 0;
  int unsure_in_a_row_ = 0;
  bool done_ = false;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_SOLVE_GENERAL_ADVANCEMENT_H_
