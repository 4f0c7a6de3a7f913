#include "client/cli/fit/fit.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "client/cli/fit/clock.h"
#include "client/cli/fit/forces.h"
#include "client/cli/fit/launches.h"
#include "client/cli/fit/least_squares.h"
#include "client/cli/fit/roundness.h"
#include "client/cli/fit/vector.h"

namespace vorhalt::fit {
namespace {

// Gives each figure the fewest digits that explain the log as well, and fly other shots alike.
Model WithRoundFigures(Model model, const Log& log, const TrialShots& trials) {
  const double allowed = std::min(1.0, 1.5 * model.misfit + 0.1);
  for (int figure = 0; figure < kFigureCount; ++figure) {
    if (!model.free[figure]) continue;
    const double error = ErrorsOf(model, log).figures[figure];
    for (const double share : {1.0, 0.1, 0.01, 1e-4}) {
      Model rounded = model;
      rounded.figures[figure] = Roundest({model.figures[figure], share * error});
      rounded.free[figure] = false;
      rounded = Refined(rounded, log);
      if (rounded.misfit > allowed || trials.DifferenceTo(rounded).share > kAlikeShare / 2)
        continue;
      model = std::move(rounded);
      break;
    }
  }
  return model;
}

// Leaves out what a request need not say.
Settings FinalSettings(const Model& model, const Log& log) {
  Settings settings = SettingsOf(model);
  World& world = settings.world;
  world.planar = log.planar;
  const Vec3 gravity = model.gravity();
  if (world.up == (gravity == Vec3{} ? Vec3{0, 1, 0} : Normalized(-gravity))) world.up.reset();
  if (model.has(kCap)) return settings;

  // The log says nothing against the engine's own cap, unless a shot in it is faster.
  if (!model.stepping || log.top_speed <= (1 + kCapSlack / 10) * DefaultCap(*model.stepping)) {
    settings.projectile.max_speed.reset();
  }
  return settings;
}

void SortRules(const std::vector<Candidate>& ranked, const TrialShots& trials, Finding& finding) {
  for (std::size_t i = 1; i < ranked.size(); ++i) {
    if (ranked[i].bits <= ranked[0].bits - kDecisiveBits) continue;
    const Difference difference = trials.DifferenceTo(ranked[i].model);
    (difference.matters() ? finding.rivals : finding.alike).push_back(ranked[i].model.stepping);
    if (difference.share > finding.by_rivals.share) finding.by_rivals = difference;
  }
}

// A named engine settles what the log leaves open, but does not overrule it.
void CheckNamedRule(const Model& forces, const Candidate& named, Known known,
                    const TrialShots& trials, Finding& finding) {
  known.integrator.reset();
  const std::vector<Candidate> all = RankRules(forces, finding.log, known);
  // One of the many other rules may gain the usual odds by chance.
  if (all.empty() || all[0].bits < named.bits + 2 * kDecisiveBits) return;
  const Difference difference = trials.DifferenceTo(all[0].model);
  if (difference.matters()) finding.favoured = {all[0].model.stepping, difference};
}

// The seconds from a launch to its first row, where nothing shows that the shots really began so.
double UnconfirmedStart(const Model& model, const Log& log) {
  const int ticks = std::ranges::max(model.launches, {}, &Launch::ticks_before).ticks_before;
  const bool confirmed =
      ticks <= 1 || PositionBits(model, ErrorsOf(model, log), log) > kDecisiveBits;
  return confirmed ? 0 : ticks * log.frame_time;
}

// Other forces that are as simple and explain the log too.
void AddOtherForces(const std::vector<Model>& forces, Finding& finding) {
  const TrialShots trials(forces[0], finding.log);
  for (std::size_t i = 1; i < forces.size(); ++i) {
    Model other = forces[i];
    other.stepping = forces[0].stepping;
    const Difference difference = trials.DifferenceTo(Refined(other, finding.log));
    if (!difference.matters() || other.free.count() > forces[0].free.count()) continue;
    LooseFigures& loose = finding.loose ? *finding.loose : finding.loose.emplace();
    const FigureSet differing = other.free ^ forces[0].free;
    loose.figures |= differing.any() ? differing : other.free;
    if (difference.share > loose.difference.share) loose.difference = difference;
  }
}

Finding FitByClock(Log timed, const Known& known) {
  Finding finding = {.log = std::move(timed)};
  const Log& log = finding.log;
  if (log.shots.empty()) return finding;
  const std::vector<Model> forces = FindForces(log);
  finding.model = forces[0];
  finding.verdict = Verdict::kUnexplained;
  if (!finding.model.explains()) return finding;

  const std::vector<Candidate> ranked = RankRules(forces[0], log, known);
  if (ranked.empty()) {
    if (known.integrator || known.muzzle_speed || log.has_velocities) {
      finding.verdict = Verdict::kContradicted;
    }
    return finding;
  }
  const Model& best = ranked[0].model;
  const TrialShots trials(best, log);
  SortRules(ranked, trials, finding);
  if (known.integrator) CheckNamedRule(forces[0], ranked[0], known, trials, finding);
  finding.unconfirmed_start = UnconfirmedStart(best, log);
  finding.loose = FindLooseFigures(best, log, trials);
  AddOtherForces(forces, finding);
  finding.loose_frame_time = log.frame_time_error > kAlikeShare * log.frame_time;

  finding.model = WithRoundFigures(best, log, trials);
  finding.settings = FinalSettings(finding.model, log);
  const bool open = !finding.rivals.empty() || finding.loose || finding.loose_frame_time ||
                    log.frame_time_varies || finding.favoured || finding.unconfirmed_start > 0;
  finding.verdict = open ? Verdict::kOpen : Verdict::kSettled;
  return finding;
}

}  // namespace

Finding Fit(const Log& log, const Known& known) {
  Finding finding = {.log = log};
  if (log.shots.empty()) return finding;
  for (Log& timed : ReadClock(log, known.noise)) {
    finding = FitByClock(std::move(timed), known);
    if (finding.verdict != Verdict::kUnexplained) break;
  }
  return finding;
}

}  // namespace vorhalt::fit
