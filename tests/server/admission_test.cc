#include "server/admission.h"

#include <gtest/gtest.h>

#include <string>
#include <utility>

namespace vorhalt::test {
namespace {

using server::Admission;
using server::Clock;
using std::chrono::hours;
using std::chrono::microseconds;
using std::chrono::milliseconds;
using std::chrono::seconds;
using Verdict = Admission::Verdict;

constexpr Clock::time_point kNow(hours(1));
constexpr Clock::time_point kNever = Clock::time_point::max();

Admission::Ticket Admit(Admission& admission, const std::string& caller, Clock::duration estimate,
                        Clock::time_point deadline = kNever) {
  return admission.Admit(server::FlowName(caller, estimate), estimate, deadline, kNow);
}

// Has tasks admitted until one is refused, and counts them.
int Fill(Admission& admission, const std::string& caller, Clock::duration estimate) {
  int admitted = 0;
  while (Admit(admission, caller, estimate).verdict == Verdict::kAdmitted) ++admitted;
  return admitted;
}

TEST(Admission, GoesByWorkAndNotByCalls) {
  Admission admission(2, seconds(150));
  EXPECT_EQ(Fill(admission, "heavy", milliseconds(999)), 200);
  EXPECT_EQ(Admit(admission, "other", seconds(80)).verdict, Verdict::kTooMuchWork);
  EXPECT_EQ(Admit(admission, "other", seconds(60)).verdict, Verdict::kAdmitted);
}

TEST(Admission, LongWorkLeavesALightCallerAQuarterOfTheLimit) {
  Admission admission(1, seconds(120));
  // Each takes much of what is left, until 9 s are free.
  for (const auto& [caller, time] : {std::pair("a", 39), {"a", 39}, {"b", 24}, {"c", 9}}) {
    ASSERT_EQ(Admit(admission, caller, seconds(time)).verdict, Verdict::kAdmitted);
  }
  // The most n with n <= 2 (120 - n - n - 24 - 9) is 34, so the quarter is what stops it.
  EXPECT_EQ(Fill(admission, "game", milliseconds(990)), 30);
}

TEST(Admission, AdmitsAnyTwo) {
  for (const char* second : {"a", "b"}) {
    Admission admission(1, milliseconds(1));
    EXPECT_EQ(Admit(admission, "a", hours(9)).verdict, Verdict::kAdmitted);
    EXPECT_EQ(Admit(admission, second, hours(9), kNow + seconds(100)).verdict, Verdict::kAdmitted);
    EXPECT_EQ(Admit(admission, "a", hours(9)).verdict, Verdict::kTooMuchWork);
  }
}

TEST(Admission, RefusesWhatWouldBeLate) {
  Admission admission(1, hours(100));
  for (int i = 0; i < 2; ++i) Admit(admission, "a", hours(1));
  EXPECT_EQ(Admit(admission, "a", hours(1), kNow + hours(3)).verdict, Verdict::kTooLate);
  EXPECT_EQ(Admit(admission, "a", hours(1), kNow + hours(4)).verdict, Verdict::kAdmitted);
  // Another caller does not stand in that line.
  for (int i = 0; i < 2; ++i) {
    EXPECT_EQ(Admit(admission, "b", seconds(1), kNow + seconds(100)).verdict, Verdict::kAdmitted);
  }
}

TEST(Admission, ForeseesTheRefusalsOfAFloodAlone) {
  Admission admission(1, hours(3));
  const Admission::Ticket first = Admit(admission, "a", hours(1));
  Admit(admission, "a", hours(1));
  const auto foresee = [&](const std::string& caller, Clock::time_point now = kNow) {
    return admission.Foresee(caller, /*fits_memory=*/true, kNever, now);
  };
  for (int refusals = 0; refusals < 3; ++refusals) {
    EXPECT_EQ(foresee("a"), Verdict::kAdmitted);
    EXPECT_EQ(Admit(admission, "a", hours(1)).verdict, Verdict::kTooMuchWork);
  }
  EXPECT_EQ(foresee("a"), Verdict::kTooMuchWork);
  EXPECT_EQ(foresee("b"), Verdict::kAdmitted);
  EXPECT_EQ(foresee("a", kNow + seconds(2)), Verdict::kAdmitted);

  admission.NoteSmall("a", kNow);
  EXPECT_EQ(foresee("a"), Verdict::kAdmitted);
  // The small task is forgotten, while the flood goes on.
  const Clock::time_point later = kNow + seconds(2);
  admission.Sweep(later);
  admission.Admit(server::FlowName("a", hours(1)), hours(1), kNever, later);
  EXPECT_EQ(foresee("a", later), Verdict::kTooMuchWork);

  admission.Release(first, seconds(0), /*done=*/false, later);
  EXPECT_EQ(foresee("a", later), Verdict::kAdmitted);
}

TEST(Admission, ForeseesForShortTasksToo) {
  Admission admission(1, milliseconds(3));
  for (int refusals = 0; refusals < 3; ++refusals) Fill(admission, "a", microseconds(400));
  EXPECT_EQ(admission.Foresee("a", /*fits_memory=*/true, kNever, kNow), Verdict::kTooMuchWork);
}

TEST(Admission, ForeseesAFloodThatFillsTheMemoryFirst) {
  Admission admission(1, hours(100));
  for (int i = 0; i < 2; ++i) Admit(admission, "a", hours(1));
  const auto refuse = [&](const std::string& caller) {
    admission.NoteNoMemory(caller, kNow);
    return admission.Foresee(caller, /*fits_memory=*/false, kNever, kNow) == Verdict::kNoMemory;
  };
  EXPECT_FALSE(refuse("a"));
  EXPECT_FALSE(refuse("a"));
  EXPECT_TRUE(refuse("a"));
  // It may be a tick that is solved on the spot, so the work ahead says nothing of its deadline.
  EXPECT_EQ(admission.Foresee("a", /*fits_memory=*/true, kNow + seconds(1), kNow),
            Verdict::kAdmitted);
  admission.NoteSmall("a", kNow);
  EXPECT_FALSE(refuse("a"));

  // Others have taken the memory, and this caller has no work to wait for.
  admission.Release(Admit(admission, "b", seconds(1)), seconds(1), /*done=*/true, kNow);
  for (int i = 0; i < 5; ++i) EXPECT_FALSE(refuse("b"));

  // The flood is of the long tasks, so a short one may pass.
  Admit(admission, "c", hours(1));
  Admit(admission, "c", microseconds(100));
  for (int i = 0; i < 5; ++i) EXPECT_FALSE(refuse("c"));
}

TEST(Admission, CorrectsEstimatesUntilTheCallerHasGoneQuiet) {
  Admission admission(1, hours(1));
  // The charge for an estimate of 10 ms, of a task that is cancelled before it has begun.
  const auto charge = [&] {
    const Admission::Ticket ticket = Admit(admission, "a", milliseconds(10));
    admission.Release(ticket, seconds(0), /*done=*/false, kNow);
    return ticket.charge;
  };
  admission.Release(Admit(admission, "a", milliseconds(1)), milliseconds(20), /*done=*/true, kNow);
  EXPECT_EQ(charge(), microseconds(200'050));
  admission.Sweep(kNow + milliseconds(500));
  EXPECT_EQ(charge(), microseconds(200'050));
  admission.Sweep(kNow + seconds(2));
  EXPECT_TRUE(admission.idle());
  EXPECT_EQ(charge(), microseconds(10'050));
}

TEST(Admission, OneCostlyTaskDoesNotShutItsCallerOut) {
  Admission admission(1, milliseconds(30));
  admission.Release(Admit(admission, "game", milliseconds(1)), seconds(3), /*done=*/true, kNow);
  // These leave room for a task of 7.5 ms.
  for (int i = 0; i < 2; ++i) Admit(admission, "neighbour", hours(1));
  int refusals = 0;
  while (refusals < 20 && Admit(admission, "game", milliseconds(1)).verdict != Verdict::kAdmitted) {
    ++refusals;
  }
  // Each halves the correction's excess: 2,999 / 2^9 is the first below 6.45.
  EXPECT_EQ(refusals, 9);
}

}  // namespace
}  // namespace vorhalt::test
