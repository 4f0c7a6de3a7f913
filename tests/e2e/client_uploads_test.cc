// When the C++ client uploads a level, against a service on loopback that counts the uploads.
#include <gmock/gmock.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <array>
#include <atomic>
#include <mutex>
#include <thread>

#include "proto/wire/answer.h"
#include "proto/wire/answer_batch.h"
#include "proto/wire/request_levels.h"
#include "tests/e2e/client_levels.h"
#include "tests/support/eventually.h"
#include "vorhalt/v1/aiming.grpc.pb.h"

namespace vorhalt::test {
namespace {

// Has room for one level.
class LevelService : public v1::AimingService::Service {
 public:
  enum class Habit { kKeeps, kForgets, kRefuses, kHangsUp };

  explicit LevelService(Habit habit = Habit::kKeeps) : habit_(habit) {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::ServerBuilder builder;
    builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port_);
    server_ = builder.RegisterService(this).BuildAndStart();
    server_->GetHealthCheckService()->SetServingStatus(v1::AimingService::service_full_name(),
                                                       true);
  }
  ~LevelService() override {
    HoldUploads(false);
    server_->Shutdown(std::chrono::system_clock::now());
  }

  std::string address() const { return "127.0.0.1:" + std::to_string(port_); }
  int uploads() const { return uploads_; }
  std::size_t last_batch_bytes() const { return last_batch_bytes_; }
  void HoldUploads(bool hold) {
    holding_ = hold;
    holding_.notify_all();
  }

  grpc::Status StreamIntercepts(
      grpc::ServerContext*,
      grpc::ServerReaderWriter<v1::StreamInterceptsResponse, v1::StreamInterceptsRequest>* stream)
      override {
    for (v1::StreamInterceptsRequest request; stream->Read(&request);) {
      if (request.batch().groups_size() > 0) last_batch_bytes_ = request.ByteSizeLong();
      v1::StreamInterceptsResponse reply;
      const absl::Status status = request.batch().has_world()
                                      ? Resolve(*request.mutable_batch()->mutable_world())
                                      : absl::OkStatus();
      if (absl::IsUnavailable(status)) return {grpc::StatusCode::UNAVAILABLE, "bye"};
      if (status.ok()) {
        wire::Answer(request, wire::Clock::now(), &reply);
      } else {
        wire::Refuse(status, request, &reply);
      }
      stream->Write(reply);
    }
    return grpc::Status::OK;
  }

  grpc::Status SolveIntercept(grpc::ServerContext*, const v1::SolveInterceptRequest* request,
                              v1::SolveInterceptResponse* response) override {
    v1::SolveInterceptRequest full = *request;
    absl::Status status = Resolve(*full.mutable_world());
    if (status.ok()) status = wire::Answer(full, response);
    return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())};
  }

 private:
  // Takes the world's level, or fills in its data.
  absl::Status Resolve(v1::World& world) {
    if (!world.has_level()) return absl::OkStatus();
    if (world.level().data().empty()) {
      const std::lock_guard lock(mutex_);
      if (kept_.id() != world.level().id()) return wire::MissingLevel(world.level().id());
      *world.mutable_level() = kept_;
      return absl::OkStatus();
    }
    ++uploads_;
    holding_.wait(true);
    if (habit_ == Habit::kRefuses) return absl::ResourceExhaustedError("no room");
    if (habit_ == Habit::kHangsUp) return absl::UnavailableError("");
    const std::lock_guard lock(mutex_);
    if (habit_ == Habit::kKeeps) kept_ = world.level();
    return absl::OkStatus();
  }

  const Habit habit_;
  std::atomic<bool> holding_ = false;
  std::atomic<int> uploads_ = 0;
  std::atomic<std::size_t> last_batch_bytes_ = 0;
  std::mutex mutex_;
  v1::LevelReference kept_;
  int port_ = 0;
  std::unique_ptr<grpc::Server> server_;
};

class ClientUploads : public testing::Test {
 protected:
  static constexpr std::chrono::milliseconds kTick{10};

  const PreparedLevel level_ = *PrepareLevel(WallLevel());
  const Volley volley_ = VolleyIn(level_);
};

