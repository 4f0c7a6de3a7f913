// Logs as games print them, and a little game to print them.
#ifndef VORHALT_TESTS_FIT_LOGS_H_
#define VORHALT_TESTS_FIT_LOGS_H_

#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "client/cli/fit/fit.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {

using Track = std::vector<FlightState>;

// With the columns shot,time,x,y,z. `format` prints each number.
inline std::string LogText(const std::vector<Track>& shots, const char* format = ",%.5f",
                           bool with_velocities = false) {
  std::string text = with_velocities ? "shot,time,x,y,z,vx,vy,vz\n" : "shot,time,x,y,z\n";
  for (std::size_t shot = 0; shot < shots.size(); ++shot) {
    for (const auto& [time, p, v] : shots[shot]) {
      text += std::to_string(shot + 1);
      const std::array numbers = {time, p.x, p.y, p.z, v.x, v.y, v.z};
      for (std::size_t i = 0; i < (with_velocities ? 7U : 4U); ++i) {
        std::array<char, 64> cell = {};
        std::snprintf(cell.data(), cell.size(), i == 0 ? ",%.5f" : format, numbers[i]);
        text += cell.data();
      }
      text += '\n';
    }
  }
  return text;
}

inline fit::Finding FitText(const std::string& text, const fit::Known& known = {}) {
  const absl::StatusOr<fit::Log> log = fit::ReadLog(text);
  EXPECT_TRUE(log.ok()) << log.status();
  return log.ok() ? fit::Fit(*log, known) : fit::Finding{};
}

// A game's own loop in float32: first the velocity, then the position.
struct Game {
  // Beside gravity, from the state and the direction of the aim.
  std::function<Vec3(const FlightState&, const Vec3& aim)> acceleration = {};
  // After each step.
  std::function<void(FlightState&)> collide = {};
  std::function<double(int frame)> frame_time = [](int) { return 1.0 / 60; };
  Vec3 gravity = {0, -9.81, 0};
  Vec3 muzzle = {1, 1.5, -2};
  int frames = 180;

  Track Fire(const Vec3& velocity) const { return Fire(Unit(velocity), Length(velocity)); }

  Track Fire(const Vec3& aim, double speed) const {
    // Through memory, since GCC 12 drops the conversions where it vectorizes them.
    const auto single = [](const Vec3& v) {
      const volatile float x = static_cast<float>(v.x), y = static_cast<float>(v.y),
                           z = static_cast<float>(v.z);
      return Vec3{x, y, z};
    };
    Track track = {{0, muzzle, single(aim * speed)}};
    for (int frame = 0; frame < frames; ++frame) {
      FlightState now = track.back();
      const double h = frame_time(frame);
      const Vec3 push = gravity + (acceleration ? acceleration(now, aim) : Vec3{});
      now.velocity = single(now.velocity + push * h);
      now.position = single(now.position + now.velocity * h);
      now.time += h;
      if (collide) collide(now);
      track.push_back(now);
    }
    return track;
  }

  std::vector<Track> TwoShots() const { return {Fire({30, 20, 5}), Fire({-12, 35, 48})}; }
};

// Quadratic drag of 0.004 in a wind of -3,0,4.
inline Vec3 WindyDrag(const FlightState& state, const Vec3& /*aim*/) {
  const Vec3 air = Vec3{-3, 0, 4} - state.velocity;
  return 0.004 * Length(air) * air;
}

// Turns the velocity towards a point, at half a radian a second.
inline Vec3 Homing(const FlightState& state, const Vec3& /*aim*/) {
  const Vec3 ahead = Unit(state.velocity), wanted = Unit(Vec3{200, 0, 150} - state.position);
  return (wanted - ahead * Dot(wanted, ahead)) * (0.5 * Length(state.velocity));
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_FIT_LOGS_H_
