#include "client/cli/request_flags.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>

#include "client/cli/enum_names.h"
#include "proto/wire/pad.h"
#include "vorhalt/v1/shot.pb.h"

namespace vorhalt::cli {
namespace {

using google::protobuf::EnumValueDescriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// A field of one particular message.
struct Place {
  Message* message;
  const FieldDescriptor* field;
};

// Who set each field. The members of a oneof share an entry, under the first of them.
class Claims {
 public:
  // Several flags may lead through one field, but only one may end in it.
  absl::Status Add(const Flag& flag, const Place& place, bool ends_here) {
    const auto* oneof = place.field->containing_oneof();
    const auto [entry, fresh] = claims_.insert(
        {{place.message, oneof != nullptr ? oneof->field(0) : place.field}, {&flag, place.field}});
    const auto [earlier_flag, earlier_field] = entry->second;
    if (fresh || (earlier_field == place.field && !ends_here)) return absl::OkStatus();
    return absl::InvalidArgumentError(
        earlier_flag == &flag
            ? absl::StrCat(flag.name, " is given twice")
            : absl::StrCat(earlier_flag->name, " and ", flag.name, " exclude each other"));
  }

 private:
  std::map<std::pair<const Message*, const FieldDescriptor*>,
           std::pair<const Flag*, const FieldDescriptor*>>
      claims_;
};

// Follows the flag's path, and makes the messages on the way.
absl::StatusOr<Place> FindPlace(const Flag& flag, Message* request, Claims* claims) {
  Place place = {request, nullptr};
  bool add = false;
  for (absl::string_view part : absl::StrSplit(flag.field(), '.')) {
    if (auto& [message, field] = place; field != nullptr) {
      if (absl::Status status = claims->Add(flag, place, false); !status.ok()) return status;
      const auto& reflection = *message->GetReflection();
      if (!field->is_repeated()) {
        message = reflection.MutableMessage(message, field);
      } else if (add) {
        message = reflection.AddMessage(message, field);
      } else if (const int size = reflection.FieldSize(*message, field); size > 0) {
        message = reflection.MutableRepeatedMessage(message, field, size - 1);
      } else {
        return absl::InvalidArgumentError(
            absl::StrCat(flag.name, " must come after one of the ", field->name()));
      }
    }
    add = absl::ConsumeSuffix(&part, "+");
    place.field = place.message->GetDescriptor()->FindFieldByName(std::string(part));
  }
  if (absl::Status status = claims->Add(flag, place, !add); !status.ok()) return status;
  return place;
}

// Deals numbers out to a double, or to the fields of a message in their order, while they last.
void DealNumbers(const Place& place, std::span<const double>* numbers) {
  const auto& reflection = *place.message->GetReflection();
  if (place.field->message_type() == nullptr) {
    reflection.SetDouble(place.message, place.field, numbers->front());
    *numbers = numbers->subspan(1);
    return;
  }
  Message* child = place.field->is_repeated()
                       ? reflection.AddMessage(place.message, place.field)
                       : reflection.MutableMessage(place.message, place.field);
  child->Clear();
  for (int i = 0; i < child->GetDescriptor()->field_count() && !numbers->empty(); ++i) {
    DealNumbers({child, child->GetDescriptor()->field(i)}, numbers);
  }
}

// Unity and Godot print a vector as (1.0, 2.0, 3.0), and scripts as [1, 2, 3].
absl::string_view WithoutBrackets(absl::string_view list) {
  const bool enclosed = (absl::StartsWith(list, "(") && absl::EndsWith(list, ")")) ||
                        (absl::StartsWith(list, "[") && absl::EndsWith(list, "]"));
  return enclosed && absl::StrContains(list, ',') ? list.substr(1, list.size() - 2) : list;
}

// Takes a fraction too, since a frame of 1/60 s has no exact decimals.
bool ParseNumber(absl::string_view text, double* number) {
  const std::size_t slash = text.find('/');
  if (slash == absl::string_view::npos) return absl::SimpleAtod(text, number);
  double divisor = 0;
  if (!absl::SimpleAtod(text.substr(0, slash), number) ||
      !absl::SimpleAtod(text.substr(slash + 1), &divisor) || divisor == 0) {
    return false;
  }
  *number /= divisor;
  return true;
}

absl::Status SetNumbers(const Argument& argument, const Place& place) {
  const absl::string_view form = argument.flag->value;
  const auto count = [](absl::string_view list) -> std::size_t {
    return std::count(list.begin(), list.end(), ',') + 1;
  };
  const auto refuse = [&] {
    return BadValue(argument,
                    count(form) == 1 ? "a number, as in 9.81" : absl::StrCat("the numbers ", form));
  };
  const std::vector<double> numbers = ParseNumbers(argument.value).value_or(std::vector<double>());
  if (numbers.size() != count(form) && numbers.size() != count(form.substr(0, form.find('[')))) {
    return refuse();
  }
  std::span<const double> rest = numbers;
  DealNumbers(place, &rest);
  return absl::OkStatus();
}

// A path keeps its figures in columns, so a point goes at the end of each.
absl::Status AddPathPoint(const Argument& argument, const Place& place) {
  std::vector<double> numbers = ParseNumbers(argument.value).value_or(std::vector<double>());
  const bool accelerates = numbers.size() == 7;
  if (numbers.size() != 3 && numbers.size() != 4 && !accelerates) {
    return BadValue(argument, absl::StrCat("the numbers ", argument.flag->value));
  }
  numbers.resize(7);
  auto& path = *static_cast<v1::TimedPath*>(
      place.message->GetReflection()->MutableMessage(place.message, place.field));
  if (accelerates && path.accelerations().empty()) {
    wire::Pad(path.mutable_accelerations(), path.positions_size(), 0);
  }
  if (accelerates || !path.accelerations().empty()) {
    path.mutable_accelerations()->Add(numbers.begin() + 4, numbers.end());
  }
  path.add_times(numbers[0]);
  path.mutable_positions()->Add(numbers.begin() + 1, numbers.begin() + 4);
  return absl::OkStatus();
}

// So does a drag curve.
absl::Status AddDragPoint(const Argument& argument, const Place& place) {
  const std::vector<double> numbers = ParseNumbers(argument.value).value_or(std::vector<double>());
  if (numbers.size() != 2)
    return BadValue(argument, absl::StrCat("the numbers ", argument.flag->value));
  auto& curve = *static_cast<v1::DragCurve*>(
      place.message->GetReflection()->MutableMessage(place.message, place.field));
  curve.add_airspeeds(numbers[0]);
  curve.add_factors(numbers[1]);
  return absl::OkStatus();
}

absl::Status SetEnum(const Argument& argument, const Place& place) {
  const auto& type = *place.field->enum_type();
  const EnumValueDescriptor* value = FindEnumValue(type, argument.value);
  if (value == nullptr || value->number() == 0) {
    return BadValue(argument, absl::StrCat("one of ", ShortNames(type),
                                           SuggestEnumValue(type, argument.value)));
  }
  place.message->GetReflection()->SetEnum(place.message, place.field, value);
  return absl::OkStatus();
}

// A bool, or an empty message that counts by being there.
absl::Status SetSwitch(const Argument& argument, const Place& place) {
  const auto& reflection = *place.message->GetReflection();
  bool on = false;
  if (!absl::SimpleAtob(argument.value, &on)) return BadValue(argument, "true or false");
  if (!on) {
    reflection.ClearField(place.message, place.field);
  } else if (place.field->message_type() != nullptr) {
    reflection.MutableMessage(place.message, place.field);
  } else {
    reflection.SetBool(place.message, place.field, true);
  }
  return absl::OkStatus();
}

absl::Status SetValue(const Argument& argument, const Place& place) {
  if (argument.flag->value.empty()) return SetSwitch(argument, place);
  if (place.field->message_type() == v1::TimedPath::descriptor()) {
    return AddPathPoint(argument, place);
  }
  if (place.field->message_type() == v1::DragCurve::descriptor()) {
    return AddDragPoint(argument, place);
  }
  const auto& reflection = *place.message->GetReflection();
  switch (place.field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_ENUM:
      return SetEnum(argument, place);
    case FieldDescriptor::CPPTYPE_STRING:
      reflection.SetString(place.message, place.field, argument.value);
      return absl::OkStatus();
    case FieldDescriptor::CPPTYPE_INT32: {
      int number = 0;
      if (!absl::SimpleAtoi(argument.value, &number)) {
        return BadValue(argument, "a whole number of at most 32 bits");
      }
      reflection.SetInt32(place.message, place.field, number);
      return absl::OkStatus();
    }
    case FieldDescriptor::CPPTYPE_INT64: {
      std::int64_t number = 0;
      if (!absl::SimpleAtoi(argument.value, &number)) {
        return BadValue(argument, "a whole number of at most 64 bits, with its sign");
      }
      reflection.SetInt64(place.message, place.field, number);
      return absl::OkStatus();
    }
    default:
      return SetNumbers(argument, place);
  }
}

// A flag such as --target_radius would otherwise make a target at the origin.
absl::Status RequireTargetPosition(const Flag& flag, const Message& request) {
  if (!absl::StartsWith(flag.field(), "target.")) return absl::OkStatus();
  const Message& target = request.GetReflection()->GetMessage(
      request, request.GetDescriptor()->FindFieldByName("target"));
  return target.GetReflection()->HasField(target,
                                          target.GetDescriptor()->FindFieldByName("position"))
             ? absl::OkStatus()
             : absl::InvalidArgumentError(absl::StrCat(flag.name, " needs --target"));
}

}  // namespace

std::optional<std::vector<double>> ParseNumbers(absl::string_view list) {
  std::vector<double> numbers;
  for (const absl::string_view text : absl::StrSplit(WithoutBrackets(list), ',')) {
    if (!ParseNumber(text, &numbers.emplace_back())) return std::nullopt;
  }
  return numbers;
}

absl::Status SetFields(const std::vector<Argument>& arguments, Message* request) {
  Claims claims;
  for (const Argument& argument : arguments) {
    const absl::StatusOr<Place> place = FindPlace(*argument.flag, request, &claims);
    if (!place.ok()) return place.status();
    if (absl::Status status = SetValue(argument, *place); !status.ok()) return status;
  }
  for (const Argument& argument : arguments) {
    if (absl::Status status = RequireTargetPosition(*argument.flag, *request); !status.ok()) {
      return status;
    }
  }
  return absl::OkStatus();
}

std::string FlagsForError(const Command& command, const google::protobuf::Descriptor& request,
                          absl::string_view error) {
  std::string path(error.substr(0, error.find(' ')));
  // Without its indices: a flag serves every entry of a list.
  for (std::size_t open = path.find('['); open != std::string::npos; open = path.find('[')) {
    path.erase(open, std::min(path.find(']', open), path.size()) - open + 1);
  }
  const auto* oneof = request.FindOneofByName(path);
  std::vector<std::string> names;
  for (const FlagGroup& group : FlagGroups()) {
    for (const Flag& flag : group.flags) {
      if ((flag.commands & command.id) == 0 || flag.field().empty()) continue;
      const std::string field = absl::StrReplaceAll(flag.field(), {{"+", ""}});
      const FieldDescriptor* top = request.FindFieldByName(field);
      if (absl::StartsWith(path + ".", field + ".") || "--" + path == flag.name ||
          (oneof != nullptr && top != nullptr && top->containing_oneof() == oneof)) {
        names.emplace_back(flag.name);
      }
    }
  }
  return absl::StrJoin(names, " or ");
}

}  // namespace vorhalt::cli
