// Tasks here wait for each other rather than for the clock, so a slow machine changes no outcome.
#include "server/pool.h"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <functional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "tests/support/eventually.h"

namespace vorhalt::test {
namespace {

using server::Clock;
using server::Pool;
using server::Task;
using std::chrono::hours;
using std::chrono::milliseconds;
using std::chrono::seconds;
using Ending = Task::Ending;
using Verdict = Pool::Verdict;

// Stands for a little work, during which other threads get to run. Nothing depends on its length.
void Nap() { std::this_thread::sleep_for(std::chrono::microseconds(200)); }

bool Await(const std::function<bool()>& condition) {
  return Eventually(condition, std::chrono::microseconds(200));
}

struct FakeTask final : Task {
  explicit FakeTask(std::function<bool()> body) : step(std::move(body)) {}

  bool Step() override {
    ++steps;
    return step();
  }
  bool Cancelled() const override { return cancelled; }
  void Interrupt() override { interrupted = true; }
  Clock::duration CpuLimit() const override { return cpu_limit; }
  bool StartsLong() const override { return starts_long; }
  void Finish(const Report& end) override {
    report = end;
    ++finishes;
  }
  bool EndsAs(Ending ending) const {
    return Await([&] { return finishes > 0; }) && finishes == 1 && report.ending == ending;
  }

  const std::function<bool()> step;
  std::atomic<bool> cancelled = false;
  std::atomic<bool> interrupted = false;
  std::atomic<int> steps = 0;
  std::atomic<int> finishes = 0;
  Clock::duration cpu_limit = Clock::duration::max();
  bool starts_long = false;
  Report report;
};

class PoolTest : public testing::Test {
 protected:
  FakeTask* Add(std::function<bool()> step) { return &tasks_.emplace_back(std::move(step)); }
  FakeTask* Quick() {
    return Add([] { return false; });
  }
  // Takes steps until released.
  FakeTask* Endless() {
    return Add([this] {
      Nap();
      return !released_;
    });
  }
  // Uses so much CPU time, in one step.
  FakeTask* Costly(Clock::duration time) {
    return Add([time] {
      const server::OsThread thread;
      for (const auto end = thread.CpuTime() + time; thread.CpuTime() < end;) {
      }
      return false;
    });
  }
  // Stays in one step until released.
  FakeTask* Stuck() {
    return Add([this] { return !Await([this] { return released_.load(); }); });
  }

