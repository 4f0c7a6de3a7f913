// Between flags and the fields of a request.
#ifndef VORHALT_CLIENT_CLI_REQUEST_FLAGS_H_
#define VORHALT_CLIENT_CLI_REQUEST_FLAGS_H_

#include <absl/status/status.h>
#include <google/protobuf/message.h>

#include <optional>
#include <string>
#include <vector>

#include "client/cli/commands.h"

namespace vorhalt::cli {

// Numbers or fractions with commas between them, which may stand in brackets.
std::optional<std::vector<double>> ParseNumbers(absl::string_view list);

// Sets each argument's field, over whatever `request` holds. Two flags for one field are refused.
// The values are only parsed: their limits are the server's to check.
absl::Status SetFields(const std::vector<Argument>& arguments, google::protobuf::Message* request);

// The flags that set the field with which a server's error begins, as in "--direction or --angles".
// Empty if there are none.
std::string FlagsForError(const Command& command, const google::protobuf::Descriptor& request,
                          absl::string_view error);

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_REQUEST_FLAGS_H_
