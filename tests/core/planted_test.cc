// The search is complete and its aims are right: planted shots are found.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "tests/core/planted_shots.h"
#include "tests/support/aim_judge.h"
#include "tests/support/describe.h"
#include "tests/support/shot_batch.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

constexpr int kRows = 10;
#ifdef __SANITIZE_ADDRESS__
constexpr int kQuickShots = 50;
#else
constexpr int kQuickShots = 300;
#endif

// Near a graze the time is ill-conditioned and two roots may be merged, so a time also stands for
// the planted one if the target stays within tolerance of some shot all the way between them.
bool IsPlantedRoot(const PlantedShot& planted, const Vec3& direction, double flight_time) {
  const double gap = flight_time - planted.flight_time;
  if (std::abs(gap) <= kAimTolerance * planted.flight_time) return true;
  return std::ranges::all_of(std::array{0.25, 0.5, 0.75}, [&](double share) {
    const Vec3 between = Unit(planted.direction * (1 - share) + direction * share);
    return LeastRelativeMiss(planted.request, between, planted.flight_time + share * gap) <=
           kAimTolerance;
  });
}

class PlantedTest : public testing::TestWithParam<PlantedFamily> {
 protected:
  // Every fault is counted and the first few are shown.
  void Fault(const PlantedShot& planted, Selection selection, const std::string& what) {
    if (++faults_ > 3) return;
    ADD_FAILURE() << "Selection " << static_cast<int>(selection) << ": " << what << ". Planted at "
                  << Describe(planted.flight_time) << " along " << Describe(planted.direction)
                  << " in " << Describe(planted.request);
  }

  void CheckAim(const PlantedShot& planted, Selection selection, const Vec3& direction,
                double flight_time) {
    const auto fault = [&](const std::string& what) {
      Fault(planted, selection, "the aim at " + Describe(flight_time) + " " + what);
    };
    if (!(flight_time > 0 && flight_time <= planted.request.weapon.projectile.max_flight_time &&
          std::abs(Length(direction) - 1) < 1e-12)) {
      fault("is malformed");
      return;
    }
    const double miss = RelativeMiss(planted.request, direction, flight_time);
    worst_miss_ = std::max(worst_miss_, miss);
    if (!(miss <= kAimTolerance)) fault("misses by " + Describe(miss));

    TrajectoryRequest replay = Replay(planted.request, direction);
    replay.sampling = SampleCount{2};
    const Result<Trajectory> flown = SimulateTrajectory(replay);
    if (!flown.ok() || flown->ended_by != FlightEnd::kTarget) fault("misses in the simulation");
  }

  // These two return whether the search was finished.
  bool CheckRow(const PlantedShot& planted, Selection selection, const RowAnswer& row) {
    if (row.outcome == Outcome::kUndecided) return false;
    if (row.outcome != Outcome::kHit) {
      Fault(planted, selection, "outcome " + std::to_string(static_cast<int>(row.outcome)));
      return true;
    }
    CheckAim(planted, selection, row.direction, row.flight_time);
    const bool preferred =
        (row.flight_time < planted.flight_time) == (selection == Selection::kEarliest);
    if (!preferred && !IsPlantedRoot(planted, row.direction, row.flight_time)) {
      Fault(planted, selection, "passed over for the aim at " + Describe(row.flight_time));
    }
    return true;
  }

  bool CheckAllAims(PlantedShot planted, bool just_in_time) {
    InterceptRequest& request = planted.request;
    request.selection = Selection::kAll;
    if (just_in_time) request.weapon.projectile.max_flight_time = 1.02 * planted.flight_time;
    const InterceptAnswer answer = *SolveIntercept(request);
    bool found = false;
    std::string times;
    for (const Aim& aim : answer.aims) {
      CheckAim(planted, Selection::kAll, aim.direction, aim.flight_time);
      found = found || IsPlantedRoot(planted, aim.direction, aim.flight_time);
      times.append(" ").append(Describe(aim.flight_time));
    }
    if (std::ranges::adjacent_find(answer.aims, std::greater_equal(), &Aim::flight_time) !=
        answer.aims.end()) {
      Fault(planted, Selection::kAll, "out of order:" + times);
    }
    if (found) return true;
    if (answer.incomplete || answer.outcome == Outcome::kUndecided) return false;
    Fault(planted, Selection::kAll, "not among the aims at" + times);
    return true;
  }

