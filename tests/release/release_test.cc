// Programs that were written for the release still work with today's library.
#include <gmock/gmock.h>

#include <string>

#include "tests/support/process.h"
#include "tests/support/server_process.h"

namespace vorhalt::test {
namespace {

using testing::HasSubstr;

// With v the launch velocity and t the flight time, v = (60 / t, 9.81 t / 2, 4) and |v| = 30.
constexpr char kLaunch[] = "launch at 27.7808, 10.5936, 4.0000\n";

std::string PathOf(const std::string& program) { return "'" VORHALT_PROGRAMS "/" + program + "' "; }

// The command must succeed.
std::string OutputOf(const std::string& command) {
  const Finished run = Shell(command);
  EXPECT_EQ(run.exit_code, 0) << command << "\n" << run.output;
  return run.output;
}

void ExpectTheCExampleToAim(const std::string& program) {
  // Straight at 60 m with 30 m/s: t = 60 / (30 cos a), where sin 2a = 9.81 * 60 / 900.
  EXPECT_EQ(OutputOf(PathOf(program)),
            std::string(kLaunch) + "shot 0 hits after 2.1341 s\nshot 1 has no aim\n");
}

TEST(ReleasedSource, OfTheCoreExampleWorks) {
  EXPECT_EQ(OutputOf(PathOf("release_core")), kLaunch);
}

TEST(ReleasedSource, OfTheClientExampleWorks) {
  const ServerProcess server;
  EXPECT_EQ(OutputOf(PathOf("release_client") + server.address()),
            "tick 0: launch at 27.781,10.594,4.000\n"
            "tick 1: launch at 27.776,10.596,4.031\n"
            "tick 2: launch at 27.770,10.598,4.062\n");
}

TEST(ReleasedSource, OfTheCExampleWorks) { ExpectTheCExampleToAim("release_c_example"); }

// It prints each of its own checks that fails.
TEST(ReleasedSource, OfTheCCallerWorks) { EXPECT_EQ(OutputOf(PathOf("release_c_caller")), ""); }

TEST(ReleasedBinary, OfTheCExampleWorks) { ExpectTheCExampleToAim("release_c_example_binary"); }

TEST(ReleasedBinary, OfTheCCallerWorks) {
  EXPECT_EQ(OutputOf(PathOf("release_c_caller_binary")), "");
}

// The programs above are linked anew, so they would follow a change of the library's name.
TEST(ReleasedBinary, FindsTheLibraryByItsOldName) {
  EXPECT_THAT(OutputOf("readelf --dynamic " + PathOf("release_c_example_binary")),
              HasSubstr("[libvorhalt.so.0]"));
}

}  // namespace
}  // namespace vorhalt::test
