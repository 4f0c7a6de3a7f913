// `vorhalt fit` as it is typed.
#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "tests/fit/logs.h"
#include "tests/support/process.h"

namespace vorhalt::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class FitCommand : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder_); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  // The command runs in a folder that has the log as log.csv.
  Finished Run(const std::string& log, const std::string& command = "vorhalt fit log.csv") const {
    std::ofstream(folder_ + "/log.csv", std::ios::binary) << log;
    return Shell("cd '" + folder_ + "' && " + command);
  }

  void ExpectRefused(const std::string& log, const std::string& error,
                     const std::string& flags = "") const {
    const Finished run = Run(log, "vorhalt fit log.csv " + flags);
    EXPECT_THAT(run.output, HasSubstr(error));
    EXPECT_EQ(run.exit_code, 2);
  }

  static std::string PlainLog() { return LogText(Game{.frames = 90}.TwoShots()); }

 private:
  const std::string folder_ = testing::TempDir() + "vorhalt-fit-" + std::to_string(getpid());
};

TEST_F(FitCommand, ItsJsonAndItsFlagsAreTakenByTheOtherCommands) {
  const std::string log = LogText(Game{.acceleration = WindyDrag}.TwoShots());
  ASSERT_EQ(Run(log, "vorhalt fit - --json <log.csv >game.json").exit_code, 0);
  const std::string printed = Run(log, "vorhalt fit log.csv | grep '^  --' | xargs echo -n").output;
  EXPECT_EQ(printed,
            "--gravity 0,-9.81,0 --integrator semi_implicit_euler --frame_time 1/60 "
            "--steps_per_frame 1 --linear_damping 0 --mass 1 --drag_factor 0.004 --wind -3,0,4");
  for (const char* call :
       {"solve --muzzle_speed 40 --target 50,0,0", "lob --target 20,0,0 --apex_height 6",
        "simulate --launch_velocity 30,20,5 --max_flight_time 3",
        "chance --muzzle_speed 40 --target 30,0,0 --target_radius 1"}) {
    const std::string command = std::string("vorhalt ") + call + " --local --json ";
    const Finished by_file = Run(log, command + "--request game.json");
    EXPECT_EQ(by_file.exit_code, 0) << by_file.output;
    EXPECT_EQ(by_file.output, Run(log, command + printed).output);
  }
}

TEST_F(FitCommand, ReadsALogInAnyUsualForm) {
  const std::string expected = Run(PlainLog(), "vorhalt fit log.csv --json").output;
  ASSERT_THAT(expected, HasSubstr("-9.81"));
  for (const char* rewrite : {
           "tail -n +2",                                     // No header.
           "cut -d, -f2-",                                   // No column for the shot.
           "sort -s -t, -k2,2g",                             // Both shots are in flight at once.
           "sed 's/^[12]/Rocket_&/; 1s/shot/Shot ID/'",      // Names.
           "sed p",                                          // Each line is printed twice.
           "tr ,. ';,' | sed 's/$/\\r/' | iconv -t UTF-16",  // A spreadsheet.
       }) {
    EXPECT_EQ(
        Run(PlainLog(), std::string("cat log.csv | ") + rewrite + " | vorhalt fit - --json").output,
        expected)
        << rewrite;
  }
}

TEST_F(FitCommand, ALogWithoutZIsOfAPlanarGame) {
  const Finished run = Run(PlainLog(), "cut -d, -f1-4 log.csv | vorhalt fit - --json");
  EXPECT_THAT(run.output, HasSubstr("\"planar\": true"));
  EXPECT_EQ(run.exit_code, 0);
}

TEST_F(FitCommand, PlotsTheLogTheFitAndTheResiduals) {
  const Finished run =
      Run(PlainLog(), "vorhalt fit log.csv --plot fit.svg >/dev/null && cat fit.svg");
  EXPECT_THAT(run.output, HasSubstr("<title>Outcome: settled</title>"));
  for (const std::string id : {"flights", "residuals"}) {
    EXPECT_THAT(run.output,
                ContainsRegex("id=\"" + id + "\".*(h0M[^\"]*\"/>\n<polyline.*){2}</g>"));
  }
  EXPECT_THAT(run.output, testing::Not(ContainsRegex("nan|inf")));
}

