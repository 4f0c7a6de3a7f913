#include "client/cli/json.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>
#include <google/protobuf/stubs/common.h>
#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <vector>

#include "client/cli/enum_names.h"
#include "client/cli/suggest.h"

namespace vorhalt::cli {
namespace {

namespace pb = google::protobuf;
using Field = pb::FieldDescriptor;

constexpr std::size_t kLongestValueShown = 40;
constexpr char kNoObject[] = "a request must be one JSON object, which starts with {";

// Turns each comma before a closing bracket into a space. The library has no option for trailing
// commas, but its lexer tells them from commas in strings and comments.
std::string WithoutTrailingCommas(const std::string& json) {
  using nlohmann::detail::input_adapter;
  nlohmann::detail::lexer<nlohmann::json, decltype(input_adapter(json))> lexer(
      input_adapter(json), /*ignore_comments_=*/true);
  using Token = decltype(lexer)::token_type;
  std::string text = json;
  char* comma = nullptr;
  for (Token token; (token = lexer.scan()) != Token::end_of_input && token != Token::parse_error;) {
    if (comma != nullptr && (token == Token::end_object || token == Token::end_array)) *comma = ' ';
    comma = token == Token::value_separator ? &text[lexer.get_position() - 1] : nullptr;
  }
  return text;
}

std::vector<std::string> ListFields(const pb::Descriptor& type) {
  std::vector<std::string> names;
  names.reserve(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) names.emplace_back(type.field(i)->name());
  return names;
}

std::string FieldNames(const pb::Descriptor& type) {
  return type.field_count() == 0 ? "none" : absl::StrJoin(ListFields(type), ", ");
}

// What one value of the field must be.
std::string Expected(const Field& field) {
  switch (field.cpp_type()) {
    case Field::CPPTYPE_MESSAGE:
      return "an object with the fields " + FieldNames(*field.message_type());
    case Field::CPPTYPE_ENUM:
      return "one of " + ShortNames(*field.enum_type());
    case Field::CPPTYPE_STRING:
      return field.type() == Field::TYPE_BYTES ? "a text in Base64" : "a text";
    case Field::CPPTYPE_BOOL:
      return "true or false";
    case Field::CPPTYPE_INT32:
      return "a whole number of at most 32 bits";
    case Field::CPPTYPE_INT64:
      return "a whole number of at most 64 bits, with its sign";
    default:
      return "a number";
  }
}

// JSON may write a whole number as 5.0 or 1e3.
template <typename Int>
bool ParseWhole(const std::string& text, Int* whole) {
  double number = 0;
  return absl::SimpleAtoi(text, whole) ||
         (absl::SimpleAtod(text, &number) && std::abs(number) < 0x1p53 &&
          number == std::trunc(number) &&
          absl::SimpleAtoi(absl::StrCat(static_cast<std::int64_t>(number)), whole));
}

// The contract has no lists of 64-bit numbers, bools or strings.
bool SetScalar(const std::string& text, const Field* field, pb::Message* message) {
  const pb::Reflection& reflection = *message->GetReflection();
  const Field::CppType type = field->cpp_type();
  if (double number = 0; type == Field::CPPTYPE_DOUBLE && absl::SimpleAtod(text, &number)) {
    field->is_repeated() ? reflection.AddDouble(message, field, number)
                         : reflection.SetDouble(message, field, number);
  } else if (float single = 0; type == Field::CPPTYPE_FLOAT && absl::SimpleAtof(text, &single)) {
    field->is_repeated() ? reflection.AddFloat(message, field, single)
                         : reflection.SetFloat(message, field, single);
  } else if (std::int32_t small = 0; type == Field::CPPTYPE_INT32 && ParseWhole(text, &small)) {
    field->is_repeated() ? reflection.AddInt32(message, field, small)
                         : reflection.SetInt32(message, field, small);
  } else if (std::int64_t large = 0; type == Field::CPPTYPE_INT64 && ParseWhole(text, &large)) {
    reflection.SetInt64(message, field, large);
  } else if (bool on = false; type == Field::CPPTYPE_BOOL && absl::SimpleAtob(text, &on)) {
    reflection.SetBool(message, field, on);
  } else if (type == Field::CPPTYPE_ENUM) {
    const pb::EnumValueDescriptor* value = FindEnumValue(*field->enum_type(), text);
    if (value == nullptr && !ParseWhole(text, &small)) return false;
    if (value != nullptr) small = value->number();
    field->is_repeated() ? reflection.AddEnumValue(message, field, small)
                         : reflection.SetEnumValue(message, field, small);
  } else if (field->type() == Field::TYPE_STRING) {
    reflection.SetString(message, field, text);
  } else if (std::string bytes;
             field->type() == Field::TYPE_BYTES &&
             (absl::Base64Unescape(text, &bytes) || absl::WebSafeBase64Unescape(text, &bytes))) {
    reflection.SetString(message, field, std::move(bytes));
  } else {
    return false;
  }
  return true;
}

// Fills a message as the parser reads. Protobuf's own reader takes null, which is how JavaScript
// writes NaN, for 0, lets the later of two values win, and words its errors anew in each release.
class MessageFiller : public nlohmann::json::json_sax_t {
 public:
  MessageFiller(const std::string& text, pb::Message* root) : text_(text), root_(root) {}

  const std::string& error() const { return error_; }

