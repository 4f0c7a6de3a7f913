// The reader of named columns, through histories and on its own.
#include "client/cli/table/table.h"

#include <gmock/gmock.h>

#include <string>
#include <utility>

#include "tests/client/typing.h"

namespace vorhalt::test {
namespace {

constexpr char kTwoObservations[] =
    "history { time: -1.5 position { x: 1 y: 2 z: 3 } } history { position { x: 4 y: 5 z: 6 } }";
constexpr char kRows[] = "\n-1.5,1,2,3\n0,4,5,6\n";
constexpr char kRowsZyx[] = "\n-1.5,3,2,1\n0,6,5,4\n";
constexpr char kSpacedRowsZyx[] = "\n-1.5e+00 3.0e+00 2.0e+00 1.0e+00\n0 6 5 4\n";

void ExpectHistory(const std::string& text, const std::string& errors = "") {
  const Transcript result = Type("chance --history -", {text});
  EXPECT_EQ(result.request, kTwoObservations) << text;
  EXPECT_EQ(result.errors, errors) << text;
}

TEST(CliTable, AHeaderMayBeAComment) {
  for (const std::string header : {
           "# time,z,y,x",
           "#time,z,y,x",
           "# time z y x",
           "  ## t\tz\ty\tx",
           "% time, z, y, x",
           "// Time;Z;Y;X",
           "# Time (s) Z (m) Y (m) X (m)",
           "# Columns: time z y x",
           "# order = time,z,y,x",
           "#\ttime\tz\ty\tx",
           "# ['time', 'z', 'y', 'x']",
           "# (time, z, y, x)",
           "\"# time,z,y,x\"",
           "Position x, y, z\n# time,z,y,x",
           "60 Hz log 2\n# time,z,y,x",
           "# Run 3 at 60 Hz\n# time,z,y,x\n# the x and y of a target over time",
           "The third run\n# time,z,y,x",
           "Logged in the arena\n# time,z,y,x",
           "# time,z,y,x,note",
           "# time,x,y,z\ntime,z,y,x",
       }) {
    ExpectHistory(header + kRowsZyx);
    ExpectHistory(header + kSpacedRowsZyx);
  }
  ExpectHistory("# id time z y x hp a b\nbot -1.5 3 2 1 9 9 9\nbot 0 6 5 4 9 9 9");
  ExpectHistory("# time,z,y,x\n-1.5,3,2,1\n# time,z,y,x\n0,6,5,4");
}

TEST(CliTable, ACommentInProseIsNoHeader) {
  for (const std::string comment :
       {"# y is up", "# x, y, z in metres", "# time, x and y", "# the x of a target over time",
        "# a tick is 16 ms", "# -2,7,8,9", "#", "# time x y"}) {
    ExpectHistory(comment + kRows);
  }
}

TEST(CliTable, ACommentWithAnUnknownNameInTheDefaultOrderGetsAWarning) {
  ExpectHistory(std::string("# frame,x,y,z") + kRows,
                "vorhalt: warning: stdin: line 1 is a header without the column 'time'; the rows "
                "are read as TIME,X,Y[,Z]\n");
}

TEST(CliTable, WhatMayBeAHeaderOfAnUnknownFormGetsAWarning) {
  const auto expect_warning = [](const std::string& above, const std::string& doubt) {
    ExpectHistory(above + kRows,
                  "vorhalt: warning: stdin: " + doubt + "; the rows are read as TIME,X,Y[,Z]\n");
  };
  for (const char* above : {"# 1:time 2:z 3:y 4:x", "# time/z/y/x", "# t,bot_z,bot_y,bot_x",
                            "# the z, then y and x of one target over a long time"}) {
    expect_warning(above, "line 1 mentions the columns in another order");
  }
  expect_warning("# time\n# z\n# y\n# x", "line 3 mentions the columns in another order");
  for (const char* above : {"# t,pz,py,px", "# time north up east", "Zeit;Nord;Hoch;Ost"}) {
    expect_warning(above, "line 1 may be a header, but its names are not known");
  }
}

TEST(CliTable, AUnitOfTimeOutsideTheHeaderGetsAWarning) {
  for (const std::string above : {"# times in ms", "Log (ms)\ntime,x,y,z"}) {
    ExpectHistory(above + kRows,
                  "vorhalt: warning: stdin: line 1 mentions 'ms', but the times are read as "
                  "seconds; a header such as 'time (ms)' gives their unit\n");
  }
  ExpectHistory(std::string("time,x,y,z,ping (ms)") + kRows);
  ExpectHistory(std::string("# ping in ms\ntime (s),x,y,z") + kRows);
}

TEST(CliTable, ALineOfUnitsOrDashesMayFollowTheHeader) {
  for (const std::string header : {"time,x,y,z\nms,m,m,m", "time x y z\n[ms] [m] [m] [m]",
                                   "# time,x,y,z\n# ms,m,m,m", "time_ms,x,y,z\n-,-,-,-"}) {
    ExpectHistory(header + "\n-1500,1,2,3\n0,4,5,6");
  }
  ExpectHistory("| time | x | y | z |\n|---|--:|--:|--:|\n| -1.5 | 1 | 2 | 3 |\n| 0 | 4 | 5 | 6 |");
}

TEST(CliTable, ANameMayHaveAUnitOrSayThatItIsAPosition) {
  for (const std::string header : {
           "Time (s),Z (m),Y (m),X (m)",
           "TIME[sec],Z[cm],Y[cm],X[cm]",
           "time_s,z_m,y_m,x_m",
           "t/s,z/m,y/m,x/m",
           "Time in seconds,z in metres,y in m,x",
           "Seconds,PosZ,PosY,PosX",
           "timestamp_s,position.z,position.y,position.x",
           R"x("Time (s)","Z-pos","Y (up)","Location X (m)")x",
           "Time\uFF08s\uFF09,z,y,x\uFF08m\uFF09",
           "t (s) z (m) y (m) x (m)",
           "time,z,y,x,pos_x,Time (ms)",
           "t (s),z (m),y (m),x (m),x (m/s),x',-z,\u0394t,x_velocity",
       }) {
    ExpectHistory(header + kRowsZyx);
  }
}

TEST(CliTable, TimesAndTheirFlagsAreInTheHeadersUnit) {
  ExpectHistory("Time (ms),x,y,z\n-1500,1,2,3\n0,4,5,6");
  ExpectHistory("# t_\u00B5s x y z\n-1500000 1 2 3\n0 4 5 6");
  ExpectHistory("# time (ms), x, y\n-1500,1,2,3\n0,4,5,6");
  EXPECT_EQ(Type("chance --history - --observation 9000,4,5,6 --history_now 9000",
                 {"time_ms,x,y,z\n7500,1,2,3"})
                .request,
            kTwoObservations);
}

TEST(CliTable, ATitleMayHoldNumbersAndNames) {
  for (const std::string title :
       {"Run 3", "Run,3", "2024", "Run 3 of 10", "Rate;60;Hz,,,",
        "Exported 2024-05-01 12:00\n\n,,,\nTarget 7", "x over time, run 3"}) {
    ExpectHistory(title + "\ntime,z,y,x" + kRowsZyx);
    ExpectHistory(title + "\ntime z y x" + kSpacedRowsZyx);
    ExpectHistory(title + "\n# time,z,y,x" + kRowsZyx);
    ExpectHistory(title + kRows);
  }
  for (const std::string title : {"Plot of x and y over time", "origin,0,0,0", "2024 05 01"}) {
    ExpectHistory(title + "\ntime,z,y,x" + kRowsZyx);
  }
  for (const std::string title : {"3 targets", "60 Hz log"}) {
    ExpectHistory(title + "\n-1.5 1 2 3\n0 4 5 6");
  }
}

TEST(CliTable, RowsMayBeWrittenInManyWays) {
  ExpectHistory("-1,5 1 2,0 3\n0 4 5 6");
  ExpectHistory("-1.5,\t1,\t2,\t3\n0,\t4,\t5,\t6");
  ExpectHistory("time|x|y|z\n-1.5|1|2|3\n0|4|5|6");
  ExpectHistory("time,x,y,z\n-1.5,1,2,3\ntime,x,y,z\n0,4,5,6");
  ExpectHistory("-1.5,1,2,3\nTime,X,Y,Z\n0,4,5,6");
  ExpectHistory("```csv\ntime,x,y,z\n-1.5,1,2,3\n0,4,5,6\n```");
  ExpectHistory("gun,time,x,y,z\n12\" gun,-1.5,1,2,3\n\"5\"\", old\",0,4,5,6");
  ExpectHistory("#\ttime\tx\ty\tz\n1\t-1.5\t1\t2\t3\n2\t0\t4\t5\t6");
  ExpectHistory("#,time,x,y,z\n#1,-1.5,1,2,3\n#2,0,4,5,6");
  ExpectHistory("note,time,x,y,z\nat 1 2 3 4 5 6,-1.5,1,2,3\n,0,4,5,6");
  EXPECT_EQ(Type("chance --history -", {",time,y,x\n0,-1,2,3"}).request,
            "history { time: -1 position { x: 3 y: 2 } }");
}

TEST(CliTable, WhatIsAmbiguousIsRefusedWithItsCause) {
  for (const auto& [text, error] : {
           std::pair{"# when,z,y,x\n0,1,2,3", "line 1 is a header without the column 'time'"},
           {"# x,y,z,when\n0,1,2,3", "line 1 is a header without the column 'time'"},
           {"# time,y,x\n0,1,2,3", "line 1 is a header of 3 cells, but line 2 has 4"},
           {"# log of time z y x\n0 1 2 3", "line 1 is a header of 6 cells, but line 2 has 4"},
           {"-1,1,2\n# time,y,x\n0,1,2", "line 2 is a header that does not fit the rows above"},
           {"Time (frames),x,y\n0,1,2", "'Time (frames)', whose unit is none of s, ms, us and ns"},
           {"timestamp,x,y,z\n0,1,2,3", "line 1 is a header without the column 'time'"},
           {"t,x (m),y (cm)\n0,1,2", "has 'y (cm)' beside another unit"},
           {"t,pos_x,x_m,y\n0,1,2,3", "line 1 has the column 'x' twice"},
           {"Run 3\nZeit,Ost,Hoch\n0,1,2", "line 2 is a header without the column 'time'"},
           {"-1,one,two\n0,1,2", "line 1 has 'one' for x"},
           {"#N/A,1,#N/A\n0,1,2", "line 1 has '#N/A' for time"},
           {"time,x,y\n-1,#N/A,#N/A\n0,1,2", "line 2 has '#N/A' for x"},
           {"time,x,y\nframes,m,m\n0,1,2", "line 2 has 'frames' for time"},
           {"time_s,x,y\nms,m,m\n0,1,2", "line 2 has 'ms' beside another unit"},
           {"t,x (in),y (yd)\n0,1,2", "has 'y (yd)' beside another unit"},
           {"t,x,y\n-1,1,2\n# t,y,x\n0,1,2", "line 3 is a header that does not fit the rows"},
           {"t,x_m,y\n-1,1,2\nt,x_cm,y\n0,1,2", "line 3 is a header that does not fit the rows"},
           {"Frame no time x y z hp\n7 0 1 2 3 9",
            "line 1 is a header of 7 cells, but line 2 has 6"},
           {"My first log\n0 1 2", "if it is a title, start it with '# '"},
       }) {
    ExpectRefused("chance --history -", error, {text});
  }
}

TEST(CliTable, ReadsAnyNamedColumns) {
  using table::Quantity;
  const table::Column columns[] = {{"shot"},
                                   {"time", Quantity::kTime},
                                   {"x", Quantity::kLength},
                                   {"y", Quantity::kLength},
                                   {"z", Quantity::kLength, table::Need::kOptional}};
  for (const char* text : {"Log 2\n\n1,2,3,4,5", "Log 2\n# z y x Time (s) Shot\n5 4 3 2 1"}) {
    const absl::StatusOr<table::Table> log = table::Read(text, columns);
    ASSERT_TRUE(log.ok()) << log.status();
    EXPECT_THAT(log->rows,
                testing::ElementsAre(testing::FieldsAre(3, testing::ElementsAre(1, 2, 3, 4, 5))));
  }
  EXPECT_EQ(table::Read("1,2,3", columns).status().message(), "line 1 is not SHOT,TIME,X,Y[,Z]");
}

}  // namespace
}  // namespace vorhalt::test
