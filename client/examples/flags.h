// How the games read their Abseil flags.
#ifndef VORHALT_CLIENT_EXAMPLES_FLAGS_H_
#define VORHALT_CLIENT_EXAMPLES_FLAGS_H_

#include <absl/flags/flag.h>
#include <absl/flags/parse.h>
#include <absl/flags/usage.h>
#include <absl/flags/usage_config.h>
#include <absl/strings/match.h>

#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

namespace vorhalt::examples {

// Ends the program with the code that Abseil gives to a bad flag.
[[noreturn]] inline void Fail(const std::string& message) {
  std::cerr << "error: " << message << "\n";
  std::exit(1);
}

inline void ParseFlags(int argc, char** argv, const char* usage) {
  absl::SetProgramUsageMessage(usage);
  // Left alone, --help lists only the flags of a file that is named after the program.
  absl::FlagsUsageConfig config;
  config.contains_help_flags = [](absl::string_view file) {
    return absl::EndsWith(file, "main.cc");
  };
  config.normalize_filename = [](absl::string_view file) {
    return std::string(file.substr(file.rfind('/') + 1));
  };
  absl::SetFlagsUsageConfig(config);
  const std::vector<char*> rest = absl::ParseCommandLine(argc, argv);
  if (rest.size() > 1) Fail("'" + std::string(rest[1]) + "' is not a flag; try --help");
}

inline int FlagInRange(const absl::Flag<int>& flag, int low, int high) {
  const int value = absl::GetFlag(flag);
  if (value >= low && value <= high) return value;
  Fail("--" + std::string(flag.Name()) + " is " + std::to_string(value) + "; it must be from " +
       std::to_string(low) + " to " + std::to_string(high));
}

}  // namespace vorhalt::examples

#endif  // VORHALT_CLIENT_EXAMPLES_FLAGS_H_
