// What stands and moves in the arena. Lengths are in metres, and Y is up.
#ifndef VORHALT_CLIENT_EXAMPLES_ARENA_SCENE_H_
#define VORHALT_CLIENT_EXAMPLES_ARENA_SCENE_H_

#include <LinearMath/btVector3.h>

#include <array>
#include <vector>

#include "client/examples/arena/town.h"
#include "client/examples/dice.h"
#include "vorhalt/aim.h"
#include "vorhalt/shot.h"
#include "vorhalt/world.h"

namespace vorhalt::arena {

inline constexpr int kTicksPerSecond = 60;
inline constexpr double kTickTime = 1.0 / kTicksPerSecond;
inline constexpr Vec3 kGravity = {0, -9.81, 0};
inline constexpr Vec3 kWind = {2, 0, 6};

inline Vec3 FromBullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }
inline btVector3 ToBullet(const Vec3& v) {
  return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}

struct Range {
  double low = 0;
  double high = 0;
};

// Balls that go straight for a while, and then turn without warning.
struct Prey {
  const char* name = "";
  int count = 0;
  double radius = 0;
  // Where their centres stay.
  Range x, y, z;
  Range speed;
  Range seconds_on_course;
};

// A kind of shooter, and what it shoots at.
struct Troop {
  const char* name = "";
  Weapon weapon;
  Selection arc = Selection::kEarliest;
  int reload_ticks = 0;
  Prey prey;
};

inline constexpr std::array<Troop, 3> kTroops = {{
    {"archers",
     {.muzzle_speed = 60,
      .projectile = {.mass = 0.04, .drag_factor = 3e-5, .radius = 0.03, .max_flight_time = 6}},
     Selection::kEarliest,
     3 * kTicksPerSecond,
     {"runners", 120, 0.5, {-25, 95}, {1, 1}, {-85, 85}, {3, 7}, {4, 16}}},
    {"mortars",
     {.muzzle_speed = 48,
      .projectile = {.mass = 4, .drag_factor = 6e-4, .radius = 0.06, .max_flight_time = 12},
      .barrel_length = 1},
     Selection::kLatest,
     6 * kTicksPerSecond,
     {"wagons", 30, 1.5, {-25, 95}, {1.5, 1.5}, {-85, 85}, {2, 4}, {15, 35}}},
    {"anti-air guns",
     {.muzzle_speed = 200,
      .projectile = {.mass = 0.9, .drag_factor = 3e-4, .radius = 0.04, .max_flight_time = 2.5},
      .barrel_length = 2,
      .min_elevation_degrees = 5},
     Selection::kEarliest,
     kTicksPerSecond,
     {"aircraft", 16, 2, {-60, 130}, {35, 80}, {-120, 120}, {20, 35}, {3, 8}}},
}};

// The houses, halls and bridges among which the targets move. The ground is a plane at height 0.
const Town& TheTown();
// Its triangles, which the aims and the physics both get.
const Level& TheLevel();

struct Post {
  // An index into kTroops.
  int troop = 0;
  Vec3 position;
};

// Of every 25 shooters 20 are archers, 3 mortars and 2 anti-air guns.
std::vector<Post> Deploy(int shooters);

// One straight stretch of a target's way.
struct Leg {
  int start_tick = 0;
  int end_tick = 0;
  btVector3 start = {0, 0, 0};
  btVector3 velocity = {0, 0, 0};

  btVector3 At(int tick) const {
    return start + velocity * static_cast<btScalar>((tick - start_tick) * kTickTime);
  }
};

// Both keep clear of the town's walls and within the prey's bounds.
Leg FirstLeg(const Prey& prey, examples::Dice& dice);
Leg NextLeg(const Prey& prey, const Leg& last, examples::Dice& dice);

}  // namespace vorhalt::arena

#endif  // VORHALT_CLIENT_EXAMPLES_ARENA_SCENE_H_
