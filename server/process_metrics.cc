#include "server/process_metrics.h"

#include <sys/resource.h>

#include <ctime>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

namespace vorhalt::server {
namespace {

double ReadClock(clockid_t clock) {
  timespec time = {};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

// The number after `label` in /proc/self/status, where sizes are in KiB.
double ProcessStatus(const std::string& label) {
  std::ifstream file("/proc/self/status");
  double figure = 0;
  for (std::string line; getline(file, line);) {
    if (line.starts_with(label)) figure = std::stod(line.substr(label.size()));
  }
  return figure;
}

double OpenFiles() {
  std::error_code ignored;
  return static_cast<double>(
      std::distance(std::filesystem::directory_iterator("/proc/self/fd", ignored), {}));
}

double MaxFiles() {
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<double>(limit.rlim_cur);
}

}  // namespace

std::int64_t ResidentBytes() { return 1024 * static_cast<std::int64_t>(ProcessStatus("VmRSS:")); }

void WatchProcess(Metrics& metrics) {
  metrics.Watch("process_cpu_seconds_total", "User and system CPU time.",
                [] { return ReadClock(CLOCK_PROCESS_CPUTIME_ID); });
  metrics.Watch("process_resident_memory_bytes", "Resident memory.", ResidentBytes);
  metrics.Watch("process_virtual_memory_bytes", "Virtual memory.",
                [] { return 1024 * ProcessStatus("VmSize:"); });
  metrics.Watch("process_threads", "Threads.", [] { return ProcessStatus("Threads:"); });
  metrics.Watch("process_start_time_seconds", "The start, in seconds since 1970.",
                [start = ReadClock(CLOCK_REALTIME)] { return start; });
  metrics.Watch("process_open_fds", "Open file descriptors.", OpenFiles);
  metrics.Watch("process_max_fds", "The limit on open file descriptors.", MaxFiles);
}

}  // namespace vorhalt::server
