// `vorhalt load`, against the real server and against one that misbehaves to order.
#include "client/load/load.h"

#include <gmock/gmock.h>
#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <random>
#include <sstream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "client/load/ledger.h"
#include "client/load/options.h"
#include "client/load/tally.h"
#include "client/load/workload.h"
#include "tests/support/server_process.h"
#include "vorhalt/v1/batch.pb.h"

namespace vorhalt::load {
namespace {

using std::chrono::milliseconds;
using std::chrono::nanoseconds;
using testing::HasSubstr;

std::vector<std::string> Words(const std::string& line) {
  std::istringstream words(line);
  return {std::istream_iterator<std::string>(words), {}};
}

struct Ran {
  int exit_code;
  std::string out;
  std::string err;

  // The first figure of this name in a JSON report. 0 if there is none.
  double operator[](const std::string& name) const {
    const std::size_t at = out.find('"' + name + "\": ");
    return at == std::string::npos ? 0 : std::stod(out.substr(at + name.size() + 4));
  }
};

Ran Load(const std::string& flags) {
  std::ostringstream out;
  std::ostringstream err;
  const int exit_code = Run(Words(flags), out, err);
  return {exit_code, out.str(), err.str()};
}

// Knows the right answers to the run with `flags`, and lets a test spoil each before it is sent.
class FakeServer final : public grpc::CallbackGenericService {
 public:
  // Gets the count of requests before this one. A status that is not OK ends the call.
  using Spoil = std::function<grpc::Status(int number, std::string* answer)>;

  FakeServer(std::string flags, Spoil spoil) : flags_(std::move(flags)), spoil_(std::move(spoil)) {
    const absl::StatusOr<std::vector<Sample>> samples = MakeWorkload(*ParseOptions(Words(flags_)));
    for (const Sample& sample : *samples) answers_[sample.request] = sample.answer;
    grpc::ServerBuilder builder;
    builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port_);
    builder.RegisterCallbackGenericService(this);
    server_ = builder.BuildAndStart();
  }
  ~FakeServer() override { server_->Shutdown(); }

  Ran Bear() const { return Load(flags_ + " --json --server 127.0.0.1:" + std::to_string(port_)); }

 private:
  class Call final : public grpc::ServerGenericBidiReactor {
   public:
    Call(FakeServer& server, const std::string& method) : server_(server) {
      if (method.ends_with("/Watch")) {
        Finish({grpc::StatusCode::UNIMPLEMENTED, ""});
      } else {
        StartRead(&bytes_);
      }
    }

    void OnReadDone(bool ok) override {
      if (!ok) return Finish(grpc::Status::OK);
      grpc::Slice slice;
      EXPECT_TRUE(bytes_.DumpToSingleSlice(&slice).ok());
      std::string answer = server_.answers_.at(std::string(slice.begin(), slice.end()));
      const grpc::Status status = server_.spoil_(server_.requests_++, &answer);
      if (!status.ok()) return Finish(status);
      slice = grpc::Slice(answer);
      bytes_ = grpc::ByteBuffer(&slice, 1);
      StartWrite(&bytes_);
    }
    void OnWriteDone(bool) override { StartRead(&bytes_); }
    void OnDone() override { delete this; }

   private:
    FakeServer& server_;
    grpc::ByteBuffer bytes_;
  };

  grpc::ServerGenericBidiReactor* CreateReactor(
      grpc::GenericCallbackServerContext* context) override {
    return new Call(*this, context->method());
  }

