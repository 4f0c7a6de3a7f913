// What a run has seen, in memory that does not grow with its length.
#ifndef VORHALT_CLIENT_LOAD_TALLY_H_
#define VORHALT_CLIENT_LOAD_TALLY_H_

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace vorhalt::load {

class Histogram {
 public:
  void Add(std::chrono::nanoseconds time);

  // In seconds: the least time that this share of all does not exceed, rounded up by less than 1%.
  // A share of 1 gives the exact maximum. 0 if there are none.
  double Quantile(double share) const;
  std::int64_t count() const { return count_; }

 private:
  std::vector<std::int64_t> buckets_;
  std::int64_t count_ = 0;
  std::uint64_t max_ = 0;
};

struct Failures {
  std::int64_t count = 0;
  std::string first_message;
};

struct Tally {
  // Of the calls that got the right answer, from when each was due.
  Histogram latency;
  // How late the generator itself started each call. It is part of the latency.
  Histogram send_lag;
  // In the calls that got the right answer.
  std::int64_t shots = 0;
  // Batches that were sent again, because their stream had ended.
  std::int64_t resent = 0;
  // By gRPC's name for the code, or WRONG_ANSWER, NOT_SENT or BACKED_OFF.
  std::map<std::string, Failures> failures;

  // Seconds since 1970 at which the first call was due.
  double start_time = 0;
  // Seconds from then to the end of the sending or to the last reply, whichever is later.
  double elapsed = 0;

  std::int64_t ok() const { return latency.count(); }
  std::int64_t failed() const;
};

}  // namespace vorhalt::load

#endif  // VORHALT_CLIENT_LOAD_TALLY_H_
