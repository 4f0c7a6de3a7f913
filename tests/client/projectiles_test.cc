// The reports on bursts and bounces, from responses that the tests write.
#include <string>

#include "tests/client/typing.h"

namespace vorhalt::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr char kTwoBounces[] = R"(
  bounces { time: 0.5 point { x: 4 } normal { y: 1 } }
  bounces { time: 1.25 point { x: 9 y: 1 } normal { x: -1 } level_mesh: 2 triangle: 7 })";
constexpr char kTheirTable[] =
    "\nBounces\n"
    "  time    point  normal  off\n"
    "  0.5 s   4,0,0  0,1,0   the ground\n"
    "  1.25 s  9,1,0  -1,0,0  level mesh 2, triangle 7\n";

TEST(CliProjectiles, AThrowHasItsChanceItsBurstAndItsBounces) {
  const std::string response = std::string("outcome: OUTCOME_HIT hit_chance: 0.75 ") +
                               "aim { hit_position { x: 8 z: 3 } blast_distance: 0.25 }" +
                               kTwoBounces;
  const Transcript run = Type("bounce", {.response = response});
  EXPECT_EQ(run.method, "/vorhalt.v1.AimingService/SolveBounce");
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.out, testing::StartsWith("Outcome: hit\n  hit chance  0.75\n"));
  EXPECT_THAT(run.out, HasSubstr("  burst position   8,0,3\n  blast distance   0.25\n"));
  EXPECT_THAT(run.out, testing::EndsWith(kTheirTable));

  const Transcript batch = Type("batch -", {.input = R"({"calls": [{"bounce": {}}]})",
                                            .response = "calls { bounce { " + response + " } }"});
  EXPECT_EQ(batch.exit_code, 0) << batch.errors;
  EXPECT_THAT(batch.out, ContainsRegex("Call 0: bounce\n  Outcome: hit\n.*level mesh 2"));
}

TEST(CliProjectiles, WithoutAHitThereIsTheClosestThrow) {
  const Transcript run = Type("bounce", {.response = R"(
    outcome: OUTCOME_UNDECIDED closest { hit_position { x: 8 } } closest_distance: 1.5)"});
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.out, ContainsRegex("there may be one.*Closest throw\n  misses by +1.5\n.*"
                                     "closest position +8,0,0\n"));
  EXPECT_THAT(run.out, Not(HasSubstr("hit chance")));
}

TEST(CliProjectiles, ASimulationListsItsBouncesAndSaysHowItEnded) {
  const auto report = [](const std::string& end) {
    return Type("simulate", {.response = "ended_by: FLIGHT_END_" + end + kTwoBounces}).out;
  };
  EXPECT_THAT(report("FUSE"), testing::StartsWith("Ended by: fuse\n"));
  EXPECT_THAT(report("REST"), testing::StartsWith("Ended by: rest\n"));
  EXPECT_THAT(report("REST"), HasSubstr(kTheirTable));
}

TEST(CliProjectiles, AShootersOwnBlastIsNamedEvenWhereTheShotStrikesCover) {
  EXPECT_THAT(Type("solve", {.response = R"(ruled_out {
                hindrance: HINDRANCE_OWN_BLAST aim { hit_position { x: 2 } } impact {} })"})
                  .out,
              HasSubstr("its own blast, from 2,0,0\n"));
  EXPECT_THAT(Type("batch -", {.input = "{}", .response = R"(
                groups { outcomes: OUTCOME_BLOCKED hindrances: HINDRANCE_OWN_BLAST })"})
                  .out,
              ContainsRegex("blocked +own blast\n"));
}

TEST(CliProjectiles, AirThatActsOnNothingGetsAWarning) {
  const auto errors = [](const std::string& flags) { return Type("solve " + flags).errors; };
  EXPECT_THAT(errors("--air_layer 0,1"), HasSubstr("layers of air do nothing without drag"));
  EXPECT_THAT(errors("--drag_curve 0,1 --backspin 1"), HasSubstr("a drag curve does nothing"));
  EXPECT_THAT(errors("--wind 1,0,0 --spin_decay 1"), HasSubstr("wind does nothing"));
  EXPECT_EQ(errors("--air_layer 0,1 --wind 1,0,0 --sidespin 1"), "");
  EXPECT_EQ(errors("--air_layer 0,1 --drag_curve 0,1 --drag_factor 1"), "");
}

TEST(CliProjectiles, ABouncingFlightIsNotDrawnWithoutItsLevel) {
  const Transcript run = Type("bounce --request - --restitution 0.5 --plot never.svg",
                              {.input = R"({"world": {"level": {"id": "ab"}}})"});
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.errors, HasSubstr("bounces without its level; give its file with --level"));
}

}  // namespace
}  // namespace vorhalt::test
