// A fixture for tests of the commands that read and write level files.
#ifndef VORHALT_TESTS_CLIENT_IN_FOLDER_H_
#define VORHALT_TESTS_CLIENT_IN_FOLDER_H_

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "client/cli/level_reference.h"
#include "tests/client/typing.h"
#include "tests/support/folder.h"
#include "tests/support/read_file.h"

namespace vorhalt::test {

// Each test runs with an empty folder as its working directory.
class InFolder : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::current_path(folder_.Path()); }
  void TearDown() override { std::filesystem::current_path(before_); }

  static void Save(const std::string& name, const std::string& bytes) {
    std::ofstream(name, std::ios::binary) << bytes;
  }

  // Saves a file, and converts it to out.level.
  static Level Convert(const std::string& name, const std::string& bytes,
                       const std::string& flags = "") {
    Save(name, bytes);
    const Transcript result = Type("level " + name + " -o out.level " + flags);
    EXPECT_EQ(result.exit_code, 0) << result.errors;
    const absl::StatusOr<cli::LevelFile> file = cli::ReadLevelFile("out.level");
    return file.ok() ? file->level : Level{};
  }

  static void ExpectDamaged(const std::string& name, const std::string& bytes,
                            const std::string& error, const std::string& flags = "") {
    Save(name, bytes);
    ExpectRefused("level " + name + " -o refused.level " + flags, error);
    EXPECT_FALSE(std::filesystem::exists("refused.level")) << error;
  }

 private:
  const std::filesystem::path before_ = std::filesystem::current_path();
  const Folder folder_;
};

template <typename T>
std::string BytesOf(const std::vector<T>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)};
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_CLIENT_IN_FOLDER_H_
