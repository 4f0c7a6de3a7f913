#include "c/sized.h"

#include <cstdint>
#include <string>

#include "vorhalt/version.h"

namespace vorhalt::internal::c {
namespace {

// Far above any real struct. It keeps a size that was never set from being believed.
constexpr std::size_t kMaxStructSize = 4096;

}  // namespace

bool AllZero(const void* bytes, std::size_t size) {
  const auto* first = static_cast<const unsigned char*>(bytes);
  return std::all_of(first, first + size, [](unsigned char byte) { return byte == 0; });
}

void LoadBytes(std::string_view name, const void* theirs, const Layout& layout, void* ours,
               FirstError& check) {
  if (theirs == nullptr) return check.Fail(name, "is NULL; it is required");
  std::uint32_t size = 0;
  std::memcpy(&size, theirs, sizeof(size));
  if (size < layout.least_size || size > kMaxStructSize || size % layout.alignment != 0) {
    return check.Fail(std::string(name) + ".struct_size",
                      "is " + std::to_string(size) +
                          "; it must be the size of the struct, which is " +
                          std::to_string(layout.size) + " in vorhalt " + Version());
  }
  if (size > layout.size &&
      !AllZero(static_cast<const char*>(theirs) + layout.size, size - layout.size)) {
    return check.Fail(name, "sets a field that vorhalt " + std::string(Version()) +
                                " does not know, after its first " + std::to_string(layout.size) +
                                " bytes; leave it zero, or use a newer library");
  }
  std::memcpy(ours, theirs, std::min<std::size_t>(size, layout.size));
}

}  // namespace vorhalt::internal::c
