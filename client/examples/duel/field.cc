#include "client/examples/duel/field.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace vorhalt::duel {
namespace {

// The picture, and the metres that a character covers.
constexpr int kColumns = 78;
constexpr int kRows = 17;
constexpr double kCellWidth = 5;
constexpr double kCellHeight = 10;

constexpr int kHill = 2;
// From the top. Each line is as wide as the castle's box, and all together as high.
constexpr std::array<const char*, 2> kCastlePicture = {"|^^^|", "|_n_|"};

double Middle(int column) { return (column + 0.5) * kCellWidth; }

int Column(double x) { return static_cast<int>(std::floor(x / kCellWidth)); }
int Row(double y) { return static_cast<int>(std::max(y, 0.0) / kCellHeight); }

}  // namespace

World MakeField(examples::Dice& dice) {
  World field = {.gravity = Vec3{0, -9.81, 0}, .ground_height = 0, .planar = true};
  for (const int column : {dice.Integer(4, 10), kColumns - 1 - dice.Integer(4, 10)}) {
    field.obstacles.push_back({Box{.center = {Middle(column), kCellHeight, 0},
                                   .half_extents = {2.5 * kCellWidth, kCellHeight, 1}}});
  }
  const double summit = dice.Uniform(170, 220);
  const double height = dice.Uniform(55, 85);
  HeightField hill = {
      .origin = {Middle(0), 0, 0}, .column_step = {kCellWidth, 0, 0}, .columns = kColumns};
  for (int column = 0; column < kColumns; ++column) {
    const double offset = (Middle(column) - summit) / 100;
    const double bump = std::max(1 - offset * offset, 0.0);
    hill.heights.push_back(height * bump * bump);
  }
  field.obstacles.push_back({hill});
  return field;
}

const Box& Castle(const World& field, int side) {
  return std::get<Box>(field.obstacles[side].shape);
}

Vec3 Cannon(const World& field, int side) {
  const Box& castle = Castle(field, side);
  return {castle.center.x, castle.center.y + castle.half_extents.y + 2, 0};
}

std::string Draw(const World& field, const std::array<Trajectory, 2>& flights) {
  // From the ground up.
  std::vector<std::string> rows(kRows, std::string(kColumns, ' '));
  const auto put = [&](int column, int row, char mark) {
    if (column >= 0 && column < kColumns && row < kRows) rows[row][column] = mark;
  };
  const std::vector<double>& heights = std::get<HeightField>(field.obstacles[kHill].shape).heights;
  for (int column = 0; column < kColumns; ++column) {
    const int top = Row(heights[column]);
    for (int row = 0; row < top; ++row) put(column, row, '#');
    put(column, top, "_.:"[static_cast<int>(3 * (heights[column] / kCellHeight - top))]);
  }
  for (const int side : {kComputer, kPlayer}) {
    for (const FlightState& state : flights[side].samples) {
      put(Column(state.position.x), Row(state.position.y), side == kPlayer ? 'o' : '*');
    }
  }
  for (const int side : {kPlayer, kComputer}) {
    const int column = Column(Cannon(field, side).x);
    rows[1].replace(column - 2, 5, kCastlePicture[0]);
    rows[0].replace(column - 2, 5, kCastlePicture[1]);
    put(column, 2, side == kPlayer ? '/' : '\\');
  }
  for (const Trajectory& flight : flights) {
    if (flight.impact) put(Column(flight.impact->point.x), Row(flight.impact->point.y), 'X');
  }

  std::string picture;
  std::ranges::reverse(rows);
  for (std::string& row : rows) {
    row.erase(row.find_last_not_of(' ') + 1);
    if (!picture.empty() || !row.empty()) picture += row + "\n";
  }
  return picture;
}

}  // namespace vorhalt::duel
