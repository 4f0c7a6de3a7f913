#include "client/cli/progress.h"

#include <absl/strings/str_cat.h>

#include <ostream>
#include <utility>

#include "client/cli/printable.h"

namespace vorhalt::cli {

Progress::~Progress() { Show(""); }

void Progress::Start(const std::string& step) {
  step_ = Printable(step);
  percent_ = 0;
  Show(step_);
}

void Progress::Update(double share) {
  const int percent = static_cast<int>(100 * share);
  if (std::exchange(percent_, percent) != percent) Show(absl::StrCat(step_, " ", percent, "%"));
}

void Progress::Show(const std::string& line) {
  // Goes back to the start of the line, and erases it.
  if (terminal_ != nullptr) *terminal_ << "\r\x1b[K" << line << std::flush;
}

}  // namespace vorhalt::cli
