// A scratch folder that lasts as long as the object.
#ifndef VORHALT_TESTS_SUPPORT_FOLDER_H_
#define VORHALT_TESTS_SUPPORT_FOLDER_H_

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

#include "tests/support/read_file.h"

namespace vorhalt::test {

class Folder {
 public:
  Folder() : path_(std::filesystem::temp_directory_path() / "vorhalt-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path_); }

  std::string Path(const std::string& name = "") const { return path_ + "/" + name; }

  // Replaces the file in one step.
  void Write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(Path(name)).parent_path());
    std::ofstream(Path("new")) << text;
    std::filesystem::rename(Path("new"), Path(name));
  }

  std::string Read(const std::string& name) const { return ReadFile(Path(name)); }

 private:
  std::string path_;
};

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_SUPPORT_FOLDER_H_
