// Places to throw grenades in, and requests that are known to have an answer. Lengths are in
// metres, and Y is up.
#ifndef VORHALT_TESTS_BOUNCE_GRENADES_H_
#define VORHALT_TESTS_BOUNCE_GRENADES_H_

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/support/random.h"
#include "vorhalt/bounce.h"
#include "vorhalt/trajectory.h"

namespace vorhalt::test {

// The value of a result. Throws with the reason if there is none.
template <typename T>
T ValueOf(const Result<T>& result) {
  if (!result.ok()) throw std::invalid_argument(result.error().Message());
  return *result;
}

struct Place {
  World world = {};
  // All its surfaces as triangles, for the references.
  Level level = {};
  // Where a thrower's hand may be.
  std::vector<Vec3> hands = {};
};

// Six slabs around a floor of 8 to 24 m a side, with a wall across it that has one door, and with
// crates and pillars. All are boxes.
Place ClosedRoom(Random& random);

// The hands are over its floors.
Place PlaceOf(const Level& level, Random& random);
// Houses, halls and bridges on 100 by 100 m, in 20,000 triangles with the faults of real exports.
Place MeshTown(Random& random);

struct Planted {
  BounceRequest request = {};
  // Whether cover lies between the thrower and the target.
  bool hidden = false;
};

// Throws first, and puts a point target where the grenade bursts: after a fuse of 2 s and one to
// five bounces, with a blast of 1 m that spares the thrower. A throw has any yaw, an elevation from
// -45 to 75 degrees and 8 to 20 m/s. Half of the requests leave the charge to the search. `change`
// may alter a request before its throw.
std::vector<Planted> PlantGrenades(const Place& place, int count, Random& random,
                                   const std::function<void(BounceRequest&)>& change = {});

TrajectoryRequest ReplayOf(const BounceRequest& request, const Aim& aim);

// What is wrong with a hit, or "". It must replay bit for bit, and be a hit by the contract.
// `target` moves as the request's does, in a form that TargetAt knows.
std::string FaultOfHit(const BounceRequest& request, const BounceAnswer& answer,
                       const Target& target);
inline std::string FaultOfHit(const BounceRequest& request, const BounceAnswer& answer) {
  return FaultOfHit(request, answer, request.target);
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_BOUNCE_GRENADES_H_
