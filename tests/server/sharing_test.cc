// The fair share, the memory budget and the read limiter.
#include <gtest/gtest.h>

#include <atomic>
#include <deque>
#include <string>
#include <thread>
#include <vector>

#include "server/memory_budget.h"
#include "server/read_limiter.h"
#include "tests/support/eventually.h"

namespace vorhalt::test {
namespace {

using server::MemoryBudget;
using server::ReadLimiter;

TEST(Memory, GreedyCallersLeaveRoomForAModestOne) {
  MemoryBudget budget(9000);
  std::deque<MemoryBudget::Share> shares;
  const auto fill = [&](const std::string& caller) {
    while (shares.emplace_back(budget).Grow(caller, 100)) {
    }
  };
  fill("a");
  EXPECT_EQ(budget.held(), 6000);
  fill("b");
  fill("c");
  EXPECT_EQ(budget.held(), 8600);
  EXPECT_TRUE(shares.emplace_back(budget).Grow("modest", 200));
  shares.front().ShrinkTo(40);
  EXPECT_EQ(budget.held(), 8740);
  shares.clear();
  EXPECT_EQ(budget.held(), 0);
}

TEST(Memory, ACrowdThatFillsTheLimitLeavesAReserveForLightCallers) {
  MemoryBudget budget(25'600);
  std::deque<MemoryBudget::Share> shares;
  int callers = 0;
  const auto admits = [&](int bytes) {
    return shares.emplace_back(budget).Grow(std::to_string(++callers), bytes);
  };
  while (admits(101)) {
  }
  EXPECT_EQ(budget.held(), 252 * 101);
  while (admits(100)) {
  }
  EXPECT_EQ(budget.held(), 252 * 101 + 33 * 100);
}

TEST(Memory, IsShortOnlyForALightCallerWhoCouldNotHaveAsMuchAgain) {
  MemoryBudget budget(25'600);
  MemoryBudget::Share hog(budget);
  MemoryBudget::Share game(budget);
  ASSERT_TRUE(hog.Grow("hog", 25'600));
  EXPECT_FALSE(budget.IsShortFor("game"));
  ASSERT_TRUE(game.Grow("game", 50));
  EXPECT_FALSE(budget.IsShortFor("game"));
  ASSERT_TRUE(game.Grow("game", 1));
  EXPECT_TRUE(budget.IsShortFor("game"));
  EXPECT_FALSE(budget.IsShortFor("hog"));
  hog.ShrinkTo(20'000);
  EXPECT_FALSE(budget.IsShortFor("game"));
}

TEST(Memory, WouldRefuseAgainUntilThereIsRoom) {
  MemoryBudget budget(900);
  MemoryBudget::Share first(budget);
  MemoryBudget::Share next(budget);
  ASSERT_TRUE(first.Grow("a", 550));
  EXPECT_FALSE(budget.WouldRefuseAgain("a"));
  // A request grows in stages, and it is the whole that must fit.
  ASSERT_TRUE(next.Grow("a", 50));
  ASSERT_FALSE(next.Grow("a", 50));
  next.ShrinkTo(0);
  EXPECT_TRUE(budget.WouldRefuseAgain("a"));
  EXPECT_FALSE(budget.WouldRefuseAgain("b"));
  first.ShrinkTo(501);
  EXPECT_TRUE(budget.WouldRefuseAgain("a"));
  first.ShrinkTo(500);
  EXPECT_FALSE(budget.WouldRefuseAgain("a"));

  ASSERT_FALSE(next.Grow("a", 501));
  EXPECT_FALSE(budget.WouldRefuseAgain("a"));
}

TEST(Memory, TheOnlyHolderMayExceedTheLimit) {
  MemoryBudget budget(100);
  MemoryBudget::Share first(budget);
  MemoryBudget::Share second(budget);
  EXPECT_TRUE(first.Grow("a", 500) && first.Grow("a", 500));
  EXPECT_FALSE(second.Grow("b", 1));
  first.ShrinkTo(0);
  EXPECT_TRUE(second.Grow("b", 1));
}

struct FakeReader final : ReadLimiter::Reader {
  void OnReadPermitted() override { state = 'P'; }
  void OnReadRefused() override { state = 'X'; }

  std::atomic<char> state = '.';
};

class ReadLimiterTest : public testing::Test {
 protected:
  // Each letter is one reader, and names its caller.
  void Acquire(const std::string& callers) {
    for (const char caller : callers) limiter_.Acquire({caller}, &readers_.emplace_back());
  }
  // A letter for each reader: P is permitted, X refused, and a dot still waiting.
  std::string States() const {
    std::string states;
    for (const FakeReader& reader : readers_) states += reader.state;
    return states;
  }

  ReadLimiter limiter_{{.permits = 3,
                        .permits_per_caller = 2,
                        .waiting = 6,
                        .permit_lifetime = std::chrono::hours(1)}};
  std::deque<FakeReader> readers_;
};

TEST_F(ReadLimiterTest, CallersTakeTurnsAndTheExcessIsRefused) {
  Acquire("aaaaaaabb");
  EXPECT_EQ(States(), "PP....XP.");
  limiter_.Release(&readers_[0]);
  EXPECT_EQ(States(), "PPP...XP.");
  limiter_.Release(&readers_[1]);
  EXPECT_EQ(States(), "PPP...XPP");
  limiter_.RefuseWaiting("b");
  EXPECT_EQ(States(), "PPP...XPP");
  limiter_.RefuseWaiting("a");
  EXPECT_EQ(States(), "PPPXXXXPP");
}

TEST_F(ReadLimiterTest, ASlowSenderLosesItsPermit) {
  Acquire("abcdefg");
  limiter_.ExpirePermits(std::chrono::steady_clock::now());
  EXPECT_EQ(States(), "PPP....");
  limiter_.ExpirePermits(std::chrono::steady_clock::now() + std::chrono::hours(2));
  EXPECT_EQ(States(), "PPPPPP.");
  limiter_.Release(&readers_[0]);
  EXPECT_EQ(States(), "PPPPPP.");
}

TEST(Sharing, HoldsOnManyThreads) {
  ReadLimiter limiter({.permits = 2, .permits_per_caller = 1, .waiting = 3});
  MemoryBudget budget(300);
  std::atomic<int> reading = 0;
  std::vector<std::jthread> threads;
  threads.reserve(6);
  for (int i = 0; i < 6; ++i) {
    threads.emplace_back([&, caller = std::to_string(i % 3)] {
      for (int round = 0; round < 200; ++round) {
        FakeReader reader;
        limiter.Acquire(caller, &reader);
        ASSERT_TRUE(Eventually([&] { return reader.state != '.'; }, std::chrono::microseconds(20)));
        MemoryBudget::Share share(budget);
        if (!share.Grow(caller, 100)) limiter.RefuseWaiting(caller);
        EXPECT_LE(budget.held(), 300);
        if (reader.state == 'X') continue;
        EXPECT_LE(++reading, 2);
        --reading;
        limiter.Release(&reader);
      }
    });
  }
  threads.clear();
  EXPECT_EQ(budget.held(), 0);
}

TEST(ReadLimiter, SlowSendersLeaveAPermitForOthers) {
  struct Noted final : server::ReadLimiter::Reader {
    void OnReadPermitted() override { permitted = true; }
    void OnReadRefused() override {}
    bool permitted = false;
  };
  server::ReadLimiter limiter({});
  std::vector<Noted> slow(400);
  for (std::size_t i = 0; i < slow.size(); ++i) limiter.Acquire(std::to_string(i % 20), &slow[i]);
  for (int tick = 1; tick <= 3; ++tick) {
    Noted game;
    limiter.Acquire("game", &game);
    ASSERT_TRUE(game.permitted);
    limiter.Release(&game);
    limiter.ExpirePermits(std::chrono::steady_clock::now() + std::chrono::hours(tick));
  }
}

TEST(ReadLimiter, TellsHowLongACallersOldestReaderHasWaited) {
  struct Idle final : server::ReadLimiter::Reader {
    void OnReadPermitted() override {}
    void OnReadRefused() override {}
  };
  constexpr std::chrono::hours kHour(1);
  server::ReadLimiter limiter({.permits = 1});
  Idle reading;
  Idle oldest;
  Idle newest;
  limiter.Acquire("a", &reading);
  limiter.Acquire("b", &oldest);
  const auto later = std::chrono::steady_clock::now() + kHour;
  limiter.Acquire("b", &newest);
  EXPECT_EQ(limiter.LongestWait("a", later).count(), 0);
  EXPECT_GE(limiter.LongestWait("b", later), kHour);
  limiter.Release(&reading);
  EXPECT_LE(limiter.LongestWait("b", later), kHour);
  limiter.Release(&oldest);
  EXPECT_EQ(limiter.LongestWait("b", later).count(), 0);
}

}  // namespace
}  // namespace vorhalt::test
