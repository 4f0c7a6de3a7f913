// Seeded requests for each call, which between them set every field. They use no maths library, so
// their bits are the same everywhere.
#ifndef VORHALT_TESTS_CORE_DIGEST_CALLS_H_
#define VORHALT_TESTS_CORE_DIGEST_CALLS_H_

#include "tests/core/digest.h"
#include "tests/support/random.h"

namespace vorhalt::test {

// Each draws one request, solves it and adds the whole answer to the digest.
void DigestIntercept(Random& random, Digest& digest);
void DigestNearMiss(Random& random, Digest& digest);
void DigestBatch(Random& random, Digest& digest);
void DigestPreparedWeapon(Random& random, Digest& digest);
void DigestLob(Random& random, Digest& digest);
void DigestTrajectory(Random& random, Digest& digest);
void DigestHitChance(Random& random, Digest& digest);
// A shot with varying forces or a blast, through the calls that aim.
void DigestProjectile(Random& random, Digest& digest);
// A throw is flown, and then searched for.
void DigestBounce(Random& random, Digest& digest);
// A request with one fault, through every call.
void DigestRefusals(Random& random, Digest& digest);

// Each draws a level of triangles, and makes many calls in it.
// The answers of every call, with clearances, gravity scales and a batch's details.
void DigestLevel(Random& random, Digest& digest);
// The size of the level's BVH and the work of searching it. No answer shows the tree's shape, but
// the work decides where a search gives up.
void DigestLevelTree(Random& random, Digest& digest);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_CORE_DIGEST_CALLS_H_
