// What the fit finds in logs whose truth is known, and what it admits to not knowing.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <map>

#include "tests/fit/logs.h"
#include "tests/support/describe.h"
#include "tests/support/random.h"
#include "tests/support/reference_flight.h"

namespace vorhalt::test {
namespace {

using fit::Verdict;

// The finding must be settled, and its settings must fly an unlogged shot as the game does.
fit::Settings ExpectSettled(const Game& game, const std::string& log,
                            const fit::Known& known = {}) {
  const fit::Finding finding = FitText(log, known);
  EXPECT_EQ(finding.verdict, Verdict::kSettled);
  if (!finding.has_settings()) return {};
  const Vec3 velocity = {-41.3, 17.9, -22.7};
  TrajectoryRequest request = {.world = finding.settings.world,
                               .shooter = {.position = game.muzzle},
                               .weapon = {.projectile = finding.settings.projectile},
                               .launch = LaunchVelocity{velocity}};
  const FlightState end = game.Fire(velocity).back();
  request.weapon.projectile.max_flight_time = end.time;
  EXPECT_LT(Distance(SimulateTrajectory(request)->end.position, end.position), 0.01);
  return finding.settings;
}

fit::Settings ExpectSettled(const Game& game) {
  return ExpectSettled(game, LogText(game.TwoShots()));
}

// The loose figures of a finding that must be open.
fit::FigureSet LooseFiguresOf(const std::string& log) {
  const fit::Finding finding = FitText(log);
  EXPECT_EQ(finding.verdict, Verdict::kOpen);
  return finding.loose.value_or(fit::LooseFigures{}).figures;
}

TEST(Fit, TakesTheSimplestModel) {
  const auto [world, projectile] = ExpectSettled({});
  EXPECT_EQ(world.gravity, (Vec3{0, -9.81, 0}));
  EXPECT_EQ(world.stepping->integrator, Integrator::kSemiImplicitEuler);
  EXPECT_EQ(world.stepping->frame_time, 1.0 / 60);
  EXPECT_EQ(world.stepping->steps_per_frame, 1);
  EXPECT_EQ(projectile, Projectile{.linear_damping = 0});
}

TEST(Fit, FindsDragAndWind) {
  const auto [world, projectile] = ExpectSettled({.acceleration = WindyDrag});
  EXPECT_EQ(world.wind, (Vec3{-3, 0, 4}));
  EXPECT_EQ(projectile, (Projectile{.mass = 1, .drag_factor = 0.004, .linear_damping = 0}));
}

TEST(Fit, FindsGravityOnAnyAxisOrNone) {
  for (const Vec3& gravity : {Vec3{0, 0, -19.62}, Vec3{1.5, -9.8, 0}, Vec3{}}) {
    EXPECT_EQ(ExpectSettled({.gravity = gravity}).world.gravity, gravity);
  }
}

TEST(Fit, FindsAMotorAlongTheAimFromRest) {
  const Game game = {.acceleration = [](const FlightState& state, const Vec3& aim) {
    return aim * (state.time < 1.19 ? 45 : 0);
  }};
  const std::string log = LogText({game.Fire(Unit({3, 2, 1}), 0), game.Fire(Unit({-1, 3, 2}), 0)});
  EXPECT_EQ(ExpectSettled(game, log).projectile.motor, (Motor{45, 1.2}));
}

TEST(Fit, FindsAMotorAlongTheVelocityThatIgnoresGravity) {
  const Game game = {.acceleration = [](const FlightState& state, const Vec3& aim) {
    return state.time < 0.79 ? aim * 30 + Vec3{0, 9.81, 0} : Vec3{};
  }};
  const Motor motor = ExpectSettled(game).projectile.motor.value_or(Motor{});
  EXPECT_EQ(motor.acceleration, 30);
  EXPECT_TRUE(motor.ignores_gravity);

  const Game cruising = {.acceleration = [](const FlightState& state, const Vec3& aim) {
    return Unit(state.velocity) * 20 + WindyDrag(state, aim);
  }};
  EXPECT_EQ(ExpectSettled(cruising).projectile.motor, (Motor{20, {}, true}));
}

TEST(Fit, FindsASpinThatDecaysInALogThatStartsLate) {
  const Game game = {.acceleration = [](const FlightState& state, const Vec3& aim) {
    const Vec3 spin = 0.2 * Unit(Cross(aim, {0, 1, 0})) + Vec3{0, -0.1, 0};
    return Cross(spin, state.velocity) * std::exp(-0.3 * state.time);
  }};
  std::vector<Track> shots = game.TwoShots();
  for (Track& shot : shots) shot.erase(shot.begin(), shot.begin() + 20);
  EXPECT_EQ(ExpectSettled(game, LogText(shots)).projectile.spin, (Spin{0.2, -0.1, 0.3}));
}

TEST(Fit, CopesWithDroppedFramesALateStartAndAnImpact) {
  Game game = {.acceleration = WindyDrag, .frames = 300};
  game.collide = [](FlightState& state) {
    if (state.position.y < 0) state = {state.time, {state.position.x, 0, state.position.z}};
  };
  std::vector<Track> shots = game.TwoShots();
  ASSERT_EQ(shots[0].back().position.y, 0);
  Random random("dropped frames");
  for (Track& shot : shots) {
    shot.erase(shot.begin(), shot.begin() + random.Integer(10, 30));
    std::erase_if(shot, [&](const FlightState&) { return random.Chance(0.25); });
  }
  ExpectSettled({.acceleration = WindyDrag}, LogText(shots));
}

TEST(Fit, UsesOnlyTheFlightBeforeABounce) {
  Game game = {.frames = 240};
  game.collide = [](FlightState& state) {
    if (state.position.y < 0 && state.velocity.y < 0) state.velocity.y *= -0.6;
  };
  const std::string log = LogText({game.Fire({30, 8, 5}), game.Fire({-20, 11, 45})});
  ExpectSettled({}, log);
  // The first shot is below the ground after 108 frames, and the header is line 1.
  EXPECT_NEAR(FitText(log).log.shots.at(0).impact_line, 110, 1);
}

TEST(Fit, FindsTheLaunchOnTheGamesOwnClock) {
  const Game game;
  // Printed after each step, so without the launch, or twice before the first.
  for (const bool waits : {false, true}) {
    std::vector<Track> shots = game.TwoShots();
    double clock = 812.35;
    for (Track& shot : shots) {
      if (waits) shot.insert(shot.begin(), shot[0]);
      if (!waits) shot.erase(shot.begin());
      for (FlightState& state : shot) state.time = clock += 1.0 / 60;
    }
    ExpectSettled(game, LogText(shots));
  }
}

TEST(Fit, TakesTimesFromAWallClock) {
  const Game game;
  std::vector<Track> shots = game.TwoShots();
  Random random("jitter");
  for (Track& shot : shots) {
    for (FlightState& state : shot) state.time += 40 + random.Uniform(0, 0.002);
  }
  EXPECT_EQ(ExpectSettled(game, LogText(shots)).world.stepping->frame_time, 1.0 / 60);
}

TEST(Fit, TakesSixSignificantDigits) { ExpectSettled({}, LogText(Game().TwoShots(), ",%g")); }

TEST(Fit, NeedsTheLaunchToTellRulesApart) {
  const Game game;
  const double speed = 43.2179;
  const std::vector<Track> shots = {game.Fire(Unit({0.8317, 0.1142, 0.3183}), speed),
                                    game.Fire(Unit({-0.3772, 0.6931, 0.2718}), speed)};
  const std::vector<Track> unrelated = {shots[0], game.Fire({-12.3457, 35.7913, 48.6421})};
  const fit::Finding finding = FitText(LogText(unrelated));
  EXPECT_EQ(finding.verdict, Verdict::kOpen);
  const auto is_rival = [&](Integrator integrator, int steps) {
    return std::ranges::any_of(finding.rivals, [&](const std::optional<Stepping>& rule) {
      return rule && rule->integrator == integrator && rule->steps_per_frame == steps;
    });
  };
  EXPECT_TRUE(is_rival(Integrator::kExplicitEuler, 1));
  EXPECT_TRUE(is_rival(Integrator::kSemiImplicitEuler, 4));
  EXPECT_FALSE(is_rival(Integrator::kPhysx, 1));
  // The two Euler rules are a frame's gravity apart for 3 s.
  EXPECT_NEAR(finding.by_rivals.distance, 9.81 / 60 * 3, 1e-3);

  ExpectSettled(game, LogText(unrelated, ",%.5f", /*with_velocities=*/true));
  ExpectSettled(game, LogText(unrelated), {.integrator = Integrator::kPhysx});
  ExpectSettled(game, LogText(shots), {.muzzle_speed = speed});
  EXPECT_EQ(FitText(LogText(shots), {.muzzle_speed = 45}).verdict, Verdict::kContradicted);
}

TEST(Fit, TheShotThatItAsksForSettlesTheRule) {
  const Game game;
  const Track first = game.Fire({31.4159, 17.3205, 5.7721});
  const fit::Finding finding = FitText(LogText({first}));
  ASSERT_FALSE(finding.rivals.empty());
  ExpectSettled(game, LogText({first, game.Fire(finding.by_rivals.launch_velocity)}));
}

TEST(Fit, CannotTellDragFromDampingInAShortShot) {
  Game game = {.frames = 15};
  game.acceleration = [](const FlightState& state, const Vec3&) { return -0.1 * state.velocity; };
  const std::string log = LogText({game.Fire({40, 3, 0})}, ",%.3f");
  EXPECT_TRUE(LooseFiguresOf(log)[fit::kDamping]);
  EXPECT_TRUE(LooseFiguresOf(log)[fit::kDrag]);
}

TEST(Fit, CannotTellTheWindFromOneRoughShot) {
  const Game game = {.acceleration = WindyDrag, .frames = 100};
  EXPECT_TRUE((LooseFiguresOf(LogText({game.Fire({60, 5, 0})}, ",%.3f")) & fit::kWind).any());
}

TEST(Fit, CannotTellAMotorFromGravityInOneShot) {
  const Game game = {.acceleration = [](const FlightState&, const Vec3& aim) { return 20 * aim; }};
  EXPECT_TRUE(LooseFiguresOf(LogText({game.Fire({30, 20, 5})}))[fit::kThrust]);
}

TEST(Fit, ClaimsACapOnlyWhereOneIsReached) {
  Game game;
  game.collide = [](FlightState& state) {
    const Vec3 capped = state.velocity * std::min(1.0, 70 / Length(state.velocity));
    state.position = state.position + (capped - state.velocity) / 60;
    state.velocity = capped;
  };
  EXPECT_EQ(ExpectSettled(game).projectile.max_speed, std::nullopt);
  const std::string log = LogText({game.Fire({30, 20, 5}), game.Fire({50, -35, 10})});
  EXPECT_EQ(ExpectSettled(game, log).projectile.max_speed, 70);
}

// With damping, only its first step is at the cap.
TEST(Fit, KeepsTheCapOfAnEngineThatCutsALaunch) {
  Game game = {
      .acceleration = [](const FlightState& state, const Vec3&) { return -0.1 * state.velocity; }};
  game.collide = [](FlightState& state) {
    const Vec3 capped = state.velocity * std::min(1.0, 500 / Length(state.velocity));
    state.position = state.position + (capped - state.velocity) / 60;
    state.velocity = capped;
  };
  const fit::Finding finding =
      FitText(LogText({game.Fire({30, 20, 5}), game.Fire({360, -480, 0})}));
  ASSERT_TRUE(finding.has_settings());
  EXPECT_EQ(finding.settings.world.stepping->integrator, Integrator::kGodotJolt);
  EXPECT_EQ(finding.settings.projectile.max_speed, std::nullopt);
}

TEST(Fit, SaysWhenTheLogSpeaksAgainstTheNamedEngine) {
  const Game game = {
      .acceleration = [](const FlightState& state, const Vec3&) { return -0.1 * state.velocity; }};
  const fit::Finding finding =
      FitText(LogText(game.TwoShots()), {.integrator = Integrator::kExplicitEuler});
  EXPECT_EQ(finding.verdict, Verdict::kOpen);
  EXPECT_TRUE(finding.favoured);
}

TEST(Fit, DoubtsALogThatStartsAfterTheBurnOut) {
  const Game game = {.acceleration = [](const FlightState& state, const Vec3& aim) {
    return aim * (state.time < 0.49 ? 30 : 0);
  }};
  std::vector<Track> shots = game.TwoShots();
  for (Track& shot : shots) shot.erase(shot.begin(), shot.begin() + 45);
  const fit::Finding finding = FitText(LogText(shots));
  EXPECT_EQ(finding.verdict, Verdict::kOpen);
  EXPECT_GT(finding.unconfirmed_start, 0);
}

TEST(Fit, FindsALaunchThatIsSomeFramesBeforeTheClocksZero) {
  const Game game = {.muzzle = {3.1234, 1.5678, -2.3456}};
  std::vector<Track> shots = game.TwoShots();
  for (Track& shot : shots) {
    shot.erase(shot.begin(), shot.begin() + 3);
    for (FlightState& state : shot) state.time = std::max(0.0, state.time - 3.0 / 60);
  }
  ExpectSettled(game, LogText(shots));
}

TEST(Fit, LeavesOutAShotThatStrikesAtOnce) {
  Game game;
  std::vector<Track> shots = game.TwoShots();
  game.collide = [](FlightState& state) {
    if (state.position.y < 0 && state.velocity.y < 0) state.velocity.y *= -0.6;
  };
  shots.push_back(game.Fire({10, -60, 0}));
  ExpectSettled({}, LogText(shots));
}

TEST(Fit, KeepsAFrameTimeThatIsOnlyNearASixtieth) {
  const Game game = {.frame_time = [](int) { return 0.016667; }};
  EXPECT_EQ(ExpectSettled(game).world.stepping->frame_time, 0.016667);
}

TEST(Fit, DoesNotExplainHoming) {
  EXPECT_EQ(FitText(LogText(Game{.acceleration = Homing}.TwoShots())).verdict,
            Verdict::kUnexplained);
}

TEST(Fit, DoesNotExplainStepsOfVaryingLength) {
  const Game game = {.frame_time = [](int frame) { return 0.02 + 0.008 * std::sin(frame * 0.3); }};
  const fit::Finding finding = FitText(LogText(game.TwoShots()));
  EXPECT_EQ(finding.verdict, Verdict::kUnexplained);
  EXPECT_TRUE(finding.log.frame_time_varies);
}

TEST(Fit, GivesTheExactCurveAtVaryingTimesWithADoubt) {
  std::vector<Track> shots;
  for (const Vec3& velocity : {Vec3{3000, 500, 2000}, Vec3{-1200, 4800, 3500}}) {
    Track& shot = shots.emplace_back();
    for (int frame = 0; frame < 150; ++frame) {
      const double time = 0.02 * frame + 0.03 * std::sin(frame * 0.3);
      shot.push_back({time, velocity * time + Vec3{0, 0, -490} * (time * time)});
    }
  }
  const fit::Finding finding = FitText(LogText(shots, ",%.3f"));
  EXPECT_EQ(finding.verdict, Verdict::kOpen);
  EXPECT_EQ(finding.settings.world.gravity, (Vec3{0, 0, -980}));
  EXPECT_FALSE(finding.settings.world.stepping);
}

TEST(Fit, AllowsForNoiseOnlyWhenTold) {
  std::vector<Track> shots = Game().TwoShots();
  Random random("noise");
  for (Track& shot : shots) {
    for (FlightState& state : shot) state.position = state.position + random.InBall(0.005);
  }
  EXPECT_EQ(FitText(LogText(shots)).verdict, Verdict::kUnexplained);
  const fit::Finding finding = FitText(LogText(shots), {.noise = 0.005});
  ASSERT_TRUE(finding.has_settings());
  EXPECT_NEAR(finding.settings.world.gravity->y, -9.81, 0.002);
}

TEST(Fit, RefusesToGuessFromAFewRows) {
  EXPECT_EQ(FitText(LogText(Game{.frames = 10}.TwoShots())).verdict, Verdict::kTooShort);
  EXPECT_EQ(FitText(LogText({Game{.gravity = {}}.Fire({1, 0, 0}, 0)})).verdict, Verdict::kTooShort);
}

// Any rule, with figures and launches that are round or not, logged well or badly.
struct RandomGame {
  explicit RandomGame(Random& random) {
    const bool typed = random.Chance(0.5);
    const auto figure = [&](double low, double high, double parts) {
      const double value = random.Uniform(low, high);
      return typed ? std::round(value * parts) / parts : value;
    };
    const Integrator integrator =
        static_cast<Integrator>(random.Integer(1, static_cast<int>(Integrator::kUnity2d)));
    frame_time = 1.0 / random.OneOf({20, 30, 50, 60, 64});
    game.world = {.gravity = Vec3{0, -figure(5, 25, 10), 0}};
    if (random.Chance(0.9))
      game.world.stepping = {integrator, frame_time, random.OneOf({1, 1, 1, 2, 4})};
    Projectile& projectile = game.weapon.projectile;
    projectile = {.mass = 1, .linear_damping = random.Chance(0.5) ? figure(0.01, 0.4, 100) : 0};
    if (game.world.stepping) projectile.max_speed = 0;
    if (random.Chance(0.4)) projectile.drag_factor = figure(0.0005, 0.006, 1e4);
    if (random.Chance(0.5)) game.world.wind = {figure(-8, 8, 1), 0, figure(-8, 8, 1)};

    const Vec3 muzzle = random.Chance(0.5) ? Vec3{0, 2, 0} : random.InBall(50);
    const bool round_speeds = random.Chance(0.6);
    const int first = random.OneOf({0, 0, 1, 15}), frames = random.OneOf({1, 3, 3}) / frame_time;
    shots.resize(random.OneOf({1, 2, 2, 3}));
    for (Track& shot : shots) {
      const double speed = round_speeds ? random.Integer(20, 60) : random.Uniform(20, 60);
      const ReferenceFlight flight = Fly(game, {muzzle, random.Direction() * speed});
      for (int i = first; i <= first + frames; ++i) shot.push_back(flight.At(i * frame_time));
    }
    format = random.OneOf({",%.5f", ",%.5f", ",%.3f", ",%.7g"});
  }

