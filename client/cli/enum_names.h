// The names of enum values, as people type and read them.
#ifndef VORHALT_CLIENT_CLI_ENUM_NAMES_H_
#define VORHALT_CLIENT_CLI_ENUM_NAMES_H_

#include <absl/strings/string_view.h>
#include <google/protobuf/descriptor.h>

#include <string>

namespace vorhalt::cli {

// INTEGRATOR_BOX2D_V2 is box2d_v2.
std::string ShortName(const google::protobuf::EnumValueDescriptor& value);

// By its short or its full name, in any case. Null if there is none.
const google::protobuf::EnumValueDescriptor* FindEnumValue(
    const google::protobuf::EnumDescriptor& type, absl::string_view text);

// The short names that a flag takes for this enum, with commas between them.
std::string ShortNames(const google::protobuf::EnumDescriptor& type);

// What to write in place of `text`, which names no value. It follows an error, and may be empty.
std::string SuggestEnumValue(const google::protobuf::EnumDescriptor& type, absl::string_view text);

// Unity has two physics engines, and only one goes by its name.
inline constexpr char kUnityAdvice[] = "For Unity use physx, or for a Rigidbody2D unity_2d";

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_ENUM_NAMES_H_
