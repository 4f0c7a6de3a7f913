// Walks through the flight times from the launch on, by safe steps, and notes each crossing of the
// front.
#ifndef VORHALT_SOLVE_GENERAL_ADVANCEMENT_H_
#define VORHALT_SOLVE_GENERAL_ADVANCEMENT_H_

#include "solve/general/reachable_set.h"

namespace vorhalt::internal {

class ConservativeAdvancement {
 public:
  // No crossing may come before `start`.
  explicit ConservativeAdvancement(double horizon, double start = 0)
      : horizon_(horizon), time_(start) {}

  // Whether all crossings up to the horizon have been found.
  bool done() const { return done_; }

  // What to read next.
  ProximityQuery query() const { return {time_, (time_ - cleared_) / 2}; }

  // Says whether `reading` is a new crossing.
  bool Take(const Proximity& proximity);

 private:
  void StepOn(const Proximity& proximity);

  double horizon_;
  double time_;
  // All crossings up to this time are known, and the target is on this side just after it.
  double cleared_ = 0;
  bool outside_ = true;
  // If the target was on the front at that time: how fast it moved across. Otherwise infinity.
  double crossing_speed_ = kInfinity;
  // A later time at which it is known to be on the other side, because a step went too far.
  double crossed_ = kInfinity;
  double last_crossing_ = 0;
  int unsure_in_a_row_ = 0;
  bool done_ = false;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_SOLVE_GENERAL_ADVANCEMENT_H_
