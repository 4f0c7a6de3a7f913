// Reads Wavefront OBJ, through tinyobjloader.
#ifndef VORHALT_CLIENT_CLI_CONVERT_OBJ_H_
#define VORHALT_CLIENT_CLI_CONVERT_OBJ_H_

#include <absl/status/statusor.h>
#include <absl/strings/string_view.h>

#include "client/cli/convert/model.h"

namespace vorhalt::convert {

// The lines of `text` end in "\n". Each "o" and "g" starts a part. Only vertices and faces are
// read, so no other file is opened. An error names its line.
absl::StatusOr<Model> ReadObj(absl::string_view text, const OnProgress& progress);

}  // namespace vorhalt::convert

#endif  // VORHALT_CLIENT_CLI_CONVERT_OBJ_H_
