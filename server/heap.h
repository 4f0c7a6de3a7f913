// How the process gets memory from the kernel and gives it back. Without glibc it does nothing.
#ifndef VORHALT_SERVER_HEAP_H_
#define VORHALT_SERVER_HEAP_H_

#include <cstdint>

namespace vorhalt::server {

class Heap {
 public:
  // Sets up malloc. Make it before any thread is started.
  explicit Heap(int workers);

  // Gives free pages back if the process is large and has grown. To be called a few times a second.
  void Trim();

 private:
  // The least resident memory since the last trim.
  std::int64_t trimmed_bytes_ = 0;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_HEAP_H_
