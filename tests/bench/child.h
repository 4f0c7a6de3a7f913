// A server process whose CPU time a benchmark reads. It does not outlive the benchmark.
#ifndef VORHALT_TESTS_BENCH_CHILD_H_
#define VORHALT_TESTS_BENCH_CHILD_H_

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

namespace vorhalt::test {

class Child {
 public:
  explicit Child(std::vector<std::string> command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Reads its log up to `marker`, and returns the rest of that line.
  std::string WaitFor(std::string_view marker) const;
  // Of all its threads, in the kernel too.
  double CpuNanoseconds() const;

 private:
  pid_t pid_;
  int log_;
};

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_BENCH_CHILD_H_
