#include "client/cli/fit_report.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <set>

#include "client/cli/enum_names.h"
#include "client/cli/fit/least_squares.h"
#include "client/cli/fit/vector.h"
#include "client/cli/printable.h"
#include "client/cli/text.h"
#include "vorhalt/v1/world.pb.h"

namespace vorhalt::cli {
namespace {

using Rule = std::optional<Stepping>;

constexpr std::size_t kLineWidth = 96;
constexpr std::size_t kLongestShotName = 30;

std::string Rough(double value) { return absl::StrFormat("%.2g", value); }
std::string Exact(double value) { return absl::StrFormat("%.10g", value); }
std::string Exact(const Vec3& v) {
  return absl::StrCat(Exact(v.x), ",", Exact(v.y), ",", Exact(v.z));
}

// Indented by two spaces.
std::string Paragraph(const std::string& text) {
  std::string lines, line = " ";
  for (const absl::string_view word : absl::StrSplit(text, ' ')) {
    if (line.size() + word.size() >= kLineWidth) {
      absl::StrAppend(&lines, line, "\n");
      line = " ";
    }
    absl::StrAppend(&line, " ", word);
  }
  return absl::StrCat(lines, line, "\n");
}

std::string IntegratorName(Integrator integrator) {
  return ShortName(*v1::Integrator_descriptor()->FindValueByNumber(static_cast<int>(integrator)));
}

// Each integrator once. It is given its steps unless they are those of `chosen`.
std::string RuleNames(const std::vector<Rule>& rules, const Rule& chosen) {
  const int usual_steps = chosen ? *chosen->steps_per_frame : 1;
  std::vector<std::string> names;
  std::set<Integrator> seen;
  for (const Rule& rule : rules) {
    if (!seen.insert(rule ? rule->integrator : Integrator::kUnspecified).second) continue;
    if (!rule) {
      names.emplace_back("the exact curve");
      continue;
    }
    std::set<int> steps;
    for (const Rule& other : rules) {
      if (other && other->integrator == rule->integrator) steps.insert(*other->steps_per_frame);
    }
    const int least = *steps.begin(), most = *steps.rbegin();
    std::string& name = names.emplace_back(IntegratorName(rule->integrator));
    if (least != most) {
      absl::StrAppend(&name, " (", least, "-", most, " steps)");
    } else if (least != usual_steps) {
      absl::StrAppend(&name, " (", least, least == 1 ? " step)" : " steps)");
    }
  }
  return absl::StrJoin(names, ", ");
}

std::string FigureNames(const fit::FigureSet& figures) {
  using fit::SetOf;
  const std::pair<fit::FigureSet, const char*> groups[] = {
      {fit::kGravity, "gravity"},
      {SetOf({fit::kDamping}), "damping"},
      {SetOf({fit::kDrag}), "drag"},
      {fit::kWind, "wind"},
      {SetOf({fit::kCap}), "speed cap"},
      {SetOf({fit::kThrust, fit::kBurnTime}), "motor"},
      {SetOf({fit::kBackspin, fit::kSidespin, fit::kSpinDecay}), "spin"}};
  std::vector<absl::string_view> names;
  for (const auto& [group, name] : groups) {
    if ((group & figures).any()) names.emplace_back(name);
  }
  return absl::StrJoin(names, ", ");
}

std::string MissBy(const fit::Difference& difference) {
  return absl::StrCat("A shot of ", difference.seconds, " s may miss by ",
                      Rough(difference.distance), ".");
}

std::string LogNext(const fit::Difference& difference) {
  return absl::StrCat("Log a shot of ", difference.seconds,
                      " s that starts at time 0 with the velocity ",
                      Vector(difference.launch_velocity));
}

// The farthest that any row of a shot is from the model.
double MostLeft(const fit::Finding& finding, std::size_t shot) {
  double most = 0;
  for (const Vec3& left : fit::Residuals(finding.model, finding.log, shot)) {
    most = std::max(most, fit::Length(left));
  }
  return most;
}

Doubt Unexplained(const fit::Finding& finding) {
  const fit::Log& log = finding.log;
  std::size_t worst = 0;
  const auto share = [&](std::size_t i) { return MostLeft(finding, i) / log.shots[i].tolerance; };
  for (std::size_t i = 1; i < log.shots.size(); ++i) {
    if (share(i) > share(worst)) worst = i;
  }
  const std::string problem = absl::StrCat(
      "No model explains the log. The closest is off by up to ", Rough(MostLeft(finding, worst)),
      " in the shot from line ", log.shots[worst].rows[0].line, ", where rounding allows about ",
      Rough(log.shots[worst].tolerance), ".");
  if (log.frame_time_varies) {
    return {problem + " The frame time varies.",
            "Log in the physics step, with a fixed frame time, and count the time in its steps."};
  }
  return {
      problem,
      "Log one kind of projectile in free flight, in the physics step, with nothing that steers "
      "it. If the positions are noisy, say by how much with --noise."};
}

Doubt Contradicted(const fit::Finding& finding, const fit::Known& known) {
  std::vector<std::string> facts, speeds;
  if (finding.log.has_velocities) facts.emplace_back("the logged velocities");
  if (known.muzzle_speed) facts.emplace_back("--muzzle_speed");
  if (known.integrator) facts.emplace_back("--integrator");
  speeds.reserve(finding.model.launches.size());
  for (const fit::Launch& launch : finding.model.launches)
    speeds.push_back(Number(launch.speed, 2));
  return {absl::StrCat("No step rule gives both the positions and ", absl::StrJoin(facts, " and "),
                       ". The shots start at speeds of about ", absl::StrJoin(speeds, ", "), "."),
          "Check that the shooter stands still, that each shot's time counts from its launch, and "
          "that a row's figures are all from between the same two steps. If a shot was fired "
          "faster than that, the game has cut it to its speed cap: log slower ones, and add the "
          "cap as max_speed."};
}

std::string SettingsTable(const fit::Settings& settings) {
  const auto& [world, projectile] = settings;
  std::vector<Row> rows = {{"--gravity", Exact(*world.gravity)}};
  const auto add = [&](const char* flag, double value) {
    if (value != 0) rows.push_back({flag, Exact(value)});
  };
  if (world.up) rows.push_back({"--up", Exact(*world.up)});
  if (world.planar) rows.push_back({"--planar"});
  if (world.stepping) {
    const double frame_time = *world.stepping->frame_time, hertz = std::round(1 / frame_time);
    rows.push_back({"--integrator", IntegratorName(world.stepping->integrator)});
    rows.push_back(
        {"--frame_time", 1 / hertz == frame_time ? "1/" + Exact(hertz) : Exact(frame_time)});
    add("--steps_per_frame", *world.stepping->steps_per_frame);
  }
  rows.push_back({"--linear_damping", Exact(*projectile.linear_damping)});
  if (projectile.max_speed) rows.push_back({"--max_speed", Exact(*projectile.max_speed)});
  add("--mass", projectile.mass);
  add("--drag_factor", projectile.drag_factor);
  if (world.wind != Vec3{}) rows.push_back({"--wind", Exact(world.wind)});
  if (const std::optional<Motor>& motor = projectile.motor) {
    add("--motor_acceleration", motor->acceleration);
    add("--burn_time", motor->burn_time.value_or(0));
    if (motor->along_velocity) rows.push_back({"--along_velocity"});
    if (motor->ignores_gravity) rows.push_back({"--ignores_gravity"});
  }
  add("--backspin", projectile.spin.backspin);
  add("--sidespin", projectile.spin.sidespin);
  add("--spin_decay", projectile.spin.decay);
  return Table(rows);
}

std::string ShotsTable(const fit::Finding& finding) {
  std::vector<Row> rows = {
      {"shot", "rows", "launch position", "launch velocity", "speed", "unexplained", "ends by"}};
  for (std::size_t i = 0; i < finding.log.shots.size(); ++i) {
    const fit::LoggedShot& shot = finding.log.shots[i];
    const fit::Launch& launch = finding.model.launches[i];
    rows.push_back(
        {Printable(shot.name.substr(0, kLongestShotName)), absl::StrCat(shot.rows.size()),
         Vector(launch.position, 3), Vector(fit::operator*(launch.direction, launch.speed), 3),
         Number(launch.speed, 3), Rough(MostLeft(finding, i)),
         shot.impact_line > 0 ? absl::StrCat("impact near line ", shot.impact_line) : ""});
  }
  if (std::ranges::max(finding.log.shots, {}, &fit::LoggedShot::impact_line).impact_line == 0) {
    for (Row& row : rows) row.pop_back();
  }
  return Table(rows);
}

const char* VerdictName(fit::Verdict verdict) {
  switch (verdict) {
    case fit::Verdict::kSettled:
      return "settled";
    case fit::Verdict::kOpen:
      return "not pinned down";
    case fit::Verdict::kTooShort:
      return "too short";
    default:
      return "unexplained";
  }
}

}  // namespace

std::vector<Doubt> DoubtsOf(const fit::Finding& finding, const fit::Known& known) {
  if (finding.verdict == fit::Verdict::kUnexplained) return {Unexplained(finding)};
  if (finding.verdict == fit::Verdict::kContradicted) return {Contradicted(finding, known)};
  if (finding.verdict == fit::Verdict::kTooShort) {
    return {{absl::StrCat("The log is too short: its longest shot has ", finding.log.most_rows,
                          " usable rows of free flight, and a fit needs ", fit::kMinRows, "."),
             "Log two shots of 3 s, with a row of SHOT,TIME,X,Y[,Z] in each physics step."}};
  }
  std::vector<Doubt> doubts;
  if (finding.log.frame_time_varies) {
    doubts.push_back(
        {"The frame time varies, so only the exact curve was tried. A game that steps "
         "may launch its shots a little differently.",
         "Log in the physics step with a fixed frame time, if the game has one."});
  }
  if (finding.loose_frame_time) {
    doubts.push_back({absl::StrCat("The times give the frame time only to within ",
                                   Rough(finding.log.frame_time_error), " s."),
                      "Count the time in physics steps, and print five decimals or more."});
  }
  if (finding.loose) {
    doubts.push_back(
        {absl::StrCat("The log does not pin down: ", FigureNames(finding.loose->figures), ". ",
                      MissBy(finding.loose->difference)),
         LogNext(finding.loose->difference) + ", and print five decimals or more."});
  }
  if (finding.unconfirmed_start > 0) {
    doubts.push_back(
        {absl::StrCat("The first ", Rough(finding.unconfirmed_start),
                      " s of a flight are not in the log, and the launches that it "
                      "leads back to are at no one place. A motor may have burnt then."),
         "Log a shot from its launch on."});
  }
  if (finding.favoured) {
    doubts.push_back(
        {absl::StrCat("The log speaks against --integrator, and for ",
                      RuleNames({finding.favoured->rule}, finding.model.stepping), ". ",
                      MissBy(finding.favoured->difference)),
         "Fit it without that flag, and check the launches against those that you fired."});
  }
  if (!finding.rivals.empty()) {
    doubts.push_back(
        {absl::StrCat("The log cannot tell the step rule from: ",
                      RuleNames(finding.rivals, finding.model.stepping),
                      ". They give the same positions from another launch velocity. ",
                      MissBy(finding.by_rivals)),
         LogNext(finding.by_rivals) +
             ". Or add the columns vx,vy,vz, or give --muzzle_speed or --integrator."});
  }
  return doubts;
}

std::vector<std::string> BeyondLog(const fit::Finding& finding) {
  if (!finding.has_settings()) return {};
  const fit::Log& log = finding.log;
  const std::optional<Motor>& motor = finding.settings.projectile.motor;
  std::vector<std::string> notes;
  if (finding.model.stepping && !finding.model.has(fit::kCap)) {
    const double cap = fit::DefaultCap(*finding.model.stepping);
    const bool keeps_cap = !finding.settings.projectile.max_speed && std::isfinite(cap);
    notes.push_back(absl::StrCat(
        "No shot is held at a speed cap, up to ", Number(log.top_speed, 1), ". ",
        keeps_cap ? absl::StrCat("The integrator's cap of ", Number(cap, 1), " is left in place. ")
                  : "",
        "If your shots get faster, also log the fastest. If one starts slower than you fired it, "
        "that speed is the cap."));
  }
  if (motor && !motor->burn_time) {
    notes.push_back(absl::StrCat("The motor still burns after ", Number(log.duration, 1),
                                 " s. If it burns out later, log a longer shot."));
  }
  return notes;
}

std::string FitReport(const fit::Finding& finding, const fit::Known& known) {
  std::string text = absl::StrCat("Outcome: ", VerdictName(finding.verdict), "\n");
  for (const Doubt& doubt : DoubtsOf(finding, known)) {
    absl::StrAppend(&text, "\n", Paragraph(doubt.problem), Paragraph(doubt.remedy));
  }
  if (!finding.has_settings()) return text;
  absl::StrAppend(&text, "\nSettings\n", SettingsTable(finding.settings), "\nShots\n",
                  ShotsTable(finding));
  if (!finding.alike.empty()) {
    absl::StrAppend(&text, "\nRules that the log cannot tell apart, and that fly alike\n",
                    Paragraph(RuleNames(finding.alike, finding.model.stepping)));
  }
  const std::vector<std::string> notes = BeyondLog(finding);
  if (!notes.empty()) text += "\nBeyond the log\n";
  for (const std::string& note : notes) text += Paragraph(note);
  return text;
}

}  // namespace vorhalt::cli
