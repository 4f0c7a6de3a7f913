#include "aim/arcs.h"

#include <array>
#include <optional>

#include "aim/kernels.h"
#include "aim/march.h"
#include "aim/shooting.h"

namespace vorhalt::internal {
namespace {

// With kMaxProbeWork, this bounds the work on one engagement. A plain shot takes about five.
constexpr int kMaxReadings = 600;
// The cost of a reading, in steps of a rule.
constexpr std::int64_t kReadingWork = 10;

// One engagement's march, which pauses whenever it needs a trial flight.
class Search {
 public:
  Search(const FlightModel& model, const Engagement& engagement, Wanted wanted, Arcs& arcs)
      : front_(model, engagement),
        march_(model.max_time),
        speed_(engagement.speed),
        wanted_(wanted),
        arcs_(arcs) {}

  // Returns the probe to fly before the next call, or null when the search is over.
  Probe* Resume() {
    do {
      const Reading reading = front_.Read(march_.inquiry());
      if (march_.Take(reading)) arcs_.Add({reading.time, reading.direction, speed_});
      if (wanted_ == Wanted::kFirst && arcs_.count > 0) {
        arcs_.rest = Arcs::Rest::kUnwanted;
      } else if (!march_.done() && (++readings_ == kMaxReadings || front_.exhausted())) {
        arcs_.rest = Arcs::Rest::kUnknown;
      }
      arcs_.work = front_.work() + kReadingWork * readings_;
      if (march_.done() || arcs_.rest != Arcs::Rest::kNone) return nullptr;
      if (Probe* probe = front_.Prepare(march_.inquiry().time)) return probe;
    } while (true);
  }

 private:
  Front front_;
  March march_;
  double speed_;
  Wanted wanted_;
  Arcs& arcs_;
  int readings_ = 0;
};

template <int kShots>
void MarchAll(const FlightModel& model, std::span<const Engagement> engagements, Wanted wanted,
              std::span<Arcs> arcs) {
  std::array<std::optional<Search>, kShots> searches;
  std::array<Search*, kShots> busy = {};
  std::array<Probe*, kShots> probes = {};
  std::size_t count = 0;
  for (std::size_t i = 0; i < engagements.size(); ++i) {
    arcs[i].count = 0;
    arcs[i].work = 0;
    arcs[i].rest = Arcs::Rest::kNone;
    if (engagements[i].point_blank()) continue;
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
  if (model.vacuum()) {
    FindVacuumArcs(model, engagements, wanted, arcs);
  } else if (engagements.size() == 1) {
    MarchAll<1>(model, engagements, wanted, arcs);
  } else {
    MarchAll<kBlockSize>(model, engagements, wanted, arcs);
  }
}

}  // namespace vorhalt::internal
