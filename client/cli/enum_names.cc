#include "client/cli/enum_names.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>

#include <vector>

namespace vorhalt::cli {

using google::protobuf::EnumValueDescriptor;

std::string ShortName(const EnumValueDescriptor& value) {
  const absl::string_view prefix = absl::StripSuffix(value.type()->value(0)->name(), "UNSPECIFIED");
  return absl::AsciiStrToLower(absl::StripPrefix(value.name(), prefix));
}

const EnumValueDescriptor* FindEnumValue(const google::protobuf::EnumDescriptor& type,
                                         absl::string_view text) {
  const std::string name = absl::StrReplaceAll(text, {{"-", "_"}});
  for (int i = 0; i < type.value_count(); ++i) {
    const EnumValueDescriptor* value = type.value(i);
    if (absl::EqualsIgnoreCase(name, ShortName(*value)) ||
        absl::EqualsIgnoreCase(name, value->name())) {
      return value;
    }
  }
  return nullptr;
}

std::string ShortNames(const google::protobuf::EnumDescriptor& type) {
  std::vector<std::string> names;
  for (int i = 1; i < type.value_count(); ++i) names.push_back(ShortName(*type.value(i)));
  return absl::StrJoin(names, ", ");
}

}  // namespace vorhalt::cli
