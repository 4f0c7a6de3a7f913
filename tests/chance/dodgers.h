// Seeded targets that move as players do, and what a shooter sees of them.
#ifndef VORHALT_TESTS_CHANCE_DODGERS_H_
#define VORHALT_TESTS_CHANCE_DODGERS_H_

#include <functional>
#include <string_view>
#include <vector>

#include "tests/support/random.h"
#include "vorhalt/hit_chance.h"

namespace vorhalt::test {

// Where a target is, by the seconds from the request.
using Trail = std::function<Vec3(double)>;

// A target's velocity for each time step in turn, given the step's middle. A copy goes on from the
// same state.
using Steering = std::function<Vec3(double)>;

// In seconds: when the steps begin, and their length.
inline constexpr double kFirstTime = -12;
inline constexpr int kStepsPerSecond = 200;
inline constexpr double kTimeStep = 1.0 / kStepsPerSecond;

// The level direction of this yaw.
Vec3 Heading(double degrees);

// Takes up each wish at no more than `acceleration`.
Steering WithInertia(Steering wish, double acceleration);

// One past and `count` ways in which it may go on.
std::vector<Trail> FuturesOf(const Steering& steering, int count);

// All are on level ground and have a top speed of 5.5 to 6.5 m/s, and pass kMark at time 0.
enum class Habit {
  // In any direction.
  kRunner,
  // Its heading swings by 40 to 70 degrees to each side, once in 1.2 to 2.4 s.
  kWeaver,
  // On a radius of 2.5 to 6 m.
  kCircler,
  // To and fro, within 30 degrees of across the line of fire. It turns every 0.4 to 0.9 s, always
  // after the same time, at once or at 60 m/s^2.
  kSteadyStrafer,
  // The same, but each leg lasts a random 0.35 to 0.65 s.
  kRandomStrafer,
  // Every 0.1 to 0.5 s it picks a turn rate within 170 degrees a second.
  kRandomWalker,
  // Every 0.2 s it picks an acceleration of up to 15 m/s^2, under its speed limit.
  kDrifter,
  // Every 0.3 to 1.5 s it picks any of eight directions, or stops.
  kKeyMasher,
  // One of the first five, and from 2 to 8 s ago another of them.
  kSwitcher,
};

std::string_view NameOf(Habit habit);

// `random` must outlive the steering.
Steering SteeringOf(Habit habit, Random& random);

inline constexpr Vec3 kMark = {30, 0, 0};

// From 12 s before the request to 6 s after it.
Trail MakeDodger(Habit habit, Random& random);

// The same, for one past and `count` ways in which it may go on.
std::vector<Trail> MakeFutures(Habit habit, int count, Random& random);

// From kMark, at one velocity.
Trail Running(const Vec3& velocity);

// How a target is watched.
struct Sight {
  // The standard deviation on each axis, also of the present position.
  double noise = 0;
  bool gives_velocity = true;
  double seconds = 10;
  // Each gap is from half to one and a half times the mean.
  int observations = 200;
};

// From the origin under Earth's gravity, at a target of radius 0.6 that rests at kMark. The shot
// flies for about 1 s.
HitChanceRequest Duel();

// That duel against `trail`, with a new seed.
HitChanceRequest Watch(const Trail& trail, const Sight& sight, Random& random);

Vec3 VelocityOf(const Trail& trail);

// A standard normal.
double Normal(Random& random);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_CHANCE_DODGERS_H_