  // Each shot as a row for both ends, and the first three also alone for all their aims: two of
  // them with a max_flight_time that the planted shot only just keeps.
  void CheckGroup(const std::vector<PlantedShot>& shots) {
    std::vector<InterceptRequest> requests(shots.size());
    std::ranges::transform(shots, requests.begin(), &PlantedShot::request);
    ShotBatch earliest(requests);
    ShotBatch latest(requests);
    const std::optional<Error> error = earliest.Solve(Selection::kEarliest);
    ASSERT_FALSE(error) << error.value_or(Error{}).Message() << " in " << Describe(requests[0]);
    ASSERT_FALSE(latest.Solve(Selection::kLatest));
    for (std::size_t i = 0; i < shots.size(); ++i) {
      const int faults_before = faults_;
      const std::array finished = {CheckRow(shots[i], Selection::kEarliest, earliest.Row(i)),
                                   CheckRow(shots[i], Selection::kLatest, latest.Row(i)),
                                   i > 2 || CheckAllAims(shots[i], i > 0)};
      if (faults_ > faults_before) continue;
      if (finished == std::array{true, true, true}) {
        ++found_;
      } else if (++undecided_ <= 3) {
        std::cout << "Finished earliest, latest, all: " << finished[0] << finished[1] << finished[2]
                  << " in " << Describe(requests[i]) << '\n';
      }
    }
  }

