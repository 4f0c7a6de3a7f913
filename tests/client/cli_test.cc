// The command line's flags, reports and exit codes.
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include <set>
#include <string>

#include "tests/client/typing.h"
#include "tests/proto/messages.h"
#include "vorhalt/v1/hit_chance.pb.h"
#include "vorhalt/v1/intercept.pb.h"
#include "vorhalt/v1/lob.pb.h"
#include "vorhalt/v1/trajectory.pb.h"

namespace vorhalt::test {
namespace {

using testing::HasSubstr;

TEST(Cli, FlagsBuildTheRequest) {
  EXPECT_EQ(Type("solve --gravity 0,-9.81 --integrator Box2D-v2 --steps-per-frame=3 --planar "
                 "--sphere 1,2,3,4 --box 1,2,3,4,5,6 --obstacle_velocity 7,8,9 "
                 "--box 1,1,1,2,2,2,0,0,0,1 --capsule 1,2,3,4,5,6,7 --present_aim 10,-20 "
                 "--velocity_inheritance 0 --target -5,0,0 --selection SELECTION_ALL")
                .request,
            OneLine(FromText<v1::SolveInterceptRequest>(R"(
    world { gravity { y: -9.81 } planar: true
      stepping { integrator: INTEGRATOR_BOX2D_V2 steps_per_frame: 3 }
      obstacles { sphere { center { x: 1 y: 2 z: 3 } radius: 4 } }
      obstacles { box { center { x: 1 y: 2 z: 3 } half_extents { x: 4 y: 5 z: 6 } }
                  velocity { x: 7 y: 8 z: 9 } }
      obstacles { box { center { x: 1 y: 1 z: 1 } half_extents { x: 2 y: 2 z: 2 }
                        rotation { w: 1 } } }
      obstacles { capsule { start { x: 1 y: 2 z: 3 } end { x: 4 y: 5 z: 6 } radius: 7 } } }
    shooter { present_aim { elevation_degrees: 10 yaw_degrees: -20 } }
    weapon { velocity_inheritance: 0 } target { position { x: -5 } } selection: SELECTION_ALL)")));
  EXPECT_EQ(Type("lob --least_speed --gravity 0,0,0").request,
            "world { gravity { } } least_speed { }");
}

TEST(Cli, AVectorMayBeInBrackets) {
  for (const std::string vector : {"(1.00,-2.00,3.00)", "[1,-2,3]"}) {
    EXPECT_EQ(Type("solve --target " + vector).request, "target { position { x: 1 y: -2 z: 3 } }");
  }
  for (const std::string vector : {"(1,2,3]", "(1,2,3", "()", "("}) {
    ExpectRefused("solve --target " + vector, "it must be the numbers X,Y[,Z]");
  }
  // An accountant's negative number.
  ExpectRefused("solve --charge (2)", "it must be a number");
}

TEST(Cli, ANumberMayBeAFraction) {
  EXPECT_EQ(Type("solve --frame_time 1/64 --wind -3/2,0").request,
            "world { wind { x: -1.5 } stepping { frame_time: 0.015625 } }");
  for (const std::string number : {"1/0", "1/", "/2", "1/2/3"}) {
    ExpectRefused("solve --frame_time " + number, "it must be a number");
  }
}

TEST(Cli, ATargetIsNotPutAtTheOriginUnasked) {
  ExpectRefused("solve --target_velocity 0,0,4", "--target_velocity needs --target");
  ExpectRefused("simulate --target_radius 2", "--target_radius needs --target");
  const std::string request = "target { position { } radius: 2 }";
  EXPECT_EQ(Type("lob --target_radius 2 --target 0,0,0").request, request);
  EXPECT_EQ(
      Type("chance --target_radius 2 --request -", {R"({"target": {"position": {}}})"}).request,
      request);
}

// The exact direction is 0.93714848003, 0.34893083323, 0.
TEST(Cli, ARoundedAimThatMissesAPointSaysByHowLittle) {
  const std::string shot =
      "simulate --local --gravity 0,-9.81,0 --muzzle_speed 30 --target 60,0,0 "
      "--direction 0.93714848,0.34893083,0";
  const Transcript miss = Type(shot);
  EXPECT_EQ(miss.exit_code, 1);
  EXPECT_THAT(miss.out, testing::ContainsRegex("approach +[1-9].[0-9]e-07 .*--target_radius"));
  const Transcript hit = Type(shot + " --target_radius 0.00001");
  EXPECT_EQ(hit.exit_code, 0);
  EXPECT_THAT(hit.out, testing::Not(HasSubstr("--target_radius")));
}

TEST(Cli, FlagsBuildPaths) {
  EXPECT_EQ(Type("chance --path 1,2 --waypoint 3,4,5 --path_weight 6 --path 7,8 --path_speed 9 "
                 "--seed -9007199254740993")
                .request,
            OneLine(FromText<v1::MaximizeHitChanceRequest>(R"(
    seed: -9007199254740993
    weighted_paths { paths { waypoints { x: 1 y: 2 } waypoints { x: 3 y: 4 z: 5 } weight: 6 }
                     paths { waypoints { x: 7 y: 8 } speed: 9 } })")));
}

// The paths under `type` that none of `reached` is, or is a part of.
void FindUnreached(const google::protobuf::Descriptor& type, const std::string& prefix,
                   const std::set<std::string>& reached, std::set<std::string>* unreached) {
  for (int i = 0; i < type.field_count(); ++i) {
    const std::string path = prefix + std::string(type.field(i)->name());
    if (reached.contains(path)) continue;
    const auto next = reached.lower_bound(path + ".");
    if (next != reached.end() && next->starts_with(path + ".")) {
      FindUnreached(*type.field(i)->message_type(), path + ".", reached, unreached);
    } else {
      unreached->insert(path);
    }
  }
}

// Tries each flag of the command, and returns the request's fields that have none.
std::set<std::string> TryEveryFlag(const cli::Command& command,
                                   const google::protobuf::Descriptor& request) {
  const std::string name(command.name);
  const std::string help = Type(name + " --help").out;
  const std::string start = name + " --sphere 0,0,0,0";
  std::set<std::string> reached;
  for (const cli::FlagGroup& group : cli::FlagGroups()) {
    for (const cli::Flag& flag : group.flags) {
      if ((flag.commands & command.id) == 0 || flag.field().empty()) continue;
      std::string value = flag.value.empty() ? "" : "1";
      for (const char c : flag.value) value += c == ',' ? ",1" : "";
      if (flag.name == "--integrator") value = "jolt";
      if (flag.name == "--selection") value = "latest";
      if (flag.name == "--bounce_model") value = "rigid_ball";
      std::string before = start;
      if (absl::StartsWith(flag.field(), "weighted_paths")) before += " --path 0,0";
      if (flag.name == "--wind" || absl::StartsWith(flag.field(), "world.air") ||
          absl::StrContains(flag.field(), "drag_curve"))
        before += " --drag_factor 1";
      if (flag.name != "--target") before += " --target 0,0";
      const Transcript result = Type(absl::StrCat(before, " ", flag.name, " ", value));
      EXPECT_EQ(result.errors, "");
      EXPECT_NE(result.request, Type(before).request) << flag.name;
      EXPECT_THAT(help, HasSubstr(absl::StrCat("  ", flag.name, " ")));
      reached.insert(absl::StrReplaceAll(flag.field(), {{"+", ""}}));
    }
  }
  std::set<std::string> unreached;
  FindUnreached(request, "", reached, &unreached);
  return unreached;
}

TEST(Cli, FlagsReachEveryFieldThatCounts) {
  std::set<std::string> expected = {"world.level", "world.obstacles.height_field"};
  EXPECT_EQ(TryEveryFlag(cli::Commands()[3], *v1::MaximizeHitChanceRequest::descriptor()),
            expected);
  EXPECT_EQ(TryEveryFlag(cli::Commands()[4], *v1::SolveBounceRequest::descriptor()), expected);
  expected.insert("weapon.spread_degrees");
  EXPECT_EQ(TryEveryFlag(cli::Commands()[0], *v1::SolveInterceptRequest::descriptor()), expected);
  EXPECT_EQ(TryEveryFlag(cli::Commands()[2], *v1::SolveLobRequest::descriptor()), expected);
  expected.insert({"target.any_part", "shooter.present_aim", "weapon.clearance",
                   "weapon.min_elevation_degrees", "weapon.max_elevation_degrees",
                   "weapon.min_yaw_degrees", "weapon.max_yaw_degrees",
                   "weapon.elevation_degrees_per_second", "weapon.yaw_degrees_per_second"});
  EXPECT_EQ(TryEveryFlag(cli::Commands()[1], *v1::SimulateTrajectoryRequest::descriptor()),
            expected);
}

TEST(Cli, RefusesMistakesBeforeItCalls) {
  ExpectRefused("", "a command is required");
  ExpectRefused("shoot", "'shoot' is not a command");
  ExpectRefused("solve --speed 3", "there is no flag --speed");
  ExpectRefused("simulate --min_yaw_degrees 3", "simulate does not use --min_yaw_degrees");
  ExpectRefused("health --gravity 0,0,0", "health does not use --gravity");
  ExpectRefused("solve --target 1 2 3", "'2' is not a flag");
  ExpectRefused("solve --target", "--target needs a value");
  ExpectRefused("solve --target --json", "--target needs a value");
  ExpectRefused("solve --target 1,2,3,4", "--target is '1,2,3,4'; it must be the numbers X,Y[,Z]");
  ExpectRefused("solve --box 1,2,3,4,5,6,7", "--box is '1,2,3,4,5,6,7'");
  ExpectRefused("solve --mass 1,5", "--mass is '1,5'; it must be a number");
  ExpectRefused("solve --mass=", "--mass is ''");
  ExpectRefused("solve --steps_per_frame 1.5", "it must be a whole number");
  ExpectRefused("solve --integrator unity", "it must be one of semi_implicit_euler, ");
  ExpectRefused("solve --planar=maybe", "it must be true or false");
  ExpectRefused("solve --mass 1 --mass 2", "--mass is given twice");
  ExpectRefused("solve --server a --server b", "--server is given twice");
  ExpectRefused("lob --least_speed --apex_height 1", "--least_speed and --apex_height exclude");
  ExpectRefused("solve --obstacle_velocity 1,0,0", "must come after one of the obstacles");
  ExpectRefused("chance --hold_time 1 --turn_axis 0,1,0", "--hold_time and --turn_axis exclude");
  ExpectRefused("chance --path 1,2 --airborne", "--path and --airborne exclude each other");
  ExpectRefused("chance --waypoint 1,2", "--waypoint must come after one of the paths");
  ExpectRefused("chance --path 1,2 --path_speed 1 --path_speed 2", "--path_speed is given twice");
  ExpectRefused("chance --history_now 5", "--history_now needs --history");
  ExpectRefused("chance --history - --request -", "cannot both read stdin");
  ExpectRefused("solve --spread_degrees 1", "solve does not use --spread_degrees");
  ExpectRefused("solve --server a --local", "--local and --server exclude each other");
  ExpectRefused("solve --local --token_file a", "--local and --token_file exclude each other");
  ExpectRefused("health --local", "health does not use --local");
  ExpectRefused("health --tls_ca_file=", "--tls_ca_file is ''; it must be FILE");
  ExpectRefused("health --timeout nan", "--timeout is 'nan'");
  ExpectRefused("solve --request no-such-file.json", "cannot read 'no-such-file.json': No such");
  ExpectRefused("solve --request .", "cannot read '.': Is a directory");
}

TEST(Cli, AServersErrorNamesTheFlag) {
  const auto error = [](const char* command, const char* message) {
    return Type(command, {.status = absl::InvalidArgumentError(message)}).errors;
  };
  EXPECT_EQ(error("solve", "target is required"),
            "vorhalt: target is required (set it with --target)\n");
  EXPECT_THAT(error("solve", "target.radius is -1"), HasSubstr("(set it with --target_radius)"));
  EXPECT_THAT(error("lob", "world.gravity.y is nan"), HasSubstr("(set it with --gravity)"));
  EXPECT_THAT(error("chance", "weighted_paths.paths[2].speed is 0"),
              HasSubstr("(set it with --path_speed)"));
  EXPECT_THAT(error("simulate", "launch is required"),
              HasSubstr("(set it with --direction or --angles or --launch_velocity)"));
}

TEST(Cli, TheExitCodeTellsAHitFromNone) {
  const auto code = [](const char* line, const char* response) {
    return Type(line, {.response = response}).exit_code;
  };
  EXPECT_EQ(code("solve", "outcome: OUTCOME_HIT"), 0);
  EXPECT_EQ(code("solve --json", "outcome: OUTCOME_POINT_BLANK"), 0);
  EXPECT_EQ(code("solve --json", "outcome: OUTCOME_UNDECIDED"), 1);
  EXPECT_EQ(code("lob", "outcome: OUTCOME_BLOCKED"), 1);
  EXPECT_EQ(code("lob", "outcome: 99"), 1);
  EXPECT_EQ(code("chance", "outcome: OUTCOME_HIT hit_chance: 0.01"), 0);
  EXPECT_EQ(code("chance", "outcome: OUTCOME_OUT_OF_REACH"), 1);
  EXPECT_EQ(code("simulate", "ended_by: FLIGHT_END_GROUND"), 0);
  EXPECT_EQ(code("simulate --target 1,2,3", "ended_by: FLIGHT_END_GROUND"), 1);
  EXPECT_EQ(code("simulate --target 1,2,3", "ended_by: FLIGHT_END_TARGET"), 0);
  EXPECT_EQ(code("health", "status: SERVING"), 0);
  EXPECT_EQ(code("health", "status: NOT_SERVING"), 1);
}

TEST(Cli, ReportsNearMissesAndRuledOutAims) {
  EXPECT_EQ(Type("solve", {.response = R"(
    outcome: OUTCOME_OUT_OF_REACH incomplete: true
    near_miss { distance: 5.9 required_muzzle_speed: 31.32
      aim { direction { x: 0.123456789 z: -1e-17 } angles { yaw_degrees: 90 } muzzle_speed: 30
            hull_angles { yaw_degrees: 10 } flight_time: 4 hit_position { x: 100 } } }
    ruled_out { hindrance: HINDRANCE_MIN_YAW aim { angles { elevation_degrees: 70.5 } } }
    ruled_out { impact { time: 1 point { x: 29 } normal { x: -1 } obstacle: 0 } })"})
                .out,
            R"(Outcome: out of reach

The work limit ran out, so there may be more aims.

Near miss
  misses by         5.9
  speed needed      31.32
  direction         0.12345679,0,0
  angles            elevation 0, yaw 90
  on the hull       elevation 0, yaw 10
  muzzle speed      30
  launch time       0 s
  launch position   0,0,0
  launch velocity   0,0,0
  flight time       4 s
  closest position  100,0,0

Ruled out
  elevation  yaw  flight time  by
  70.5       0    0 s          min yaw
  0          0    0 s          obstacle 0 at 29,0,0 after 1 s, normal -1,0,0
)");
}

TEST(Cli, ReportsAChanceAndTheBestAimBehindIt) {
  const std::string best = R"(outcome: OUTCOME_HIT hit_chance: 0.3 standard_error: 0.01
    intercept_hit_chance: 0.2 motion_basis: MOTION_BASIS_PRESENT_COURSE best_hit_chance: 0.9
    aim { flight_time: 1 } best_aim { flight_time: 2 })";
  const std::string head = R"(Outcome: hit
  hit chance         0.3
  standard error     0.01
  with a plain lead  0.2
  motion             present course
)";
  const std::string plain = Type("chance", {.response = best}).out;
  EXPECT_THAT(plain, testing::StartsWith(head + "\nAim\n"));
  EXPECT_THAT(plain, testing::Not(HasSubstr("Best aim")));
  const std::string erring = Type("chance", {.response = best + "aim_error_degrees: 1.5"}).out;
  EXPECT_THAT(erring, testing::StartsWith(
                          head + "  aim error          1.5 degrees\n  with the best aim  0.9\n"));
  EXPECT_THAT(erring, testing::ContainsRegex("time +1 s.*Best aim.*time +2 s"));
}

TEST(Cli, JsonKeepsZerosAndEveryDigit) {
  const std::string out =
      Type("lob --json", {.response = "aim { direction { x: 0.12345678901234568 } }"}).out;
  EXPECT_THAT(out, HasSubstr("\"x\": 0.12345678901234568"));
  EXPECT_THAT(out, HasSubstr("\"y\": 0"));
}

}  // namespace
}  // namespace vorhalt::test
