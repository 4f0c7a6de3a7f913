// Messages in Protobuf's JSON form.
#ifndef VORHALT_CLIENT_CLI_JSON_H_
#define VORHALT_CLIENT_CLI_JSON_H_

#include <absl/status/status.h>
#include <google/protobuf/message.h>

#include <string>

namespace vorhalt::cli {

// Fills an empty message. Also takes comments, trailing commas and the short names of enums. An
// error names the field.
absl::Status ParseJson(const std::string& json, google::protobuf::Message* message);

// With every digit, and with the zeros that Protobuf leaves out by default.
std::string ToJson(const google::protobuf::Message& message);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_JSON_H_
