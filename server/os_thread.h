// What the pool needs to know of a thread, and do to it, beyond what the standard library offers.
#ifndef VORHALT_SERVER_OS_THREAD_H_
#define VORHALT_SERVER_OS_THREAD_H_

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <ctime>

namespace vorhalt::server {

// Refers to the thread that made it. Any thread may use it while that one lives.
class OsThread {
 public:
  OsThread() { pthread_getcpuclockid(pthread_self(), &cpu_clock_); }

  std::chrono::nanoseconds CpuTime() const {
    timespec time = {};
    clock_gettime(cpu_clock_, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  }

  // Leaves the thread a tenth of a CPU that another thread wants too. Only a privileged process
  // could undo this. On Linux a nice value belongs to one thread.
  void LowerPriority() const {
    setpriority(PRIO_PROCESS, id_, getpriority(PRIO_PROCESS, id_) + 10);
  }

 private:
  const pid_t id_ = gettid();
  clockid_t cpu_clock_ = {};
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_OS_THREAD_H_