  std::atomic<bool> released_ = false;
  std::deque<FakeTask> tasks_;
};

TEST_F(PoolTest, HoldsATasksChargeUntilItEnds) {
  Pool pool(1, hours(3));
  for (int i = 0; i < 2; ++i) EXPECT_EQ(pool.Submit(Endless(), "a", hours(1)), Verdict::kAdmitted);
  FakeTask* refused = Quick();
  EXPECT_EQ(pool.Submit(refused, "a", hours(1)), Verdict::kTooMuchWork);
  EXPECT_EQ(pool.in_flight(), hours(2));
  released_ = true;
  EXPECT_TRUE(Await([&] { return pool.in_flight().count() == 0; }));
  EXPECT_EQ(refused->steps + refused->finishes, 0);
}

TEST_F(PoolTest, ForeseesAFloodOnceItsCallersSmallTaskIsForgotten) {
  Pool pool(1, hours(100));
  for (int i = 0; i < 2; ++i) pool.Submit(Endless(), "a", hours(1));
  const auto refuse = [&] {
    const Clock::time_point deadline = Clock::now() + hours(1);
    EXPECT_EQ(pool.Submit(Quick(), "a", hours(1), deadline), Verdict::kTooLate);
    pool.NoteNoMemory("a");
    return pool.Foresee("a", /*fits_memory=*/true, deadline) == Verdict::kTooLate;
  };
  EXPECT_TRUE(Await(refuse));
  EXPECT_EQ(pool.Foresee("a", /*fits_memory=*/false, Clock::time_point::max()), Verdict::kNoMemory);
  pool.NoteSmall("a");
  EXPECT_FALSE(refuse());
  EXPECT_TRUE(Await(refuse));
}

TEST_F(PoolTest, InterruptsTheStepOfATaskThatNobodyWants) {
  Pool pool(3, hours(1));
  FakeTask* wanted = Stuck();
  FakeTask* cancelled = Stuck();
  FakeTask* expiring = Stuck();
  pool.Submit(wanted, "a", seconds(1));
  pool.Submit(cancelled, "b", seconds(1));
  ASSERT_TRUE(Await([&] { return wanted->steps > 0 && cancelled->steps > 0; }));
  cancelled->cancelled = true;
  EXPECT_TRUE(Await([&] { return cancelled->interrupted.load(); }));

  // On a slow machine it may expire in the queue instead, and then has no step to interrupt.
  pool.Submit(expiring, "c", milliseconds(1), Clock::now() + milliseconds(100));
  EXPECT_TRUE(Await(
      [&] { return expiring->steps > 0 ? expiring->interrupted.load() : expiring->finishes > 0; }));
  EXPECT_FALSE(wanted->interrupted);
  released_ = true;
}

TEST_F(PoolTest, CorrectsEstimatesThatWereTooLow) {
  Pool pool(2, hours(1));
  FakeTask* slow = Costly(milliseconds(20));
  pool.Submit(slow, "a", milliseconds(1));
  // This keeps the caller from being forgotten.
  pool.Submit(Endless(), "a", milliseconds(1));
  ASSERT_TRUE(slow->EndsAs(Ending::kDone));
  EXPECT_GE(slow->report.worked, milliseconds(20));
  const Clock::duration before = pool.in_flight();
  pool.Submit(Endless(), "a", milliseconds(10));
  EXPECT_GE(pool.in_flight() - before, milliseconds(200));
}

TEST_F(PoolTest, AStoppedThreadDoesNotMakeTheNextTaskSeemCostly) {
  Pool pool(2, hours(1));
  FakeTask* stopped = Add([] {
    // As when the host runs something else: 20 times the estimate, and next to no CPU time.
    std::this_thread::sleep_for(milliseconds(200));
    return false;
  });
  pool.Submit(stopped, "a", milliseconds(10));
  pool.Submit(Endless(), "a", milliseconds(10));
  ASSERT_TRUE(stopped->EndsAs(Ending::kDone));
  const Clock::duration before = pool.in_flight();
  pool.Submit(Endless(), "a", seconds(1));
  EXPECT_LT(pool.in_flight() - before, seconds(2));
}

TEST_F(PoolTest, OneTaskTakesEveryWorkerButStartsAlone) {
  std::atomic<int> inside = 0;
  std::atomic<bool> first = true;
  FakeTask* task = Add([&] {
    const int together = ++inside;
    Nap();
    if (first.exchange(false)) {
      EXPECT_EQ(inside, 1);
    }
    if (together == 4) released_ = true;
    --inside;
    return !released_;
  });
  Pool pool(4, seconds(1));
  pool.Submit(task, "a", seconds(1));
  EXPECT_TRUE(task->EndsAs(Ending::kDone));
}

TEST_F(PoolTest, LightWorkPassesHeavyWork) {
  Pool pool(1, hours(1));
  for (int i = 0; i < 10; ++i) pool.Submit(Endless(), "heavy", seconds(1));
  for (const auto& [caller, estimate] : {std::pair("light", 1000), std::pair("heavy", 0)}) {
    FakeTask* task = Quick();
    pool.Submit(task, caller, milliseconds(estimate));
    EXPECT_TRUE(task->EndsAs(Ending::kDone)) << caller;
  }
  EXPECT_EQ(tasks_[1].steps, 0);
}

TEST_F(PoolTest, StepsThatDoNotEndHoldUpOnlyTheirCaller) {
  Pool pool(2, hours(1));
  for (int i = 0; i < 3; ++i) pool.Submit(Stuck(), "heavy", seconds(1));
  ASSERT_TRUE(Await([&] { return tasks_[0].steps + tasks_[1].steps == 2; }));
  FakeTask* task = Quick();
  pool.Submit(task, "light", seconds(1));
  EXPECT_TRUE(task->EndsAs(Ending::kDone));
  EXPECT_EQ(tasks_[2].steps, 0);
  released_ = true;
}

TEST_F(PoolTest, LongStepsOfManyCallersYieldToAShortOne) {
  const auto niceness = [] { return getpriority(PRIO_PROCESS, gettid()); };
  const int normal = niceness();
  std::atomic<int> lowered = 0;
  Pool pool(2, hours(1));
  for (const char* caller : {"a", "b", "c", "d", "e"}) {
    FakeTask* task = Add([&] {
      // With no pause, since only CPU time lowers a priority.
      lowered +=
          Eventually([&] { return niceness() == std::min(normal + 10, 19); }, milliseconds(0));
      return !Await([this] { return released_.load(); });
    });
    pool.Submit(task, caller, seconds(1));
  }
  EXPECT_TRUE(Await([&] { return lowered == 5 && pool.background_turns() == 5; }));
  FakeTask* tick = Quick();
  pool.Submit(tick, "game", milliseconds(0));
  EXPECT_TRUE(tick->EndsAs(Ending::kDone));
  released_ = true;
  EXPECT_TRUE(Await([&] { return pool.background_turns() == 0; }));
}

TEST_F(PoolTest, ATaskThatIsKnownToBeLongStartsInTheBackground) {
  const int normal = getpriority(PRIO_PROCESS, gettid());
  std::atomic<int> niceness = normal;
  Pool pool(1, hours(1));
  FakeTask* task = Add([&] {
    niceness = getpriority(PRIO_PROCESS, gettid());
    return false;
  });
  task->starts_long = true;
  pool.Submit(task, "a", seconds(1));
  EXPECT_TRUE(task->EndsAs(Ending::kDone));
  EXPECT_EQ(niceness, std::min(normal + 10, 19));
}

TEST_F(PoolTest, ACallerOfLongTasksStartsInTheBackgroundUntilOneIsShort) {
  const int normal = getpriority(PRIO_PROCESS, gettid());
  std::atomic<int> niceness = normal;
  const auto note = [&] {
    niceness = getpriority(PRIO_PROCESS, gettid());
    return false;
  };
  Pool pool(1, hours(1));
  const auto run = [&](FakeTask* task) {
    pool.Submit(task, "a", seconds(1));
    EXPECT_TRUE(task->EndsAs(Ending::kDone));
  };
  // A flow is forgotten after a second without tasks, which a busy machine may bring about.
  EXPECT_TRUE(Await([&] {
    for (int i = 0; i < 3; ++i) run(Costly(milliseconds(4)));
    run(Add(note));
    return niceness == std::min(normal + 10, 19);
  }));
  run(Add(note));
  EXPECT_EQ(niceness, normal);
}

TEST_F(PoolTest, ATaskEndsAtItsLimitOfCpuTime) {
  Pool pool(2, hours(1));
  FakeTask* task = Add([] { return true; });
  task->cpu_limit = milliseconds(5);
  pool.Submit(task, "a", seconds(1));
  EXPECT_TRUE(task->EndsAs(Ending::kOverLimit));
  EXPECT_GE(task->report.worked, milliseconds(5));
}

TEST_F(PoolTest, AnExemptTaskPassesAFullQueue) {
  Pool pool(1, milliseconds(3));
  for (int i = 0; i < 2; ++i) pool.Submit(Endless(), "a", hours(1));
  ASSERT_EQ(pool.Submit(Quick(), "a", hours(1)), Verdict::kTooMuchWork);
  FakeTask* task = Quick();
  pool.SubmitExempt(task, "a", Clock::time_point::max());
  EXPECT_TRUE(task->EndsAs(Ending::kDone));
  EXPECT_EQ(pool.in_flight(), milliseconds(2));
}

TEST_F(PoolTest, RunningWorkStopsBetweenSteps) {
  Pool pool(2, hours(1));
  FakeTask* late = Endless();
  FakeTask* cancelled = Endless();
  pool.Submit(late, "a", seconds(1), Clock::now() + milliseconds(20));
  pool.Submit(cancelled, "b", seconds(1));
  EXPECT_TRUE(late->EndsAs(Ending::kExpired));
  ASSERT_TRUE(Await([&] { return cancelled->steps > 0; }));
  cancelled->cancelled = true;
  EXPECT_TRUE(cancelled->EndsAs(Ending::kCancelled));
  EXPECT_EQ(pool.in_flight().count(), 0);
}

TEST_F(PoolTest, QueuedWorkEndsWithoutAWorker) {
  Pool pool(1, hours(1));
  pool.Submit(Stuck(), "a", seconds(1));
  ASSERT_TRUE(Await([&] { return tasks_[0].steps > 0; }));
  FakeTask* late = Quick();
  FakeTask* cancelled = Quick();
  pool.Submit(late, "a", seconds(1), Clock::now() + milliseconds(5));
  pool.Submit(cancelled, "a", seconds(1));
  cancelled->cancelled = true;
  EXPECT_TRUE(late->EndsAs(Ending::kExpired));
  EXPECT_TRUE(cancelled->EndsAs(Ending::kCancelled));
  EXPECT_EQ(late->steps + cancelled->steps, 0);
  released_ = true;
}

TEST_F(PoolTest, ALongQueueLosesItsCancelledTasksToo) {
  Pool pool(1, hours(1));
  pool.Submit(Stuck(), "a", seconds(1));
  for (int i = 0; i < 500; ++i) pool.Submit(Quick(), "a", seconds(1));
  for (const int index : {250, 500, 1}) {
    tasks_[index].cancelled = true;
    EXPECT_TRUE(tasks_[index].EndsAs(Ending::kCancelled));
  }
  released_ = true;
}

TEST_F(PoolTest, ItsEndCancelsWhatIsLeft) {
  {
    Pool pool(2, hours(1));
    for (int i = 0; i < 5; ++i) pool.Submit(Endless(), "a", seconds(1));
  }
  for (const FakeTask& task : tasks_) EXPECT_TRUE(task.EndsAs(Ending::kCancelled));
}

// Like a batch, it has no piece to offer while a thread opens its next group. Its plain ints show
// ThreadSanitizer a step that the pool has not ordered before the end.
struct GroupedTask final : Task {
  static constexpr int kGroups = 3;
  static constexpr int kPieces = 4;