TEST_F(FitCommand, SaysWhatIsOpenAndWhatToLogNext) {
  const std::string log = LogText({Game().Fire({31.4159, 17.32087, 5.7721})});
  const Finished run = Run(log);
  EXPECT_THAT(run.output, testing::StartsWith("Outcome: not pinned down\n"));
  EXPECT_THAT(run.output, ContainsRegex("cannot tell the step rule from:.*explicit_euler"));
  EXPECT_THAT(run.output, HasSubstr("Log a shot of 3 s"));
  EXPECT_THAT(run.output, HasSubstr("No shot is held at a speed cap, up to 36.3."));
  EXPECT_EQ(run.exit_code, 1);

  const Finished json = Run(log, "vorhalt fit log.csv --json 2>&1 >/dev/null");
  EXPECT_THAT(json.output, HasSubstr("vorhalt: warning: The log cannot tell the step rule"));
  EXPECT_EQ(json.exit_code, 1);
}

TEST_F(FitCommand, PrintsNoSettingsWhereItHasNone) {
  for (const auto& [log, message] :
       {std::pair(LogText(Game{.acceleration = Homing, .frames = 40}.TwoShots()),
                  "No model explains"),
        std::pair(LogText(Game{.frames = 8}.TwoShots()), "longest shot has 9 usable rows")}) {
    const Finished run = Run(log, "vorhalt fit log.csv --json >game.json");
    EXPECT_THAT(run.output, HasSubstr(message));
    EXPECT_EQ(run.exit_code, 1);
    EXPECT_EQ(Run(log, "cat game.json").output, "");
  }
}

TEST_F(FitCommand, SaysWhichShotsItLeavesOut) {
  std::vector<Track> shots(9, Game{.frames = 20}.Fire({30, 20, 5}));
  shots[1].resize(3);
  const std::string output = Run(LogText(shots)).output;
  EXPECT_THAT(output, HasSubstr("free flight are left out: 1, the first at line 23"));
  EXPECT_THAT(output, HasSubstr("only 6 of the 8 shots are used"));
}

TEST_F(FitCommand, ShowsAShotsNameAsText) {
  EXPECT_THAT(Run(PlainLog(), "sed 's/^1,/\\x1b[2J,/' log.csv | vorhalt fit -").output,
              HasSubstr("  \\x1b[2J  "));
}

TEST_F(FitCommand, RefusesBadInputByName) {
  ExpectRefused("", "log.csv: no line has a position");
  ExpectRefused("1,0,2\n", "line 1 is not SHOT,TIME,X,Y[,Z]");
  ExpectRefused("shot,time,x,y\n1,0,nan,0\n",
                "line 2 has NaN for x; it must be from -1e+12 to 1e+12");
  ExpectRefused("shot,time,x,y\n1,0,0,0\n,1,0,0\n", "line 3 has no shot");
  ExpectRefused("1,0.02,0,0\n1,0.02,1,0\n", "line 2 has the time of line 1 at another position");
  ExpectRefused("time,x,y,z,vx,vy\n0,0,0,0,0,0\n", "a velocity for each of x, y and z");
  ExpectRefused(PlainLog(), "fit is given 2 files", "log.csv");
  ExpectRefused(PlainLog(), "--noise is -1; it must be from 0 to 1e+12", "--noise -1");
  ExpectRefused(PlainLog(), "--muzzle_speed is -3; it must be from 0 to 1e+09",
                "--muzzle_speed -3");
  ExpectRefused(PlainLog(), "fit does not use --gravity", "--gravity 0,-9.81,0");
}

}  // namespace
}  // namespace vorhalt::test
