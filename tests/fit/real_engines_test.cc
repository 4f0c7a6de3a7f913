// Two shots logged in a real engine, with its name withheld, give settings that hit in that engine.
#include "tests/engines/real_engines.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <span>
#include <vector>

#include "tests/fit/logs.h"
#include "tests/support/describe.h"
#include "tests/support/mixed_shots.h"
#include "tests/support/reference_flight.h"

namespace vorhalt::test {
namespace {

// The game that is logged, and the two launches.
struct Logging {
  InterceptRequest game;
  std::array<Vec3, 2> velocities;
  // Of the shots that are then aimed.
  std::array<double, 2> speeds = {28, 75};
};

std::vector<Logging> LoggingsOf(Integrator engine) {
  const double z = engine == Integrator::kBox2dV2 ? 0 : 1;
  const auto game = [&](double frame_time, const Projectile& projectile) {
    return InterceptRequest{.world = {.gravity = kEarthGravity,
                                      .wind = {-3, 0, 4 * z},
                                      .stepping = Stepping{engine, frame_time},
                                      .planar = z == 0},
                            .shooter = {.position = {-2, 1.5, z}},
                            .weapon = {.projectile = projectile}};
  };
  // Typed velocities, and a weapon's two speeds in whatever direction the player looked.
  const std::array<Vec3, 2> typed = {Vec3{30, 20, 5 * z}, Vec3{-40, 35, 12 * z}};
  const std::array<Vec3, 2> looked = {40 * Unit({0.8317, 0.4142, 0.3183 * z}),
                                      55 * Unit({-0.5772, 0.6931, 0.2718 * z})};
  std::vector<Logging> loggings = {
      {game(1.0 / 60, {.mass = 1}), looked},
      {game(1.0 / 30, {.mass = 1, .linear_damping = 0.15}), typed, {32, 58}},
      {game(1.0 / 128, {.mass = 1, .linear_damping = 0}), typed},
      {game(0.02, {.mass = 1, .drag_factor = 0.004, .linear_damping = 0.05}), typed, {34, 75}}};

  // One of the shots reaches the engine's cap.
  const InterceptRequest fast = game(1.0 / 60, {.mass = 1, .linear_damping = 0});
  if (const double cap = FlightRules(fast.world, fast.weapon.projectile).max_speed; cap > 0) {
    const Vec3 down = Unit({3, -4, z}) * (cap - 5);
    loggings.push_back({fast,
                        {typed[0], {std::round(down.x), std::round(down.y), std::round(down.z)}},
                        {45, cap - 2}});
  }
  return loggings;
}

std::vector<Track> TracksOf(const Logging& logging, std::span<const EnginePath> paths) {
  std::vector<Track> tracks;
  for (const EnginePath& path : paths) {
    EXPECT_EQ(path.interval, logging.game.world.stepping->frame_time);
    Track& track = tracks.emplace_back();
    for (const Vec3& point : path.points) {
      track.push_back({static_cast<double>(track.size()) * path.interval, point});
    }
  }
  return tracks;
}

// Aimed by the fit's settings alone, and fired in the real game.
void AddAims(const Logging& logging, const fit::Settings& settings, std::vector<FiredShot>& shots) {
  const double z = logging.game.world.planar ? 0 : 1;
  for (const double speed : logging.speeds) {
    for (const Target& target :
         {Target{.position = {1.3 * speed, 2, -0.4 * speed * z}, .velocity = {-2, 0.5, 3 * z}},
          Target{.position = {-1.6 * speed, -0.9 * speed, 9 * z}, .velocity = {4, 1, -6 * z}}}) {
      const InterceptRequest request = {
          .world = settings.world,
          .shooter = {.position = {3, 2, -4 * z}},
          .weapon = {.muzzle_speed = speed, .projectile = settings.projectile},
          .target = target};
      const Result<InterceptAnswer> answer = SolveIntercept(request);
      ASSERT_TRUE(answer.ok()) << answer.error().Message();
      ASSERT_EQ(answer->aims.size(), 1U) << Describe(request);
      shots.push_back({logging.game, answer->aims[0], answer->aims[0].flight_time + 0.1});
      shots.back().request.target = target;
    }
  }
}

class FitOfEngine : public InRealEngine {};

TEST_P(FitOfEngine, GivesSettingsThatHitWithinTwoCentimetres) {
  const std::vector<Logging> loggings = LoggingsOf(GetParam());
  std::vector<FiredShot> logged, aimed;
  for (const Logging& logging : loggings) {
    for (const Vec3& velocity : logging.velocities) {
      logged.push_back(
          {logging.game,
           {.launch_position = logging.game.shooter.position, .launch_velocity = velocity},
           3});
    }
  }
  const std::vector<EnginePath> logs = FlyIn(GetParam(), logged);
  double worst_misfit = 0;
  for (std::size_t i = 0; i < loggings.size(); ++i) {
    SCOPED_TRACE(Describe(loggings[i].game));
    const fit::Finding finding =
        FitText(LogText(TracksOf(loggings[i], std::span(logs).subspan(2 * i, 2))));
    EXPECT_EQ(finding.verdict, fit::Verdict::kSettled)
        << finding.rivals.size() << " rivals, "
        << finding.loose.value_or(fit::LooseFigures{}).figures;
    if (finding.has_settings()) AddAims(loggings[i], finding.settings, aimed);
    worst_misfit = std::max(worst_misfit, finding.model.misfit);
  }

  const std::vector<EnginePath> paths = FlyIn(GetParam(), aimed);
  double worst = 0;
  for (std::size_t i = 0; i < aimed.size(); ++i) {
    const double miss = MissOf(aimed[i], paths[i]).on_time;
    EXPECT_LE(miss, 0.02) << Describe(aimed[i].request);
    worst = std::max(worst, miss);
  }
  std::cout << IntegratorName(GetParam()) << ": " << aimed.size() << " shots, worst miss " << worst
            << " m; the fits leave up to " << worst_misfit << " of their tolerance\n";
}

INSTANTIATE_TEST_SUITE_P(Engines, FitOfEngine, testing::ValuesIn(RealEngines()), EngineName);

}  // namespace
}  // namespace vorhalt::test
