// Reads a .level file, which is a serialized vorhalt.v1.Level, without the Protobuf library.
#ifndef VORHALT_C_READ_LEVEL_FILE_H_
#define VORHALT_C_READ_LEVEL_FILE_H_

#include <cstddef>

#include "c/first_error.h"
#include "vorhalt/level.h"

namespace vorhalt::internal::c {

// Refuses what is no such message, or has a field that this release does not know. The values are
// the core's to check.
Level ReadLevelFile(const void* data, std::size_t size, FirstError& check);

}  // namespace vorhalt::internal::c

#endif  // VORHALT_C_READ_LEVEL_FILE_H_