  void Conclude(int count) const {
    std::cout << GetParam() << ": " << found_ << " of " << count << " found, " << undecided_
              << " undecided, " << count - found_ - undecided_ << " wrong, worst miss "
              << worst_miss_ << " of the path\n";
    // A wrong answer has failed the test already. In a long run a rare shot at the edge of reach
    // may exhaust the work limit, and no reference can say which. A quick run allows none.
    EXPECT_GE(found_, count - count / 10'000);
  }

  int found() const { return found_; }

 private:
  int found_ = 0;
  int undecided_ = 0;
  int faults_ = 0;
  double worst_miss_ = 0;
};

TEST_P(PlantedTest, IsFoundAndEveryAimHits) {
  Random random(GetParam().name);
  const int count = ShotCount(kQuickShots, 100'000) / kRows * kRows;
  for (int done = 0; done < count; done += kRows) {
    ASSERT_NO_FATAL_FAILURE(CheckGroup(GetParam().DrawGroup(random, kRows)));
  }
  Conclude(count);
}

// Rarer than the quick run's shots: about one in 40,000 at the edge of range is this hard.
using HardShotTest = PlantedTest;
TEST_F(HardShotTest, AGrazeInStrongDragIsFound) {
  const InterceptRequest request = {
      .world = {.gravity = Vec3{0, -9.81, 0},
                .wind = {-9.791379921568165, -0.10187322690202016, 1.1554149798762108}},
      .shooter = {{-16.95184954838269, 50.80902545500705, -3.1383633039137937}},
      .weapon = {.muzzle_speed = 23.730859193971455,
                 .projectile = {.mass = 0.5390732751363678, .drag_factor = 0.04362514979633598},
                 .velocity_inheritance = 0.5},
      .target = {{-40.13409238053167, 71.57696185397539, -23.719026142721987},
                 {-0.8802322625251504, -7.2206715137001485, 9.473795220980806}},
      .skip_near_miss = true};
  CheckGroup({{request,
               {-0.4306999566623853, 0.8999052209339303, 0.06832379283143968},
               2.5425812804809267}});
  EXPECT_EQ(found(), 1);
}

TEST_F(HardShotTest, ATargetThatEntersBelowTheCapIsFoundLeavingThroughIt) {
  const InterceptRequest request = {
      .world = {.gravity = Vec3{0, -9.81, 0},
                .wind = {-1.9648504285936363, -8.440008843627734, 0.08960178527395879},
                .stepping = Stepping{Integrator::kBox2dV2}},
      .shooter = {{4.038244576216732, 34.15836529493432, 64.70003024837878},
                  {19.840186140401382, -44.489465005491574, 35.94607343282239}},
      .weapon = {.muzzle_speed = 58.59031038811695,
                 .projectile = {.mass = 0.05314867884771293,
                                .drag_factor = 2.90280761658191e-05,
                                .max_speed = 58.59031038811695,
                                .max_flight_time = 60},
                 .charge = 0.6052889132228756,
                 .barrel_length = 1.6941054826488249},
      .target = {{-29.323890070212755, 177.7273763364384, 69.4810562600501},
                 {49.19249385358305, -114.39818400526971, 49.79449189815333},
                 {-6.08943213559066, 20.75601499319924, -9.83633942052337}},
      .skip_near_miss = true};
  CheckGroup(
      {{request, {0.7682838279568612, 0.23975510129260202, 0.593512806183764}, 3.287462454761068}});
  EXPECT_EQ(found(), 1);
}

TEST_F(HardShotTest, BothCrossingsAtACornerBetweenStepsAreFound) {
  const InterceptRequest request = {
      .world = {.gravity = Vec3{0, -9.81, 0},
                .wind = {6.586759213463536, -8.093348771794009, 5.831384074311505},
                .stepping = Stepping{Integrator::kSemiImplicitEuler}},
      .shooter = {{-43.80148085010587, -12.882409953885364, 20.743264190681955},
                  {9.055367916727137, -18.09141295313803, 3.1935608149798345}},
      .weapon = {.muzzle_speed = 20.715649630284833,
                 .projectile = {.linear_damping = 0.00722732697797361,
                                .max_speed = 21.751432111799076},
                 .charge = 0.8280344825401658,
                 .fire_delay = 0.4086517358698384},
      .target = {{-28.348523402885903, -99.08131218996203, -4.08530247666118},
                 {0.5376758342021493, -8.45372283107325, -2.847890696878058},
                 {2.831671278476252, 2.754602560072772, 2.813768562343899}},
      .skip_near_miss = true};
  CheckGroup({{request,
               {0.6294667841088405, 0.7454856064343078, -0.21914100096272895},
               4.904079348932343}});
  EXPECT_EQ(found(), 1);
}

// Each of these requests gets its target's position from the planted shot.
class CornerTest : public PlantedTest {
 protected:
  void ExpectFound(InterceptRequest request, const Vec3& direction, double flight_time) {
    const Vec3 hit = Fly(request, direction, flight_time).PositionAt(flight_time);
    request.target.position = hit - TargetAt(request.target, flight_time);
    request.skip_near_miss = true;
    CheckGroup({{request, direction, flight_time}});
    EXPECT_EQ(found(), 1);
  }
};

TEST_F(CornerTest, AHighArcJustWithinMaxFlightTimeIsFound) {
  ExpectFound({.world = {.gravity = Vec3{0, -9.81, 0}},
               .weapon = {.muzzle_speed = 800,
                          .projectile = {.mass = 1, .drag_factor = 0.001, .max_flight_time = 50}}},
              Unit({0.00952199, 0.99995466, 0}), 42.7423);
}

TEST_F(CornerTest, AFastTargetThatOnlyLongStepsReachIsFound) {
  ExpectFound({.world = {.gravity = Vec3{0, -1.451329415, 0},
                         .wind = {-0.548320757, -0.730509945, 1.348267044},
                         .stepping = Stepping{Integrator::kExplicitEuler, 0.1}},
               .weapon = {.muzzle_speed = 84.95780321,
                          .projectile = {.mass = 1, .drag_factor = 0.000330998469}},
               .target = {.velocity = {65.66697054, 83.0825906, 301.5776822}}},
              Unit({-0.0811371608, 0.9966973278, 0.0033463148}), 0.906827409);
}

TEST_F(CornerTest, TheFirstCrossingOfASteppedGrazeIsTheEarliest) {
  ExpectFound({.world = {.gravity = Vec3{0, -9.81, 0},
                         .stepping = Stepping{Integrator::kBullet, 1.0 / 128, 3}},
               .shooter = {.velocity = {2.876198875247, 1.799666543018, -6.39987121985}},
               .weapon = {.muzzle_speed = 17.286702728407,
                          .projectile = {.mass = 1,
                                         .drag_factor = 0.001180146236409,
                                         .linear_damping = 0.016055452673714},
                          .barrel_length = 0.176925303077},
               .target = {.velocity = {23.383237888643, -8.010062824989, 9.411548273754}}},
              Unit({0.902001128196, -0.236929384937, 0.360913329328}), 7.267745319169);
}

TEST_F(CornerTest, AGrazeShallowerThanATrialsErrorIsFound) {
  ExpectFound(
      {.world = {.gravity = Vec3{0, -9.81, 0},
                 .wind = {-1.1408551892310435, -1.901688499331808, -1.9025727232080039}},
       .weapon = {.muzzle_speed = 82.04729883468478,
                  .projectile = {.mass = 49.159618752798835, .drag_factor = 0.10263709843427511},
                  .charge = 0.8403087233776958,
                  .barrel_length = 2.858253228324023}},
      {-0.25273508565238034, 0.88841529804051, -0.3832012978682037}, 6.0343155976752225);
}

TEST_F(CornerTest, AGrazeWhereTheCapSetsInIsFound) {
  ExpectFound({.world = {.gravity = Vec3{0, -49.43077119, 0},
                         .stepping = Stepping{Integrator::kGodot, 0.05},
                         .planar = true},
               .weapon = {.muzzle_speed = 11.12818872,
                          .projectile = {.linear_damping = 0.0168848945, .max_speed = 17.54598821}},
               .target = {.velocity = {-5.368464449, -13.57841072, 0}}},
              Unit({0.3924017354, 0.9197939324, 0}), 0.588052967);
}

TEST_F(CornerTest, ATargetThatOutrunsACappedFallIsFoundLeaving) {
  ExpectFound(
      {.world = {.gravity = Vec3{0, -9.81, 0}, .stepping = Stepping{Integrator::kPhysx, 1.0 / 30}},
       .weapon = {.muzzle_speed = 187.1561361,
                  .projectile = {.max_speed = 187.2063551, .max_flight_time = 17.525}},
       .target = {.velocity = {123.8403638, -171.5069327, -43.786808}}},
      Unit({0.7775363418, -0.5893014787, -0.2194561559}), 17.5029567);
}

TEST(CappedShot, FollowsATargetThroughTheShellThatALongBarrelSweeps) {
  const InterceptRequest request = {
      .world = {.gravity = Vec3{0, -9.81, 0},
                .wind = {-4.59, -9.31, -0.57},
                .stepping = Stepping{Integrator::kExplicitEuler, 1.0 / 30}},
      .shooter = {.velocity = {5.723, 17.041, -1.395}},
      .weapon = {.muzzle_speed = 16.703,
                 .projectile = {.mass = 0.5,
                                .drag_factor = 0.00556,
                                .linear_damping = 0.4573,
                                .max_speed = 17.538},
                 .barrel_length = 2.189},
      .target = {{-6.014, 7.666, 5.202}, {7.028, -2.251, -2.134}},
      .selection = Selection::kAll};
  const InterceptAnswer answer = *SolveIntercept(request);
  EXPECT_FALSE(answer.incomplete);
  // The target comes into reach, and so has to leave it again.
  ASSERT_GE(answer.aims.size(), 2U);
  for (const Aim& aim : answer.aims)
    EXPECT_LE(RelativeMiss(request, aim.direction, aim.flight_time), kAimTolerance);
}

INSTANTIATE_TEST_SUITE_P(Families, PlantedTest, testing::ValuesIn(PlantedFamilies()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace vorhalt::test
