// Replays the fuzzer's seeds, among them each request that once showed a fault.
#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "tests/fuzz/calls.h"
#include "tests/fuzz/mutator.h"
#include "vorhalt/v1/aiming.pb.h"

namespace vorhalt::test {
namespace {

std::vector<std::string> SeedsOf(const Call& call) {
  std::ifstream file(std::string(VORHALT_CORPUS "/").append(call.name).append(".txt"));
  const std::string text(std::istreambuf_iterator<char>(file), {});
  return absl::StrSplit(text, "\n\n");
}

TEST(Corpus, EverySeedGetsASoundReply) {
  for (const Call& call : EveryCall()) {
    const std::vector<std::string> seeds = SeedsOf(call);
    EXPECT_GE(seeds.size(), 4U) << call.name;
    for (const std::string& seed : seeds) {
      SCOPED_TRACE(seed);
      const auto request = Decode(call, seed);
      ASSERT_TRUE(request);
      const Verdict verdict = call.answer(*request);
      EXPECT_EQ(verdict.answered, !seed.starts_with("# Refused"));
      EXPECT_EQ(verdict.fault, "");
    }
  }
}

TEST(Corpus, AFaultyFigureIsFoundAtAnyDepth) {
  v1::SolveInterceptResponse single;
  single.add_aims();
  EXPECT_EQ(FaultOfFigures(single), "");
  single.add_aims()->mutable_angles()->set_yaw_degrees(INFINITY);
  EXPECT_EQ(FaultOfFigures(single), "aims.angles.yaw_degrees is inf");

  v1::SolveInterceptBatchResponse batch;
  for (const double time : {1.0, std::nan("")}) batch.add_groups()->add_flight_times(time);
  EXPECT_EQ(FaultOfFigures(batch), "groups.flight_times is nan");
}

// Each seed's mutants keep most of its motor, spin, air, blast or bounce.
TEST(Corpus, MutantsOfRocketsAndGrenadesGetSoundReplies) {
  Random random("ProjectileMutants");
  int answered = 0;
  int asked = 0;
  for (const Call& call : EveryCall()) {
    if (call.name != "trajectory") continue;
    for (const std::string& seed : SeedsOf(call)) {
      if (seed.find("fuse_time") == std::string::npos) continue;
      for (int i = 0; i < 100; ++i, ++asked) {
        const auto mutant = Decode(call, seed);
        Mutate(random, *mutant);
        const Verdict verdict = call.answer(*mutant);
        answered += verdict.answered ? 1 : 0;
        EXPECT_EQ(verdict.fault, "") << mutant->ShortDebugString();
      }
    }
  }
  EXPECT_GT(answered, asked / 2);
}

TEST(Corpus, MostMutantsReachTheSolver) {
  constexpr int kMutants = 300;
  const Call& call = EveryCall().front();
  const auto seed = Decode(call, SeedsOf(call).front());
  Random random("Mutants");
  int changed = 0;
  int answered = 0;
  for (int i = 0; i < kMutants; ++i) {
    const auto mutant = Decode(call, seed->SerializeAsString());
    Mutate(random, *mutant);
    changed += mutant->SerializeAsString() != seed->SerializeAsString() ? 1 : 0;
    const Verdict verdict = call.answer(*mutant);
    answered += verdict.answered ? 1 : 0;
    EXPECT_EQ(verdict.fault, "") << mutant->ShortDebugString();
  }
  EXPECT_GT(changed, kMutants * 3 / 4);
  EXPECT_GT(answered, kMutants / 2);
}

}  // namespace
}  // namespace vorhalt::test
