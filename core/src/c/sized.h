// Copies the structs that begin with their own size, between callers of any age and this library.
#ifndef VORHALT_C_SIZED_H_
#define VORHALT_C_SIZED_H_

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string_view>

#include "c/first_error.h"

namespace vorhalt::internal::c {

struct Layout {
  std::size_t size;
  std::size_t alignment;
  // Up to the end of the last field that a caller cannot do without.
  std::size_t least_size;
};

bool AllZero(const void* bytes, std::size_t size);

// Copies what both sides know into `ours`, which starts as zeros. Copies nothing if it complains.
void LoadBytes(std::string_view name, const void* theirs, const Layout& layout, void* ours,
               FirstError& check);

// `last` is the last field that the caller's struct must have.
template <typename T, typename Field>
T Load(std::string_view name, const T* theirs, Field T::*last, FirstError& check) {
  T ours = {};
  const std::size_t offset =
      reinterpret_cast<char*>(&(ours.*last)) - reinterpret_cast<char*>(&ours);
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the field may be a pointer.
  LoadBytes(name, theirs, {sizeof(T), alignof(T), offset + sizeof(Field)}, &ours, check);
  if constexpr (requires { ours.reserved; }) {
    if (ours.reserved != 0) {
      check.Fail(std::string(name) + ".reserved",
                 "is " + NumberText(ours.reserved) + "; it must be 0");
    }
  }
  return ours;
}

// Gives back a struct that Load has made.
template <typename T>
void Store(const T& ours, T* theirs) {
  std::memcpy(theirs, &ours, std::min<std::size_t>(ours.struct_size, sizeof(T)));
}

}  // namespace vorhalt::internal::c

#endif  // VORHALT_C_SIZED_H_
