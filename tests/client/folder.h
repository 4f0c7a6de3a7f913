// A folder of files for one test.
#ifndef VORHALT_TESTS_CLIENT_FOLDER_H_
#define VORHALT_TESTS_CLIENT_FOLDER_H_

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

#include "client/cli/level_reference.h"
#include "tests/client/typing.h"

namespace vorhalt::test {

// Each test runs with an empty folder as its working directory.
class InFolder : public testing::Test {
 protected:
  void SetUp() override {
    std::filesystem::create_directories(folder_);
    std::filesystem::current_path(folder_);
  }
  void TearDown() override {
    std::filesystem::current_path(before_);
    std::filesystem::remove_all(folder_);
  }

  static void Save(const std::string& name, const std::string& bytes) {
    std::ofstream(name, std::ios::binary) << bytes;
  }
  static std::string Load(const std::string& name) {
    std::ifstream file(name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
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
  const std::filesystem::path folder_ = testing::TempDir() + "vorhalt-" + std::to_string(getpid());
};

template <typename T>
std::string BytesOf(const std::vector<T>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)};
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_CLIENT_FOLDER_H_