  bool null() override { return Refuse("null"); }
  bool boolean(bool value) override { return Take(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return Take(absl::StrCat(value)); }
  bool number_unsigned(number_unsigned_t value) override { return Take(absl::StrCat(value)); }
  bool number_float(number_float_t, const string_t& text) override { return Take(text); }
  bool string(string_t& value) override { return Take(value); }
  bool binary(binary_t&) override { return Refuse("binary"); }

  bool start_object(std::size_t) override {
    pb::Message* child = root_;
    if (!open_.empty()) {
      const auto& [message, field, index, seen] = open_.back();
      if (field->message_type() == nullptr || AwaitsList()) return Refuse("an object");
      const pb::Reflection& reflection = *message->GetReflection();
      child =
          index ? reflection.AddMessage(message, field) : reflection.MutableMessage(message, field);
    }
    open_.push_back({child});
    begun_ = true;
    return true;
  }

  bool end_object() override {
    open_.pop_back();
    return EndValue();
  }

  bool start_array(std::size_t) override {
    if (!begun_ || !AwaitsList()) return Refuse("a list");
    open_.back().index = 0;
    return true;
  }

  bool end_array() override {
    open_.back().index.reset();
    return true;
  }

  bool key(string_t& name) override {
    auto& [message, field, index, seen] = open_.back();
    const pb::Descriptor& type = *message->GetDescriptor();
    field = type.FindFieldByName(name);
    if (field == nullptr) field = type.FindFieldByCamelcaseName(name);
    if (field == nullptr) {
      return Fail(absl::StrCat(Path(), name.substr(0, kLongestValueShown),
                               " is not a field; there are ", FieldNames(type),
                               Suggest(name, ListFields(type))));
    }
    if (!seen.insert(field).second) return Fail(Path() + " is given twice");
    const pb::OneofDescriptor* oneof = field->real_containing_oneof();
    const Field* other = oneof == nullptr
                             ? nullptr
                             : message->GetReflection()->GetOneofFieldDescriptor(*message, oneof);
    return other == nullptr ||
           Fail(absl::StrCat(Path(), " and ", other->name(), " exclude each other"));
  }

  bool parse_error(std::size_t position, const std::string&,
                   const nlohmann::json::exception& fault) override {
    if (!begun_) return Fail(kNoObject);
    const std::size_t offset = std::min(position - 1, text_.size());
    const auto line = 1 + std::count(text_.begin(), text_.begin() + offset, '\n');
    // The library's words, without its error number, its position and its excerpt.
    absl::string_view problem = fault.what();
    const std::size_t dash = problem.find(" - ");
    problem.remove_prefix(dash != absl::string_view::npos ? dash + 3 : problem.find("] ") + 2);
    const std::string path(absl::StripSuffix(Path(), "."));
    return Fail(absl::StrCat("line ", line, path.empty() ? "" : ", at or after ", path, ": ",
                             problem.substr(0, problem.find("; last read"))));
  }

 private:
  // An object that has begun and not ended.
  struct Open {
    pb::Message* message;
    // Of the last key.
    const Field* field = nullptr;
    // Set within that field's list.
    std::optional<int> index = {};
    std::set<const Field*> seen = {};
  };

  std::string Path() const {
    return absl::StrJoin(open_, ".", [](std::string* out, const Open& open) {
      if (open.field != nullptr) absl::StrAppend(out, open.field->name());
      if (open.index) absl::StrAppend(out, "[", *open.index, "]");
    });
  }

  bool AwaitsList() const { return open_.back().field->is_repeated() && !open_.back().index; }

  bool Take(const std::string& text) {
    if (begun_ && !AwaitsList() && SetScalar(text, open_.back().field, open_.back().message)) {
      return EndValue();
    }
    Refuse(absl::StrCat("'", text.substr(0, kLongestValueShown), "'"));
    const pb::EnumDescriptor* type = begun_ ? open_.back().field->enum_type() : nullptr;
    if (type != nullptr) error_ += SuggestEnumValue(*type, text);
    return false;
  }

  bool EndValue() {
    if (!open_.empty() && open_.back().index) ++*open_.back().index;
    return true;
  }

  bool Refuse(absl::string_view found) {
    if (!begun_) return Fail(kNoObject);
    return Fail(absl::StrCat(Path(), " is ", found, "; it must be ",
                             AwaitsList() ? "a list" : Expected(*open_.back().field)));
  }

  bool Fail(std::string error) {
    error_ = std::move(error);
    return false;
  }

  const std::string& text_;
  pb::Message* root_;
  // Whether the request's own object has been opened.
  bool begun_ = false;
  std::vector<Open> open_;
  std::string error_;
};

}  // namespace

absl::Status ParseJson(const std::string& json, pb::Message* message) {
  const std::string text = WithoutTrailingCommas(json);
  MessageFiller filler(text, message);
  const bool ok = nlohmann::json::sax_parse(text, &filler, nlohmann::json::input_format_t::json,
                                            /*strict=*/true, /*ignore_comments=*/true);
  return ok ? absl::OkStatus() : absl::InvalidArgumentError(filler.error());
}

std::string ToJson(const pb::Message& message, Zeros zeros) {
  pb::util::JsonPrintOptions options;
  options.add_whitespace = true;
#if GOOGLE_PROTOBUF_VERSION >= 5026000
  options.always_print_fields_with_no_presence = zeros == Zeros::kShown;
#else
  options.always_print_primitive_fields = zeros == Zeros::kShown;
#endif
  std::string text;
  // Only well-known types such as Any can fail to print, and the contract has none.
  static_cast<void>(pb::util::MessageToJsonString(message, &text, options));
  return text;
}

}  // namespace vorhalt::cli
