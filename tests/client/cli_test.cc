// The command line against a transport that records the request and plays back a response.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>

#include <set>
#include <sstream>
#include <string>
#include <utility>

#include "client/cli/run.h"
#include "tests/proto/messages.h"
#include "vorhalt/v1/intercept.pb.h"
#include "vorhalt/v1/lob.pb.h"
#include "vorhalt/v1/trajectory.pb.h"

namespace vorhalt::test {
namespace {

using google::protobuf::Message;
using testing::HasSubstr;

struct Script {
  std::string input = {};
  // In text format.
  std::string response = {};
  absl::Status status = {};
};

struct Transcript {
  int exit_code = 0;
  // In text format.
  std::string request = "not sent";
  std::string out = {};
  std::string errors = {};
};

Transcript Type(const std::string& line, const Script& script = {}) {
  Transcript result;
  const auto transport = [&](const cli::Invocation&, const std::string&, const Message& request,
                             Message* response) {
    result.request = request.ShortDebugString();
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(script.response, response));
    return script.status;
  };
  std::istringstream in(script.input);
  std::ostringstream out;
  std::ostringstream errors;
  result.exit_code =
      cli::Run(absl::StrSplit(line, ' ', absl::SkipEmpty()), transport, in, out, errors);
  result.out = out.str();
  result.errors = errors.str();
  return result;
}

void ExpectRefused(const std::string& line, const std::string& error, const Script& script = {}) {
  const Transcript result = Type(line, script);
  EXPECT_THAT(result.errors, HasSubstr(error)) << line;
  EXPECT_EQ(result.exit_code, 2) << line;
  EXPECT_EQ(result.request, "not sent") << line;
  EXPECT_EQ(result.out, "") << line;
}

TEST(Cli, FlagsBuildTheRequest) {
  EXPECT_EQ(Type("solve --gravity 0,-9.81 --integrator Box2D-v2 --steps-per-frame=3 --planar "
                 "--sphere 1,2,3,4 --box 1,2,3,4,5,6 --obstacle_velocity 7,8,9 "
                 "--box 1,1,1,2,2,2,0,0,0,1 --capsule 1,2,3,4,5,6,7 --present_aim 10,-20 "
                 "--velocity_inheritance 0 --target -5,0,0 --selection SELECTION_ALL")
                .request,
            FromText<v1::SolveInterceptRequest>(R"(
    world { gravity { y: -9.81 } planar: true
      stepping { integrator: INTEGRATOR_BOX2D_V2 steps_per_frame: 3 }
      obstacles { sphere { center { x: 1 y: 2 z: 3 } radius: 4 } }
      obstacles { box { center { x: 1 y: 2 z: 3 } half_extents { x: 4 y: 5 z: 6 } }
                  velocity { x: 7 y: 8 z: 9 } }
      obstacles { box { center { x: 1 y: 1 z: 1 } half_extents { x: 2 y: 2 z: 2 }
                        rotation { w: 1 } } }
      obstacles { capsule { start { x: 1 y: 2 z: 3 } end { x: 4 y: 5 z: 6 } radius: 7 } } }
    shooter { present_aim { elevation_degrees: 10 yaw_degrees: -20 } }
    weapon { velocity_inheritance: 0 } target { position { x: -5 } } selection: SELECTION_ALL)")
                .ShortDebugString());
  EXPECT_EQ(Type("lob --least_speed --gravity 0,0,0").request,
            "world { gravity { } } least_speed { }");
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
      if ((flag.commands & command.id) == 0 || flag.field.empty()) continue;
      std::string value = flag.value.empty() ? "" : "1";
      for (const char c : flag.value) value += c == ',' ? ",1" : "";
      if (flag.name == "integrator") value = "jolt";
      if (flag.name == "selection") value = "latest";
      const Transcript result = Type(absl::StrCat(start, " --", flag.name, " ", value));
      EXPECT_EQ(result.errors, "");
      EXPECT_NE(result.request, Type(start).request) << flag.name;
      EXPECT_THAT(help, HasSubstr(absl::StrCat("  --", flag.name, " ")));
      reached.insert(absl::StrReplaceAll(flag.field, {{"+", ""}}));
    }
  }
  std::set<std::string> unreached;
  FindUnreached(request, "", reached, &unreached);
  return unreached;
}

