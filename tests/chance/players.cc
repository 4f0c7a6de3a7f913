#include "tests/chance/players.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

constexpr double kGravity = 9.81;

double RunningSpeed(Random& random) { return random.Uniform(5, 7); }
Vec3 AnyHeading(Random& random) { return Heading(random.Uniform(0, 360)); }
// Within 30 degrees of across the line of fire.
Vec3 Sideways(Random& random) { return Heading(random.Uniform(-30, 30)) * random.Sign(); }

struct Leg {
  Vec3 velocity;
  double seconds;
};

// Asks `next` for a leg whenever the last one is over, and gives it their count so far.
Steering InLegs(std::function<Leg(int)> next, double acceleration, Random& random) {
  const auto wish = [next = std::move(next), count = 0, velocity = Vec3{},
                     end = kFirstTime - random.Uniform(0, 10)](double time) mutable {
    while (time >= end) {
      const Leg leg = next(count++);
      velocity = leg.velocity;
      end += leg.seconds;
    }
    return velocity;
  };
  return WithInertia(wish, acceleration);
}

// Adds jumps at 4.5 to 5.5 m/s from `first` on, with a `pause` on the ground after each.
Steering WithJumps(Steering run, double first, std::function<double()> pause, Random& random) {
  return [run = std::move(run), pause = std::move(pause), start = first,
          climb = random.Uniform(4.5, 5.5)](double time) mutable {
    const auto height = [&](double at) {
      return at < start ? 0 : std::max(0.0, (climb - kGravity * (at - start) / 2) * (at - start));
    };
    const double before = height(time - kTimeStep / 2);
    const double landing = start + 2 * climb / kGravity;
    if (time + kTimeStep / 2 >= landing) start = landing + pause();
    return run(time) + Vec3{0, (height(time + kTimeStep / 2) - before) / kTimeStep, 0};
  };
}

Steering Straight(Random& random) {
  const Vec3 heading = AnyHeading(random);
  return [velocity = heading * RunningSpeed(random)](double) { return velocity; };
}

// Stops for good, 0.06 to 0.8 s before the request.
Steering Stopping(Steering before, Random& random) {
  return [before = std::move(before), stop = -random.LogUniform(0.06, 0.8)](double time) {
    return time < stop ? before(time) : Vec3{};
  };
}

Steering StoppedRunner(Random& random) { return Stopping(Straight(random), random); }

Steering StoppedWeaver(Random& random) {
  return Stopping(SteeringOf(Habit::kWeaver, random), random);
}

// Its only jump began 0.06 to 0.6 s before the request.
Steering JumpedRunner(Random& random) {
  Steering run = Straight(random);
  const double start = -random.Uniform(0.06, 0.6);
  return WithJumps(
      std::move(run), start, [] { return 100.0; }, random);
}

// From side to side, in legs of 0.1 to 0.6 s.
Steering QuickStrafer(Random& random) {
  const Vec3 side = Sideways(random);
  const auto next = [&random, velocity = side * RunningSpeed(random)](int leg) {
    return Leg{leg % 2 == 0 ? velocity : -velocity, random.Uniform(0.1, 0.6)};
  };
  return InLegs(next, 80, random);
}

// A bot on a navigation mesh: straight legs of 1.5 to 6 s, with corners of 30 to 110 degrees.
Steering WaypointBot(Random& random) {
  const auto next = [&random, speed = RunningSpeed(random),
                     heading = random.Uniform(0, 360)](int) mutable {
    const double corner = random.Uniform(30, 110);
    heading += corner * random.Sign();
    return Leg{Heading(heading) * speed, random.Uniform(1.5, 6)};
  };
  return InLegs(next, 40, random);
}

// Runs one way for 0.8 to 3 s, and stands for 0.5 to 2 s to shoot.
Steering StopAndGo(Random& random) {
  const Vec3 heading = AnyHeading(random);
  const auto next = [&random, velocity = heading * RunningSpeed(random)](int leg) {
    return leg % 2 == 0 ? Leg{velocity, random.Uniform(0.8, 3)} : Leg{{}, random.Uniform(0.5, 2)};
  };
  return InLegs(next, 40, random);
}

// Runs straight, and jumps again within 0.15 s of each landing.
Steering BunnyHopper(Random& random) {
  Steering run = Straight(random);
  const double start = kFirstTime + random.Uniform(0, 1);
  return WithJumps(
      std::move(run), start, [&random] { return random.Uniform(0, 0.15); }, random);
}

// Holds "forward" and steers with the mouse. Its turn rate wanders with a deviation of 40 degrees a
// second, and forgets itself in 1 to 3 s.
Steering MouseTurner(Random& random) {
  return [&random, speed = RunningSpeed(random), heading = random.Uniform(0, 360),
          kept = std::exp(-kTimeStep / random.Uniform(1, 3)), rate = 0.0](double) mutable {
    rate = kept * rate + 40 * std::sqrt(3 * (1 - kept * kept)) * random.Uniform(-1, 1);
    return Heading(heading += rate * kTimeStep) * speed;
  };
}

