// What the opaque pointers of the C interface point to.
#ifndef VORHALT_C_HANDLES_H_
#define VORHALT_C_HANDLES_H_

#include "vorhalt/level.h"
#include "vorhalt/prepared_world.h"

// NOLINTBEGIN(readability-identifier-naming): C names.

struct vorhalt_level {
  vorhalt::PreparedLevel prepared;
};

struct vorhalt_world {
  vorhalt::PreparedWorld prepared;
};

// NOLINTEND(readability-identifier-naming)

#endif  // VORHALT_C_HANDLES_H_
