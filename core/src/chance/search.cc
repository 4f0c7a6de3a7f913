// Marks give a cheap, smooth estimate of any aim's chance. Its peaks are the finalists, and real
// flights decide between them. Marks know cover only along their own line, so where cover takes
// hits away, real flights also move the aim.
#include "chance/search.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "aim/find_arcs.h"
#include "chance/marks.h"

namespace vorhalt::internal {
namespace {

// The marks whose own aims are tried as starts, and the peaks that are climbed from them.
constexpr std::size_t kStarts = 64;
constexpr std::size_t kPeaks = 3;
// A start that scores less than this share of the best is not climbed.
constexpr double kWorthClimbing = 0.6;
// The share of the hits that cover must take before the aim is moved round it.
constexpr double kCoverMatters = 0.03;
// Where centres are out of reach, shots go for points this share of the contact radius nearer.
constexpr double kGraze = 0.95;

// A hit counts fully at the centre and half at the rim, which favours aims with room to spare.
double Score(std::span<const Mark> marks, const Vec3& direction) {
  double score = 0;
  for (const Mark& mark : marks) {
    const double miss = mark.SquaredMiss(direction);
    // A branch here would be mispredicted, which costs more than the division.
    score += static_cast<double>(miss < 9) / (1 + miss * miss * miss);
  }
  return score;
}

const Mark& NearestMark(std::span<const Mark> marks, const Vec3& direction) {
  return *std::ranges::min_element(marks, {},
                                   [&](const Mark& mark) { return mark.SquaredMiss(direction); });
}

struct Scored {
  Launch launch = {};
  double score = 0;
  // The index of the mark that it started from.
  std::size_t mark = 0;
};

// The size of a pattern's steps, in contact radii, and the number of patterns.
struct Pace {
  double first;
  double last;
  int patterns;
};

class Searcher {
 public:
  Searcher(HitCounter& counter, const Search& search) : counter_(counter), search_(search) {}

  Finding Run() {
    const Shot& shot = counter_.shot();
    finding_.plain = search_.plain;
    const double delay = shot.weapon.fire_delay;
    const Volley low = {false, delay, FlightTimeOf(false)};
    const bool hindered = Try(low);
    const bool many_out_of_reach = in_reach_ < (1 - kCoverMatters) * search_.samples;
    if (hindered) Try({true, delay, FlightTimeOf(true)});
    // A turret may have to wait for the target to come within its limits.
    if (hindered && search_.plain && search_.plain->launch.time > delay) {
      Try({false, search_.plain->launch.time, search_.plain->flight_time});
    }
    if (many_out_of_reach && shot.target.radius + shot.weapon.projectile.radius > 0) {
      Try({false, delay, low.flight_time, kGraze * counter_.radius()});
    }
    if (finding_.plain && (most_hits_ == 0 || PlainWins())) {
      finding_.best = finding_.plain;
      finding_.best_is_plain = true;
    }
    return finding_;
  }

 private:
  // To where the target is now.
  double FlightTimeOf(bool high) const {
    if (!high && !search_.plain) return search_.flight_time;
    const Shot& shot = counter_.shot();
    ArcProblem problem = ArcProblemOf(shot, MuzzleSpeedOf(shot.weapon), shot.weapon.fire_delay);
    problem.target = {problem.target.position};
    const Arcs arcs =
        FindArcs(shot, problem, high ? Wanted::kAll : Wanted::kFirst, counter_.budget());
    return arcs.count > 0 ? arcs.found().back().flight_time : search_.flight_time;
  }

  Tally Hits(const Plan& plan) { return counter_.Run(plan, 0, Stream::kSearch, search_.samples); }

  bool PlainWins() {
    double plain = Hits(*finding_.plain).hits;
    double rival = most_hits_;
    // The rival was chosen on these futures, so luck alone gives it a lead of this size.
    const bool close = rival > plain && rival - plain < 2 * std::sqrt(rival + plain);
    if (close && search_.playoff_samples > search_.samples) {
      plain = counter_.Run(*finding_.plain, 0, Stream::kSearch, search_.playoff_samples).hits;
      rival = counter_.Run(*finding_.best, 0, Stream::kSearch, search_.playoff_samples).hits;
    }
    return plain > rival || (plain == rival && search_.favour_plain);
  }

