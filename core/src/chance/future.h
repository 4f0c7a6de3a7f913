// What a target may do. Times count from the request, and positions from the target's there.
#ifndef VORHALT_CHANCE_FUTURE_H_
#define VORHALT_CHANCE_FUTURE_H_

#include <memory>
#include <vector>

#include "base/budget.h"
#include "chance/random.h"
#include "dynamics/flight.h"
#include "math/matrix.h"

namespace vorhalt::internal {

// The most pieces that are kept of one future or one flight, which bounds the memory.
inline constexpr std::size_t kMaxKeptPieces = 1 << 14;

// A chain of parabolas from time 0 on.
struct Track {
  double end() const { return pieces.empty() ? 0 : pieces.back().end(); }

  void Append(double duration, const Motion& motion);

  // The rest of the piece that holds `time`. The last piece stands for all later times.
  Piece From(double time) const;

  std::vector<Piece> pieces = {};
  double top_speed = 0;
  // It repeats when it ends.
  bool loops = false;
};

class Forecast;

// One sample. Its position at the time t is  turn * track(t + shift) + drift(t).
struct Future {
  // The rest of the parabola that holds `time`.
  Piece From(double time, Budget& budget);

  // No less than the speed of the track, which leaves out the drift.
  double top_speed() const { return track != nullptr ? track->top_speed : own.top_speed; }

  Motion drift = {};
  // Null: `own`, or no track at all where there is no grower either.
  const Track* track = nullptr;
  double shift = 0;
  // It lengthens nothing.
  Matrix turn = {};

  // A track that is drawn only as far as it is asked for, and what its grower needs for that.
  const Forecast* grower = nullptr;
  Track own = {};
  Random random = {};
  double degrees_per_second = 0;
};

// What decides a future, beside its random numbers.
struct Lot {
  // In [0, 1): which of a forecast's alternatives it is.
  double pick = 0;
  // It helps to choose the aim, and counts toward no chance that is reported.
  bool for_search = false;
};

// A distribution of futures.
class Forecast {
 public:
  virtual ~Forecast() = default;

  // `future` is new or was last drawn from this forecast, which must outlive it.
  void Draw(const Lot& lot, Random random, Future& future) const {
    future.random = random;
    future.own.pieces.clear();
    Start(lot, future);
  }

  // Adds a piece to the future's own track.
  virtual void Grow(Future& /*future*/, Budget& /*work*/) const {}

 private:
  virtual void Start(const Lot& lot, Future& future) const = 0;
};

using ForecastPtr = std::unique_ptr<const Forecast>;

}  // namespace vorhalt::internal

#endif  // VORHALT_CHANCE_FUTURE_H_
