#include "client/cli/json.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>
#include <google/protobuf/unknown_field_set.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver_util.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>

namespace vorhalt::cli {
namespace {

namespace pb = google::protobuf;

// Without a byte-order mark. A valid request is all ASCII, so no more of UTF-16 is decoded.
std::string DecodeText(const std::string& bytes) {
  const bool little_endian = absl::StartsWith(bytes, "\xFF\xFE");
  if (!little_endian && !absl::StartsWith(bytes, "\xFE\xFF")) {
    return std::string(absl::StripPrefix(bytes, "\xEF\xBB\xBF"));
  }
  std::string text;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const char low = bytes[little_endian ? i : i + 1];
    const char high = bytes[little_endian ? i + 1 : i];
    text += high == 0 && absl::ascii_isascii(low) ? low : '?';
  }
  return text;
}

absl::Status ErrorAt(const std::string& text, std::size_t offset, absl::string_view problem) {
  const auto line = 1 + std::count(text.begin(), text.begin() + offset, '\n');
  return absl::InvalidArgumentError(absl::StrCat("line ", line, ": ", problem));
}

// Protobuf follows a syntax error with an excerpt, and a last line that points into it with "^".
absl::Status Reword(const std::string& error, const std::string& text) {
  const std::size_t first = error.find('\n');
  const std::size_t last = error.rfind('\n');
  if (first != last && error.back() == '^') {
    const std::string excerpt = error.substr(first + 1, last - first - 1);
    const std::size_t column = std::min(error.size() - last - 2, excerpt.size());
    const std::size_t start = text.find(excerpt);
    if (start != std::string::npos && start == text.rfind(excerpt)) {
      return ErrorAt(text, start + column, error.substr(0, first));
    }
  }
  return absl::InvalidArgumentError(absl::StrReplaceAll(
      error, {{"Proto field is not repeating, cannot start list.",
               R"(takes no list; write a vector as {"x": 1, "y": 2, "z": 3})"}}));
}

// Protobuf lets the later of two values for one field win without a word. Both are still there in
// the binary form that it makes of the JSON.
absl::Status RefuseRepeats(const std::string& binary, const pb::Descriptor& type,
                           const std::string& prefix) {
  pb::UnknownFieldSet entries;
  entries.ParseFromString(binary);
  std::map<int, int> counts;
  for (int i = 0; i < entries.field_count(); ++i) {
    const pb::UnknownField& entry = entries.field(i);
    const pb::FieldDescriptor& field = *type.FindFieldByNumber(entry.number());
    const int index = counts[entry.number()]++;
    if (!field.is_repeated() && index > 0) {
      return absl::InvalidArgumentError(absl::StrCat(prefix, field.name(), " is given twice"));
    }
    if (field.message_type() == nullptr) continue;
    const std::string path = absl::StrCat(
        prefix, field.name(), field.is_repeated() ? absl::StrCat("[", index, "]") : "", ".");
    absl::Status status =
        RefuseRepeats(std::string(entry.length_delimited()), *field.message_type(), path);
    if (!status.ok()) return status;
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ParseJson(const std::string& bytes, pb::Message* message) {
  const std::string text = DecodeText(bytes);
  if (!absl::StartsWith(absl::StripLeadingAsciiWhitespace(text), "{")) {
    return absl::InvalidArgumentError("a request must be one JSON object, which starts with {");
  }
  const pb::Descriptor& type = *message->GetDescriptor();
  const std::unique_ptr<pb::util::TypeResolver> resolver(
      pb::util::NewTypeResolverForDescriptorPool("", type.file()->pool()));
  std::string binary;
  const auto status = pb::util::JsonToBinaryString(
      resolver.get(), absl::StrCat("/", type.full_name()), text, &binary);
  if (!status.ok()) return Reword(std::string(status.message()), text);
  // JavaScript writes NaN as null, which Protobuf would take for 0 or drop from a list.
  if (const std::size_t null = text.find("null"); null != std::string::npos) {
    return ErrorAt(text, null, "null is not a value; give one, or leave the field out");
  }
  if (!message->ParseFromString(binary)) {
    return absl::InvalidArgumentError(absl::StrCat("this is not a ", type.full_name()));
  }
  return RefuseRepeats(binary, type, "");
}

std::string ToJson(const pb::Message& message) {
  pb::util::JsonPrintOptions options;
  options.add_whitespace = true;
  options.always_print_primitive_fields = true;
  std::string text;
  // Only well-known types such as Any can fail to print, and the contract has none.
  static_cast<void>(pb::util::MessageToJsonString(message, &text, options));
  return text;
}

}  // namespace vorhalt::cli
