#include "tests/chance/dodgers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>

#include "tests/support/mixed_shots.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

constexpr int kSteps = 18 * kStepsPerSecond;

Steering Strafing(double speed, double shortest, double longest, Random& random) {
  const auto wish = [=, &random, velocity = Heading(random.Uniform(-30, 30)) * speed,
                     turn = kFirstTime + random.Uniform(0, 2)](double time) mutable {
    if (time >= turn) {
      velocity = -velocity;
      turn += random.Uniform(shortest, longest);
    }
    return velocity;
  };
  return WithInertia(wish, random.OneOf({60.0, 1e9}));
}

}  // namespace

Vec3 Heading(double degrees) { return CannonDirection(0, degrees); }

Steering WithInertia(Steering wish, double acceleration) {
  return [wish = std::move(wish), acceleration, velocity = Vec3{}](double time) mutable {
    const Vec3 change = wish(time) - velocity;
    velocity =
        velocity + change * std::min(1.0, acceleration * kTimeStep / (Length(change) + 1e-12));
    return velocity;
  };
}

// NOLINTNEXTLINE(misc-no-recursion): a switcher is made of two that are not.
Steering SteeringOf(Habit habit, Random& random) {
  const double speed = random.Uniform(5.5, 6.5);
  double heading = random.Uniform(0, 360);
  switch (habit) {
    case Habit::kRunner:
      return [=](double) { return Heading(heading) * speed; };
    case Habit::kWeaver: {
      const double swing = random.Uniform(40, 70);
      const double rate = 360 * kDegree / random.Uniform(1.2, 2.4);
      const double phase = random.Uniform(0, 360) * kDegree;
      return [=](double time) {
        return Heading(heading + swing * std::sin(rate * time + phase)) * speed;
      };
    }
    case Habit::kCircler: {
      const double radius = random.Uniform(2.5, 6);
      const double rate = random.Sign() * speed / radius / kDegree;
      return [=](double time) { return Heading(heading + rate * time) * speed; };
    }
    case Habit::kSteadyStrafer: {
      const double leg = random.Uniform(0.4, 0.9);
      return Strafing(speed, leg, leg, random);
    }
    case Habit::kRandomStrafer:
      return Strafing(speed, 0.35, 0.65, random);
    case Habit::kRandomWalker:
      return [=, &random, rate = 0.0, next = kFirstTime](double time) mutable {
        if (time >= next) {
          rate = random.Uniform(-170, 170);
          next += random.Uniform(0.1, 0.5);
        }
        return Heading(heading += rate * kTimeStep) * speed;
      };
    case Habit::kDrifter:
      return [=, &random, velocity = Vec3{}, push = Vec3{},
              next = kFirstTime + random.Uniform(0, 0.2)](double time) mutable {
        if (time >= next) {
          push = Heading(random.Uniform(0, 360));
          push = push * (15 * std::sqrt(random.Uniform(0, 1)));
          next += 0.2;
        }
        velocity = velocity + push * kTimeStep;
        return velocity = velocity * std::min(1.0, speed / (Length(velocity) + 1e-12));
      };
    case Habit::kKeyMasher:
      return WithInertia(
          [=, &random, key = 0, next = kFirstTime](double time) mutable {
            if (time >= next) {
              key = random.Integer(0, 8);
              next += random.Uniform(0.3, 1.5);
            }
            return key == 8 ? Vec3{} : Heading(heading + 45 * key) * speed;
          },
          40);
    case Habit::kSwitcher:
      break;
  }
  const int first = random.Integer(0, 4);
  Steering before = SteeringOf(static_cast<Habit>(first), random);
  Steering after = SteeringOf(static_cast<Habit>((first + random.Integer(1, 4)) % 5), random);
  return [=, change = random.Uniform(-8, -2)](double time) {
    const std::array velocities = {before(time), after(time)};
    return velocities[time < change ? 0 : 1];
  };
}

std::string_view NameOf(Habit habit) {
  constexpr std::array<std::string_view, 9> kNames = {
      "Runner",       "Weaver",  "Circler",   "SteadyStrafer", "RandomStrafer",
      "RandomWalker", "Drifter", "KeyMasher", "Switcher"};
  return kNames[static_cast<std::size_t>(habit)];
}

std::vector<Trail> MakeFutures(Habit habit, int count, Random& random) {
  return FuturesOf(SteeringOf(habit, random), count);
}

std::vector<Trail> FuturesOf(const Steering& steering, int count) {
  constexpr auto kNow = static_cast<int>(-kFirstTime * kStepsPerSecond);
  const auto walk = [](const Steering& steer, int until, std::vector<Vec3>& points) {
    for (auto i = static_cast<int>(points.size()) - 1; i < until; ++i) {
      points.push_back(points.back() + steer(kFirstTime + (i + 0.5) * kTimeStep) * kTimeStep);
    }
  };
  std::vector<Vec3> past(1);
  walk(steering, kNow, past);
  std::vector<Trail> trails;
  while (std::ssize(trails) < count) {
    // A copy of the steering goes on from the same state, with new random numbers.
    std::vector<Vec3> points = past;
    walk(Steering(steering), kSteps, points);
    trails.emplace_back([points = std::move(points), offset = kMark - past.back()](double time) {
      const double steps = (time - kFirstTime) * kStepsPerSecond;
      const int i = std::clamp(static_cast<int>(steps), 0, kSteps - 1);
      return offset + points[i] + (points[i + 1] - points[i]) * (steps - i);
    });
  }
  return trails;
}

Trail MakeDodger(Habit habit, Random& random) { return MakeFutures(habit, 1, random).front(); }

Trail Running(const Vec3& velocity) {
  return [=](double time) { return kMark + velocity * time; };
}

HitChanceRequest Duel() {
  return {.world = {.gravity = kEarthGravity},
          .weapon = {.muzzle_speed = 30},
          .target = {.position = kMark, .radius = 0.6}};
}

HitChanceRequest Watch(const Trail& trail, const Sight& sight, Random& random) {
  const auto seen_at = [&](double time) {
    return trail(time) + Vec3{Normal(random), Normal(random), Normal(random)} * sight.noise;
  };
  HitChanceRequest request = Duel();
  request.target.position = seen_at(0);
  if (sight.gives_velocity) request.target.velocity = VelocityOf(trail);
  for (int i = 0; i < sight.observations; ++i) {
    const double gaps = i - sight.observations + random.Uniform(0, 0.5);
    const double time = gaps * sight.seconds / sight.observations;
    request.history.push_back({time, seen_at(time)});
  }
  request.seed = random.Integer(0, 1'000'000'000);
  return request;
}

Vec3 VelocityOf(const Trail& trail) { return (trail(0) - trail(-1e-3)) / 1e-3; }

double Normal(Random& random) {
  const double size = std::sqrt(-2 * std::log(1 - random.Uniform(0, 1)));
  return size * std::cos(random.Uniform(0, 360) * kDegree);
}

}  // namespace vorhalt::test
