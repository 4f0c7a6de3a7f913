// Random levels under every flight model: each answer is flown by the references.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tests/level/level_test.h"
#include "tests/level/reference_turret.h"
#include "tests/support/shot_batch.h"
#include "vorhalt/batch.h"

namespace vorhalt::test {
namespace {

// Two solves of one root, each within the tolerance, in seconds or radians.
constexpr double kSameRoot = 2e-3;

using Cover = ModelTest;
VORHALT_UNDER_EVERY_MODEL(Cover);

std::vector<Aim> AllAims(Scene scene) {
  scene.selection = Selection::kAll;
  return Judged(scene).aims;
}

bool Contains(const std::vector<Aim>& aims, const Aim& wanted) {
  return std::any_of(aims.begin(), aims.end(), [&](const Aim& aim) {
    return std::abs(aim.flight_time - wanted.flight_time) < kSameRoot &&
           Distance(aim.direction, wanted.direction) < kSameRoot;
  });
}

std::vector<Aim> AimsOf(const std::vector<RuledOutAim>& list) {
  std::vector<Aim> aims(list.size());
  std::transform(list.begin(), list.end(), aims.begin(), [](const auto& one) { return one.aim; });
  return aims;
}

bool IsSooner(const Aim& a, const Aim& b) { return a.flight_time < b.flight_time; }

TEST_P(Cover, PlantedClearShotsAreFound) {
  for (int shot = 0; shot < ShotCount(40, 2000); ++shot) {
    SCOPED_TRACE(shot);
    auto [scene, planted] = PlantShot(random_, GetParam());
    std::vector<Aim> arcs = AllAims(scene);
    arcs.insert(arcs.begin(), planted);
    if (random_.Chance(0.5)) AddLimits(random_, planted.direction, scene);
    AddCover(random_, arcs, scene);
    ClearTheWay(planted, 0.02, scene);

    EXPECT_TRUE(Contains(AllAims(scene), planted));
    const InterceptAnswer earliest = Judged(scene);
    ASSERT_EQ(earliest.outcome, Outcome::kHit);
    EXPECT_LE(earliest.aims[0].flight_time, planted.flight_time + kSameRoot);
    scene.selection = Selection::kLatest;
    const InterceptAnswer latest = Judged(scene);
    ASSERT_EQ(latest.outcome, Outcome::kHit);
    EXPECT_GE(latest.aims[0].flight_time, planted.flight_time - kSameRoot);
  }
}

// The selection takes its end of `all`, and lists just the aims that it had to pass over.
void ExpectSelectionFrom(const InterceptAnswer& all, Scene scene, Selection selection) {
  scene.selection = selection;
  const InterceptAnswer answer = Judged(scene);
  ASSERT_EQ(answer.outcome, all.outcome);
  std::vector<Aim> passed_over = AimsOf(all.ruled_out);
  if (all.outcome == Outcome::kHit) {
    const bool earliest = selection == Selection::kEarliest;
    const Aim& best = earliest ? all.aims.front() : all.aims.back();
    EXPECT_TRUE(Contains(answer.aims, best));
    std::erase_if(passed_over, [&](const Aim& aim) { return IsSooner(best, aim) == earliest; });
  }
  const std::vector<Aim> listed = AimsOf(answer.ruled_out);
  EXPECT_EQ(listed.size(), passed_over.size());
  EXPECT_TRUE(std::is_sorted(listed.begin(), listed.end(), IsSooner));
  for (const Aim& aim : passed_over) EXPECT_TRUE(Contains(listed, aim));
}

TEST_P(Cover, EveryAimOfTheOpenWorldIsReturnedOrRuledOut) {
  std::array<int, 8> outcomes = {};
  for (int shot = 0; shot < ShotCount(60, 2000); ++shot) {
    SCOPED_TRACE(shot);
    auto [scene, planted] = PlantShot(random_, GetParam());
    const std::vector<Aim> open = AllAims(scene);
    ASSERT_FALSE(open.empty());
    if (random_.Chance(0.5)) AddLimits(random_, planted.direction + random_.InBall(1.5), scene);
    AddCover(random_, open, scene);

    scene.selection = Selection::kAll;
    const InterceptAnswer all = Judged(scene);
    ++outcomes.at(static_cast<std::size_t>(all.outcome));
    const std::vector<Aim> ruled_out = AimsOf(all.ruled_out);
    EXPECT_EQ(all.aims.size() + ruled_out.size(), open.size());
    for (const Aim& aim : open) EXPECT_TRUE(Contains(all.aims, aim) || Contains(ruled_out, aim));
    EXPECT_TRUE(std::is_sorted(all.aims.begin(), all.aims.end(), IsSooner));
    ExpectSelectionFrom(all, scene, Selection::kEarliest);
    ExpectSelectionFrom(all, scene, Selection::kLatest);
  }
  for (const Outcome outcome : {Outcome::kHit, Outcome::kBlocked, Outcome::kOutsideLimits}) {
    EXPECT_GT(outcomes.at(static_cast<std::size_t>(outcome)), 0);
  }
}

TEST_P(Cover, ASimulationEndsAtTheFirstThingStruck) {
  int impacts = 0;
  int hits = 0;
  for (int shot = 0; shot < ShotCount(100, 5000); ++shot) {
    SCOPED_TRACE(shot);
    auto [scene, aim] = PlantShot(random_, GetParam());
    // Several height fields share an index of their own.
    for (int layers = shot % 4 == 3 ? 4 : 1; layers > 0; --layers) {
      AddCover(random_, {&aim, 1}, scene);
    }
    // Half of the shots go wide, and on to the ground.
    const bool wide = random_.Chance(0.5);
    if (wide) scene.target.position.y += 1000;
    aim.flight_time += 2;
    scene.weapon.projectile.max_flight_time = aim.flight_time;

    const Trajectory flight = Simulated(ReplayOf(scene, aim));
    const FlownShot flown(scene, aim);
    const double margin = 2e-7 * flown.path_length();
    EXPECT_TRUE(IsNear(flight.end.position, flown.flight().PositionAt(flight.end.time), margin));
    if (flight.impact) {
      ++impacts;
      EXPECT_EQ(FaultOfImpact(scene, flown, *flight.impact, margin), "");
      EXPECT_EQ(flight.ended_by,
                flight.impact->obstacle ? FlightEnd::kObstacle : FlightEnd::kGround);
      EXPECT_EQ(flight.end.time, flight.impact->time);
      EXPECT_LE(flight.end.time, flown.ArrivalTime(margin));
    } else {
      hits += wide ? 0 : 1;
      EXPECT_EQ(flight.ended_by, wide ? FlightEnd::kTime : FlightEnd::kTarget);
      const double arrival = flown.ArrivalTime(kContactTolerance * flown.path_length());
      aim.flight_time -= wide ? 0 : 2;
      EXPECT_FALSE(FlownShot(scene, aim).FirstContact(arrival, -margin - flown.Rounding()));
    }
  }
  EXPECT_GT(impacts, 10);
  EXPECT_GT(hits, 2);
}

TEST_P(Cover, TheArcOverTheWallComesBack) {
  Scene scene = Under(GetParam(), SceneOnEarth(35, {60, 0, 0}));
  const std::vector<Aim> open = AllAims(scene);
  ASSERT_EQ(open.size(), 2U);
  scene.world.obstacles = {{Sphere{{0, 0, 50}, 1}}, Wall(30, 15)};

  const InterceptAnswer answer = Judged(scene);
  EXPECT_TRUE(Contains(answer.aims, open[1]));
  ASSERT_EQ(answer.ruled_out.size(), 1U);
  EXPECT_TRUE(Contains({answer.ruled_out[0].aim}, open[0]));
  EXPECT_EQ(answer.ruled_out[0].impact.value().obstacle, 1);

  scene.weapon.max_elevation_degrees = 45;
  EXPECT_EQ(Judged(scene).outcome, Outcome::kBlocked);
  scene.weapon.min_elevation_degrees = 44;
  EXPECT_EQ(Judged(scene).outcome, Outcome::kOutsideLimits);
}

// The columns that a ShotBatch leaves empty.
struct LevelColumns {
  LevelColumns(std::span<const Scene> rows, ShotGroup& group) {
    for (const Scene& row : rows) {
      const Shooter& shooter = row.shooter;
      shooter_bodies.push_back(shooter.own_obstacle.value_or(kNoObstacle));
      target_bodies.push_back(row.target.own_obstacle.value_or(kNoObstacle));
      const Quaternion& hull = shooter.hull_orientation;
      hulls.insert(hulls.end(), {hull.x, hull.y, hull.z, hull.w});
      present_aims.push_back(shooter.present_aim.elevation_degrees);
      present_aims.push_back(shooter.present_aim.yaw_degrees);
    }
    group.shooter_own_obstacles = shooter_bodies;
    group.target_own_obstacles = target_bodies;
    group.hull_orientations = hulls;
    group.present_aims = present_aims;
  }

