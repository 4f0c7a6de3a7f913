// Lobs: throws whose shape is given instead of their speed.
#ifndef VORHALT_AIM_LOBS_H_
#define VORHALT_AIM_LOBS_H_

#include "aim/choice.h"
#include "vorhalt/lob.h"

namespace vorhalt::internal {

// Among the throws of `shape` up to `top_speed`. The target is not at point blank.
Choice ChooseLob(const Shot& shot, const LobShape& shape, Selection selection, double top_speed,
                 double fire_delay, Budget& budget);

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_LOBS_H_
