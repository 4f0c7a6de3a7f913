#include "client/load/summary.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace vorhalt::load {
namespace {

struct Percentile {
  const char* label;
  const char* key;
  double share;
};

constexpr std::array<Percentile, 4> kPercentiles = {
    {{"p50", "p50", 0.5}, {"p99", "p99", 0.99}, {"p99.9", "p999", 0.999}, {"max", "max", 1}}};

double PerSecond(std::int64_t count, const Tally& tally) {
  return tally.elapsed > 0 ? static_cast<double>(count) / tally.elapsed : 0;
}

std::string Milliseconds(const Histogram& times, double share) {
  return times.count() == 0 ? "-" : absl::StrFormat("%.3f ms", 1e3 * times.Quantile(share));
}

std::string TimesRow(const char* title, const Histogram& times) {
  std::string row = absl::StrFormat("%-10s", title);
  for (const Percentile& at : kPercentiles) {
    absl::StrAppendFormat(&row, " %12s", Milliseconds(times, at.share));
  }
  return row + "\n";
}

std::string TimesJson(const Histogram& times) {
  if (times.count() == 0) return "null";
  const auto member = [&](std::string* out, const Percentile& at) {
    absl::StrAppendFormat(out, "\"%s\": %.4f", at.key, 1e3 * times.Quantile(at.share));
  };
  return absl::StrCat("{", absl::StrJoin(kPercentiles, ", ", member), "}");
}

}  // namespace

std::string SummaryTable(const Options& options, const Tally& tally) {
  std::string text =
      absl::StrFormat("%-10s %d in %.2f s: %d ok, %d failed\n", "calls",
                      tally.ok() + tally.failed(), tally.elapsed, tally.ok(), tally.failed());
  absl::StrAppendFormat(&text, "%-10s %.1f calls/s", "rate", PerSecond(tally.ok(), tally));
  if (options.call != CallKind::kHealth) {
    absl::StrAppendFormat(&text, ", %.0f shots/s", PerSecond(tally.shots, tally));
  }
  text += "\n";
  if (tally.resent > 0) absl::StrAppendFormat(&text, "%-10s %d\n", "resent", tally.resent);
  absl::StrAppendFormat(&text, "\n%-10s", "");
  for (const Percentile& at : kPercentiles) absl::StrAppendFormat(&text, " %12s", at.label);
  absl::StrAppend(&text, "\n", TimesRow("latency", tally.latency),
                  TimesRow("send lag", tally.send_lag));
  if (!tally.failures.empty()) text += "\n";
  return text + FailureLines(tally);
}

std::string FailureLines(const Tally& tally) {
  std::string text;
  for (const auto& [name, kind] : tally.failures) {
    absl::StrAppendFormat(
        &text, "%-19s %8d  %s\n", name, kind.count,
        absl::StrReplaceAll(absl::Utf8SafeCEscape(kind.first_message), {{"\\'", "'"}}));
  }
  return text;
}

std::string SummaryJson(const Options& options, const Tally& tally) {
  const auto failure = [](std::string* out, const auto& entry) {
    absl::StrAppendFormat(out, "\"%s\": %d", entry.first, entry.second.count);
  };
  return absl::StrFormat(
      R"({
  "call": "%s",
  "start_time": %.3f,
  "seconds": %.3f,
  "calls": %d,
  "ok": %d,
  "failed": %d,
  "resent": %d,
  "calls_per_second": %.2f,
  "shots_per_second": %.0f,
  "latency_ms": %s,
  "send_lag_ms": %s,
  "errors": {%s}
}
)",
      kCallNames[static_cast<std::size_t>(options.call)], tally.start_time, tally.elapsed,
      tally.ok() + tally.failed(), tally.ok(), tally.failed(), tally.resent,
      PerSecond(tally.ok(), tally), PerSecond(tally.shots, tally), TimesJson(tally.latency),
      TimesJson(tally.send_lag), absl::StrJoin(tally.failures, ", ", failure));
}

std::string ProgressLine(double seconds, const Tally& recent, int open_calls) {
  return absl::StrFormat("%5.0f s %8d ok %8d failed %6d open   p50 %11s   p99 %11s\n", seconds,
                         recent.ok(), recent.failed(), open_calls,
                         Milliseconds(recent.latency, 0.5), Milliseconds(recent.latency, 0.99));
}

}  // namespace vorhalt::load
