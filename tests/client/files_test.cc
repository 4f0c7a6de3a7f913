// The files that the command line reads: JSON requests and histories.
#include <string>
#include <utility>
#include <vector>

#include "tests/client/typing.h"

namespace vorhalt::test {
namespace {

using Mistakes = std::vector<std::pair<const char*, const char*>>;

TEST(CliFiles, ReadsJsonAsPeopleSaveIt) {
  const std::string json =
      "// A \"bow\r\n{\r\n\t\"weapon\": {\"muzzle_speed\": 3e1, /* null */ \"barrelLength\": \"2\","
      "},\r\n}\r\n";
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
  ExpectRefused("solve --request -", "save it as UTF-8", {.input = little_endian.substr(2)});
}

TEST(CliFiles, TextBeyondAsciiSpoilsNoFile) {
  const std::string request = "history { time: -1 position { x: 2 y: 3 } }";
  std::string utf16;
  for (const char16_t c : std::u16string(u"\uFEFF# \u010A \U0001F3AF\n\u22121,\u00A02,3\n")) {
    utf16 += {static_cast<char>(c & 0xFF), static_cast<char>(c >> 8)};
  }
  EXPECT_EQ(Type("chance --history -", {utf16}).request, request);
  EXPECT_EQ(Type("chance --history -", {utf16.substr(0, utf16.size() - 1)}).request, request);
  // In UTF-8, the Latin-1 letter E9 would begin a character of three bytes.
  EXPECT_EQ(Type("chance --history -", {"# caf\xE9\n-1,2,3"}).request, request);
  EXPECT_EQ(Type("solve --request -", {"// caf\xE9\n{}"}).request, "");
  ExpectRefused("chance --history -", "for x; it must be a number",
                {"-1,2\xA0"
                 "000,3"});
}

TEST(CliFiles, CommentsAndTrailingCommasMix) {
  for (const char* json : {
           R"({"world": {"obstacles": [{}, /* ] */ ], /* a, } */ }, } // end)",
           "/* \" */ {\"world\" /**/ : {\"obstacles\": [{}, // a, /* b\n], // \"\n}}",
           "{/* a, // b */ \"world\": {\"obstacles\": [{},\n]}}",
       }) {
    EXPECT_EQ(Type("solve --request -", {.input = json}).request, "world { obstacles { } }")
        << json;
  }
  ExpectRefused("solve --request -", "selection is 'a,}//b'", {R"({"selection": "a,}//b"})"});
  ExpectRefused("solve --request -", "line 3", {"/*\n*/{\n\"world\": {},,}"});
}

TEST(CliFiles, ReadsEveryKindOfValue) {
  EXPECT_EQ(Type("chance --request -", {.input = R"({
    "world": {"planar": true, "stepping": {"integrator": "godot", "stepsPerFrame": 2.0},
              "obstacles": [{"sphere": {}}, {"heightField": {"heights": [0.1, -2]}}]},
    "seed": "9007199254740993"})"})
                .request,
            "world { stepping { integrator: INTEGRATOR_GODOT steps_per_frame: 2 } "
            "obstacles { sphere { } } obstacles { height_field { heights: 0.1 heights: -2 } } "
            "planar: true } seed: 9007199254740993");
  for (const std::string name : {"\"SELECTION_LATEST\"", "2"}) {
    EXPECT_EQ(Type("solve --request -", {.input = "{\"selection\": " + name + "}"}).request,
              "selection: SELECTION_LATEST");
  }
}

TEST(CliFiles, FlagsOverrideTheJson) {
  const Script script = {.input = R"({"target": {"position": {"x": 1, "z": 3}, "radius": 4}})"};
  EXPECT_EQ(Type("solve --target 5,6 --request -", script).request,
            "target { position { x: 5 y: 6 } radius: 4 }");
}

TEST(CliFiles, AMistakeInJsonNamesItsField) {
  for (const auto& [json, error] : Mistakes{
           {R"({"weapon": {"muzleSpeed": 30}})",
            "stdin: weapon.muzleSpeed is not a field; there are muzzle_speed, projectile, "},
           {R"({"wepon": {}})", "stdin: wepon is not a field"},
           {R"({"weapon": {"muzzleSpeed": "fast"}})",
            "weapon.muzzle_speed is 'fast'; it must be a number"},
           {R"({"weapon": {"muzzleSpeed": {}}})", "weapon.muzzle_speed is an object"},
           {R"({"weapon": {"muzzleSpeed": true}})", "weapon.muzzle_speed is 'true'"},
           {R"({"weapon": 30})", "weapon is '30'; it must be an object"},
           {R"({"weapon": {"muzzleSpeed": 0, "muzzle_speed": 2}})",
            "weapon.muzzle_speed is given twice"},
           {R"({"world": {"obstacles": [], "obstacles": []}})", "world.obstacles is given twice"},
           {R"({"world": {"obstacles": {}}})", "world.obstacles is an object; it must be a list"},
           {R"({"world": {"obstacles": [{}, {"sphere": {}, "box": {}}]}})",
            "world.obstacles[1].box and sphere exclude each other"},
           {R"({"world": {"gravity": [0, -9.81, 0]}})",
            "world.gravity is a list; it must be an object with the fields x, y, z"},
           {R"({"world": {"obstacles": [{"heightField": {"heights": [1, null]}}]}})",
            "world.obstacles[0].height_field.heights[1] is null"},
           {R"({"world": {"obstacles": [{"heightField": {"heights": [[1]]}}]}})",
            "heights[0] is a list"},
           {R"({"world": {"gravity": {"y": null}}})", "world.gravity.y is null"},
           {R"({"shooter": {"ownObstacle": 1.5}})", "own_obstacle is '1.5'; it must be a whole"},
           {R"({"shooter": {"ownObstacle": 4294967296}})", "own_obstacle is '4294967296'"},
           {R"({"selection": "best"})", "selection is 'best'; it must be one of earliest, "},
           {"{\n\"weapon\": {\"charge\": 1\n\"fireDelay\": 2}}",
            "stdin: line 3, at or after weapon.charge: unexpected string"},
           {R"({"weapon": {"charge": NaN}})", "line 1, at or after weapon.charge: invalid literal"},
           {R"({"weapon": {"charge": 1e999}})", "weapon.charge: number overflow"},
           {R"({"weapon": {})", "unexpected end of input"},
           {R"({"weapon": {} /* )", "stdin: line 1"},
           {"{} {}", "stdin: line 1: "},
           {"[]", "one JSON object"},
           {"5", "one JSON object"},
           {"null", "one JSON object"},
           {"time,x,y", "one JSON object"},
           {"// nothing", "one JSON object"},
           {"", "one JSON object"}}) {
    ExpectRefused("solve --request -", error, {.input = json});
  }
}

TEST(CliFiles, ReadsAHistoryAsPeopleSaveIt) {
  for (const char* table : {
           "-1.5,1,2,3\n0,4,5,6",
           "\xEF\xBB\xBFTime,X,Y,Z\r\n-1.5,1,2,3\r\n\r\n0,4,5,6\r\n,,,\r\n",
           "sep=;\r-1,5;1;2;3\r0;4;5;6\r",
           "z\tt\tx\ty\n3\t-1.5\t1\t2\n6\t0\t4\t5\n",
           "# logged\n  \u22121.5  1 2 3\n0 4 5 6\n",
           "\"-1,5\", \"1\", 2, 3\n0, 4, 5, 6",
           "Run 3,,,\n,,,\nPositions,,,\nT,x,y,z\n-1.5,1,2,3\n0,4,5,6",
           "note,time,x,y,z,hp\n\"a, b\",-1.5,1,2,3,9\n,0,4,5,6,",
       }) {
    EXPECT_EQ(Type("chance --history -", {.input = table}).request,
              "history { time: -1.5 position { x: 1 y: 2 z: 3 } } "
              "history { position { x: 4 y: 5 z: 6 } }")
        << table;
  }
  EXPECT_EQ(
      Type("chance --history - --observation 99,3,4 --history_now 100", {.input = "98,1,2"})
          .request,
      "history { time: -2 position { x: 1 y: 2 } } history { time: -1 position { x: 3 y: 4 } }");
}

TEST(CliFiles, AMistakeInAHistoryNamesItsLine) {
  for (const auto& [table, error] :
       Mistakes{{"-1,1,2\n\n0,1,two", "stdin: line 3 has 'two' for y; it must be a number"},
                {"-1,1,2,3\n0,1,2", "line 2 has '' for z"},
                {"-1,1,2\n0,1,2,3", "line 2 has 4 cells, and the first has 3"},
                {"-1,1,2\n#DIV/0!,1,2", "line 2 has '#DIV/0!' for time"},
                {"-1.5;1,234;2", "cannot have both , and ."},
                {"1,2", "line 1 is not TIME,X,Y[,Z]"},
                {"time,x,y,zz\n0,1,2,3", "line 1 is a header without the column 'z'"},
                {"A log\ntime,x,y\n0,1,two", "line 3 has 'two' for y"},
                {"when,y,x\n0,1,2", "line 1 is a header without the column 'time'"},
                {"-1,1,2\ntime,y,x\n0,1,2", "line 2 is a header that does not fit the rows"},
                {"time,x,X,y", "line 1 has the column 'x' twice"},
                {"time,x,y", "no line has an observation"}}) {
    ExpectRefused("chance --history -", error, {.input = table});
  }
  const std::string chance =
      "chance --local --gravity 0,0 --muzzle_speed 9 --target 9,0 --history -";
  ExpectRefused(chance, "(line 4 of stdin)", {.input = "t,x,y\n-1,0,0\n\n-2,0,0"});
  ExpectRefused(chance, "(line 1 of stdin; --history_now says", {.input = "5,0,0"});
}

}  // namespace
}  // namespace vorhalt::test
