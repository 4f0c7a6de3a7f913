// Finds a game's settings from its logged shots. docs/fit.md has the method.
#ifndef VORHALT_CLIENT_CLI_FIT_FIT_H_
#define VORHALT_CLIENT_CLI_FIT_FIT_H_

#include <optional>
#include <vector>

#include "client/cli/fit/doubts.h"
#include "client/cli/fit/log.h"
#include "client/cli/fit/model.h"
#include "client/cli/fit/rules.h"

namespace vorhalt::fit {

enum class Verdict {
  kSettled,
  // The settings explain the log, but so do others that fly differently.
  kOpen,
  kUnexplained,
  // The positions are explained, but by no rule that agrees with the velocities or with Known.
  kContradicted,
  kTooShort,
};

struct Finding {
  Verdict verdict = Verdict::kTooShort;
  // With the clock that the model goes by.
  Log log = {};
  // Without settings, this is the closest that was found. For kTooShort it is empty.
  Model model = {};

  // The rest is for kSettled and kOpen.
  Settings settings = {};
  // The other rules that the log allows: those that fly alike, and those that do not.
  std::vector<std::optional<Stepping>> alike = {};
  std::vector<std::optional<Stepping>> rivals = {};
  Difference by_rivals = {};
  std::optional<LooseFigures> loose = {};
  // The times are too rough to give the frame time.
  bool loose_frame_time = false;
  // A rule that the log speaks for, against the one that was named.
  struct Favoured {
    std::optional<Stepping> rule;
    Difference difference;
  };
  std::optional<Favoured> favoured = {};
  // The seconds of a flight before its first row, if nothing confirms what happened in them.
  double unconfirmed_start = 0;

  bool has_settings() const { return verdict == Verdict::kSettled || verdict == Verdict::kOpen; }
};

Finding Fit(const Log& log, const Known& known = {});

}  // namespace vorhalt::fit

#endif  // VORHALT_CLIENT_CLI_FIT_FIT_H_
