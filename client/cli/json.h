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

// Protobuf leaves out a plain field that is 0, unless it is told otherwise.
enum class Zeros { kShown, kLeftOut };

// With every digit.
std::string ToJson(const google::protobuf::Message& message, Zeros zeros = Zeros::kShown);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_JSON_H_
