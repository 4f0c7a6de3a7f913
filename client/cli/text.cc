#include "client/cli/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <cstddef>

#include "client/cli/enum_names.h"

namespace vorhalt::cli {

std::string Table(const std::vector<Row>& rows, bool figures) {
  std::vector<int> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], static_cast<int>(row[i].size()));
    }
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      absl::StrAppendFormat(&text, "  %*s", figures ? widths[i] : -widths[i], row[i]);
    }
    absl::StripTrailingAsciiWhitespace(&text);
    text += '\n';
  }
  return text;
}

std::string Fixed(double value, int decimals) {
  const std::string text = absl::StrFormat("%.*f", decimals, value);
  const bool zero = text.find_first_not_of("-0.") == std::string::npos;
  return std::string(zero ? absl::StripPrefix(text, "-") : absl::string_view(text));
}

std::string Number(double value, int decimals) {
  std::string text = Fixed(value, decimals);
  text.erase(text.find_last_not_of('0') + 1);
  return std::string(absl::StripSuffix(text, "."));
}

std::string Seconds(double value) { return Number(value) + " s"; }

std::string Vector(const Vec3& v, int decimals) {
  return absl::StrCat(Number(v.x, decimals), ",", Number(v.y, decimals), ",",
                      Number(v.z, decimals));
}

std::string Vector(const v1::Vec3& v, int decimals) {
  return Vector(Vec3{v.x(), v.y(), v.z()}, decimals);
}

std::string Words(const google::protobuf::EnumDescriptor& type, int number) {
  const auto* name = type.FindValueByNumber(number);
  // A newer server may send a value that has no name here.
  if (name == nullptr) return absl::StrCat("number ", number);
  return absl::StrReplaceAll(ShortName(*name), {{"_", " "}});
}

}  // namespace vorhalt::cli
