#include "chance/flight_fan.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "collide/sweep.h"

namespace vorhalt::internal {
namespace {

constexpr double kDiagonal = std::numbers::sqrt2 / 2;

// At the first `count` multiples of `interval`.
std::vector<Vec3> PositionsOf(Flight flight, int count, double interval, Budget& budget) {
  std::vector<Vec3> positions(count);
  for (int i = 0; i < count; ++i) {
    const double time = i * interval;
    while (!budget.spent() && flight.Advance(time)) budget.Spend(flight.piece_work());
    positions[i] = flight.piece().motion.PositionAt(time - flight.piece().start);
  }
  return positions;
}

// The parabola through the start, the middle and the end of a piece.
Motion Through(const Vec3& start, const Vec3& middle, const Vec3& end, double duration) {
  const Vec3 acceleration = (start + end - middle * 2) * (4 / Square(duration));
  return {start, (end - start) / duration - acceleration * (duration / 2), acceleration};
}

}  // namespace

FlightFan::FlightFan(const Vec3& direction, double degrees, double horizon)
    : axes_(AxesAbout(direction)),
      rim_(SinCosDegrees(degrees).sin),
      piece_time_(horizon / kPieces),
      factors_(kPieces) {}

Vec3 FlightFan::DirectionAt(double u, double v) const {
  return axes_.Times({u * rim_, v * rim_, std::sqrt(1 - Square(rim_) * (u * u + v * v))});
}

std::optional<FlightFan> FlightFan::Create(const Shot& shot, const Launch& launch, double degrees,
                                           double horizon, double tolerance, Budget& budget) {
  FlightFan fan(launch.direction, degrees, horizon);
  const auto fly = [&](double u, double v, int per_piece) {
    return PositionsOf(FlightOf(shot, {fan.DirectionAt(u, v), launch.speed, launch.time}, budget),
                       per_piece * kPieces + 1, fan.piece_time_ / per_piece, budget);
  };
  // Each list of positions is turned into the factors on one term.
  std::array lists = {fly(0, 0, 2),  fly(1, 0, 2),  fly(0, 1, 2),
                      fly(-1, 0, 2), fly(0, -1, 2), fly(kDiagonal, kDiagonal, 2)};
  auto& [constant, u, v, uu, vv, uv] = lists;
  for (std::size_t i = 0; i < constant.size(); ++i) {
    uu[i] = (u[i] + uu[i]) / 2 - constant[i];
    vv[i] = (v[i] + vv[i]) / 2 - constant[i];
    u[i] = u[i] - constant[i] - uu[i];
    v[i] = v[i] - constant[i] - vv[i];
    uv[i] = (uv[i] - constant[i] - (u[i] + v[i]) * kDiagonal) * 2 - uu[i] - vv[i];
  }
  for (int piece = 0; piece < kPieces; ++piece) {
    for (std::size_t term = 0; term < lists.size(); ++term) {
      const Vec3* points = &lists[term][2 * piece];
      fan.factors_[piece][term] = Through(points[0], points[1], points[2], fan.piece_time_);
    }
  }

  // The cubic terms that it lacks are largest there, and between the times that it was fitted at.
  for (const double side : {kDiagonal, -kDiagonal}) {
    const std::vector<Vec3> positions = fly(side, -kDiagonal, 4);
    const Terms terms = {1, side, -kDiagonal, 0.5, 0.5, -side * kDiagonal};
    for (std::size_t i = 1; i < positions.size(); i += 2) {
      const double time = static_cast<double>(i) * fan.piece_time_ / 4;
      const Piece piece = fan.PieceAt(terms, time);
      const Vec3 error = piece.motion.PositionAt(time - piece.start) - positions[i];
      if (!(Dot(error, error) <= Square(tolerance))) return std::nullopt;
    }
  }
  return fan;
}

std::optional<FlightFan::Terms> FlightFan::TermsOf(const Vec3& direction) const {
  const auto [u, v, ahead] = axes_.TransposedTimes(direction) / rim_;
  if (ahead <= 0 || u * u + v * v > 1) return std::nullopt;
  return Terms{1, u, v, u * u, v * v, u * v};
}

Piece FlightFan::PieceAt(const Terms& terms, double time) const {
  int index = static_cast<int>(std::min(time / piece_time_, kPieces - 1.0));
  if (index < kPieces - 1 && index * piece_time_ + piece_time_ <= time) ++index;
  const std::array<Motion, 6>& factors = factors_[index];
  Motion sum = factors[0];
  for (std::size_t term = 1; term < terms.size(); ++term) {
    sum.position = sum.position + factors[term].position * terms[term];
    sum.velocity = sum.velocity + factors[term].velocity * terms[term];
    sum.acceleration = sum.acceleration + factors[term].acceleration * terms[term];
  }
  return {index * piece_time_, index < kPieces - 1 ? piece_time_ : kInfinity, sum};
}

// No term is larger than 1.
Span FlightFan::SpeedsAlong(const Vec3& axis) const {
  Span speeds = {kInfinity, -kInfinity};
  for (const std::array<Motion, 6>& factors : factors_) {
    for (const double time : {0.0, piece_time_}) {
      const double middle = Dot(factors[0].VelocityAt(time), axis);
      double play = 0;
      for (std::size_t term = 1; term < factors.size(); ++term)
        play += std::abs(Dot(factors[term].VelocityAt(time), axis));
      speeds = {std::min(speeds.from, middle - play), std::max(speeds.to, middle + play)};
    }
  }
  return speeds;
}

}  // namespace vorhalt::internal
