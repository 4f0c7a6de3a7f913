// The checks on a batch's columns.
#ifndef VORHALT_CHECK_GROUP_H_
#define VORHALT_CHECK_GROUP_H_

#include <cstddef>

#include "check/checker.h"
#include "vorhalt/batch.h"

namespace vorhalt::internal {

// What refuses a group as a whole, apart from its weapon and selection.
void CheckGroup(const ShotGroup& group, const AimColumns& aims, Checker& check);

// Turns the error of a single call into that of a row: "target.position.y" in row 2 becomes
// "target_positions[7]".
Error InRow(Error error, std::size_t row);

}  // namespace vorhalt::internal

#endif  // VORHALT_CHECK_GROUP_H_