  // Returns whether limits or cover stand in the way of many of its shots.
  bool Try(const Volley& volley) {
    const std::vector<Mark> marks = MarksOf(counter_, volley, search_.samples);
    in_reach_ = static_cast<double>(marks.size());
    if (marks.empty()) return false;
    volley_ = volley;
    const double farthest = std::ranges::max(marks, {}, &Mark::flight_time).flight_time;
    horizon_ = std::min(kHorizonFlights * farthest, counter_.shot().model.max_time);
    if (finding_.plain && !volley.high) {
      finding_.plain->horizon = std::max(finding_.plain->horizon, horizon_);
    }

    std::vector<Mark> clear;
    clear.reserve(marks.size());
    std::ranges::copy_if(marks, std::back_inserter(clear),
                         [](const Mark& m) { return !m.blocked; });
    const auto outside = std::ranges::count_if(marks, &Mark::outside_limits);
    const auto blocked = std::ssize(marks) - std::ssize(clear);
    if (blocked > 0) {
      finding_.hindered = Outcome::kBlocked;
    } else if (outside > 0 && finding_.hindered != Outcome::kBlocked) {
      finding_.hindered = Outcome::kOutsideLimits;
    }
    const auto many = [&](std::ptrdiff_t count) {
      return static_cast<double>(count) > kCoverMatters * static_cast<double>(marks.size());
    };

    for (const Launch& peak : Peaks(clear, kPeaks)) Judge(peak, clear);
    // A part of the target may show where its centre does not.
    if (many(blocked)) {
      for (const Launch& peak : Peaks(marks, 1)) Judge(peak, marks);
    }
    return many(blocked + outside);
  }

  std::optional<Launch> Toward(const Vec3& direction, double speed) const {
    return counter_.Permitted({direction, speed, volley_.earliest_launch});
  }

  std::vector<Launch> Peaks(std::span<const Mark> marks, std::size_t most) const {
    const auto score = [&](const Launch& launch) { return Score(marks, launch.direction); };
    std::vector<Scored> starts;
    for (std::size_t i = 0; i < std::min(marks.size(), kStarts) && !counter_.budget().cancelled();
         ++i) {
      if (const auto launch = Toward(marks[i].launch.direction, marks[i].launch.speed)) {
        starts.push_back({*launch, score(*launch), i});
      }
    }
    std::ranges::stable_sort(starts, std::ranges::greater(), &Scored::score);

    std::vector<Launch> origins;
    std::vector<Launch> peaks;
    for (const Scored& start : starts) {
      if (peaks.size() == most || start.score <= kWorthClimbing * starts.front().score) break;
      const Mark& mark = marks[start.mark];
      const auto known = [&](const Launch& peak) { return mark.SquaredMiss(peak.direction) < 2; };
      if (std::ranges::any_of(peaks, known) || std::ranges::any_of(origins, known)) continue;
      origins.push_back(start.launch);
      peaks.push_back(Climb(start, mark, {0.5, 0.05, 12}, score).launch);
    }
    return peaks;
  }

  // A pattern search, whose steps are measured by the miss that they make at `mark`.
  template <typename ScoreOf>
  Scored Climb(Scored best, const Mark& mark, const Pace& pace, const ScoreOf& score_of) const {
    const bool planar = counter_.shot().scene.planar();
    double step = pace.first;
    for (int pattern = 0; pattern < pace.patterns && step >= pace.last; ++pattern) {
      if (counter_.budget().cancelled()) break;
      const Scored from = best;
      const Matrix axes = AxesAbout(from.launch.direction);
      for (int degrees = 0; degrees < 360; degrees += planar ? 180 : 60) {
        const SinCos turn = SinCosDegrees(degrees + (planar ? 0 : 30 * pattern));
        const Vec3 way = axes.Times({turn.cos, turn.sin, 0});
        const double miss = std::sqrt(Square(Dot(mark.aside, way)) + Square(Dot(mark.across, way)));
        const auto launch =
            Toward(Unit(axes.z + way * (step / std::max(miss, 1.0))), from.launch.speed);
        if (!launch) continue;
        const double score = score_of(*launch);
        if (score > best.score) best = {*launch, score};
      }
      // With nothing to go by, it looks again at the same distance, between the last directions.
      if (best.score == from.score && (best.score > 0 || pattern > 0)) step /= 2;
    }
    return best;
  }

  void Judge(const Launch& peak, std::span<const Mark> marks) {
    const Mark& mark = NearestMark(marks, peak.direction);
    const auto fire = [&](const Launch& launch) {
      return Hits({launch, mark.flight_time, horizon_});
    };
    const Tally tally = fire(peak);
    Scored best = {peak, static_cast<double>(tally.hits)};
    if (tally.blocked > kCoverMatters * tally.hits && tally.hits + tally.blocked > most_hits_) {
      best = Climb(best, mark, {0.95, 0.1, 6},
                   [&](const Launch& launch) { return fire(launch).hits; });
    }
    // A future that can be shot at is in reach, even if the chance is too small to show.
    const bool first_in_reach = !finding_.best && !mark.blocked && !mark.outside_limits;
    if (best.score <= most_hits_ && !first_in_reach) return;
    most_hits_ = best.score;
    finding_.best = {best.launch, NearestMark(marks, best.launch.direction).flight_time, horizon_};
  }

  HitCounter& counter_;
  const Search& search_;
  Volley volley_;
  // The futures that the latest volley could meet.
  double in_reach_ = 0;
  double horizon_ = 0;
  Finding finding_;
  double most_hits_ = 0;
};

}  // namespace

Finding FindBestPlan(HitCounter& counter, const Search& search) {
  return Searcher(counter, search).Run();
}

}  // namespace vorhalt::internal