TEST(Cli, FlagsReachEveryFieldThatCounts) {
  std::set<std::string> expected = {"world.obstacles.height_field"};
  EXPECT_EQ(TryEveryFlag(cli::Commands()[0], *v1::SolveInterceptRequest::descriptor()), expected);
  EXPECT_EQ(TryEveryFlag(cli::Commands()[2], *v1::SolveLobRequest::descriptor()), expected);
  expected.insert({"shooter.hull_orientation", "shooter.present_aim",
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
  ExpectRefused("health --timeout nan", "--timeout is 'nan'");
  ExpectRefused("solve --request no-such-file.json", "cannot read 'no-such-file.json': No such");
  ExpectRefused("solve --request .", "cannot read '.': Is a directory");
}

TEST(Cli, ReadsJsonAsPeopleSaveIt) {
  const std::string json =
      "{\r\n\t\"weapon\": {\"muzzle_speed\": 30, \"barrelLength\": 2}\r\n}\r\n";
  std::string little_endian = "\xFF\xFE";
  std::string big_endian = "\xFE\xFF";
  for (const char c : json) {
    little_endian += {c, '\0'};
    big_endian += {'\0', c};
  }
  for (const std::string& input : {json, "\xEF\xBB\xBF" + json, little_endian, big_endian}) {
    EXPECT_EQ(Type("solve --request -", {.input = input}).request,
              "weapon { muzzle_speed: 30 barrel_length: 2 }");
  }
}

TEST(Cli, FlagsOverrideTheJson) {
  const Script script = {.input = R"({"target": {"position": {"x": 1, "z": 3}, "radius": 4}})"};
  EXPECT_EQ(Type("solve --target 5,6 --request -", script).request,
            "target { position { x: 5 y: 6 } radius: 4 }");
}

TEST(Cli, AMistakeInJsonNamesItsField) {
  for (const auto& [json, error] : std::vector<std::pair<const char*, const char*>>{
           {R"({"weapon": {"muzleSpeed": 30}})", "muzleSpeed"},
           {R"({"weapon": {"muzzleSpeed": "fast"}})", "weapon.muzzle_speed"},
           {R"({"weapon": {"muzzleSpeed": 0, "muzzle_speed": 2}})",
            "weapon.muzzle_speed is given twice"},
           {R"({"world": {"gravity": [0, -9.81, 0]}})", "gravity: takes no list"},
           {"{\n\"weapon\": {\"charge\": 1\n\"fireDelay\": 2}}", "stdin: line 3: Expected ,"},
           {R"({"world": {"obstacles": [{"heightField": {"heights": [1, null]}}]}})",
            "line 1: null is not a value"},
           {R"({"world": {"gravity": {"y": null}}})", "line 1: null is not a value"},
           {R"({"selection": "SELECTION_BEST"})", "selection"},
           {R"({"weapon": {})", "stdin: "},
           {"{} {}", "stdin: "},
           {"[]", "one JSON object"},
           {"", "one JSON object"}}) {
    ExpectRefused("solve --request -", error, {.input = json});
  }
}

TEST(Cli, AServersErrorNamesTheFlag) {
  const auto error = [](const char* command, const char* message) {
    return Type(command, {.status = absl::InvalidArgumentError(message)}).errors;
  };
  EXPECT_EQ(error("solve", "target is required"),
            "vorhalt: target is required (set it with --target)\n");
  EXPECT_THAT(error("solve", "target.radius is -1"), HasSubstr("(set it with --target_radius)"));
  EXPECT_THAT(error("lob", "world.gravity.y is nan"), HasSubstr("(set it with --gravity)"));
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

TEST(Cli, JsonKeepsZerosAndEveryDigit) {
  const std::string out =
      Type("lob --json", {.response = "aim { direction { x: 0.12345678901234568 } }"}).out;
  EXPECT_THAT(out, HasSubstr("\"x\": 0.12345678901234568"));
  EXPECT_THAT(out, HasSubstr("\"y\": 0"));
}

}  // namespace
}  // namespace vorhalt::test
