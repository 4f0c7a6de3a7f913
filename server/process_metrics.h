// Prometheus's usual process_* series, which prometheus-cpp does not have.
#ifndef VORHALT_SERVER_PROCESS_METRICS_H_
#define VORHALT_SERVER_PROCESS_METRICS_H_

#include "server/metrics.h"

namespace vorhalt::server {

// For start-up, which it takes for the start of the process.
void WatchProcess(Metrics& metrics);

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_PROCESS_METRICS_H_
