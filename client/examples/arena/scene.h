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

enum class Gait {
  // Turns without warning.
  kStraight,
  // The game plans its turns ahead, and so can tell the aim.
  kPath,
  // Jumps as it turns, and runs on where it lands.
  kJumping,
};

// Upwards. It gives a jump of 1.5 m and 1.1 s.
inline constexpr double kJumpSpeed = 5.5;

// Balls that go straight for a while, and then turn.
struct Prey {
  const char* name = "";
  int count = 0;
  double radius = 0;
  // Where their centres stay.
  Range x, y, z;
  Range speed;
  Range seconds_on_course;
  Gait gait = Gait::kStraight;
  // Each keeps to the middle of one structure, from which its `x` and `z` then count.
  bool indoors = false;
};

// A kind of shooter, and what it shoots at.
struct Troop {
  const char* name = "";
  Weapon weapon;
  Selection arc = Selection::kEarliest;
  int reload_ticks = 0;
  Prey prey;
  // It stands on the ship of ship.h.
  bool aboard = false;
  // For a rocket: the muzzle speed of the shell that the textbook takes it for. That is its mean
  // speed over 150 m, which is a usual range.
  double textbook_speed = 0;
};

// A grenade may be thrown at this share of the full speed, or any above it.
inline constexpr double kLeastCharge = 0.4;
// From a grenadier's decision to his throw.
inline constexpr int kWindUpTicks = 15;

inline const std::array<Troop, 8> kTroops = {{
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
    {"crossbows",
     {.muzzle_speed = 70,
      .projectile = {.mass = 0.06, .drag_factor = 3e-5, .radius = 0.03, .max_flight_time = 4}},
     Selection::kEarliest,
     3 * kTicksPerSecond,
     {"walkers on paths", 40, 0.5, {-25, 95}, {1, 1}, {-85, 85}, {2, 4}, {0.7, 2}, Gait::kPath}},
    {"muskets",
     {.muzzle_speed = 120,
      .projectile = {.mass = 0.03, .drag_factor = 2e-5, .radius = 0.03, .max_flight_time = 2}},
     Selection::kEarliest,
     2 * kTicksPerSecond,
     {"jumpers", 40, 0.5, {-25, 95}, {1, 1}, {-85, 85}, {3, 6}, {1.5, 3}, Gait::kJumping}},
    {"a ship's guns",
     {.muzzle_speed = 90,
      .projectile = {.mass = 3, .drag_factor = 4e-4, .radius = 0.05, .max_flight_time = 4},
      .barrel_length = 1.5},
     Selection::kEarliest,
     kTicksPerSecond,
     {"carts", 20, 0.8, {-25, 95}, {1, 1}, {-85, 85}, {2, 4}, {10, 25}},
     /*aboard=*/true},
    {"rockets",
     {.muzzle_speed = 30,
      .projectile = {.mass = 2,
                     .drag_factor = 1e-3,
                     .radius = 0.05,
                     .max_flight_time = 4,
                     .motor = Motor{.acceleration = 100, .burn_time = 0.59},
                     .blast_radius = 2}},
     Selection::kEarliest,
     2 * kTicksPerSecond,
     {"trucks", 20, 1, {-25, 95}, {1, 1}, {-85, 85}, {4, 8}, {6, 14}},
     /*aboard=*/false,
     /*textbook_speed=*/79},
    {"grenadiers",
     {.muzzle_speed = 18,
      .projectile = {.radius = 0.05,
                     .max_flight_time = 3,
                     .bounce = Bounce{.restitution = 0.45,
                                      .friction = 0.3,
                                      .stop_speed = 0.5,
                                      .drop_rest_of_step = true},
                     .fuse_time = 2,
                     .blast_radius = 2}},
     Selection::kEarliest,
     3 * kTicksPerSecond,
     {"sentries indoors",
      12,
      0.5,
      {-2, 2},
      {1, 1},
      {-2, 2},
      {0.5, 1},
      {1, 3},
      Gait::kPath,
      /*indoors=*/true}},
}};

// The houses, halls and bridges among which the targets move. The ground is a plane at height 0.
const Town& TheTown();
// Its triangles, which the aims and the physics both get.
const Level& TheLevel();

struct Post {
  // An index into kTroops.
  int troop = 0;
  // Aboard, it is on the level hull that faces +Z.
  Vec3 position;
  // For a grenadier: the index of the structure that he stands before.
  int structure = 0;
};

// Of every 25 shooters 12 are archers, 3 mortars, 2 anti-air guns, 3 crossbows and 2 muskets. There
// is 1 gun of the ship, 1 rocket launcher and 1 grenadier.
std::vector<Post> Deploy(int shooters);

// One straight stretch of a target's way.
struct Leg {
  int start_tick = 0;
  int end_tick = 0;
  btVector3 start = {0, 0, 0};
  btVector3 velocity = {0, 0, 0};
  // Of a jump at its start, which ends before the leg does.
  double jump_speed = 0;

  btVector3 At(int tick) const;
  btVector3 VelocityAt(int tick) const;
  // Whether it is in its jump.
  bool IsAirborne(int tick) const;
};

// The nth of its kind, with its bounds in world space.
Prey OneOf(Prey prey, int n);

// Both keep clear of the town's walls and within the prey's bounds.
Leg FirstLeg(const Prey& prey, examples::Dice& dice);
Leg NextLeg(const Prey& prey, const Leg& last, examples::Dice& dice);

}  // namespace vorhalt::arena

#endif  // VORHALT_CLIENT_EXAMPLES_ARENA_SCENE_H_
