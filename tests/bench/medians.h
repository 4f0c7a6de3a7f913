// Runs the registered benchmarks in short, shuffled rounds, so that noise meets all of them alike.
#ifndef VORHALT_TESTS_BENCH_MEDIANS_H_
#define VORHALT_TESTS_BENCH_MEDIANS_H_

#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "tests/support/percentile.h"

namespace vorhalt::test {

class Medians : public benchmark::BenchmarkReporter {
 public:
  // The caller's flags override `defaults`. Says whether all went well.
  bool RunAll(int argc, char** argv, std::vector<std::string> defaults) {
    defaults.emplace_back("--benchmark_enable_random_interleaving");
    std::vector<char*> arguments = {argv[0]};
    for (std::string& flag : defaults) arguments.push_back(flag.data());
    arguments.insert(arguments.end(), argv + 1, argv + argc);
    int count = static_cast<int>(arguments.size());
    benchmark::Initialize(&count, arguments.data());
    if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return false;
    benchmark::RunSpecifiedBenchmarks(this);
    benchmark::Shutdown();
    return !failed_;
  }

  bool empty() const { return rounds_.empty(); }

  // Of a counter, or else of the nanoseconds of CPU time for one iteration. NaN: not run.
  double Of(const std::string& name, const std::string& counter = "") const {
    const auto found = rounds_.find(name + " " + counter);
    if (found == rounds_.end()) return std::nan("");
    return Percentile(found->second, 50);
  }

 private:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const std::string& name = run.run_name.function_name;
      if (run.error_occurred) {
        std::printf("%s: %s\n", name.c_str(), run.error_message.c_str());
        failed_ = true;
      } else if (run.run_type == Run::RT_Iteration) {
        rounds_[name + " "].push_back(run.GetAdjustedCPUTime());
        for (const auto& [key, counter] : run.counters) {
          rounds_[std::string(name).append(" ").append(key)].push_back(counter.value);
        }
      }
    }
  }

  std::map<std::string, std::vector<double>> rounds_;
  bool failed_ = false;
};

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_BENCH_MEDIANS_H_
