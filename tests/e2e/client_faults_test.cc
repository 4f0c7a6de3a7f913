// The C++ client against a service on loopback that misbehaves to order.
#include <gmock/gmock.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <atomic>
#include <functional>
#include <future>
#include <utility>

#include "proto/wire/answer.h"
#include "tests/e2e/client_fixture.h"
#include "tests/support/eventually.h"
#include "vorhalt/v1/aiming.grpc.pb.h"

namespace vorhalt::test {
namespace {

class FaultyService : public v1::AimingService::Service {
 public:
  using Reply = v1::StreamInterceptsResponse;
  // Gets the right reply to each batch that has shots, counted from 0. False ends the stream.
  using Fault = std::function<bool(int batch, Reply&)>;

  explicit FaultyService(Fault fault) : fault_(std::move(fault)) {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::ServerBuilder builder;
    builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port_);
    server_ = builder.RegisterService(this).BuildAndStart();
    SetServing(true);
  }
  ~FaultyService() override { server_->Shutdown(std::chrono::system_clock::now()); }

  std::string address() const { return "127.0.0.1:" + std::to_string(port_); }
  int batches() const { return batches_; }
  void SetServing(bool serving) {
    server_->GetHealthCheckService()->SetServingStatus(service_name(), serving);
  }

  grpc::Status StreamIntercepts(
      grpc::ServerContext*,
      grpc::ServerReaderWriter<Reply, v1::StreamInterceptsRequest>* stream) override {
    for (v1::StreamInterceptsRequest request; stream->Read(&request);) {
      const bool has_shots = request.batch().groups_size() > 0;
      EXPECT_EQ(request.time_budget() > 0, has_shots);
      request.clear_time_budget();
      Reply reply;
      wire::Answer(request, wire::Clock::now(), &reply);
      if (has_shots && !fault_(batches_++, reply)) return {grpc::StatusCode::UNAVAILABLE, "bye"};
      stream->Write(reply);
    }
    return grpc::Status::OK;
  }

  // The first call is cancelled, and the second breaks off in the middle of its answer.
  grpc::Status SolveIntercept(grpc::ServerContext* context,
                              const v1::SolveInterceptRequest* request,
                              v1::SolveInterceptResponse* response) override {
    const int call = calls_++;
    if (call == 0) return grpc::Status::CANCELLED;
    if (call == 1) {
      // With headers of its own, gRPC takes the answer to have begun.
      context->AddInitialMetadata("begun", "yes");
      return {grpc::StatusCode::UNAVAILABLE, "bye"};
    }
    EXPECT_TRUE(wire::Answer(*request, response).ok());
    return grpc::Status::OK;
  }

 private:
  static std::string service_name() { return v1::AimingService::service_full_name(); }

