// Estimates a target's state from noisy positions, where it may stop or turn at any moment.
#ifndef VORHALT_CHANCE_STATE_FILTER_H_
#define VORHALT_CHANCE_STATE_FILTER_H_

#include <vector>

#include "chance/prepared_history.h"

namespace vorhalt::internal {

// The state at each observation, from that one and those before it. Empty if the history has a
// velocity, or so little noise that the last few observations give one.
std::vector<FilteredState> FilterHistory(const PreparedHistory& history);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_STATE_FILTER_H_
