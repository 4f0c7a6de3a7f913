// Allows for what a history is too short to have shown.
#ifndef VORHALT_CHANCE_DOUBT_H_
#define VORHALT_CHANCE_DOUBT_H_

#include "chance/forecast.h"
#include "chance/parametric_forecast.h"
#include "chance/prepared_history.h"

namespace vorhalt::internal {

// A history of this many lead times is trusted to show all that the target does.
inline constexpr double kAmpleLeadTimes = 8;

// The probability that a target does something new within the next lead time, after it has been
// watched for `lead_times`.
double DoubtAfter(double lead_times);

// A mixture of `forecast` and, with the probability `doubt`, of that with a random change of
// velocity. The change is of the order of the history's speeds, and lies across `up`. It favours no
// aim, so the search is spared it.
ForecastPtr WithDoubt(ForecastPtr forecast, double doubt, const PreparedHistory& history,
                      const MovementSpace& space);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_DOUBT_H_
