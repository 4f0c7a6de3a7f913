// The monitor is given the time and the sockets' counts, so nothing here waits.
#include "server/transfer_monitor.h"

#include <gtest/gtest.h>

#include <deque>
#include <map>
#include <optional>
#include <string>

namespace vorhalt::test {
namespace {

using server::TransferMonitor;
using Fault = TransferMonitor::Fault;
constexpr int kMebibyte = 1 << 20;

struct FakeCall final : TransferMonitor::Call {
  void Evict(Fault why) override { fault = why; }
  std::optional<Fault> fault;
};

class TransferMonitorTest : public testing::Test {
 protected:
  FakeCall& Reading(const std::string& caller, int bytes, bool stream = false) {
    FakeCall& call = calls_.emplace_back();
    monitor_.Add(caller, &call);
    call.ReadStarted(stream);
    received_[caller] += bytes;
    return call;
  }
  FakeCall& Writing(const std::string& caller, int bytes) {
    FakeCall& call = calls_.emplace_back();
    monitor_.Add(caller, &call);
    call.WriteStarted(bytes);
    return call;
  }
  void CheckAfter(int minutes) {
    monitor_.Check(TransferMonitor::Clock::now() + std::chrono::minutes(minutes));
  }

  std::map<std::string, std::int64_t> received_;
  std::deque<FakeCall> calls_;
  TransferMonitor monitor_{{.arriving_bytes = 90 * kMebibyte,
                            .unsent_bytes = 10 * kMebibyte,
                            .stall_timeout = std::chrono::hours(1)},
                           [this](const std::string& caller) { return received_[caller]; }};
};

TEST_F(TransferMonitorTest, TheCallerWhoOverrunsIsTheOneEvicted) {
  const FakeCall& game = Reading("game", 20'000, true);
  const FakeCall& modest = Reading("modest", 10 * kMebibyte);
  const FakeCall& greedy = Reading("greedy", 50 * kMebibyte);
  CheckAfter(0);
  EXPECT_FALSE(greedy.fault);
  EXPECT_NEAR(monitor_.arriving_bytes(), 60 * kMebibyte, 30'000);
  received_["greedy"] += 200 * kMebibyte;
  CheckAfter(0);
  EXPECT_EQ(greedy.fault, Fault::kOverrun);
  EXPECT_FALSE(game.fault || modest.fault);
  EXPECT_NEAR(monitor_.arriving_bytes(), 10 * kMebibyte, 30'000);
}

TEST_F(TransferMonitorTest, WhatWasHandedOverOrDiscardedIsNoBacklog) {
  FakeCall& stream = Reading("a", 0, true);
  for (int i = 0; i < 100; ++i) {
    // With the framing.
    received_["a"] += 8 * kMebibyte + 5000;
    stream.ReadEnded(8 * kMebibyte);
    monitor_.Remove(&Reading("a", 65'000), 65'536);
    CheckAfter(0);
    ASSERT_EQ(monitor_.arriving_bytes(), 0);
  }
  EXPECT_FALSE(stream.fault);
}

TEST_F(TransferMonitorTest, ACancelledCallDoesNotHideWhatOthersHold) {
  FakeCall& stuck = Reading("a", 8 * kMebibyte, true);
  monitor_.Remove(&Reading("a", 0, true), std::int64_t{64} * kMebibyte);
  CheckAfter(0);
  CheckAfter(0);
  EXPECT_NEAR(monitor_.arriving_bytes(), 8 * kMebibyte, 30'000);
  // The bytes may as well have been the cancelled call's.
  stuck.ReadEnded(100);
  CheckAfter(0);
  EXPECT_EQ(monitor_.arriving_bytes(), 0);
}

TEST_F(TransferMonitorTest, AnIdleStreamStaysAndASlowRequestGoes) {
  const FakeCall& idle = Reading("idle", 100, true);
  const FakeCall& slow_stream = Reading("slow", kMebibyte, true);
  const FakeCall& slow_call = Reading("unary", 100);
  CheckAfter(0);
  CheckAfter(50);
  EXPECT_FALSE(slow_stream.fault || slow_call.fault);
  received_["slow"] += 1000;
  CheckAfter(70);
  EXPECT_EQ(slow_stream.fault, Fault::kSlowRequest);
  EXPECT_EQ(slow_call.fault, Fault::kSlowRequest);
  EXPECT_FALSE(idle.fault);
}

TEST_F(TransferMonitorTest, UnreadRepliesGoEarlyOnlyWhileTheyHoldTooMuch) {
  const FakeCall& oldest = Writing("a", 6 * kMebibyte);
  FakeCall& read = Writing("b", 6 * kMebibyte);
  const FakeCall& newest = Writing("c", 6 * kMebibyte);
  read.WriteEnded();
  CheckAfter(1);
  EXPECT_EQ(oldest.fault, Fault::kUnreadReply);
  EXPECT_FALSE(newest.fault);
  CheckAfter(70);
  EXPECT_EQ(newest.fault, Fault::kUnreadReply);
  EXPECT_FALSE(read.fault);
}

}  // namespace
}  // namespace vorhalt::test
