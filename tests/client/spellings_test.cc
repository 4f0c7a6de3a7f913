// Every flag and spelling that has been released. Scripts rely on them, so none may be removed.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>

#include <string>
#include <utility>

#include "tests/client/typing.h"
#include "vorhalt/version.h"

namespace vorhalt::test {
namespace {

TEST(CliSpellings, EachCommandKeepsItsFlags) {
  const std::string all =
      "json server timeout tls tls_ca_file tls_cert_file tls_key_file tls_server_name token_file ";
  const std::string shots =
      all +
      "gravity wind up planar integrator frame_time steps_per_frame ground_height sphere box "
      "capsule obstacle_velocity shooter shooter_velocity shooter_own_obstacle target "
      "target_velocity target_acceleration target_radius target_own_obstacle muzzle_speed charge "
      "velocity_inheritance barrel_length fire_delay mass drag_factor linear_damping max_speed "
      "projectile_radius max_flight_time gravity_scale plot request local ";
  const std::string aiming =
      shots +
      "hull_orientation present_aim min_elevation_degrees max_elevation_degrees min_yaw_degrees "
      "max_yaw_degrees elevation_degrees_per_second yaw_degrees_per_second clearance ";
  for (const auto& [command, flags] : {
           std::pair{"health", all + "service"},
           {"simulate", shots + "direction angles launch_velocity sample_count sample_interval"},
           {"solve", aiming + "selection skip_near_miss"},
           {"lob", aiming + "flight_time apex_height elevation_degrees horizontal_speed "
                            "least_speed selection"},
           {"chance", aiming + "spread_degrees history observation history_now "
                               "target_max_acceleration target_max_speed hold_time airborne "
                               "turn_degrees_per_second turn_deviation_degrees_per_second "
                               "turn_axis path waypoint path_speed path_weight sample_count seed "
                               "wanted_hit_chance"},
       }) {
    const std::string help = Type(absl::StrCat(command, " --help")).out;
    for (const absl::string_view flag : absl::StrSplit(flags, ' ')) {
      EXPECT_THAT(help, testing::HasSubstr(absl::StrCat("  --", flag, " "))) << command;
      for (const char* gap : {"_", "-"}) {
        const std::string line =
            absl::StrCat(command, " --", absl::StrReplaceAll(flag, {{"_", gap}}), "=1");
        EXPECT_THAT(Type(line).errors, testing::Not(testing::HasSubstr("lists its flags"))) << line;
      }
    }
  }
}

TEST(CliSpellings, EachCommandKeepsItsCall) {
  EXPECT_EQ(Type("solve").method, "/vorhalt.v1.AimingService/SolveIntercept");
  EXPECT_EQ(Type("simulate").method, "/vorhalt.v1.AimingService/SimulateTrajectory");
  EXPECT_EQ(Type("lob").method, "/vorhalt.v1.AimingService/SolveLob");
  EXPECT_EQ(Type("chance").method, "/vorhalt.v1.AimingService/MaximizeHitChance");
  EXPECT_EQ(Type("health").method, "/grpc.health.v1.Health/Check");
}

TEST(CliSpellings, ANameTakesDashesAndUnderscoresInAnyMix) {
  for (const std::string flag :
       {"--steps_per_frame 3", "--steps_per_frame=3", "--steps-per-frame 3", "--steps-per_frame=3",
        "--steps_per-frame +3"}) {
    EXPECT_EQ(Type("solve " + flag).request, "world { stepping { steps_per_frame: 3 } }") << flag;
  }
}

TEST(CliSpellings, AValueMayBeginWithADash) {
  for (const std::string value : {" -0.5", "=-0.5", " -.5", " -5e-1", " -1/2"}) {
    EXPECT_EQ(Type("solve --ground_height" + value).request, "world { ground_height: -0.5 }");
  }
  EXPECT_EQ(Type("solve --ground_height -inf").request, "world { ground_height: -inf }");
  EXPECT_EQ(Type("solve --wind -1,-2").request, "world { wind { x: -1 y: -2 } }");
  EXPECT_EQ(Type("health --service=--json").request, "service: \"--json\"");
}

TEST(CliSpellings, AValueIsTakenAsItIs) {
  for (const std::string value : {"-", "-x", "a-b_c", "a=b", "=", "a,b", "[a,b]", "{}", "++", "%%",
                                  "solve", "help", "load"}) {
    for (const char* gap : {" ", "="}) {
      EXPECT_EQ(Type(absl::StrCat("health --service", gap, value)).request,
                "service: \"" + value + "\"");
    }
  }
}

// As from --service=$NAME, where the variable is not set.
TEST(CliSpellings, AnEmptyValueDoesNotTakeTheNextWord) {
  const Transcript result = Type("health --service= --json");
  EXPECT_EQ(result.request, "");
  EXPECT_THAT(result.out, testing::StartsWith("{"));
  ExpectRefused("solve --mass= 5", "'5' is not a flag");
  ExpectRefused("solve --plot= --json", "--plot is ''");
  ExpectRefused("solve --planar=", "--planar is ''; it must be true or false");
}

TEST(CliSpellings, ASwitchTakesAValueOnlyAfterAnEqualsSign) {
  for (const std::string on : {"", "=true", "=True", "=t", "=YES", "=y", "=1"}) {
    EXPECT_EQ(Type("solve --planar" + on).request, "world { planar: true }") << on;
    EXPECT_TRUE(Type("health --tls" + on).options.tls) << on;
  }
  for (const std::string off : {"=false", "=FALSE", "=f", "=no", "=N", "=0"}) {
    const Script planar = {.input = R"({"world": {"planar": true}})"};
    EXPECT_EQ(Type("solve --request - --planar" + off, planar).request, "world { }") << off;
    EXPECT_EQ(Type("solve --server a --local" + off).options.server, "a") << off;
  }
  ExpectRefused("solve --planar true", "'true' is not a flag");
  ExpectRefused("solve --json=2", "--json is '2'; it must be true or false");
}

TEST(CliSpellings, OnlyAFlagThatAddsAnEntryMayRepeat) {
  EXPECT_EQ(Type("solve --sphere 0,0,0,1 --obstacle_velocity 2,0 --sphere=0,0,0,3 "
                 "--obstacle-velocity 4,0")
                .request,
            "world { obstacles { sphere { center { } radius: 1 } velocity { x: 2 } } "
            "obstacles { sphere { center { } radius: 3 } velocity { x: 4 } } }");
  ExpectRefused("solve --json --json", "--json is given twice");
  ExpectRefused("solve --planar --planar=false", "--planar is given twice");
  ExpectRefused("solve --fire_delay 1 --fire-delay=1", "--fire_delay is given twice");
}

TEST(CliSpellings, TheConnectionsFlagsReachTheTransport) {
  EXPECT_EQ(Type("health").options.server, "127.0.0.1:50051");
  EXPECT_EQ(Type("health").options.timeout, 10);
  const Transcript result = Type(
      "health --server a --timeout 2.5 --tls_ca_file b --tls_cert_file c --tls_key_file d "
      "--tls_server_name e --token_file f");
  const ClientOptions& to = result.options;
  EXPECT_EQ(to.server + to.tls_ca_file + to.tls_cert_file + to.tls_key_file + to.tls_server_name +
                to.token_file,
            "abcdef");
  EXPECT_EQ(result.options.timeout, 2.5);
}

TEST(CliSpellings, HelpAndVersionCountAnywhereAndBeforeAnyMistake) {
  const auto expect_output = [](const char* line, const std::string& text) {
    const Transcript result = Type(line);
    EXPECT_THAT(result.out, testing::HasSubstr(text)) << line;
    EXPECT_EQ(result.errors, "") << line;
    EXPECT_EQ(result.exit_code, 0) << line;
    EXPECT_EQ(result.request, "not sent") << line;
  };
  for (const char* line : {"--help", "-h", "help", "help --help", "--help lob", "--json -h",
                           "--version --help", "help --version"}) {
    expect_output(line, "Puts a server under load");
  }
  for (const char* line : {"lob --help", "lob -h", "help lob", "help lob solve", "lob --bad x -h",
                           "lob --target -h", "lob --target --help", "lob --version --help"}) {
    expect_output(line, "--apex_height HEIGHT");
  }
  for (const char* line : {"--version", "lob --version", "lob --bad --version", "--version lob"}) {
    expect_output(line, absl::StrCat("vorhalt ", Version(), "\n"));
  }
  ExpectRefused("help shoot", "'shoot' is not a command");
  ExpectRefused("shoot --help", "'shoot' is not a command");
}

TEST(CliSpellings, NoOtherFormIsTakenForAFlag) {
  ExpectRefused("solve -gravity 0,0", "'-gravity' is not a flag");
  ExpectRefused("solve --grav 0,0", "there is no flag --grav");
  ExpectRefused("solve --Gravity 0,0", "there is no flag --Gravity");
  ExpectRefused("solve --muzzlespeed=3", "there is no flag --muzzlespeed");
  ExpectRefused("solve --noplanar", "there is no flag --noplanar");
  ExpectRefused("solve -- --json", "there is no flag --");
  ExpectRefused("solve lob", "'lob' is not a flag");
  ExpectRefused("--json solve", "'--json' is not a command");
  ExpectRefused("health --service --json", "--service needs a value: NAME");
  ExpectRefused("health --service", "--service needs a value: NAME");
}

}  // namespace
}  // namespace vorhalt::test
