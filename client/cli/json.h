// Messages in Protobuf's JSON form.
#ifndef VORHALT_CLIENT_CLI_JSON_H_
#define VORHALT_CLIENT_CLI_JSON_H_

#include <absl/status/status.h>
#include <google/protobuf/message.h>

#include <string>

namespace vorhalt::cli {

// Takes UTF-8 or UTF-16 as editors and shells save them, and names in either spelling. An error
// names the field where there is one.
absl::Status ParseJson(const std::string& bytes, google::protobuf::Message* message);

// With every digit, and with the zeros that Protobuf leaves out by default.
std::string ToJson(const google::protobuf::Message& message);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_JSON_H_
