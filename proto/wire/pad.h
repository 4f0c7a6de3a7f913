// Lengthens a repeated field. Current Protobuf deprecates Resize, and 3.21 lacks its successor.
#ifndef VORHALT_PROTO_WIRE_PAD_H_
#define VORHALT_PROTO_WIRE_PAD_H_

#include <google/protobuf/repeated_field.h>

#include <algorithm>
#include <type_traits>

namespace vorhalt::wire {

// Appends `value` until the field has at least `size` elements.
template <typename Number>
void Pad(google::protobuf::RepeatedField<Number>* field, int size,
         std::type_identity_t<Number> value) {
  const int missing = size - field->size();
  if (missing <= 0) return;
  field->Reserve(size);
  std::fill_n(field->AddNAlreadyReserved(missing), missing, value);
}

}  // namespace vorhalt::wire

#endif  // VORHALT_PROTO_WIRE_PAD_H_
