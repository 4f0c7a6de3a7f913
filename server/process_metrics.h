// Prometheus's usual process_* series, which prometheus-cpp does not have.
#ifndef VORHALT_SERVER_PROCESS_METRICS_H_
#define VORHALT_SERVER_PROCESS_METRICS_H_

#include <cstdint>

#include "server/metrics.h"

namespace vorhalt::server {

std::int64_t ResidentBytes();

// Call it at start-up: the time of this call is reported as process_start_time_seconds.
void WatchProcess(Metrics& metrics);

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_PROCESS_METRICS_H_