// Steps out for 0.3 to 0.5 s, looks for 0.2 to 1 s, steps back and waits for 0.5 to 2 s.
Steering Peeker(Random& random) {
  const Vec3 side = Sideways(random);
  const auto next = [&random, out = side * RunningSpeed(random), step = 0.0](int leg) mutable {
    if (leg % 4 == 0) return Leg{out, step = random.Uniform(0.3, 0.5)};
    if (leg % 4 == 2) return Leg{-out, step};
    return Leg{{}, leg % 4 == 1 ? random.Uniform(0.2, 1) : random.Uniform(0.5, 2)};
  };
  return InLegs(next, 50, random);
}

// Holds "forward", and switches between "left" and "right" every 0.4 to 1.2 s.
Steering ZigZagger(Random& random) {
  const auto next = [&random, speed = RunningSpeed(random),
                     heading = random.Uniform(0, 360)](int leg) {
    return Leg{Heading(heading + (leg % 2 == 0 ? 45 : -45)) * speed, random.Uniform(0.4, 1.2)};
  };
  return InLegs(next, 50, random);
}

// Circles an opponent at 4 to 8 m, and reverses every 1 to 4 s.
Steering CircleStrafer(Random& random) {
  const auto wish = [&random, speed = RunningSpeed(random), radius = random.Uniform(4, 8),
                     heading = random.Uniform(0, 360), turn = kFirstTime](double time) mutable {
    if (time >= turn) {
      speed = -speed;
      turn += random.Uniform(1, 4);
    }
    return Heading(heading += speed / radius * kTimeStep / kDegree) * speed;
  };
  return WithInertia(wish, 50);
}

// Runs one way, and every 1.5 to 4 s dashes to either side for 0.2 s at 18 m/s.
Steering Dasher(Random& random) {
  const auto next = [&random, speed = RunningSpeed(random),
                     heading = random.Uniform(0, 360)](int leg) {
    if (leg % 2 == 0) return Leg{Heading(heading) * speed, random.Uniform(1.5, 4)};
    return Leg{Heading(heading + 90 * random.Sign()) * 18, 0.2};
  };
  return InLegs(next, 300, random);
}

// Every 1 to 3 s it steers straight or at up to 50 degrees a second, and picks a speed of 4 to
// 12 m/s, which it takes up at 4 m/s^2.
Steering Driver(Random& random) {
  return [&random, heading = random.Uniform(0, 360), speed = 8.0, wanted = 8.0, rate = 0.0,
          next = kFirstTime](double time) mutable {
    if (time >= next) {
      rate = random.Chance(0.4) ? 0 : random.Uniform(-50, 50);
      wanted = random.Uniform(4, 12);
      next += random.Uniform(1, 3);
    }
    speed += std::clamp(wanted - speed, -4 * kTimeStep, 4 * kTimeStep);
    return Heading(heading += rate * kTimeStep) * speed;
  };
}

// Walks a beat of 2 to 4 s at 2 to 3 m/s, and rests at each end for 0.5 to 1.5 s.
Steering Sentry(Random& random) {
  const Vec3 heading = AnyHeading(random);
  const auto next = [&random, out = heading * random.Uniform(2, 3),
                     beat = random.Uniform(2, 4)](int leg) {
    return leg % 2 == 1 ? Leg{{}, random.Uniform(0.5, 1.5)} : Leg{leg % 4 == 0 ? out : -out, beat};
  };
  return InLegs(next, 15, random);
}

// Strafes in legs of 0.5 to 1.5 s, and jumps 0.3 to 3 s after each landing.
Steering JumpingStrafer(Random& random) {
  const Vec3 side = Sideways(random);
  const auto next = [&random, velocity = side * RunningSpeed(random)](int leg) {
    return Leg{leg % 2 == 0 ? velocity : -velocity, random.Uniform(0.5, 1.5)};
  };
  Steering run = InLegs(next, 50, random);
  const double start = kFirstTime + random.Uniform(0, 3);
  return WithJumps(
      std::move(run), start, [&random] { return random.Uniform(0.3, 3); }, random);
}

}  // namespace

std::vector<Player> TunedOnPlayers() {
  return {{"StoppedRunner", StoppedRunner},   {"StoppedWeaver", StoppedWeaver},
          {"JumpedRunner", JumpedRunner},     {"QuickStrafer", QuickStrafer},
          {"WaypointBot", WaypointBot},       {"StopAndGo", StopAndGo},
          {"BunnyHopper", BunnyHopper, true}, {"MouseTurner", MouseTurner}};
}

std::vector<Player> HeldOutPlayers() {
  return {{"Peeker", Peeker},
          {"ZigZagger", ZigZagger},
          {"CircleStrafer", CircleStrafer},
          {"Dasher", Dasher},
          {"Driver", Driver},
          {"Sentry", Sentry},
          {"JumpingStrafer", JumpingStrafer, true}};
}

}  // namespace vorhalt::test
