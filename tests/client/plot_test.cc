// Reads plots as a person does: each figure against the numbers on the axes.
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "tests/client/typing.h"
#include "vorhalt/v1/world.pb.h"

namespace vorhalt::test {
namespace {

using testing::DoubleNear;
using testing::FieldsAre;

// Each piece of `text` that follows `start`, up to `end`.
std::vector<std::string> Pieces(const std::string& text, const std::string& start,
                                const std::string& end) {
  std::vector<std::string> pieces = absl::StrSplit(text, start);
  pieces.erase(pieces.begin());
  for (std::string& piece : pieces) piece = piece.substr(0, piece.find(end));
  return pieces;
}

struct Spot {
  double x = 0;
  double y = 0;
};

// A pixel of these plots is about 0.1 long, and figures are rounded to a tenth of one.
testing::Matcher<Spot> At(double x, double y, double slack = 0.05) {
  return FieldsAre(DoubleNear(x, slack), DoubleNear(y, slack));
}

class Reading {
 public:
  Reading(const std::string& svg, const std::string& view)
      : text_(Pieces(svg, "<g id=\"" + view + "\"", "<g id=").at(0)) {
    for (const std::string& tick : Pieces(text_, "class=\"grid\" d=\"M", "</text>")) {
      Spot line;
      char direction = 0;
      std::istringstream(tick) >> line.x >> line.y >> direction;
      const double value = std::stod(tick.substr(tick.rfind('>') + 1));
      direction == 'v' ? x_ticks_.push_back({line.x, value}) : y_ticks_.push_back({line.y, value});
    }
    EXPECT_GE(x_ticks_.size(), 2);
    EXPECT_GE(y_ticks_.size(), 2);
  }

  std::string AxisNames() const {
    std::string names;
    for (const std::string& text : Pieces(text_, "\"heading middle\"", "<")) {
      names += text.substr(text.find('>') + 1) + ";";
    }
    return names;
  }

  // The corners of the first line or polygon of this class.
  std::vector<Spot> Figure(const std::string& look) const {
    std::istringstream points(Pieces(text_, "class=\"" + look + "\" points=\"", "\"").at(0));
    std::vector<Spot> spots;
    char comma = 0;
    for (Spot pixel; points >> pixel.x >> comma >> pixel.y;) {
      spots.push_back({Value(x_ticks_, pixel.x), Value(y_ticks_, pixel.y)});
    }
    return spots;
  }

  // The centre of each diamond that marks a bounce.
  std::vector<Spot> Bounces() const {
    std::vector<Spot> spots;
    for (const std::string& piece : Pieces(text_, "class=\"bounce\" d=\"M", "m")) {
      Spot pixel;
      std::istringstream(piece) >> pixel.x >> pixel.y;
      spots.push_back({Value(x_ticks_, pixel.x), Value(y_ticks_, pixel.y)});
    }
    return spots;
  }

  // The centre of the first ellipse of this class, and its end on the right.
  std::vector<Spot> Ellipse(const std::string& look) const {
    const std::string element = Pieces(text_, "<ellipse class=\"" + look + "\"", ">").at(0);
    const auto figure = [&](const std::string& name) {
      return std::stod(Pieces(element, name + "=\"", "\"").at(0));
    };
    const double y = Value(y_ticks_, figure("cy"));
    return {{Value(x_ticks_, figure("cx")), y}, {Value(x_ticks_, figure("cx") + figure("rx")), y}};
  }

 private:
  // A tick is its pixel and its number.
  static double Value(const std::vector<Spot>& ticks, double pixel) {
    const Spot first = ticks.at(0);
    const Spot last = ticks.back();
    return first.y + (last.y - first.y) * (pixel - first.x) / (last.x - first.x);
  }

