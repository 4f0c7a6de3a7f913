// The shots of a batch's group, which are kept in the columns that the core and the wire take.
#ifndef VORHALT_CLIENT_SRC_BATCH_ROWS_H_
#define VORHALT_CLIENT_SRC_BATCH_ROWS_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "vorhalt/batch.h"
#include "vorhalt/intercept.h"
#include "vorhalt/intercept_batch.h"

namespace vorhalt::internal {

// Of the weapon it takes the charge and the fire delay. `path` stands for the target's.
void AddRow(std::size_t shot, const Shooter& shooter, const Weapon& weapon, const Target& target,
            std::int32_t path, BatchRows& rows);

// `count` rows from `first` on. The result points into the group and into `paths`, the batch's.
ShotGroup ColumnsOf(const BatchGroup& group, std::size_t first, std::size_t count,
                    std::span<const TimedPath> paths);

// One row as a single call.
InterceptRequest RequestOf(const InterceptBatch& batch, const BatchGroup& group, std::size_t row);

}  // namespace vorhalt::internal

#endif  // VORHALT_CLIENT_SRC_BATCH_ROWS_H_
