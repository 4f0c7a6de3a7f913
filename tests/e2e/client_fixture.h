// What the client's tests share. Their timeouts are so long that only a hang reaches them.
#ifndef VORHALT_TESTS_E2E_CLIENT_FIXTURE_H_
#define VORHALT_TESTS_E2E_CLIENT_FIXTURE_H_

#include <gtest/gtest.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "proto/wire/message_writer.h"
#include "tests/support/mixed_shots.h"
#include "tests/support/shot_batch.h"
#include "vorhalt/client.h"

namespace vorhalt::test {

inline constexpr std::chrono::seconds kPatience(60);

inline Client Connect(const std::string& server, std::chrono::milliseconds stall = kPatience) {
  Client client = *Client::Create({.server = server,
                                   .call_timeout = kPatience,
                                   .stall_timeout = stall,
                                   .max_backoff = std::chrono::milliseconds(100)});
  if (!server.empty()) {
    EXPECT_TRUE(client.WaitForService(kPatience)) << client.stats().last_failure;
  }
  return client;
}

inline BatchAnswers AnswersTo(const InterceptBatch& batch, const Client& client) {
  return client.Send(batch, Client::Clock::now() + kPatience).Collect();
}

// Every bit of an answer, or the words of an error.
template <typename Response, typename Answer>
std::string BitsOf(const Result<Answer>& answer) {
  if (!answer.ok()) return answer.error().Message();
  Response response;
  wire::Write(*answer, &response);
  return response.SerializeAsString();
}

// Shots in the world of the first, with what the core answers to each as a single call.
class Volley {
 public:
  explicit Volley(const std::vector<InterceptRequest>& shots) : batch_(shots.front().world) {
    for (InterceptRequest shot : shots) {
      shot.world = batch_.world();
      shot.skip_near_miss = true;
      EXPECT_EQ(batch_.Add(shot.shooter, shot.weapon, shot.target, shot.selection), rows_.size());
      const Result<InterceptAnswer> answer = SolveIntercept(shot);
      rows_.push_back(answer.ok() ? AsRow(*answer) : RowAnswer{Outcome::kInvalid});
      const bool aimed = answer.ok() && !answer->aims.empty();
      aim_points_.push_back(aimed ? answer->aims.front().aim_point : std::nullopt);
    }
  }

  static Volley Of(int count, const FlightModel& model = kVacuum) {
    Random random("Volley");
    return Volley(MixedShots(model, count, random));
  }

  PendingBatch Send(const Client& client, std::chrono::milliseconds budget = kPatience) const {
    return client.Send(batch_, Client::Clock::now() + budget);
  }

  // Expects the single calls' bits, and tells who answered.
  Source Check(const BatchAnswers& answers) const {
    EXPECT_EQ(answers.shots.size(), rows_.size());
    for (std::size_t i = 0; i < answers.shots.size() && !testing::Test::HasFailure(); ++i) {
      EXPECT_EQ(AsRow(answers.shots[i]).Bits(), rows_.at(i).Bits()) << "shot " << i;
      EXPECT_EQ(answers.shots[i].aim_point, aim_points_.at(i)) << "shot " << i;
    }
    return answers.source;
  }

  Source Fire(const Client& client, std::chrono::milliseconds budget = kPatience) const {
    return Check(Send(client, budget).Collect());
  }

  const InterceptBatch& batch() const { return batch_; }

 private:
  InterceptBatch batch_;
  std::vector<RowAnswer> rows_;
  std::vector<std::optional<int>> aim_points_;
};

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_E2E_CLIENT_FIXTURE_H_
