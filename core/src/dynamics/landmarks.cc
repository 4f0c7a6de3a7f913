#include "dynamics/landmarks.h"

#include <algorithm>
#include <array>

namespace vorhalt::internal {
namespace {

// Once in so many pieces, ClosestPoint checks whether the rest of the flight could still come
// closer.
constexpr int kPiecesPerLookAhead = 16;

bool TimeToLookAhead(const Flight& flight) {
  return flight.model().rough ||
         (flight.pieces() % kPiecesPerLookAhead == kPiecesPerLookAhead - 1 &&
          !flight.is_redirected());
}

Point DistanceAtStart(const Flight& flight, const TargetTrack& target) {
  const Piece& piece = flight.piece();
  const Vec3 there = piece.start == 0 ? target.start.position : target.PositionAt(piece.start);
  return {piece.start, Length(piece.motion.position - there)};
}

// The derivative of the squared distance is 2 position . velocity, a cubic in time. Between the
// turning points of that cubic, each rise through zero is a local minimum of the distance.
void KeepClosest(const Motion& apart, double start, double duration, Point& best) {
  const auto receding = [&](double t) { return Dot(apart.PositionAt(t), apart.VelocityAt(t)); };
  const auto offer = [&](double t) {
    const double distance = Length(apart.PositionAt(t));
    if (distance < best.y) best = {start + t, distance};
  };
  const Vec3& a = apart.acceleration;
  const Parabola change = {Dot(apart.velocity, apart.velocity) + Dot(apart.position, a),
                           3 * Dot(apart.velocity, a), 1.5 * Dot(a, a)};
  Point from = {0, receding(0)};
  // On most pieces the two are plainly still closing at the end.
  const double most_change =
      std::abs(change.value) + (std::abs(change.slope) + change.bend * duration) * duration;
  if (from.y + 2 * most_change * duration < 0) return offer(duration);
  const std::array<double, 2> turns = change.Zeros();
  for (const double turn : {std::min(turns[0], turns[1]), std::max(turns[0], turns[1]), duration}) {
    if (turn <= from.x || turn > duration) continue;
    const Point to = {turn, receding(turn)};
    if (from.y < 0 && to.y >= 0) offer(FindZero(receding, from, to, 1e-16 * turn).x);
    from = to;
  }
  offer(duration);
}

// ClosestPoint for a target with a curve. Within each piece of the flight it takes the target's
// pieces in turn, and skips those for which the two are too far apart.
Point ClosestToCurve(Flight& flight, const TargetTrack& target, double until) {
  // The error of a piece of a turn, as a share of the distance at the launch.
  const double precision = flight.model().rough ? 1e-4 : 1e-8;
  Point best = DistanceAtStart(flight, target);
  const double error = precision * best.y + kTiny;
  const double top_speed = target.curve->TopSpeedUntil(target.launch_time + until);
  double time = best.x;
  do {
    const Piece& piece = flight.piece();
    for (const double end = std::min(until, piece.end()); time < end && flight.CountTest();) {
      const Motion shot = piece.motion.From(time - piece.start);
      const Piece now = target.PieceFrom(time, error);
      const Motion apart = shot.RelativeTo(now.motion);
      const double spare = Length(apart.position) - best.y;
      const Parabola advance = flight.MostAdvance(Unit(-apart.position), shot.velocity);
      const double skip =
          spare > 0 && !flight.is_redirected()
              ? Parabola{spare, -top_speed - advance.slope, -advance.bend}.FirstFall()
              : 0;
      const double next = std::min(end, now.end());
      if (time + skip > until) return best;
      if (time + skip < next) KeepClosest(apart, time, next - time, best);
      time = std::max(next, time + skip);
    }
  } while (flight.Advance(until));
  return best;
}

}  // namespace

Point HighestPoint(Flight& flight, const Vec3& up, double until) {
  Point best = {flight.piece().start, Dot(flight.piece().motion.position, up)};
  do {
    const Piece& piece = flight.piece();
    const Parabola height = piece.motion.Along(up);
    const double duration = std::clamp(until - piece.start, 0.0, piece.duration);
    const double t =
        height.bend < 0 ? std::clamp(-height.slope / (2 * height.bend), 0.0, duration) : duration;
    if (height.At(t) > best.y) best = {piece.start + t, height.At(t)};
  } while (flight.Advance(until));
  return best;
}

double TimeOfFall(Flight& flight, const Vec3& up, double height, const Span& span) {
  do {
    const Piece& piece = flight.piece();
    const double start = std::max(piece.start, span.from);
    const double left = piece.end() - start;
    const Parabola above = piece.motion.Along(up).Minus(height).From(start - piece.start);
    if (left < 0 || (left < kInfinity && above.IsPositiveUntil(left))) continue;
    const double time = above.value < 0 ? 0 : above.FirstFall();
    if (time <= left) return std::min(start + time, span.to);
  } while (flight.Advance(span.to));
  return span.to;
}

Point ClosestPoint(Flight& flight, const TargetTrack& target, double until) {
  if (target.curve != nullptr) return ClosestToCurve(flight, target, until);
  Point best = DistanceAtStart(flight, target);
  do {
    const Piece& piece = flight.piece();
    const Motion now = target.From(piece.start);
    const Motion apart = piece.motion.RelativeTo(now);
    const double duration = std::clamp(until - piece.start, 0.0, piece.duration);
    const double spare = Length(apart.position) - best.y;
    if (spare < apart.MostTravel(duration)) {
      KeepClosest(apart, piece.start, duration, best);
    } else if (TimeToLookAhead(flight)) {
      const Vec3 toward = Unit(-apart.position);
      const Parabola advance = flight.MostAdvance(toward, piece.motion.velocity);
      const Parabola target_advance = now.Along(toward);
      const Parabola lead = {spare, target_advance.slope - advance.slope,
                             target_advance.bend - advance.bend};
      if (piece.start + lead.FirstFall() > until) break;
    }
  } while (flight.Advance(until));
  return best;
}

}  // namespace vorhalt::internal