  const std::string flags_;
  const Spoil spoil_;
  std::map<std::string, std::string> answers_;
  std::atomic<int> requests_ = 0;
  int port_ = 0;
  std::unique_ptr<grpc::Server> server_;
};

TEST(Load, TheRealServerAnswersEveryKindRightly) {
  const test::ServerProcess server;
  for (const char* kind : {"--call unary", "--call health", "--call batch --rows 20",
                           "--call stream --rows 20 --connections 3"}) {
    const Ran ran = Load("--json --timeout 60 --rate 200 --duration 0.1 --server " +
                         server.address() + " " + kind);
    EXPECT_EQ(ran.exit_code, 0) << kind << ran.out << ran.err;
    EXPECT_EQ(ran["ok"], 20) << kind;
  }
  EXPECT_EQ(server.Metric("vorhalt_batch_rows_sum"), 2 * 20 * 20);
}

TEST(Load, TheMixIsAsDocumentedAndMostShotsHit) {
  const Sample sample = MakeWorkload({.call = CallKind::kBatch, .rows = 400})->front();
  v1::SolveInterceptBatchRequest request;
  v1::SolveInterceptBatchResponse response;
  ASSERT_TRUE(request.ParseFromString(sample.request) && response.ParseFromString(sample.answer));
  std::map<std::string, int> rows;
  for (int i = 0; i < request.groups_size(); ++i) {
    const v1::ShotGroup& group = request.groups(i);
    const auto& outcomes = response.groups(i).outcomes();
    EXPECT_GT(std::count(outcomes.begin(), outcomes.end(), v1::OUTCOME_HIT), 0.7 * outcomes.size());
    rows[group.world().has_stepping()                    ? "engine"
         : group.world().obstacles_size() > 0            ? "cover"
         : group.weapon().projectile().drag_factor() > 0 ? "drag"
                                                         : "vacuum"] = outcomes.size();
  }
  EXPECT_EQ(rows, (std::map<std::string, int>{
                      {"vacuum", 200}, {"engine", 100}, {"drag", 80}, {"cover", 20}}));
}

TEST(Load, OneWrongBitIsAWrongAnswer) {
  for (const std::string call : {"batch", "stream"}) {
    const FakeServer server("--call " + call + " --shots vacuum --rows 50 --burst 10",
                            [](int number, std::string* answer) {
                              if (number == 4) (*answer)[answer->size() - 8] ^= 1;
                              return grpc::Status::OK;
                            });
    const Ran ran = server.Bear();
    EXPECT_EQ(ran.exit_code, 1);
    EXPECT_EQ(ran["ok"], 9);
    EXPECT_EQ(ran["WRONG_ANSWER"], 1);
  }
}

TEST(Load, AnotherEncodingOfTheRightAnswerIsRight) {
  const Sample sample = MakeWorkload({.call = CallKind::kBatch, .rows = 4})->front();
  // The first two bytes are the tick.
  EXPECT_TRUE(JudgeReply(sample, sample.answer.substr(2) + sample.answer.substr(0, 2)).ok());
  EXPECT_EQ(JudgeReply(sample, sample.answer.substr(2)).code(), kWrongAnswer);
  EXPECT_EQ(JudgeReply(sample, "\xff").code(), kWrongAnswer);
}

TEST(Load, CountsErrorsByCode) {
  const FakeServer unary("--shots vacuum --concurrency 1 --duration 0.2", [](int, std::string*) {
    return grpc::Status(grpc::StatusCode::RESOURCE_EXHAUSTED, "full");
  });
  const Ran refused = unary.Bear();
  EXPECT_GT(refused["calls"], 0);
  EXPECT_EQ(refused["RESOURCE_EXHAUSTED"], refused["calls"]);
  EXPECT_THAT(refused.out, HasSubstr(R"("latency_ms": null)"));

  const FakeServer stream("--call stream --rows 1 --burst 6", [](int number, std::string* answer) {
    v1::StreamInterceptsResponse refusal;
    refusal.mutable_error()->set_code(grpc::StatusCode::RESOURCE_EXHAUSTED);
    if (number % 3 == 0) *answer = refusal.SerializeAsString();
    return grpc::Status::OK;
  });
  const Ran ran = stream.Bear();
  EXPECT_EQ(ran["ok"], 4);
  EXPECT_EQ(ran["RESOURCE_EXHAUSTED"], 2);
}

// A generator that waited for each reply before the next call would see one slow call in twenty.
TEST(Load, AStallCountsForEveryCallThatWasDueInIt) {
  const FakeServer server("--call stream --rows 1 --rate 100 --duration 0.2",
                          [](int number, std::string*) {
                            // The sleep is the stall that is to be measured.
                            if (number == 0) std::this_thread::sleep_for(milliseconds(400));
                            return grpc::Status::OK;
                          });
  const Ran ran = server.Bear();
  EXPECT_EQ(ran["ok"], 20);
  EXPECT_GE(ran["p50"], 300);
  EXPECT_GE(ran["max"], 400);
}

TEST(Load, GivesUpOnAServerThatHangs) {
  for (const std::string call : {"batch", "stream"}) {
    std::atomic<bool> released = false;
    const FakeServer server("--call " + call + " --rows 1 --burst 1 --timeout 0.3",
                            [&](int, std::string*) {
                              released.wait(false);
                              return grpc::Status::OK;
                            });
    const Ran ran = server.Bear();
    released = true;
    released.notify_all();
    EXPECT_EQ(ran["DEADLINE_EXCEEDED"] + ran["NOT_SENT"], 1) << ran.out;
  }
}

TEST(Load, SendsAgainWhatAnEndedStreamOwes) {
  const FakeServer once("--call stream --rows 1 --burst 10", [](int number, std::string*) {
    return number == 3 ? grpc::Status(grpc::StatusCode::UNAVAILABLE, "") : grpc::Status::OK;
  });
  const Ran ran = once.Bear();
  EXPECT_EQ(ran["ok"], 10);
  EXPECT_GE(ran["resent"], 1);

  const FakeServer always("--call stream --rows 1 --burst 10", [](int, std::string*) {
    return grpc::Status(grpc::StatusCode::UNAVAILABLE, "");
  });
  EXPECT_EQ(always.Bear()["UNAVAILABLE"], 10);
}

TEST(Load, ShowsProgressAndATable) {
  const test::ServerProcess server;
  const Ran ran = Load("--shots vacuum --rate 10 --duration 1.5 --server " + server.address());
  EXPECT_THAT(ran.err, testing::ContainsRegex("1 s +[0-9]+ ok +0 failed"));
  EXPECT_THAT(ran.out, testing::ContainsRegex("15 ok, 0 failed.*p50 +p99 +p99.9 +max\nlatency"));
}

TEST(Load, NamesABadFlag) {
  for (const auto& [flags, message] : std::vector<std::pair<std::string, std::string>>{
           {"--rate 0", "--rate is '0'; it must be a number from 0.01 to 1e+06"},
           {"--duration=nan", "--duration is 'nan'"},
           {"--call batch --rows 1.5", "it must be a whole number from 1 to 32768"},
           {"--call bach", "it must be one of unary, batch, stream"},
           {"--rate --json", "--rate needs a value"},
           {"--json --json", "--json is given twice"},
           {"--speed 3", "load has no flag '--speed'"},
           {"--rows 5", "--rows needs --call batch"},
           {"--call health --shots drag", "does not use --shots"},
           {"--burst 5 --rate 5", "--burst and --rate exclude each other"},
           {"--call health --token-file /no/such/file", "--token_file"},
           {"--call health --server unix:/no/such/socket", "no server is serving at unix:"}}) {
    const Ran ran = Load(flags);
    EXPECT_EQ(ran.exit_code, 2) << flags;
    EXPECT_EQ(ran.out, "");
    EXPECT_THAT(ran.err, HasSubstr(message));
  }
  EXPECT_THAT(Load("--help").out, HasSubstr("Calls a second, evenly spaced. Default 100\n"));
}

TEST(Ledger, CountsWhatItCannotSend) {
  Ledger ledger(std::chrono::minutes(1));
  EXPECT_FALSE(ledger.Open(Clock::now() - std::chrono::minutes(2)));
  for (int i = 0; i < kMaxOpenCalls; ++i) ASSERT_TRUE(ledger.Open(Clock::now()));
  EXPECT_FALSE(ledger.Open(Clock::now()));
  EXPECT_EQ(ledger.total().failures["NOT_SENT"].count, 2);
}

TEST(Histogram, IsWithinOnePercentAboveTheSortedTimes) {
  std::mt19937_64 random(1);
  Histogram histogram;
  std::vector<std::int64_t> times(5000);
  for (std::int64_t& time : times) {
    time = static_cast<std::int64_t>(random() >> 18);
    time >>= random() % 46;
    histogram.Add(nanoseconds(time));
  }
  std::sort(times.begin(), times.end());
  for (int rank = 1; rank <= 5000; rank += 7) {
    const double exact = static_cast<double>(times[rank - 1]) / 1e9;
    const double quantile = histogram.Quantile((rank - 0.5) / 5000);
    EXPECT_GE(quantile, exact);
    EXPECT_LE(quantile, 1.01 * exact);
  }
  EXPECT_EQ(histogram.Quantile(1), static_cast<double>(times.back()) / 1e9);
}

}  // namespace
}  // namespace vorhalt::load
