// Makes text from outside safe to show. A terminal would obey the escape sequences in it.
#ifndef VORHALT_CLIENT_CLI_PRINTABLE_H_
#define VORHALT_CLIENT_CLI_PRINTABLE_H_

#include <absl/strings/string_view.h>

#include <ostream>
#include <sstream>
#include <string>

namespace vorhalt::cli {

// Writes control characters, invisible ones and bytes that are not UTF-8 as C does: \n, \x1b.
std::string Printable(absl::string_view text);

// A stream's buffer that passes each line through Printable to `sink`, whenever it is flushed.
class PrintableBuffer : public std::stringbuf {
 public:
  explicit PrintableBuffer(std::ostream& sink) : sink_(sink) {}
  ~PrintableBuffer() override { PrintableBuffer::sync(); }

 private:
  int sync() override;

  std::ostream& sink_;
};

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_PRINTABLE_H_
