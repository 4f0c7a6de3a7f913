// The requests of a run and their right answers, made beforehand so that a call costs only I/O.
#ifndef VORHALT_CLIENT_LOAD_WORKLOAD_H_
#define VORHALT_CLIENT_LOAD_WORKLOAD_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "client/load/options.h"

namespace google::protobuf {
class Message;
}  // namespace google::protobuf

namespace vorhalt::load {

struct Sample {
  // gRPC's path, as in "/vorhalt.v1.AimingService/SolveLob".
  std::string method;
  // Both serialized.
  std::string request;
  std::string answer;
  const google::protobuf::Message* answer_type = nullptr;
  int shots = 0;
};

// A run goes through these in a circle. They are the same in every run with the same options.
absl::StatusOr<std::vector<Sample>> MakeWorkload(const Options& options);

// No server sends this code for a good request, so it can stand for a wrong answer.
inline constexpr absl::StatusCode kWrongAnswer = absl::StatusCode::kDataLoss;

// For a reply whose bytes are not the sample's: OK if it says the same in another encoding, the
// refusal if it is a stream's, and otherwise kWrongAnswer.
absl::Status JudgeReply(const Sample& sample, const std::string& reply);

}  // namespace vorhalt::load

#endif  // VORHALT_CLIENT_LOAD_WORKLOAD_H_