  std::string text_;
  std::vector<Spot> x_ticks_;
  std::vector<Spot> y_ticks_;
};

std::string Plot(const std::string& line, int exit_code = 0, const std::string& json = "{}") {
  const std::string path = absl::StrCat(testing::TempDir(), "/plot-", getpid(), ".svg");
  const Transcript run = Type(line + " --local --request - --plot " + path, {.input = json});
  EXPECT_EQ(run.exit_code, exit_code) << line << "\n" << run.errors;
  std::ostringstream svg;
  svg << std::ifstream(path).rdbuf();
  std::remove(path.c_str());
  return svg.str();
}

Spot Highest(const std::vector<Spot>& spots) { return std::ranges::max(spots, {}, &Spot::y); }

// A throw at 15,20,0 comes down after 4 s, 60 away, and one at 20,15,0 after 3 s.
TEST(CliPlot, ShowsTheArcsTheWallAndTheTargetsPath) {
  const std::string svg = Plot(
      "solve --gravity 0,-10,0 --muzzle_speed 25 --target 60,0,-8 --target_velocity 0,0,2 "
      "--box 30,6,0,2,6,5 --sphere 20,5,-12,2");
  const Reading side(svg, "side");
  EXPECT_EQ(side.AxisNames(), "x;y;");
  for (const Spot& spot : side.Figure("shot")) {
    EXPECT_NEAR(spot.y, spot.x * (60 - spot.x) / 45, 0.05);
  }
  EXPECT_THAT(side.Figure("shot").back(), At(60, 0));
  EXPECT_NEAR(side.Figure("ruled-out").back().x, 28, 0.05);
  EXPECT_THAT(side.Figure("cover"),
              testing::UnorderedElementsAre(At(28, 0), At(32, 0), At(32, 12), At(28, 12)));
  EXPECT_THAT(Highest(side.Figure("aside")), At(20, 7));

  const Reading top(svg, "top");
  EXPECT_EQ(top.AxisNames(), "x;z;");
  EXPECT_THAT(top.Figure("target-path").front(), At(60, -8));
  EXPECT_THAT(top.Figure("target-path").back(), At(60, 0));
  EXPECT_THAT(top.Figure("cover"),
              testing::UnorderedElementsAre(At(28, -5), At(32, -5), At(32, 5), At(28, 5)));
}

// The quaternion turns x into (0.8, 0.6, 0) and y into (-0.6, 0.8, 0).
TEST(CliPlot, TurnsABox) {
  const Reading side(Plot("lob --gravity 0,-10,0 --target 60,0,0 --flight_time 4 "
                          "--box 30,8,0,10,5,1,0,0,0.316227766,0.948683298"),
                     "side");
  EXPECT_THAT(side.Figure("cover"),
              testing::UnorderedElementsAre(At(35, 18), At(41, 10), At(25, -2), At(19, 6)));
}

TEST(CliPlot, FollowsTheWorldsAxes) {
  const Reading z_up(Plot("lob --gravity 0,0,-10 --target 0,-60,0 --flight_time 4"), "side");
  EXPECT_EQ(z_up.AxisNames(), "y;z;");
  EXPECT_THAT(Highest(z_up.Figure("shot")), At(-30, 20));

  const Reading y_down(Plot("lob --planar --gravity 0,10 --target 60,0 --flight_time 4"), "side");
  EXPECT_THAT(y_down.Figure("shot"), testing::Contains(At(30, -20)));

  const Reading tilted(Plot("lob --gravity -6,-8,0 --target 0,0,60 --flight_time 4"), "side");
  EXPECT_EQ(tilted.AxisNames(), "z;along 0.6,0.8,0;");
  EXPECT_THAT(Highest(tilted.Figure("shot")), At(30, 20));
}

TEST(CliPlot, StretchesAFlatShotAndSaysSo) {
  const std::string svg = Plot("lob --gravity 0,-10,0 --target 800,0,0 --flight_time 1");
  EXPECT_THAT(svg, testing::HasSubstr("Side view, stretched 50 times"));
  EXPECT_NEAR(Highest(Reading(svg, "side").Figure("shot")).y, 1.25, 0.01);
}

// Only the corner (1, 1) is raised, so the middle is half as high on one diagonal and 0 on the
// other.
TEST(CliPlot, CutsTheTerrainAlongTheLineOfFire) {
  for (const bool flip : {false, true}) {
    const std::string svg =
        Plot("lob --gravity 0,-10,0 --shooter 0,9,0 --target 60,9,0 --flight_time 4", 0,
             absl::StrCat(R"({"world": {"obstacles": [{"heightField": {
               "origin": {"x": 10, "y": 2, "z": -5}, "columnStep": {"x": 40}, "rowStep": {"z": 10},
               "columns": 2, "heights": [0, 0, 0, 8], "flipDiagonals": )",
                          flip ? "true" : "false", "}}]}}"));
    const std::vector<Spot> surface = Reading(svg, "side").Figure("terrain");
    EXPECT_THAT(surface, testing::Contains(At(30, flip ? 2 : 6, 0.1)));
    EXPECT_THAT(surface, testing::Contains(At(50, 6, 0.1)));
  }
}

TEST(CliPlot, ShowsNearMissesFlightsHistoriesAndRoutes) {
  const std::string world = " --gravity 0,-10,0 --muzzle_speed 25 ";
  const Reading miss(Plot("solve" + world + "--target 80,0,0 --ground_height 0", 1), "side");
  EXPECT_NEAR(miss.Figure("near-miss").back().x, 62.5, 0.5);

  const Reading flight(Plot("simulate" + world + "--direction 3,4,0 --ground_height 0"), "side");
  EXPECT_THAT(Highest(flight.Figure("shot")), At(30, 20));

  const Reading top(Plot("chance" + world +
                         "--target 40,0,0 --target_radius 1 --observation -1,45,0,3 "
                         "--path 40,0,9 --waypoint 30,0,9 --path_speed 3"),
                    "top");
  EXPECT_THAT(top.Figure("history"), testing::ElementsAre(At(45, 3)));
  EXPECT_THAT(top.Figure("route"), testing::ElementsAre(At(40, 0), At(40, 9), At(30, 9)));
}

TEST(CliPlot, DrawsScenesWithoutSizeOrFarAway) {
  for (const char* scene : {
           "solve --gravity 0,0 --muzzle_speed 1 --target 0,0",
           "solve --gravity 0,-10 --muzzle_speed 30 --target 0,20",
           "solve --gravity 0,0 --muzzle_speed 1e-6 --target 1e-9,0",
           "solve --gravity 0,-10 --muzzle_speed 9 --shooter 9e11,9e11 --target 900000000001,9e11",
           "solve --gravity 0,-10 --muzzle_speed 9 --target 5,0 --box 0,-1e12,0,1e12,9e11,1e12",
           "solve --gravity 0,0 --up 0,0,1 --planar --muzzle_speed 9 --target 5,5",
           "solve --gravity 0,0 --muzzle_speed 9 --target 5,5 --target_radius 1e12",
           "simulate --gravity 0,0 --launch_velocity 0,0",
           "simulate --gravity 0,-1e9 --launch_velocity 1e9,1e9 --max_flight_time 86400",
       }) {
    const std::string svg = Plot(scene);
    EXPECT_FALSE(absl::StrContains(svg, "nan") || absl::StrContains(svg, "inf")) << scene;
    EXPECT_FALSE(Reading(svg, "side").Figure("shot").empty()) << scene;
  }
}

TEST(CliPlot, AFileThatCannotBeWrittenIsAnError) {
  const std::string lob = "lob --local --gravity 0,-10 --target 9,0 --least_speed --plot ";
  ExpectRefused(lob + "shot.png", "--plot is 'shot.png'; it must be FILE.svg");
  ExpectRefused(lob + "no/such/folder.svg", "cannot write 'no/such/folder.svg': No such");
}

TEST(CliPlot, ShowsAPathWithItsCornerAndJump) {
  const Reading side(
      Plot("solve --gravity 0,0,0 --muzzle_speed 10 --target 30,0,0 "
           "--target_path_point 1.01,36,9,0 --target_path_point 3.01,50,9,0,0,-10,0"),
      "side");
  const std::vector<Spot> way = side.Figure("target-path");
  EXPECT_THAT(way, testing::Contains(At(36, 9, 0.02)));
  EXPECT_THAT(Highest(way), At(43, 14, 0.3));
  EXPECT_THAT(way.back(), At(50, 9));
}

// A speed of 10 at one radian a second makes a circle of radius 10.
TEST(CliPlot, ShowsATurn) {
  const Reading side(Plot("solve --gravity 0,0,0 --muzzle_speed 10 --target 50,0,0 "
                          "--target_velocity 10,0,0 --target_turn_degrees_per_second 0,0,57.29578"),
                     "side");
  const std::vector<Spot> way = side.Figure("target-path");
  for (const Spot& spot : way) EXPECT_NEAR(std::hypot(spot.x - 50, spot.y - 10), 10, 0.05);
  EXPECT_NEAR(Highest(way).y, 20, 0.05);
}

TEST(CliPlot, ShowsABodyThatLandsAndAShotFromItsMuzzle) {
  const Reading side(Plot("solve --gravity 0,-10,0 --ground_height 0 --muzzle_speed 30 "
                          "--target 50,6,0 --target_velocity 2,0,0 --standing_height 1 "
                          "--hull_orientation 0,1,0,0 --mount_offset 4,3,0"),
                     "side");
  const std::vector<Spot> way = side.Figure("target-path");
  for (const Spot& spot : way) {
    EXPECT_NEAR(spot.y, std::max(1.0, 6 - 1.25 * (spot.x - 50) * (spot.x - 50)), 0.1);
  }
  EXPECT_THAT(side.Figure("shot").front(), At(-4, 3));
  EXPECT_THAT(side.Figure("shot").back(), At(way.back().x, 1));
}

// It pushes along its aim, which is not the velocity that it inherits: x = 10 t and y = 5 t^2.
TEST(CliPlot, ARocketFliesAsItWasAimed) {
  const std::string rocket = " --gravity 0,0,0 --shooter_velocity 10,0,0 --motor_acceleration 10 ";
  for (const std::string& line : {"simulate" + rocket + "--direction 0,1,0 --max_flight_time 2",
                                  "solve" + rocket + "--target 0,20,0 --target_velocity 10,0,0"}) {
    const std::vector<Spot> arc = Reading(Plot(line), "side").Figure("shot");
    for (const Spot& spot : arc) EXPECT_NEAR(spot.y, spot.x * spot.x / 20, 0.05) << line;
    EXPECT_THAT(arc.back(), At(20, 20)) << line;
  }
}

// The shooter's motion turns the launch velocity far from the aim, which fixes the spin's axis.
TEST(CliPlot, ASpinningBallEndsAtItsTarget) {
  const std::string svg = Plot(
      "solve --gravity 0,-10,0 --shooter_velocity 0,0,15 --muzzle_speed 30 --backspin 0.3 "
      "--target 40,0,0 --max_flight_time 5");
  for (const char* view : {"side", "top"}) {
    EXPECT_THAT(Reading(svg, view).Figure("shot").back(), At(40, 0)) << view;
  }
}

// It lands after 1 s at a speed of 10, is back down 1 s later, and then meets the wall.
TEST(CliPlot, ShowsEachBounceAndTheBurst) {
  const Reading side(Plot("simulate --gravity 0,-10,0 --ground_height -5 --launch_velocity 8,0,0 "
                          "--box 18,0,0,1,5,5 --restitution 0.5 --fuse_time 2.25 --blast_radius 2"),
                     "side");
  EXPECT_THAT(side.Bounces(), testing::ElementsAre(At(8, -5), At(16, -5), At(17, -4.766)));
  const std::vector<Spot> arc = side.Figure("shot");
  for (const Spot& corner : {Spot{8, -5}, {12, -3.75}, {16, -5}}) {
    EXPECT_THAT(arc, testing::Contains(At(corner.x, corner.y)));
  }
  EXPECT_THAT(arc.back(), At(16.5, -4.6875));
  EXPECT_THAT(side.Ellipse("burst"), testing::ElementsAre(At(16.5, -4.6875), At(18.5, -4.6875)));
}

// The target stands behind the shooter, who may throw only forwards. The wall is a level's mesh.
TEST(CliPlot, AThrowBouncesOffTheLevelOrIsShownAsTheClosest) {
  v1::Level wall;
  ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString(
      "meshes { vertices: [5, -9, -90, 5, -9, 90, 5, 90, 0] triangles: [0, 1, 2] }", &wall));
  const std::string json = absl::StrCat(R"({"world": {"level": {"data": ")",
                                        absl::Base64Escape(wall.SerializeAsString()), "\"}}}");
  const std::string line =
      "bounce --gravity 0,-10,0 --ground_height -1 --muzzle_speed 12 --min_yaw_degrees 60 "
      "--max_yaw_degrees 120 --restitution 0.8 --fuse_time 2 --blast_radius 1 --target ";
  const Reading hit(Plot(line + "-5,0,0", 0, json), "side");
  const std::vector<Spot> arc = hit.Figure("shot");
  EXPECT_NEAR(std::ranges::max(arc, {}, &Spot::x).x, 5, 0.05);
  EXPECT_THAT(arc.back(), At(-5, 0, 1.05));
  EXPECT_THAT(hit.Ellipse("burst")[0], At(arc.back().x, arc.back().y));

  const Reading miss(Plot(line + "8,0,0", 1, json), "side");
  EXPECT_LT(std::ranges::max(miss.Figure("near-miss"), {}, &Spot::x).x, 5.05);
}

}  // namespace
}  // namespace vorhalt::test
