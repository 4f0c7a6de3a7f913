// The figures and tables that reports are made of.
#ifndef VORHALT_CLIENT_CLI_TEXT_H_
#define VORHALT_CLIENT_CLI_TEXT_H_

#include <google/protobuf/generated_enum_reflection.h>

#include <string>
#include <vector>

#include "vorhalt/v1/geometry.pb.h"
#include "vorhalt/vec3.h"

namespace vorhalt::cli {

using Row = std::vector<std::string>;

inline constexpr int kDecimals = 4;
// A pasted direction then misses by less than 1e-8 of the way.
inline constexpr int kDirectionDecimals = 8;

// Each column is as wide as its widest cell. Text goes to the left and figures to the right.
std::string Table(const std::vector<Row>& rows, bool figures = false);

std::string Fixed(double value, int decimals = kDecimals);
// Without the zeros at its end.
std::string Number(double value, int decimals = kDecimals);
std::string Seconds(double value);

// As a flag takes it.
std::string Vector(const Vec3& v, int decimals = kDecimals);
std::string Vector(const v1::Vec3& v, int decimals = kDecimals);

// As in "out of reach".
std::string Words(const google::protobuf::EnumDescriptor& type, int number);
template <typename Enum>
std::string Words(Enum value) {
  return Words(*google::protobuf::GetEnumDescriptor<Enum>(), value);
}

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_TEXT_H_
