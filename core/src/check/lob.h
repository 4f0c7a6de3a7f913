// The checks on what only a lob's request has.
#ifndef VORHALT_CHECK_LOB_H_
#define VORHALT_CHECK_LOB_H_

#include "check/checker.h"
#include "collide/scene.h"
#include "dynamics/flight_model.h"
#include "vorhalt/lob.h"

namespace vorhalt::internal {

void CheckShape(const LobShape& shape, const Scene& scene, const FlightModel& model,
                Checker& check);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHECK_LOB_H_
