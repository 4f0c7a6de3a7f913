// The flights that meet a target, before limits and cover have their say.
#ifndef VORHALT_SOLVE_GENERAL_ARCS_H_
#define VORHALT_SOLVE_GENERAL_ARCS_H_

#include <array>
#include <cstdint>
#include <span>

#include "collide/shot.h"
#include "dynamics/flight_model.h"
#include "math/parabola.h"

namespace vorhalt::internal {

// An intercept as the flight sees it: from the pivot, at the launch.
struct ArcProblem {
  Motion target = {};
  Vec3 inherited = {};
  double speed = 0;
  double barrel = 0;

  // Closer than 1e-75, lengths could no longer be squared twice, and count as equal.
  bool point_blank() const {
    return Dot(target.position, target.position) <= barrel * barrel + kTiny;
  }
};

inline ArcProblem ArcProblemOf(const Shot& shot, double speed, double launch_time) {
  return {shot.TargetAt(launch_time), shot.inherited_velocity(), speed, shot.weapon.barrel_length};
}

struct Arc {
  double flight_time = 0;
  Vec3 direction = {};
  double speed = 0;
};

// By flight time.
struct Arcs {
  static constexpr int kCapacity = 8;

  enum class Rest {
    kNone,
    // The search stopped because no more were wanted.
    kUnwanted,
    // The search ran out of work or room, so there may be more after these.
    kUnknown,
  };

  std::span<const Arc> found() const { return std::span(arcs).first(count); }

  void Add(const Arc& arc) {
    if (count < kCapacity) {
      arcs[count++] = arc;
    } else {
      rest = Rest::kUnknown;
    }
  }

  int count = 0;
  Rest rest = Rest::kNone;
  // What the search took, in steps of trial flights. A closed form counts as none.
  std::int64_t work = 0;
  std::array<Arc, kCapacity> arcs = {};
};

enum class Wanted { kFirst, kAll };

// The most engagements that FindArcs takes at once.
inline constexpr int kBlockSize = 64;

// Each by its cheapest exact method. An engagement's bits do not depend on the others, and its
// first arc does not depend on `wanted`. One at point blank has no arcs.
void FindArcs(const FlightModel& model, std::span<const ArcProblem> problems, Wanted wanted,
              std::span<Arcs> arcs);

inline Arcs FindArcs(const FlightModel& model, const ArcProblem& problem, Wanted wanted) {
  Arcs arcs;
  FindArcs(model, {&problem, 1}, wanted, {&arcs, 1});
  return arcs;
}

}  // namespace vorhalt::internal

#endif  // VORHALT_SOLVE_GENERAL_ARCS_H_
