// The question that every solver answers: which flights meet the target? Each is called an arc.
// Limits and cover are judged later.
#ifndef VORHALT_SOLVE_GENERAL_ARCS_H_
#define VORHALT_SOLVE_GENERAL_ARCS_H_

#include <array>
#include <cstdint>
#include <span>

#include "collide/shot.h"
#include "dynamics/flight_model.h"

namespace vorhalt::internal {

// An intercept, measured from the pivot and from the moment of the launch.
struct ArcProblem {
  TargetTrack target = {};
  Launcher launcher = {};
  // Relative to the muzzle.
  double speed = 0;

  // Whether the target is no farther from the pivot than the muzzle is. Lengths below 1e-75 count
  // as zero, since their fourth powers would underflow.
  bool point_blank() const {
    const Vec3& position = target.start.position;
    return Dot(position, position) <= Square(launcher.barrel) + launcher.offset_squared() + kTiny;
  }
};

inline ArcProblem ArcProblemOf(const Shot& shot, double speed, double launch_time) {
  return {shot.TargetAt(launch_time), shot.LauncherAt(launch_time), speed};
}

struct Arc {
  double flight_time = 0;
  Vec3 direction = {};
  double speed = 0;
};

// By flight time.
struct Arcs {
  static constexpr int kCapacity = 8;

  // What may come after the arcs that were found.
  enum class Rest {
    kNone,
    // The search stopped because no more were wanted.
    kUnwanted,
    // The search ran out of work or room, so there may be more after these.
    kUnknown,
  };

  Arcs() {}  // NOLINT(modernize-use-equals-default): the union rules that out.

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
  // Whether a kernel has found the first arc.
  bool by_kernel = false;
  // What the search took. The quartic counts as none.
  std::int64_t work = 0;
  // Only the first `count` are set. The union spares every shot the cost of zeroing the others.
  union {
    std::array<Arc, kCapacity> arcs;
  };
};

enum class Wanted { kFirst, kAll };

// The most problems that a solver takes at once.
inline constexpr int kBlockSize = 64;

}  // namespace vorhalt::internal

#endif  // VORHALT_SOLVE_GENERAL_ARCS_H_