TEST_F(ClientUploads, OneUploadOutlastsTheTicksAndCallsOfManyThreads) {
  LevelService service;
  service.HoldUploads(true);
  const Client client = *Client::Create({.server = service.address(), .call_timeout = kTick});
  {
    std::array<std::jthread, 4> threads;
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (int tick = 0; tick < 10 || service.uploads() == 0; ++tick) {
          ASSERT_LT(tick, 2000);
          EXPECT_NE(volley_.Fire(client, kTick), Source::kService);
          CallIn(level_, client);
        }
      });
    }
  }
  // A batch that needs no level does not wait behind the upload.
  EXPECT_TRUE(Eventually([&] { return Volley::Of(5).Fire(client) == Source::kService; }));
  PendingBatch patient = volley_.Send(client);
  service.HoldUploads(false);
  EXPECT_EQ(volley_.Check(patient.Collect()), Source::kService);
  EXPECT_EQ(service.uploads(), 1);
}

TEST_F(ClientUploads, CallsThatTakeTurnsAmongReplicasUploadOnceToEachAtMost) {
  const LevelService first;
  const LevelService second;
  const Client client = Connect("ipv4:" + first.address() + "," + second.address());
  for (int i = 0; i < 50; ++i) CallIn(level_, client);
  EXPECT_EQ(client.stats().calls.service, 50);
  EXPECT_LE(first.uploads(), 1);
  EXPECT_LE(second.uploads(), 1);
}

TEST_F(ClientUploads, TicksStayWithAReplicaThatHasTheLevelWhileAnotherGetsIt) {
  std::array<LevelService, 2> replicas;
  const Client client = Connect("ipv4:" + replicas[0].address() + "," + replicas[1].address());
  ASSERT_EQ(volley_.Fire(client), Source::kService);
  LevelService& lacking = replicas[replicas[0].uploads() == 0 ? 0 : 1];
  lacking.HoldUploads(true);
  const auto tick = [&] { return volley_.Fire(client, std::chrono::seconds(5)); };
  while (lacking.uploads() == 0) {
    ASSERT_EQ(tick(), Source::kService);
    std::this_thread::sleep_for(kTick);
  }
  // Longer than a stream's life.
  for (int i = 0; i < 120; ++i) {
    ASSERT_EQ(tick(), Source::kService);
    std::this_thread::sleep_for(kTick);
  }
}

TEST_F(ClientUploads, AReplicaThatDoesNotKeepALevelIsNotFloodedButTriedAgain) {
  using Habit = LevelService::Habit;
  for (const auto& [habit, reason] :
       {std::pair(Habit::kForgets, "did not keep"), std::pair(Habit::kRefuses, "no room"),
        std::pair(Habit::kHangsUp, "bye")}) {
    const LevelService service(habit);
    const Client client = Connect(service.address());
    for (int tick = 0; tick < 100; ++tick) EXPECT_EQ(volley_.Fire(client), Source::kRefused);
    // The pauses of five uploads would add up to 15 s.
    const int uploads = service.uploads();
    EXPECT_LT(uploads, 5);
    EXPECT_THAT(client.stats().last_failure, testing::HasSubstr(reason));
    EXPECT_TRUE(Eventually([&] {
      volley_.Fire(client);
      return service.uploads() > uploads;
    }));
  }
}

TEST_F(ClientUploads, AnUploadThatHangsEndsAtItsOwnDeadline) {
  LevelService service;
  service.HoldUploads(true);
  const Client client = *Client::Create(
      {.server = service.address(), .upload_timeout = std::chrono::milliseconds(100)});
  EXPECT_TRUE(Eventually([&] { return volley_.Fire(client) == Source::kRefused; }));
  EXPECT_THAT(client.stats().last_failure, testing::HasSubstr("upload_timeout"));
}

TEST_F(ClientUploads, ALevelThatTheServiceHasAddsUnder100Bytes) {
  const LevelService service;
  const Client client = Connect(service.address());
  InterceptRequest shot = ShotOverWall(level_);
  EXPECT_EQ(Volley({shot}).Fire(client), Source::kService);
  const std::size_t with_level = service.last_batch_bytes();
  shot.world.level.reset();
  EXPECT_EQ(Volley({shot}).Fire(client), Source::kService);
  EXPECT_THAT(with_level - service.last_batch_bytes(),
              testing::AllOf(testing::Gt(64U), testing::Lt(100U)));
}

}  // namespace
}  // namespace vorhalt::test
