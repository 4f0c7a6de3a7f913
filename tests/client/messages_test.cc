// What the command line says about a mistake, and what it never lets through to the terminal.
#include <gmock/gmock.h>

#include <sstream>
#include <string>
#include <utility>

#include "client/cli/printable.h"
#include "tests/client/typing.h"

namespace vorhalt::test {
namespace {

TEST(CliMessages, ATypoGetsTheNearestName) {
  for (const auto& [line, names] : {
           std::pair{"solve --gravty 0,0", "--gravity"},
           {"solve --tagret=1,2", "--target"},
           {"solve --wnd 1,2", "--wind"},
           {"solve --Gravity 0,0", "--gravity"},
           {"solve --muzzleSpeed 3", "--muzzle_speed"},
           {"solve --target-velocty 1,2", "--target_velocity"},
           {"solve --drag 1", "--drag_factor or --drag_curve"},
           {"solve --radius 1", "--target_radius or --projectile_radius or --blast_radius"},
           {"solve --speed 1", "--muzzle_speed or --max_speed or --stop_speed"},
           {"solve --time 1",
            "--frame_time or --max_flight_time or --fuse_time or --burn_time or --timeout"},
           {"solve --muzzle_velocity 1", "--muzzle_speed"},
           {"solve --target_speed 1", "--target_velocity"},
           {"solve --engine godot", "--integrator"},
           {"solve --integrator UE5", "unreal"},
           {"solve --target_position 1,2", "--target"},
           {"solve -gravity 0,0", "--gravity"},
           {"solve \u2014gravity 0,0", "--gravity"},
           {"solve mass=1", "--mass"},
           {"solve --hlep", "--help"},
           {"simulate --angle 1,2", "--angles"},
           {"solve --integrator godto", "godot"},
           {"solve --integrator INTEGRATOR_PHYSIX", "physx"},
           {"solve --integrator Godot4", "godot"},
           {"solve --integrator box2d", "box2d_v2 or box2d_v3"},
           {"solve --integrator euler", "semi_implicit_euler or explicit_euler"},
           {"solve --integrator unreal-engine-5", "unreal"},
           {"solve --selection earlist", "earliest"},
           {"slove", "solve"},
           {"help sim", "simulate"},
           {"laod", "load"},
           {"version", "--version"},
       }) {
    ExpectRefused(line, std::string(" (did you mean ") + names + "?)");
  }
  ExpectRefused("solve --request -", "(did you mean muzzle_speed?)",
                {R"({"weapon": {"muzleSpeed": 3}})"});
  ExpectRefused("solve --request -", "(did you mean jolt?)",
                {R"({"world": {"stepping": {"integrator": "INTEGRATOR_JLOT"}}})"});
}

TEST(CliMessages, NoNameIsSuggestedWhereNoneIsNear) {
  for (const char* line :
       {"solve --colour red", "solve --x", "solve --degrees 1", "solve 1,2", "solve target.json",
        "health --gravty 0,0", "solve --integrator frostbite",
        "solve --integrator=", "solve --selection unity", "shoot"}) {
    const Transcript result = Type(line);
    EXPECT_EQ(result.exit_code, 2) << line;
    EXPECT_THAT(result.errors, testing::Not(testing::ContainsRegex("did you mean|Unity"))) << line;
  }
}

TEST(CliMessages, UnityGetsItsTwoEngines) {
  const std::string advice = "For Unity use physx, or for a Rigidbody2D unity_2d";
  for (const std::string name : {"unity", "Unity3D", "untiy", "INTEGRATOR_UNITY"}) {
    ExpectRefused("solve --integrator " + name, advice);
    ExpectRefused("lob --request -", advice,
                  {R"({"world": {"stepping": {"integrator": ")" + name + "\"}}}"});
  }
  EXPECT_THAT(Type("solve --help").out, testing::HasSubstr(advice));
}

TEST(CliMessages, WindWithoutDragGetsAWarningAndTheSameAnswer) {
  const std::string warning =
      "vorhalt: warning: wind does nothing without drag; give --drag_factor and --mass\n";
  for (const std::string command :
       {"solve", "lob --least_speed", "simulate --angles 30,90", "chance --json"}) {
    const std::string shot =
        command + " --local --gravity 0,-10 --muzzle_speed 30 --target 40,0 --target_radius 1";
    const Transcript calm = Type(shot + " --wind 0,0,0");
    const Transcript windy = Type(shot + " --wind 0,0,5");
    EXPECT_EQ(calm.errors, "");
    EXPECT_EQ(windy.errors, warning);
    EXPECT_EQ(windy.out, calm.out);
    EXPECT_EQ(windy.exit_code, calm.exit_code);
    EXPECT_EQ(Type(shot + " --wind 0,0,5 --mass 1 --drag_factor 0.001").errors, "");
  }
  EXPECT_EQ(Type("solve --wind 5,0 --mass 1 --linear_damping 0.1").errors, warning);
  EXPECT_EQ(Type("solve --request -", {R"({"world": {"wind": {"y": 1}}})"}).errors, warning);
}

TEST(CliMessages, NoInputReachesTheTerminalAsAnEscapeSequence) {
  const std::string clear = "\x1b[2J";
  const auto expect_shown = [](const std::string& line, const Script& script = {}) {
    const Transcript result = Type(line, script);
    EXPECT_THAT(result.errors, testing::HasSubstr("\\x1b[2J"));
    EXPECT_EQ((result.out + result.errors).find('\x1b'), std::string::npos) << result.errors;
  };
  for (const char* start : {"", "help ", "solve ", "solve --", "solve --mass ",
                            "solve --integrator=", "solve --json=", "solve --request ",
                            "chance --history ", "solve --plot "}) {
    expect_shown(start + clear);
  }
  expect_shown("lob --local --gravity 0,-9 --target 9,0 --least_speed --plot no/" + clear + ".svg");
  expect_shown("solve --request -", {R"({"\u001b[2J": 1})"});
  expect_shown("solve --request -", {R"({"selection": "\u001b[2J"})"});
  expect_shown("chance --history -", {"time,x,y\n0,1," + clear});
  expect_shown("health --server " + clear, {.status = absl::DeadlineExceededError("")});
  for (const auto code : {absl::StatusCode::kInvalidArgument, absl::StatusCode::kUnavailable,
                          absl::StatusCode::kUnauthenticated, absl::StatusCode::kInternal}) {
    expect_shown("solve", {.status = absl::Status(code, clear)});
  }
}

TEST(CliMessages, OnlyWhatCannotBeSeenIsEscaped) {
  const std::string plain = "C:\\H\u00F6he \"1\" \u7684 \U0001F3AF";
  EXPECT_EQ(cli::Printable(plain), plain);
  EXPECT_EQ(cli::Printable("a\r\n\t\b\a\x7f"), R"(a\r\n\t\x08\x07\x7f)");
  // The one-character form of ESC [, in UTF-8 and as a byte, and half a character.
  EXPECT_EQ(cli::Printable("\xC2\x9B \x9B \xE2\x88"), R"(\xc2\x9b \x9b \xe2\x88)");
  // A space of no width.
  EXPECT_EQ(cli::Printable("\u200B"), R"(\xe2\x80\x8b)");
}

TEST(CliMessages, APrintableStreamKeepsItsLinesAndReportsAFailure) {
  std::ostringstream sink;
  {
    cli::PrintableBuffer buffer(sink);
    std::ostream stream(&buffer);
    EXPECT_TRUE(stream << "a\x1b\n\nb" << std::flush);
    EXPECT_EQ(sink.str(), "a\\x1b\n\nb");
    stream << "c\n";
  }
  EXPECT_EQ(sink.str(), "a\\x1b\n\nbc\n");

  sink.setstate(std::ios::badbit);
  cli::PrintableBuffer buffer(sink);
  std::ostream stream(&buffer);
  EXPECT_FALSE(stream << "a" << std::flush);
}

}  // namespace
}  // namespace vorhalt::test
