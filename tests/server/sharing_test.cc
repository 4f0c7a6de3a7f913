// The fair share, the memory budget and the turnstile.
#include <gtest/gtest.h>

#include <atomic>
#include <deque>
#include <string>
#include <thread>
#include <vector>

#include "server/memory_budget.h"
#include "server/turnstile.h"

namespace vorhalt::test {
namespace {

using server::MemoryBudget;
using server::Turnstile;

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

TEST(Memory, TheOnlyHolderMayExceedTheLimit) {
  MemoryBudget budget(100);
  MemoryBudget::Share first(budget);
  MemoryBudget::Share second(budget);
  EXPECT_TRUE(first.Grow("a", 500) && first.Grow("a", 500));
  EXPECT_FALSE(second.Grow("b", 1));
  first.ShrinkTo(0);
  EXPECT_TRUE(second.Grow("b", 1));
}

struct Guest final : Turnstile::Visitor {
  void Enter() override { state = 'E'; }
  void TurnAway() override { state = 'X'; }

  std::atomic<char> state = '.';
};

class TurnstileTest : public testing::Test {
 protected:
  // One letter a visitor.
  void Arrive(const std::string& callers) {
    for (const char caller : callers) turnstile_.Arrive({caller}, &guests_.emplace_back());
  }
  std::string States() const {
    std::string states;
    for (const Guest& guest : guests_) states += guest.state;
    return states;
  }

  Turnstile turnstile_{
      {.inside = 3, .inside_per_caller = 2, .waiting = 6, .stay = std::chrono::hours(1)}};
  std::deque<Guest> guests_;
};

TEST_F(TurnstileTest, CallersTakeTurnsAndTheExcessIsTurnedAway) {
  Arrive("aaaaaaabb");
  EXPECT_EQ(States(), "EE....XE.");
  turnstile_.Leave(&guests_[0]);
  EXPECT_EQ(States(), "EEE...XE.");
  turnstile_.Leave(&guests_[1]);
  EXPECT_EQ(States(), "EEE...XEE");
  turnstile_.Shed("b");
  EXPECT_EQ(States(), "EEE...XEE");
  turnstile_.Shed("a");
  EXPECT_EQ(States(), "EEEXXXXEE");
}

TEST_F(TurnstileTest, ASlowSenderLosesItsPlace) {
  Arrive("abcdefg");
  turnstile_.Evict(std::chrono::steady_clock::now());
  EXPECT_EQ(States(), "EEE....");
  turnstile_.Evict(std::chrono::steady_clock::now() + std::chrono::hours(2));
  EXPECT_EQ(States(), "EEEEEE.");
  turnstile_.Leave(&guests_[0]);
  EXPECT_EQ(States(), "EEEEEE.");
}

TEST(Sharing, HoldsOnManyThreads) {
  Turnstile turnstile({.inside = 2, .inside_per_caller = 1, .waiting = 3});
  MemoryBudget budget(300);
  std::atomic<int> inside = 0;
  std::vector<std::jthread> threads;
  threads.reserve(6);
  for (int i = 0; i < 6; ++i) {
    threads.emplace_back([&, caller = std::to_string(i % 3)] {
      for (int visit = 0; visit < 200; ++visit) {
        Guest guest;
        turnstile.Arrive(caller, &guest);
        while (guest.state == '.') std::this_thread::sleep_for(std::chrono::microseconds(20));
        MemoryBudget::Share share(budget);
        if (!share.Grow(caller, 100)) turnstile.Shed(caller);
        EXPECT_LE(budget.held(), 300);
        if (guest.state == 'X') continue;
        EXPECT_LE(++inside, 2);
        --inside;
        turnstile.Leave(&guest);
      }
    });
  }
  threads.clear();
  EXPECT_EQ(budget.held(), 0);
}

}  // namespace
}  // namespace vorhalt::test