  bool Step() override {
    std::unique_lock lock(mutex);
    if (taken < opened * kPieces) {
      const int piece = taken++;
      lock.unlock();
      Nap();
      ++solved[piece];
      return true;
    }
    if (opening == kGroups) return false;
    ++opening;
    lock.unlock();
    Nap();
    lock.lock();
    ++opened;
    return true;
  }
  bool Cancelled() const override { return cancelled; }
  void Finish(const Report& report) override {
    if (report.ending == Ending::kDone) {
      EXPECT_EQ(solved, std::vector(kGroups * kPieces, 1));
    }
    ++finishes;
  }

  std::mutex mutex;
  int opening = 0;
  int opened = 0;
  int taken = 0;
  std::vector<int> solved = std::vector<int>(kGroups * kPieces);
  std::atomic<bool> cancelled = false;
  std::atomic<int> finishes = 0;
};

TEST(PoolUnderStress, FinishesEachAdmittedTaskOnceAndWhole) {
  Pool pool(4, milliseconds(20));
  std::vector<std::jthread> callers;
  callers.reserve(6);
  for (int caller = 0; caller < 6; ++caller) {
    callers.emplace_back([&pool, caller] {
      for (int i = caller; i < 100; ++i) {
        GroupedTask task;
        const auto deadline =
            i % 5 == 0 ? Clock::now() + milliseconds(1) : Clock::time_point::max();
        if (pool.Submit(&task, std::to_string(caller / 2), milliseconds(i % 4), deadline) !=
            Verdict::kAdmitted) {
          continue;
        }
        Nap();
        task.cancelled = i % 7 == 0;
        EXPECT_TRUE(Await([&] { return task.finishes == 1; }));
      }
    });
  }
  callers.clear();
  EXPECT_EQ(pool.in_flight().count(), 0);
  EXPECT_GT(pool.busy().count(), 0);
}

}  // namespace
}  // namespace vorhalt::test
