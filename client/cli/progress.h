// A line on a terminal that says how far a long job is.
#ifndef VORHALT_CLIENT_CLI_PROGRESS_H_
#define VORHALT_CLIENT_CLI_PROGRESS_H_

#include <iosfwd>
#include <string>

namespace vorhalt::cli {

class Progress {
 public:
  // Without a terminal it writes nothing.
  explicit Progress(std::ostream* terminal) : terminal_(terminal) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  // Wipes the line.
  ~Progress();

  void Start(const std::string& step);
  // How much of that step is done, from 0 to 1.
  void Update(double share);

 private:
  void Show(const std::string& line);

  std::ostream* terminal_;
  std::string step_;
  int percent_ = 0;
};

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_PROGRESS_H_
