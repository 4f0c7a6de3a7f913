// Shots in whole levels, against an exact test of all triangles and against Bullet. With
// VORHALT_LEVEL=FILE, and VORHALT_LEVEL_SCALE in metres a unit, that level replaces the generated
// ones.
#include <gtest/gtest.h>

#include <cstdlib>
#include <functional>
#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "client/examples/arena/town.h"
#include "tests/level/level_test.h"
#include "tests/level/meshes.h"
#include "tests/mesh/bullet_mesh.h"
#include "tests/mesh/floor_shots.h"
#include "tests/mesh/read_level.h"
#include "tests/mesh/soup.h"
#include "tests/support/describe.h"
#include "tests/support/shot_batch.h"
#include "tests/support/vacuum_reference.h"

namespace vorhalt::test {
namespace {

// Bullet's casts stop within a millimetre or so of a surface, and its path is one of chords.
constexpr double kBulletSlack = 0.005;
// Seconds. The solver's contact comes early by its allowance for rounding, most of all at a slant.
constexpr double kExactSlack = 1e-7;

struct NamedLevel {
  std::string name;
  std::function<Level(Random&)> make;

  friend std::ostream& operator<<(std::ostream& out, const NamedLevel& level) {
    return out << level.name;
  }
};

const char* LevelFile() { return std::getenv("VORHALT_LEVEL"); }

std::vector<NamedLevel> Levels() {
  if (const char* path = LevelFile()) {
    const char* scale = std::getenv("VORHALT_LEVEL_SCALE");
    return {{"File", [=](Random&) { return ReadLevel(path, scale ? std::stod(scale) : 1); }}};
  }
  const auto town = [](const Vec3& center, const arena::Tessellation& tessellation) {
    return [=](Random& random) {
      const auto seed = static_cast<std::uint32_t>(random.Integer(0, 1'000'000));
      return Triangulate(arena::LayOut({seed, 3, 3, 26, center}), tessellation);
    };
  };
  return {{"Coarse", town({}, {})},
          {"Faulty", town({}, {10'000, true})},
          {"FarAndFaulty", town({40'000, -300, -25'000}, {3'000, true})}};
}

// Counts the shots by their verdicts, so that a test can show that it has met each.
class Tally {
 public:
  void Add(const InterceptAnswer& answer) {
    const bool is_low_clear =
        !answer.aims.empty() && (answer.ruled_out.empty() ||
                                 answer.aims[0].flight_time < answer.ruled_out[0].aim.flight_time);
    ++counts_[is_low_clear ? "low_arc" : answer.aims.empty() ? "blocked" : "high_arc"];
  }

  void ExpectEachVerdict() {
    for (const char* verdict : {"low_arc", "high_arc", "blocked"}) {
      // A level from a file may well have a roof over all of it.
      EXPECT_TRUE(counts_[verdict] > 0 || LevelFile() != nullptr) << "no shot has " << verdict;
      testing::Test::RecordProperty(verdict, counts_[verdict]);
    }
  }

 private:
  std::map<std::string, int> counts_;
};

class InALevel : public testing::TestWithParam<NamedLevel> {
 protected:
  // The solver's impact against the exact one, for the flight that meets the target at `time`.
  // Returns whether that flight is clear.
  bool ExpectExactImpact(const Scene& shot, double time, const std::optional<Impact>& impact) {
    const Vec3 gravity = shot.world.gravity.value();
    const Vec3 way = TargetAt(shot.target, time) - shot.shooter.position;
    const Launch launch = {shot.shooter.position, way / time - gravity * (time / 2)};
    const std::optional<double> first = soup_.FirstCrossing(launch, gravity, time);
    EXPECT_EQ(impact.has_value(), first.has_value()) << "exactly: " << first.value_or(0);
    if (!impact || !first) return !first;
    EXPECT_NEAR(impact->time, *first, kExactSlack);
    // Where triangles overlap, any of them is right.
    const Facet named = FacetOf(level_, impact->level_mesh.value(), impact->triangle.value());
    EXPECT_NEAR(named.Crossing(launch, gravity, time).value_or(-1), *first, kExactSlack);
    const Vec3 velocity = launch.velocity + gravity * *first;
    EXPECT_TRUE(IsNear(impact->point, launch.position + (launch.velocity + velocity) * *first / 2,
                       Length(velocity) * kExactSlack));
    const Vec3 normal = Unit(named.Area());
    EXPECT_TRUE(IsNear(impact->normal, Dot(normal, velocity) < 0 ? normal : -normal));
    return false;
  }

  Random random_{testing::UnitTest::GetInstance()->current_test_info()->name()};
  const Level level_ = GetParam().make(random_);
  const PreparedLevel prepared_ = Prepared(level_);
  const Soup soup_{level_};
  Tally tally_;
};

INSTANTIATE_TEST_SUITE_P(Mesh, InALevel, testing::ValuesIn(Levels()),
                         testing::PrintToStringParamName());

// Both arcs of each shot, in a single call, and the first clear one in a batch.
TEST_P(InALevel, APointInVacuumAgreesWithAnExactTestOfAllTriangles) {
  std::vector<Scene> shots = FloorShots(soup_, ShotCount(400, 8'000), random_);
  for (Scene& shot : shots) {
    shot.world.level = prepared_;
    shot.selection = Selection::kAll;
    shot.skip_near_miss = true;
    shot.weapon.charge = random_.Uniform(0.8, 1);
  }
  ShotBatch batch(shots);
  ASSERT_FALSE(batch.Solve(Selection::kEarliest));
  for (std::size_t row = 0; row < shots.size() && !HasFailure(); ++row) {
    const Scene& shot = shots[row];
    SCOPED_TRACE(Describe(shot));
    const InterceptAnswer answer = Solved(shot);
    std::map<double, std::optional<Impact>> arcs;
    for (const Aim& aim : answer.aims) arcs[aim.flight_time] = std::nullopt;
    for (const RuledOutAim& blocked : answer.ruled_out) {
      arcs[blocked.aim.flight_time] = blocked.impact.value();
    }
    const VacuumReference reference(shot);
    ASSERT_EQ(arcs.size(), reference.roots().size());
    RowAnswer expected = {arcs.empty() ? Outcome::kOutOfReach : Outcome::kBlocked};
    auto arc = arcs.begin();
    for (const VacuumReference::Root& root : reference.roots()) {
      const bool is_clear = ExpectExactImpact(shot, root.time, (arc++)->second);
      if (is_clear && expected.outcome != Outcome::kHit) expected = {Outcome::kHit, {}, root.time};
    }
    EXPECT_EQ(answer.outcome, expected.outcome);
    EXPECT_EQ(batch.Row(row).outcome, expected.outcome);
    EXPECT_NEAR(batch.Row(row).flight_time, expected.flight_time, kExactSlack);
    tally_.Add(answer);
  }
  tally_.ExpectEachVerdict();
}

// The flight models take turns: vacuum, drag, damping and every engine's steps.
TEST_P(InALevel, ABallAgreesWithBulletsSweeps) {
  const std::vector<Scene> shots = FloorShots(soup_, ShotCount(320, 5'000), random_);
  const BulletMesh mesh(soup_);
  const std::vector<FlightModel> models = EveryFlightModel();
  std::size_t turn = 0;
  for (const Scene& plain : shots) {
    Scene shot = Under(models[turn++ % models.size()], plain);
    shot.world.level = prepared_;
    shot.world.wind = random_.InBall(5);
    // The flight ends where the ball touches the target. Its last stretch, which Bullet also
    // sweeps, must lie within the room around that target.
    shot.weapon.projectile.radius = random_.Uniform(0.02, kElbowRoom / 2 - kBulletSlack);
    shot.selection = Selection::kAll;
    shot.skip_near_miss = true;
    const InterceptAnswer answer = Solved(shot);
    ASSERT_EQ(FaultByBullet(level_, mesh, shot, answer, kBulletSlack), "") << Describe(shot);
    ASSERT_EQ(answer.aims.size() + answer.ruled_out.size(), 2) << Describe(shot);
    EXPECT_EQ(answer.outcome, answer.aims.empty() ? Outcome::kBlocked : Outcome::kHit);
    tally_.Add(answer);
  }
  tally_.ExpectEachVerdict();
}

}  // namespace
}  // namespace vorhalt::test
