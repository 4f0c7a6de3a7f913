#include "client/examples/arena/scene.h"

#include <LinearMath/btAabbUtil2.h>

#include <algorithm>
#include <cmath>

#include "client/examples/arena/ship.h"

namespace vorhalt::arena {
namespace {

using examples::Dice;

double Draw(const Range& range, Dice& dice) { return dice.Uniform(range.low, range.high); }

btVector3 AnyPlace(const Prey& prey, Dice& dice) {
  return ToBullet({Draw(prey.x, dice), Draw(prey.y, dice), Draw(prey.z, dice)});
}

// Aligned with the axes.
struct Bounds {
  btVector3 low;
  btVector3 high;
};

std::vector<Bounds> BoundsOfPanels() {
  std::vector<Bounds> all;
  for (const Structure& structure : TheTown()) {
    for (const Panel& panel : structure.panels) {
      Bounds bounds = {ToBullet(panel.corner), ToBullet(panel.corner)};
      for (const Vec3& corner : {panel.At(1, 0), panel.At(1, 1), panel.At(0, 1)}) {
        bounds.low.setMin(ToBullet(corner));
        bounds.high.setMax(ToBullet(corner));
      }
      all.push_back(bounds);
    }
  }
  return all;
}

// A way may lead under a roof or a bridge, if that leaves `headroom` above the ball.
bool IsClear(const btVector3& from, const btVector3& to, double radius, double headroom) {
  static const std::vector<Bounds> kPanels = BoundsOfPanels();
  const btVector3 reach = ToBullet({radius, radius, radius});
  return std::ranges::none_of(kPanels, [&](const Bounds& panel) {
    const btVector3 low = panel.low - reach - ToBullet({0, headroom, 0});
    const btVector3 high = panel.high + reach;
    btScalar share = 1;
    btVector3 normal;
    return TestPointAgainstAabb2(low, high, from) || btRayAabb(from, to, low, high, share, normal);
  });
}

// The place of a troop's nth shooter. Each troop stands in blocks along Z, in ranks behind `front`.
Vec3 Place(int n, int blocks, int files, double spacing, double front) {
  const int file = n / blocks % files;
  const int rank = n / blocks / files;
  const double block_centre = (n % blocks + 0.5) / blocks * 170 - 85;
  return {front - rank * spacing, 1.6, block_centre + (file - (files - 1) / 2.0) * spacing};
}

// A troop's nth shooter. They ring each structure, beyond its corners and its ramps.
Post PostBeforeAStructure(int troop, int n) {
  constexpr double kDistance = 14;
  // The golden angle, in radians, which spreads any number of them evenly.
  const double bearing = 2.399963 * n;
  const int structure = n % static_cast<int>(TheTown().size());
  const Vec3& middle = TheTown()[structure].origin;
  return {troop,
          {middle.x + kDistance * std::cos(bearing), 1.6, middle.z + kDistance * std::sin(bearing)},
          structure};
}

}  // namespace

const Town& TheTown() {
  static const Town kTown = LayOut({.lots_along_x = 3,
                                    .lots_along_z = 4,
                                    .lot_size = 42,
                                    .center = {25, 0, 0},
                                    .with_ground = false});
  return kTown;
}

const Level& TheLevel() {
  static const Level kLevel = Triangulate(TheTown(), {.triangles = 10'000});
  return kLevel;
}

std::vector<Post> Deploy(int shooters) {
  std::vector<Post> posts;
  std::array<int, kTroops.size()> counts = {};
  for (int i = 0; i < shooters; ++i) {
    if (i % 25 < 12) {
      posts.push_back({0, Place(counts[0]++, 8, 10, 1.6, -62)});
    } else if (i % 25 < 13) {
      posts.push_back({6, Place(counts[6]++, 5, 8, 3, -76)});
    } else if (i % 25 < 14) {
      posts.push_back(PostBeforeAStructure(7, counts[7]++));
    } else if (i % 25 < 17) {
      posts.push_back({1, Place(counts[1]++, 4, 10, 3, -86)});
    } else if (i % 25 < 19) {
      posts.push_back({2, Place(counts[2]++, 5, 8, 3, -102)});
    } else if (i % 25 < 22) {
      posts.push_back({3, Place(counts[3]++, 6, 10, 1.6, -55)});
    } else if (i % 25 < 24) {
      posts.push_back({4, Place(counts[4]++, 4, 10, 1.6, -48)});
    } else {
      posts.push_back({5, PlaceAboard(counts[5]++)});
    }
  }
  return posts;
}

bool Leg::IsAirborne(int tick) const {
  return jump_speed + kGravity.y * (tick - start_tick) * kTickTime / 2 > 0;
}

btVector3 Leg::At(int tick) const {
  const double time = (tick - start_tick) * kTickTime;
  const double height = IsAirborne(tick) ? (jump_speed + kGravity.y * time / 2) * time : 0;
  return start + velocity * static_cast<btScalar>(time) + ToBullet({0, height, 0});
}

btVector3 Leg::VelocityAt(int tick) const {
  if (!IsAirborne(tick)) return velocity;
  return velocity + ToBullet({0, jump_speed + kGravity.y * (tick - start_tick) * kTickTime, 0});
}

Prey OneOf(Prey prey, int n) {
  if (!prey.indoors) return prey;
  const Vec3& middle = TheTown()[n % TheTown().size()].origin;
  prey.x = {middle.x + prey.x.low, middle.x + prey.x.high};
  prey.z = {middle.z + prey.z.low, middle.z + prey.z.high};
  return prey;
}

Leg FirstLeg(const Prey& prey, Dice& dice) {
  // A place without a way out, as in a house, will not do.
  Leg leg;
  while (leg.velocity.isZero()) leg = NextLeg(prey, {.start = AnyPlace(prey, dice)}, dice);
  return leg;
}

Leg NextLeg(const Prey& prey, const Leg& last, Dice& dice) {
  Leg leg = {last.end_tick, last.end_tick + 1, last.At(last.end_tick)};
  const double jump_speed = prey.gait == Gait::kJumping ? kJumpSpeed : 0;
  const double jump_height = jump_speed * jump_speed / (-2 * kGravity.y);
  // One that finds no way stands for a tick.
  for (int attempt = 0; attempt < 100; ++attempt) {
    const btVector3 way = AnyPlace(prey, dice) - leg.start;
    const double speed = Draw(prey.speed, dice);
    const int ticks = static_cast<int>(Draw(prey.seconds_on_course, dice) * kTicksPerSecond);
    if (speed * ticks * kTickTime > way.length()) continue;
    const Leg trial = {leg.start_tick, leg.start_tick + ticks, leg.start,
                       way.normalized() * static_cast<btScalar>(speed), jump_speed};
    // The middle of a structure is clear, though the bounds of its walls may cover it.
    if (prey.indoors || IsClear(trial.start, trial.At(trial.end_tick), prey.radius, jump_height))
      return trial;
  }
  return leg;
}

}  // namespace vorhalt::arena