  static ReferenceFlight Fly(const InterceptRequest& game, const Launch& launch) {
    return {game.world, game.weapon.projectile, launch, 4};
  }

  InterceptRequest game;
  double frame_time;
  std::vector<Track> shots;
  const char* format;
};

TEST(FitSweep, ASettledFitIsNeverWrong) {
  Random random("fit sweep");
  std::map<Verdict, int> verdicts;
  double worst = 0;
  for (int draw = 0; draw < ShotCount(12, 1000); ++draw) {
    const RandomGame truth(random);
    const Launch launch = {{}, random.Direction() * random.Uniform(20, 60)};
    SCOPED_TRACE("draw " + std::to_string(draw) + ": " + Describe(truth.game));
    const fit::Finding finding = FitText(LogText(truth.shots, truth.format));
    ++verdicts[finding.verdict];
    EXPECT_TRUE(finding.has_settings());
    if (finding.verdict != Verdict::kSettled) continue;

    InterceptRequest found = {.world = finding.settings.world,
                              .weapon = {.projectile = finding.settings.projectile}};
    // The log says nothing of a cap.
    if (found.world.stepping) found.weapon.projectile.max_speed = 0;
    const ReferenceFlight flight = RandomGame::Fly(truth.game, launch);
    const double share =
        Distance(RandomGame::Fly(found, launch).PositionAt(3), flight.PositionAt(3)) /
        flight.PathLength(3);
    EXPECT_LE(share, fit::kAlikeShare) << Describe(found);
    worst = std::max(worst, share);
  }
  EXPECT_GT(verdicts[Verdict::kSettled], 0);
  std::cout << verdicts[Verdict::kSettled] << " settled, " << verdicts[Verdict::kOpen]
            << " open; the worst settled one misses by " << worst << " of the path\n";
}

}  // namespace
}  // namespace vorhalt::test
