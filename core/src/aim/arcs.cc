#include "aim/arcs.h"

#include <array>
#include <optional>
#include <utility>

#include "aim/kernels.h"
#include "aim/march.h"
#include "aim/shooting.h"

namespace vorhalt::internal {
namespace {

// With kMaxProbeWork, this bounds the work on one engagement. A plain shot takes about five.
constexpr int kMaxReadings = 600;
// The cost of a reading, in steps of a rule.
constexpr std::int64_t kReadingWork = 10;
// What a quick search costs, less a step rule's flights.
constexpr std::int64_t kQuickWork = 50;
// A crossing this soon after a known one, as a share of its time, is the same one met again.
constexpr double kSameCrossing = 1e-3;

bool IsOpen(const Arcs& arcs, Wanted wanted) {
  return arcs.rest == Arcs::Rest::kUnknown || (wanted == Wanted::kAll && arcs.count > 0);
}

// One engagement's complete march, which pauses whenever it needs a trial flight. It goes on from
// the first arc if `arcs` holds that already.
class Search {
 public:
  Search(const FlightModel& model, const Engagement& engagement, Wanted wanted, Arcs& arcs)
      : front_(model, engagement),
        march_(model.max_time, arcs.count > 0 ? arcs.arcs[0].flight_time : 0),
        speed_(engagement.speed),
        wanted_(wanted),
        arcs_(arcs),
        earlier_work_(arcs.work),
        known_until_(march_.inquiry().time * (1 + kSameCrossing)) {
    arcs.rest = Arcs::Rest::kNone;
    if (arcs.count > 0) front_.Suggest(arcs.arcs[0].direction);
  }

  // Returns the probe to fly before the next call, or null when the search is over.
  Probe* Resume() {
    if (flying_ && !Read()) return nullptr;
    do {
      Probe* probe = front_.Prepare(march_.inquiry().time, /*hasty=*/true);
      flying_ = probe != nullptr;
      if (flying_) return probe;
    } while (Read());
    return nullptr;
  }

 private:
  // Says whether the search goes on.
  bool Read() {
    const Reading reading = front_.Read(march_.inquiry());
    if (march_.Take(reading) && reading.time > std::exchange(known_until_, 0)) {
      arcs_.Add({reading.time, reading.direction, speed_});
    }
    if (wanted_ == Wanted::kFirst && arcs_.count > 0) {
      arcs_.rest = Arcs::Rest::kUnwanted;
    } else if (!march_.done() && (++readings_ == kMaxReadings || front_.exhausted())) {
      arcs_.rest = Arcs::Rest::kUnknown;
    }
    arcs_.work = earlier_work_ + front_.work() + kReadingWork * readings_;
    return !march_.done() && arcs_.rest == Arcs::Rest::kNone;
  }

  Front front_;
  March march_;
  double speed_;
  Wanted wanted_;
  Arcs& arcs_;
  std::int64_t earlier_work_;
  double known_until_;
  int readings_ = 0;
  bool flying_ = false;
};

// Finishes what FindFirstArcs has left open.
template <int kShots>
void MarchOn(const FlightModel& model, std::span<const Engagement> engagements, Wanted wanted,
             std::span<Arcs> arcs) {
  std::array<std::optional<Search>, kShots> searches;
  std::array<Search*, kShots> busy = {};
  std::array<Probe*, kShots> probes = {};
  std::size_t count = 0;
  for (std::size_t i = 0; i < engagements.size(); ++i) {
    if (!IsOpen(arcs[i], wanted)) continue;
    busy[count++] = &searches[i].emplace(model, engagements[i], wanted, arcs[i]);
  }
  while (count > 0) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
      probes[kept] = busy[i]->Resume();
      if (probes[kept] != nullptr) busy[kept++] = busy[i];
    }
    count = kept;
    if (count > 0) FlyProbes(model, std::span(probes).first(count));
  }
}

}  // namespace

void FindArcs(const FlightModel& model, std::span<const Engagement> engagements, Wanted wanted,
              std::span<Arcs> arcs) {
  if (model.vacuum() && wanted == Wanted::kAll) return FindAllVacuumArcs(model, engagements, arcs);
  FindFirstArcs(model, engagements, arcs);
  if (model.vacuum()) return;

  const double work_a_second = model.rule && model.drag > 0 ? 1 / model.rule->step : 0;
  bool open = false;
  for (Arcs& each : arcs) {
    const double flown = each.count > 0 ? each.arcs[0].flight_time : 0;
    each.work = kQuickWork + static_cast<std::int64_t>(flown * work_a_second);
    open = open || IsOpen(each, wanted);
  }
  if (!open) return;
  if (engagements.size() == 1) {
    MarchOn<1>(model, engagements, wanted, arcs);
  } else {
    MarchOn<kBlockSize>(model, engagements, wanted, arcs);
  }
}

}  // namespace vorhalt::internal
