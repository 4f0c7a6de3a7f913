#include "client/cli/enum_names.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>

#include <vector>

#include "client/cli/suggest.h"

namespace vorhalt::cli {
namespace {

using google::protobuf::EnumValueDescriptor;

// As in "INTEGRATOR_". Each enum's first value is its prefix and UNSPECIFIED.
absl::string_view PrefixOf(const google::protobuf::EnumDescriptor& type) {
  return absl::StripSuffix(type.value(0)->name(), "UNSPECIFIED");
}

std::vector<std::string> ListShortNames(const google::protobuf::EnumDescriptor& type) {
  std::vector<std::string> names;
  for (int i = 1; i < type.value_count(); ++i) names.push_back(ShortName(*type.value(i)));
  return names;
}

}  // namespace

std::string ShortName(const EnumValueDescriptor& value) {
  return absl::AsciiStrToLower(absl::StripPrefix(value.name(), PrefixOf(*value.type())));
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
  return absl::StrJoin(ListShortNames(type), ", ");
}

std::string SuggestEnumValue(const google::protobuf::EnumDescriptor& type, absl::string_view text) {
  const std::string full_name = absl::AsciiStrToUpper(text);
  const absl::string_view name = absl::StripPrefix(full_name, PrefixOf(type));
  if (type.name() == "Integrator" && !Suggest(name, {"unity"}).empty()) {
    return absl::StrCat(". ", kUnityAdvice);
  }
  return Suggest(name, ListShortNames(type));
}

}  // namespace vorhalt::cli
