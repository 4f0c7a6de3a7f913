// A stand-in for a flight model whose trial flights are costly, since they take every step of an
// engine. A search for a best shot can run on it: at an optimum, a small error of the aim changes
// the result only by its square.

#ifndef VORHALT_AIM_CHEAPER_MODEL_H_
#define VORHALT_AIM_CHEAPER_MODEL_H_

#include <optional>

#include "collide/shot.h"

namespace vorhalt::internal {

// Without the cap, and through drag without the steps. Empty if the shot's model is cheap itself.
std::optional<FlightModel> CheaperModel(const Shot& shot);

// Whether CheaperModel flies this launch, for this long, almost as the shot's own does.
bool IsCheaperModelClose(const Shot& shot, const Launch& launch, double flight_time);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_CHEAPER_MODEL_H_
