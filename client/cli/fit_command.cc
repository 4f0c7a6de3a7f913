#include "client/cli/fit_command.h"

#include <absl/strings/str_cat.h>

#include <string>
#include <vector>

#include "client/cli/files.h"
#include "client/cli/fit/chart.h"
#include "client/cli/fit/fit.h"
#include "client/cli/fit_report.h"
#include "client/cli/json.h"
#include "client/cli/request_flags.h"
#include "proto/wire/request_writer.h"
#include "vorhalt/limits.h"

namespace vorhalt::cli {
namespace {

absl::Status CheckFitFlag(absl::string_view flag, double value, double limit) {
  if (value >= 0 && value <= limit) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(flag, " is ", NumberText(value), "; it must be from 0 to ", limit));
}

absl::StatusOr<fit::Known> ReadKnown(const Invocation& invocation) {
  const Options& options = invocation.options;
  v1::SolveInterceptRequest flags;
  absl::Status status = SetFields(invocation.fields, &flags);
  status.Update(CheckFitFlag("--muzzle_speed", options.logged_speed.value_or(0), kMaxSpeed));
  status.Update(CheckFitFlag("--noise", options.noise, kMaxLength));
  if (!status.ok()) return status;
  fit::Known known = {.muzzle_speed = options.logged_speed, .noise = options.noise};
  if (const int integrator = flags.world().stepping().integrator(); integrator != 0) {
    known.integrator = static_cast<Integrator>(integrator);
  }
  return known;
}

// Holds only what the fit has found, so that it overrides nothing else where it is merged.
std::string SettingsJson(const fit::Settings& settings) {
  v1::SolveInterceptRequest whole, part;
  InterceptRequest request;
  request.world = settings.world;
  request.weapon.projectile = settings.projectile;
  wire::Write(request, &whole);
  *part.mutable_world() = whole.world();
  if (settings.world.wind == Vec3{}) part.mutable_world()->clear_wind();
  v1::Projectile& projectile = *part.mutable_weapon()->mutable_projectile();
  projectile = whole.weapon().projectile();
  projectile.clear_max_flight_time();
  projectile.clear_gravity_scale();
  projectile.clear_drag_curve();
  if (settings.projectile.spin == Spin{}) projectile.clear_spin();
  return ToJson(part, Zeros::kLeftOut);
}

}  // namespace

absl::StatusOr<Output> FitLog(const Invocation& invocation, const Transport& /*transport*/,
                              std::istream& in) {
  if (invocation.files.size() != 1) {
    return absl::InvalidArgumentError(absl::StrCat("fit is given ", invocation.files.size(),
                                                   " files; it needs one, or - for stdin"));
  }
  const absl::StatusOr<fit::Known> known = ReadKnown(invocation);
  if (!known.ok()) return known.status();
  const std::string name = FileName(invocation.files[0]);
  const absl::StatusOr<std::string> text = ReadText(invocation.files[0], in);
  if (!text.ok()) return text.status();
  const absl::StatusOr<fit::Log> log = fit::ReadLog(*text);
  if (!log.ok())
    return absl::InvalidArgumentError(absl::StrCat(name, ": ", log.status().message()));

  const fit::Finding finding = fit::Fit(*log, *known);
  const Options& options = invocation.options;
  Output output = {.text = FitReport(finding, *known),
                   .exit_code = finding.verdict == fit::Verdict::kSettled ? kExitOk : kExitNoHit};
  for (const std::string& warning : finding.log.warnings) {
    output.warnings.push_back(absl::StrCat(name, ": ", warning));
  }
  if (!options.plot_file.empty() && finding.verdict == fit::Verdict::kTooShort) {
    output.warnings.emplace_back("there is nothing to plot");
  } else if (!options.plot_file.empty()) {
    const std::string title = output.text.substr(0, output.text.find('\n'));
    absl::Status status = WriteText(options.plot_file, fit::Chart(finding, title));
    if (!status.ok()) return status;
  }
  if (options.json) {
    output.text = finding.has_settings() ? SettingsJson(finding.settings) : "";
    for (const Doubt& doubt : DoubtsOf(finding, *known)) {
      output.warnings.push_back(absl::StrCat(doubt.problem, " ", doubt.remedy));
    }
    for (const std::string& note : BeyondLog(finding)) output.warnings.push_back(note);
  }
  return output;
}

}  // namespace vorhalt::cli
