// A hash over every bit of the core's answers.
#ifndef VORHALT_TESTS_CORE_DIGEST_H_
#define VORHALT_TESTS_CORE_DIGEST_H_

#include <bit>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

#include "vorhalt/bounce.h"
#include "vorhalt/hit_chance.h"
#include "vorhalt/intercept.h"
#include "vorhalt/lob.h"
#include "vorhalt/trajectory.h"

namespace vorhalt::test {

// FNV-1a on whole words, with a rotation so that high bits reach low ones.
class Digest {
 public:
  std::uint64_t hash() const { return hash_; }

  template <typename... Parts>
  void Add(const Parts&... parts) {
    (AddOne(parts), ...);
  }

 private:
  template <typename T>
  requires std::is_integral_v<T> || std::is_enum_v<T>
  void AddOne(T word) {
    hash_ = std::rotl((hash_ ^ static_cast<std::uint64_t>(word)) * 0x100000001b3U, 29);
  }
  void AddOne(double value) { Add(std::bit_cast<std::uint64_t>(value)); }

  template <typename T>
  void AddOne(const std::optional<T>& value) {
    Add(value.has_value());
    if (value) Add(*value);
  }
  template <typename T>
  void AddOne(const std::vector<T>& values) {
    Add(values.size());
    for (const T& value : values) Add(value);
  }
  template <typename T>
  void AddOne(const Result<T>& result) {
    result.ok() ? Add(*result) : Add(result.error());
  }

  void AddOne(const Error& error) {
    for (const char letter : error.Message()) Add(static_cast<unsigned char>(letter));
    Add(error.row);
  }
  void AddOne(const Vec3& v) { Add(v.x, v.y, v.z); }
  void AddOne(const Angles& a) { Add(a.elevation_degrees, a.yaw_degrees); }
  void AddOne(const Aim& a) {
    Add(a.direction, a.angles, a.launch_position, a.launch_velocity, a.flight_time, a.hit_position,
        a.muzzle_speed, a.launch_time, a.hull_angles);
    if (a.blast_distance) Add(*a.blast_distance);
  }
  void AddOne(const Impact& a) {
    Add(a.time, a.point, a.normal, a.obstacle);
    if (a.level_mesh || a.level_obstacle) Add(a.level_mesh, a.triangle, a.level_obstacle);
  }
  void AddOne(const RuledOutAim& a) { Add(a.aim, a.hindrance, a.impact); }
  void AddOne(const NearMiss& a) { Add(a.aim, a.distance, a.required_muzzle_speed); }
  void AddOne(const FlightState& a) { Add(a.time, a.position, a.velocity); }
  void AddOne(const ClosestApproach& a) { Add(a.projectile, a.target_position, a.distance); }
  void AddOne(const ShotAnswer& a) {
    Add(a.outcome, a.direction, a.launch_position, a.launch_velocity, a.flight_time, a.launch_time);
  }
  void AddOne(const InterceptAnswer& a) {
    Add(a.outcome, a.aims, a.near_miss, a.incomplete, a.ruled_out);
  }
  void AddOne(const LobAnswer& a) { Add(a.outcome, a.aim, a.ruled_out, a.max_muzzle_speed); }
  void AddOne(const Trajectory& a) {
    Add(a.samples, a.ended_by, a.end, a.apex, a.closest_approach, a.impact);
    if (!a.bounces.empty()) Add(a.bounces);
  }
  void AddOne(const BounceAnswer& a) {
    Add(a.outcome, a.aim, a.bounces, a.hit_chance, a.closest, a.closest_distance);
  }
  void AddOne(const HitChanceAnswer& a) {
    Add(a.outcome, a.aim, a.hit_chance, a.standard_error, a.intercept_hit_chance, a.motion_basis,
        a.aim_error_degrees, a.best_aim, a.best_hit_chance);
  }

  std::uint64_t hash_ = 0xcbf29ce484222325U;
};

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_CORE_DIGEST_H_
