// Prints a hash of the core's answers to fixed shots, one line for each flight model. Any two
// builds or machines must print the same, except on the last line, which hashes the maths library.
#include <bit>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <iostream>

#include "tests/support/aim_judge.h"
#include "tests/support/mixed_shots.h"
#include "tests/support/random.h"
#include "vorhalt/intercept.h"
#include "vorhalt/trajectory.h"

namespace vorhalt::test {
namespace {

// FNV-1a on whole words, with a rotation so that high bits reach low ones.
class Digest {
 public:
  void Add(std::initializer_list<double> values) {
    for (const double value : values) {
      hash_ = std::rotl((hash_ ^ std::bit_cast<std::uint64_t>(value)) * 0x100000001b3U, 29);
    }
  }
  void Add(const Vec3& vector) { Add({vector.x, vector.y, vector.z}); }
  void Add(const Aim& aim) {
    for (const Vec3& vector : {aim.direction, aim.launch_velocity, aim.hit_position}) Add(vector);
    Add({aim.flight_time, aim.angles.elevation_degrees, aim.angles.yaw_degrees,
         aim.hull_angles.elevation_degrees, aim.hull_angles.yaw_degrees});
  }

  std::uint64_t hash() const { return hash_; }

 private:
  std::uint64_t hash_ = 0xcbf29ce484222325U;
};

// glibc's variants differ in the last bit of about one result in a thousand, so each model gets
// its own random damping, and the cheap calls come in thousands.
std::uint64_t DigestOfAnswers(const FlightModel& model) {
  Random random(model.name);
  Digest digest;
  int index = 0;
  for (InterceptRequest& shot : MixedShots(model, 4000, random)) {
    Projectile& projectile = shot.weapon.projectile;
    if (projectile.linear_damping) projectile.linear_damping = random.Uniform(0.01, 0.2);
    if (model.name == kVacuum.name || index % 40 == 0) {
      shot.selection = Selection::kAll;
      shot.skip_near_miss = index % 800 != 0;
      const InterceptAnswer answer = *SolveIntercept(shot);
      digest.Add({static_cast<double>(answer.outcome), static_cast<double>(answer.aims.size())});
      for (const Aim& aim : answer.aims) digest.Add(aim);
      if (answer.near_miss) digest.Add(answer.near_miss->aim);
    }
    ++index;

    TrajectoryRequest flight = Replay(shot, {});
    flight.launch = Angles{random.Uniform(-90, 90), random.Uniform(-180, 180)};
    flight.weapon.projectile.max_flight_time = random.Uniform(0.1, 0.5);
    flight.sampling = SampleCount{2};
    const FlightState end = SimulateTrajectory(flight)->end;
    digest.Add(end.position);
    digest.Add(end.velocity);
  }
  return digest.hash();
}

std::uint64_t DigestOfMathsLibrary() {
  Random random("library");
  Digest digest;
  for (int i = 0; i < 100'000; ++i) {
    const double x = random.Uniform(0, 3);
    digest.Add({std::sin(x), std::exp(x), std::pow(x, 0.3), std::atan2(x, 1.1)});
  }
  return digest.hash();
}

}  // namespace
}  // namespace vorhalt::test

int main() {  // NOLINT(bugprone-exception-escape): a refused shot should abort.
  std::cout << std::hex;
  for (const vorhalt::test::FlightModel& model : vorhalt::test::kFlightModels) {
    std::cout << model.name << ' ' << vorhalt::test::DigestOfAnswers(model) << '\n';
  }
  std::cout << "MathsLibrary " << vorhalt::test::DigestOfMathsLibrary() << '\n';
}
