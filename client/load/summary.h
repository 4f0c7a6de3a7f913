// A tally as text.
#ifndef VORHALT_CLIENT_LOAD_SUMMARY_H_
#define VORHALT_CLIENT_LOAD_SUMMARY_H_

#include <string>

#include "client/load/options.h"
#include "client/load/tally.h"

namespace vorhalt::load {

std::string SummaryTable(const Options& options, const Tally& tally);
// A line for each kind of failure, with its count and first message.
std::string FailureLines(const Tally& tally);
std::string SummaryJson(const Options& options, const Tally& tally);

// One line on the calls that ended in `recent`, `seconds` into the run.
std::string ProgressLine(double seconds, const Tally& recent, int open_calls);

}  // namespace vorhalt::load

#endif  // VORHALT_CLIENT_LOAD_SUMMARY_H_
