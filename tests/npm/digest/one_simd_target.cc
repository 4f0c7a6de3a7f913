// Highway's choice between instruction sets, where there is just one and so no library is linked.
#include <hwy/targets.h>

#include <cstdint>

namespace hwy {

std::int64_t SupportedTargets() { return HWY_TARGETS; }
void SetSupportedTargetsForTest(std::int64_t /*targets*/) {}

}  // namespace hwy
