// What the tests of the C interface share.
#ifndef VORHALT_TESTS_C_FIGURES_H_
#define VORHALT_TESTS_C_FIGURES_H_

#include <initializer_list>
#include <optional>
#include <vector>

#include "vorhalt/aim.h"
#include "vorhalt/vorhalt.h"

namespace vorhalt::test {

template <typename T>
T Sized() {
  T value = {};
  value.struct_size = sizeof(value);
  return value;
}

// Both interfaces spell their fields alike, so these list the figures of either.
using Figures = std::vector<double>;

inline Figures Join(std::initializer_list<Figures> parts) {
  Figures all;
  for (const Figures& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Figures Xyz(const auto& v) { return {v.x, v.y, v.z}; }

Figures OfAim(const auto& aim) {
  return Join({Xyz(aim.direction),
               Xyz(aim.launch_position),
               Xyz(aim.launch_velocity),
               Xyz(aim.hit_position),
               {aim.angles.elevation_degrees, aim.angles.yaw_degrees, aim.flight_time},
               {aim.hull_angles.elevation_degrees, aim.hull_angles.yaw_degrees},
               {aim.muzzle_speed, aim.launch_time}});
}

Figures OfState(const auto& state) {
  return Join({{state.time}, Xyz(state.position), Xyz(state.velocity)});
}

Figures OfImpact(const auto& hit) { return Join({{hit.time}, Xyz(hit.point), Xyz(hit.normal)}); }

// -1 if it is unset.
double ValueOf(const auto& optional) { return optional.is_set != 0 ? optional.value : -1; }

inline Figures OfFullAim(const vorhalt_full_aim& full) {
  return Join({OfAim(full.aim), {ValueOf(full.aim_point), ValueOf(full.blast_distance)}});
}

inline Figures OfFullAim(const std::optional<Aim>& full) {
  const Aim aim = full.value_or(Aim{});
  return Join({OfAim(aim), {1.0 * aim.aim_point.value_or(-1), aim.blast_distance.value_or(-1)}});
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_C_FIGURES_H_
