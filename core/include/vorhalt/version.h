#ifndef VORHALT_VERSION_H_
#define VORHALT_VERSION_H_

namespace vorhalt {

// The release, such as "0.1.0".
const char* Version();

// The instruction set that batches run on here, such as "AVX2". Answers do not depend on it.
const char* SimdTarget();

}  // namespace vorhalt

#endif  // VORHALT_VERSION_H_
