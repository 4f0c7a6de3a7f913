// The service's calls as the fuzzer sees them, and what every reply must satisfy.
#ifndef VORHALT_TESTS_FUZZ_CALLS_H_
#define VORHALT_TESTS_FUZZ_CALLS_H_

#include <google/protobuf/message.h>

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace vorhalt::test {

using google::protobuf::Message;

struct Verdict {
  // Whether the request passed its checks, and so reached a solver.
  bool answered = false;
  // What is wrong with the reply, or "".
  std::string fault = {};
};

struct Call {
  // Its seeds are in corpus/NAME.txt.
  std::string_view name;
  const Message& prototype;
  Verdict (*answer)(const Message& request);
};

std::span<const Call> EveryCall();

// From Protobuf's text format if the bytes start with a comment, or else from its binary one. Null
// if they do not parse.
std::unique_ptr<Message> Decode(const Call& call, std::string_view bytes);

// A number that is not finite, or a negative time or distance, anywhere in `reply`; or "".
std::string FaultOfFigures(const Message& reply);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_FUZZ_CALLS_H_
