// The whole text of a file.
#ifndef VORHALT_TESTS_SUPPORT_READ_FILE_H_
#define VORHALT_TESTS_SUPPORT_READ_FILE_H_

#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

namespace vorhalt::test {

inline std::string ReadFile(const std::string& path) {
  const std::ifstream file(path);
  if (!file.is_open()) throw std::runtime_error("cannot read " + path);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_SUPPORT_READ_FILE_H_