  std::vector<std::int32_t> shooter_bodies;
  std::vector<std::int32_t> target_bodies;
  std::vector<double> hulls;
  std::vector<double> present_aims;
};

// Another row of the same group.
Scene Varied(Random& random, Scene scene) {
  const auto nudge = [&](Vec3& vector, double size) {
    const Vec3 step = random.InBall(size);
    vector = vector + Vec3{step.x, step.y, scene.world.planar ? 0 : step.z};
  };
  nudge(scene.shooter.position, 3);
  nudge(scene.shooter.velocity, 1);
  nudge(scene.target.position, 8);
  nudge(scene.target.velocity, 2);
  scene.weapon.charge *= random.Uniform(0.8, 1.3);
  scene.weapon.fire_delay = random.Uniform(0, 1);
  const int last = static_cast<int>(scene.world.obstacles.size()) - 1;
  const int body = random.Integer(0, last);
  if (!std::holds_alternative<HeightField>(scene.world.obstacles[body].shape)) {
    (random.Chance(0.5) ? scene.shooter.own_obstacle : scene.target.own_obstacle) = body;
  }
  if (random.Chance(0.3)) scene.shooter.hull_orientation = Turn({0, 0, 1}, random.Uniform(-30, 30));
  if (!scene.weapon.min_yaw_degrees) {
    scene.shooter.present_aim.yaw_degrees = random.Uniform(-360, 360);
  }
  return scene;
}

TEST_P(Cover, ABatchRowHasTheBitsOfASingleCall) {
  constexpr std::size_t kRows = 13;
  int hits = 0;
  for (int group = 0; group < ShotCount(12, 400); ++group) {
    SCOPED_TRACE(group);
    auto [shared, planted] = PlantShot(random_, GetParam());
    shared.skip_near_miss = true;
    shared.selection = random_.OneOf({Selection::kEarliest, Selection::kLatest});
    AddCover(random_, {&planted, 1}, shared);
    if (group % 2 == 1) AddLimits(random_, planted.direction, shared);
    if (group % 3 == 1) AddTurret(random_, shared);
    std::vector<Scene> rows;
    while (rows.size() < kRows) rows.push_back(Varied(random_, shared));

    ShotBatch batch(rows);
    const LevelColumns columns(rows, batch.group());
    const std::optional<Error> error = batch.Solve(shared.selection);
    ASSERT_FALSE(error) << error->Message();
    for (std::size_t row = 0; row < kRows; ++row) {
      SCOPED_TRACE(row);
      const InterceptAnswer single = Judged(rows[row]);
      hits += single.outcome == Outcome::kHit ? 1 : 0;
      EXPECT_EQ(batch.Row(row).Bits(), AsRow(single).Bits());
    }
  }
  EXPECT_GT(hits, 10);
}

}  // namespace
}  // namespace vorhalt::test
