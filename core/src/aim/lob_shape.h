// How far a throw is from the shape that a lob asks for.

#ifndef VORHALT_AIM_LOB_SHAPE_H_
#define VORHALT_AIM_LOB_SHAPE_H_

#include "aim/throws.h"
#include "vorhalt/lob.h"

namespace vorhalt::internal {

// False only where it is plain, without any flight, that no throw of this launch has the shape.
bool MayHaveShape(const Shot& shot, const ArcProblem& problem, const LobShape& shape);

class ShapeFit {
 public:
  // `shape` is not LobLeastSpeed. Both must outlive the fit.
  ShapeFit(const LobShape& shape, const ThrowSolver& solver);

  // In radians, or as a share of the throw's own size. It is continuous along a curve of throws.
  double OffsetOf(const Arc& arc) const { return FitOf(arc).offset; }
  // An offset up to this counts as none.
  double tolerance() const { return tolerance_; }
  bool HasShape(const Arc& arc) const;

 private:
  struct Fit {
    double offset = 0;
    // False for an apex that would come only after the hit.
    bool valid = true;
  };

  Fit FitOf(const Arc& arc) const;
  Fit FitOfApex(const Arc& arc, double wanted) const;

  const LobShape& shape_;
  const ThrowSolver& solver_;
  double tolerance_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_AIM_LOB_SHAPE_H_
