// A 2D game in a 3D engine leaves rounding errors in z. These functions return their argument with
// each such z set to 0. A larger one stays, for the checks to refuse.

#ifndef VORHALT_API_PLANAR_H_
#define VORHALT_API_PLANAR_H_

#include <vector>

#include "vorhalt/bounce.h"
#include "vorhalt/hit_chance.h"
#include "vorhalt/intercept.h"
#include "vorhalt/lob.h"
#include "vorhalt/trajectory.h"

namespace vorhalt::internal {

World OntoPlane(World world);
std::vector<Obstacle> OntoPlane(std::vector<Obstacle> obstacles);
Shooter OntoPlane(Shooter shooter);
Target OntoPlane(Target target);
TimedPath OntoPlane(TimedPath path);

InterceptRequest OntoPlane(InterceptRequest request);
LobRequest OntoPlane(LobRequest request);
BounceRequest OntoPlane(BounceRequest request);
TrajectoryRequest OntoPlane(TrajectoryRequest request);
HitChanceRequest OntoPlane(HitChanceRequest request);

}  // namespace vorhalt::internal

#endif  // VORHALT_API_PLANAR_H_
