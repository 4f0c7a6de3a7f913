// Runs the command line against a transport that records the request and plays back a response.
#ifndef VORHALT_TESTS_CLIENT_TYPING_H_
#define VORHALT_TESTS_CLIENT_TYPING_H_

#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include <sstream>
#include <string>

#include "client/cli/run.h"

namespace vorhalt::test {

// In text format. Newer releases of Protobuf garble ShortDebugString on purpose.
inline std::string OneLine(const google::protobuf::Message& message) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  std::string text;
  EXPECT_TRUE(printer.PrintToString(message, &text));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

struct Script {
  std::string input = {};
  // In text format.
  std::string response = {};
  absl::Status status = {};
};

struct Transcript {
  int exit_code = 0;
  // In text format.
  std::string request = "not sent";
  std::string out = {};
  std::string errors = {};
  // What the transport was given besides the request.
  std::string method = {};
  cli::Options options = {};
};

inline Transcript Type(const std::string& line, const Script& script = {}) {
  Transcript result;
  const auto transport = [&](const cli::Options& options, const std::string& method,
                             const google::protobuf::Message& request,
                             google::protobuf::Message* response) {
    result.request = OneLine(request);
    result.method = method;
    result.options = options;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(script.response, response));
    return script.status;
  };
  std::istringstream in(script.input);
  std::ostringstream out;
  std::ostringstream errors;
  result.exit_code =
      cli::Run(absl::StrSplit(line, ' ', absl::SkipEmpty()), transport, in, out, errors);
  result.out = out.str();
  result.errors = errors.str();
  return result;
}

inline void ExpectRefused(const std::string& line, const std::string& error,
                          const Script& script = {}) {
  const Transcript result = Type(line, script);
  EXPECT_THAT(result.errors, testing::HasSubstr(error)) << line;
  EXPECT_EQ(result.exit_code, 2) << line;
  EXPECT_EQ(result.request, "not sent") << line;
  EXPECT_EQ(result.out, "") << line;
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_CLIENT_TYPING_H_
