#include "client/cli/printable.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <cstddef>

namespace vorhalt::cli {

std::string Printable(absl::string_view text) {
  std::string shown;
  for (std::size_t end = 0; end < text.size();) {
    const std::size_t start = end;
    // Negative for bytes that are not UTF-8.
    UChar32 character = 0;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): the condition is inside ICU's macro.
    U8_NEXT(text, end, text.size(), character);
    const std::string bytes(text.substr(start, end - start));
    shown += character >= 0 && u_isprint(character) ? bytes : absl::CHexEscape(bytes);
  }
  return shown;
}

int PrintableBuffer::sync() {
  const char* line_end = "";
  for (const absl::string_view line : absl::StrSplit(str(), '\n')) {
    sink_ << line_end << Printable(line);
    line_end = "\n";
  }
  str("");
  return sink_.flush() ? 0 : -1;
}

}  // namespace vorhalt::cli
