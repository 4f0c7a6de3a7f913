// `vorhalt load`: an open-loop load generator that checks every answer against the core.
#ifndef VORHALT_CLIENT_LOAD_LOAD_H_
#define VORHALT_CLIENT_LOAD_LOAD_H_

#include <iosfwd>
#include <string>
#include <vector>

namespace vorhalt::load {

// `arguments` are the words after "load". The report goes to `out`, progress and errors to `err`.
// Returns 0 if every call got the right answer, 1 if not, and 2 if the run could not start.
// While it runs, SIGINT and SIGTERM end the sending early, and the report is still written.
int Run(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err);

}  // namespace vorhalt::load

#endif  // VORHALT_CLIENT_LOAD_LOAD_H_