  const Fault fault_;
  std::atomic<int> batches_ = 0;
  std::atomic<int> calls_ = 0;
  int port_ = 0;
  std::unique_ptr<grpc::Server> server_;
};

TEST(ClientFaults, ItBacksOffFromAnOverloadedServiceAndReturns) {
  std::atomic<bool> overloaded = true;
  const FaultyService service([&](int, FaultyService::Reply& reply) {
    if (overloaded) {
      wire::Refuse(absl::ResourceExhaustedError("the server is overloaded: work"),
                   reply.mutable_error());
    }
    return true;
  });
  const Client client = Connect(service.address());
  const Volley volley = Volley::Of(1);
  constexpr int kTicks = 200;
  for (int tick = 0; tick < kTicks; ++tick) EXPECT_EQ(volley.Fire(client), Source::kRefused);
  EXPECT_LT(service.batches(), kTicks / 2);
  overloaded = false;
  EXPECT_TRUE(Eventually([&] { return volley.Fire(client) == Source::kService; }));
}

TEST(ClientFaults, ARefusedOrMalformedReplyIsMadeGoodInProcess) {
  using Reply = FaultyService::Reply;
  static constexpr auto kGroup = [](Reply& r) { return r.mutable_batch()->mutable_groups(0); };
  const std::vector<void (*)(Reply&)> faults = {
      [](Reply& r) { wire::Refuse(absl::ResourceExhaustedError("busy"), r.mutable_error()); },
      [](Reply& r) { r.mutable_error(); },
      [](Reply& r) { kGroup(r)->mutable_error()->set_code(3); },
      [](Reply& r) { r.mutable_batch()->clear_groups(); },
      [](Reply& r) { kGroup(r)->mutable_directions()->RemoveLast(); },
      [](Reply& r) { kGroup(r)->clear_launch_velocities(); },
      [](Reply& r) { kGroup(r)->add_outcomes(v1::OUTCOME_HIT); },
      [](Reply& r) { kGroup(r)->mutable_outcomes()->Set(0, 99); }};
  const FaultyService service([&](std::size_t batch, Reply& reply) {
    if (batch < faults.size()) faults[batch](reply);
    return true;
  });
  const Client client = Connect(service.address());
  const Volley volley = Volley::Of(20);
  for (std::size_t i = 0; i < faults.size(); ++i) {
    EXPECT_EQ(volley.Fire(client), Source::kRefused) << "fault " << i;
  }
  EXPECT_EQ(volley.Fire(client), Source::kService);
  EXPECT_EQ(client.stats().batches.refused, std::ssize(faults));
}

TEST(ClientFaults, ALateReplyIsNotTakenForTheNextBatch) {
  std::promise<void> release;
  const FaultyService service([&](int batch, auto&) {
    if (batch == 0) release.get_future().wait();
    return true;
  });
  const Client client = Connect(service.address());
  Random random("LateReply");
  const Volley first(MixedShots(kVacuum, 20, random));
  const Volley second(MixedShots(kVacuum, 20, random));
  // On a busy machine a batch may expire before it is sent.
  EXPECT_TRUE(Eventually([&] {
    EXPECT_EQ(first.Fire(client, std::chrono::milliseconds(50)), Source::kLate);
    return service.batches() > 0;
  }));
  PendingBatch pending = second.Send(client);
  release.set_value();
  EXPECT_EQ(second.Check(pending.Collect()), Source::kService);
  EXPECT_TRUE(Eventually([&] { return client.stats().stale_replies > 0; }));
}

TEST(ClientFaults, AReplyWithAnotherTickIsDropped) {
  const FaultyService service([](int, FaultyService::Reply& reply) {
    reply.mutable_batch()->set_tick(-1);
    return true;
  });
  const Client client = Connect(service.address());
  const Volley volley = Volley::Of(20);
  EXPECT_TRUE(Eventually([&] {
    EXPECT_EQ(volley.Fire(client, std::chrono::milliseconds(20)), Source::kLate);
    return client.stats().stale_replies > 0;
  }));
}

TEST(ClientFaults, ABatchIsSentAgainWhenItsStreamEndsButNotForEver) {
  const FaultyService service([](int batch, auto&) { return batch == 2 || batch > 5; });
  const Client client = Connect(service.address());
  const Volley volley = Volley::Of(20);
  EXPECT_EQ(volley.Fire(client), Source::kService);
  EXPECT_EQ(volley.Fire(client), Source::kUnavailable);
  EXPECT_EQ(service.batches(), 6);
  EXPECT_EQ(volley.Fire(client), Source::kService);
}

TEST(ClientFaults, ACallThatIsCancelledOrBreaksOffIsMadeAgain) {
  const FaultyService service([](int, auto&) { return true; });
  const Client client = Connect(service.address());
  InterceptRequest shot = Gun(kVacuum);
  shot.target.position = {100, 0, 0};
  EXPECT_EQ(client.SolveIntercept(shot)->outcome, Outcome::kHit);
  EXPECT_EQ(client.stats().calls.service, 1) << client.stats().last_failure;
}

TEST(ClientFaults, AReplicaThatIsNotServingGetsNothing) {
  FaultyService draining([](int, auto&) { return true; });
  draining.SetServing(false);
  const Client client = *Client::Create({.server = draining.address()});
  const Volley volley = Volley::Of(20);
  EXPECT_EQ(volley.Fire(client), Source::kUnavailable);
  EXPECT_EQ(draining.batches(), 0);
  draining.SetServing(true);
  EXPECT_TRUE(Eventually([&] { return volley.Fire(client) == Source::kService; }));
}

TEST(ClientFaults, ADeadlineThatHasPassedStillGetsEveryAnswer) {
  const FaultyService service([](int, auto&) { return true; });
  const Client client = Connect(service.address());
  const Volley volley = Volley::Of(300);
  EXPECT_EQ(volley.Check(client.Send(volley.batch(), Client::Clock::time_point::min()).Collect()),
            Source::kLate);
  EXPECT_EQ(client.stats().overruns, 1);
  EXPECT_EQ(service.batches(), 0);
}

}  // namespace
}  // namespace vorhalt::test
