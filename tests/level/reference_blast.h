// Whom a burst reaches, by the distance functions of reference_cover.h.
#ifndef VORHALT_TESTS_LEVEL_REFERENCE_BLAST_H_
#define VORHALT_TESTS_LEVEL_REFERENCE_BLAST_H_

#include <string>

#include "tests/level/reference_cover.h"

namespace vorhalt::test {

// From a ball of this radius to the nearest cover. The ground meets its centre.
double GapToCover(const Scene& scene, const FlownShot& shot, const Vec3& point, double time,
                  double radius);

// Whether no cover is between two points at this time of the flight, but for `margin` at either
// end.
bool HasLineOfSight(const Scene& scene, const FlownShot& shot, const Vec3& from, const Vec3& to,
                    double time, double margin);

// By how much a burst at this time of the aim's flight is beyond the reach of its shooter.
double RoomOfShooter(const Scene& scene, const Aim& aim, double time);

// What is wrong with an aim that has a blast_distance, or "".
std::string FaultOfBlast(const Scene& scene, const Aim& aim);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_LEVEL_REFERENCE_BLAST_H_
