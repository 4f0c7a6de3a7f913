#include "client/src/backoff.h"

#include <gtest/gtest.h>

namespace vorhalt::internal {
namespace {

using std::chrono::milliseconds;

absl::Status Overload() { return absl::ResourceExhaustedError("the server is overloaded: work"); }

// Expects a pause from `start` of half to all of `most`.
void ExpectPause(const Backoff& backoff, Backoff::Clock::time_point start, int most) {
  EXPECT_TRUE(backoff.Paused(start + milliseconds(most / 2 - 1))) << most;
  EXPECT_FALSE(backoff.Paused(start + milliseconds(most))) << most;
}

TEST(Backoff, DoublesToItsLimitAndStartsAgainAfterASuccess) {
  Backoff backoff(milliseconds(100));
  Backoff::Clock::time_point now;
  for (const int most : {20, 40, 80, 100, 100}) {
    now += std::chrono::seconds(1);
    backoff.Note(Overload(), now, now);
    // These were already on their way.
    backoff.Note(Overload(), now, now + milliseconds(most));
    backoff.Note(absl::OkStatus(), now, now);
    ExpectPause(backoff, now, most);
  }
  now += std::chrono::seconds(1);
  backoff.Note(absl::OkStatus(), now, now);
  backoff.Note(Overload(), now, now);
  ExpectPause(backoff, now, 20);
}

TEST(Backoff, TakesTheServersPauseAndIgnoresOtherFailures) {
  Backoff backoff(milliseconds(1000));
  const Backoff::Clock::time_point now;
  backoff.Note(absl::ResourceExhaustedError("the request is too large: split it"), now, now);
  backoff.Note(absl::InvalidArgumentError("bad"), now, now);
  EXPECT_FALSE(backoff.Paused(now));
  backoff.Note(Overload(), now, now, milliseconds(300));
  ExpectPause(backoff, now, 300);
}

TEST(Backoff, OnAStreamPausesForAsLongAsTheRefusalTook) {
  Backoff backoff(milliseconds(1000));
  const Backoff::Clock::time_point sent;
  const Backoff::Clock::time_point now = sent + milliseconds(300);
  backoff.NoteStreamed(absl::OkStatus(), sent, now);
  EXPECT_FALSE(backoff.Paused(now));
  backoff.NoteStreamed(Overload(), sent, now);
  ExpectPause(backoff, now, 300);
}

}  // namespace
}  // namespace vorhalt::internal
