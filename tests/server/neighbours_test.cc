// What a careless caller gets, and what it leaves to a game. `./dev stress neighbours` times this.
#include <gmock/gmock.h>
#include <grpcpp/generic/generic_stub.h>

#include <deque>
#include <future>
#include <thread>
#include <vector>

#include "tests/load/careless_requests.h"
#include "tests/load/slow_link.h"
#include "tests/server/connection.h"

namespace vorhalt::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr char kStalledSeries[] = R"(vorhalt_refusals_total{reason="stalled"})";

void ExpectTick(Stream& game) {
  ASSERT_TRUE(game.Ask(DragBatch(256)).ok());
  EXPECT_EQ(game.reply().error().message(), "");
}

TEST(Neighbours, LongCallsRunInTheBackground) {
  const ServerProcess server("--workers=2");
  const Connection neighbour(server.address());
  const Connection connection(server.address());
  Stream game(connection);
  {
    const Pending call(neighbour, EndlessBatch());
    EXPECT_TRUE(Eventually([&] { return server.Metric("vorhalt_background_threads") > 0; }));
    ExpectTick(game);
  }
  EXPECT_TRUE(Reaches(server, "vorhalt_background_threads", 0));
}

TEST(Neighbours, ABatchIsRefusedAtItsLimitOfWorkAndToldHowToSplit) {
  const ServerProcess server("--max_batch_work=100ms");
  const Connection connection(server.address());
  const grpc::Status status = connection.Solve(SlowBatch());
  EXPECT_EQ(status.error_code(), grpc::RESOURCE_EXHAUSTED);
  const std::string message = status.error_message();
  ASSERT_THAT(message, testing::MatchesRegex(
                           "the request is too large: it holds 32768 rows and calls, and the limit "
                           "of 100ms .*--max_batch_work.*split it into batches of at most [0-9]+"));
  EXPECT_LT(std::stoi(message.substr(message.find("at most ") + 8)), kMaxRows / 2);

  Stream stream(connection);
  Batch batch = SlowBatch();
  batch.set_tick(5);
  ASSERT_TRUE(stream.Ask(batch).ok());
  EXPECT_THAT(stream.reply().error().message(), HasSubstr("split it into batches"));
  EXPECT_EQ(stream.reply().batch().tick(), 5);
  ExpectTick(stream);
  EXPECT_EQ(server.Metric(R"(vorhalt_refusals_total{reason="too_large"})"), 2);
}

TEST(Neighbours, ALargeBatchThatIsRefusedUnparsedKeepsItsTick) {
  const ServerProcess server("--workers=1 --max_held_mib=1");
  const Connection connection(server.address());
  const Pending held(connection, SlowBatch());
  ASSERT_TRUE(HasWork(server));
  Stream stream(connection);
  Batch batch = CannonBatch(kMaxRows);
  batch.set_tick(-77);
  ASSERT_TRUE(stream.Ask(batch).ok());
  EXPECT_THAT(stream.reply().error().message(), HasSubstr("memory"));
  EXPECT_EQ(stream.reply().batch().tick(), -77);
}

TEST(Neighbours, ManyLargeSingleCallsDoNotResetAStream) {
  const ServerProcess server("--workers=2");
  const Connection connection(server.address());
  Stream game(connection);
  ExpectTick(game);
  const Connection neighbour(server.address());
  const v1::SolveInterceptRequest request = ShotOverTerrain();
  std::vector<std::future<grpc::Status>> calls(16);
  for (auto& call : calls) {
    call = std::async(std::launch::async, [&] {
      grpc::ClientContext context;
      v1::SolveInterceptResponse response;
      return neighbour.stub->SolveIntercept(&context, request, &response);
    });
  }
  for (auto& call : calls) {
    ExpectTick(game);
    if (const grpc::Status status = call.get(); !status.ok()) {
      EXPECT_THAT(status.error_message(), StartsWith("the server is overloaded: "));
    }
  }
}

TEST(Neighbours, OfManyHalfSentRequestsTheirSenderIsRefused) {
  const ServerProcess server("--stall_timeout=1h");
  const Connection connection(server.address());
  Stream game(connection);
  ExpectTick(game);
  // None of the requests below can be complete by then, and together they are over the limit.
  SlowLink link(server.address(), 7 << 20);
  Batch batch = CannonBatch(1);
  AddTerrain(batch.mutable_world());
  const auto shared = std::make_shared<const Batch>(batch);
  std::deque<Connection> senders;
  std::deque<Pending> calls;
  for (int i = 0; i < 16; ++i) calls.emplace_back(senders.emplace_back(link.address()), shared);
  EXPECT_TRUE(Eventually(
      [&] { return server.Metric(R"(vorhalt_refusals_total{reason="arriving"})") >= 3; }));
  EXPECT_LE(server.Metric("vorhalt_arriving_bytes"), 96 << 20);
  ExpectTick(game);
  link.Cut();
}

TEST(Neighbours, ASlowSenderIsCutOffAndAnIdleStreamIsNot) {
  const ServerProcess server("--stall_timeout=500ms");
  const Connection connection(server.address());
  Stream game(connection);
  ExpectTick(game);
  SlowLink link(server.address(), 500'000);
  const Connection unary(link.address());
  const Connection streaming(link.address());
  const Pending call(unary, CannonBatch(kMaxRows));
  Stream stream(streaming);
  const std::jthread writer([&] { stream.Write(CannonBatch(kMaxRows)); });
  EXPECT_TRUE(Reaches(server, kStalledSeries, 2));
  EXPECT_TRUE(Reaches(server, "vorhalt_open_streams", 1));
  EXPECT_TRUE(Reaches(server, "vorhalt_arriving_bytes", 0));
  EXPECT_THAT(server.Output(),
              HasSubstr("not arrived within the limit of 500ms (--stall_timeout)"));
  ExpectTick(game);
  link.Cut();
}

TEST(Neighbours, ASlowHealthCheckIsCutOffToo) {
  const ServerProcess server("--stall_timeout=300ms");
  SlowLink link(server.address(), 500'000);
  grpc::GenericStub stub(Connection(link.address()).channel);
  const grpc::Slice bytes(std::string(2'000'000, 'x'));
  const grpc::ByteBuffer request(&bytes, 1);
  grpc::ByteBuffer response;
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + std::chrono::minutes(1));
  std::promise<grpc::StatusCode> code;
  stub.UnaryCall(&context, "/grpc.health.v1.Health/Check", {}, &request, &response,
                 [&](const grpc::Status& status) { code.set_value(status.error_code()); });
  EXPECT_EQ(code.get_future().get(), grpc::CANCELLED);
  link.Cut();
}

TEST(Neighbours, IdleStreamsGiveWayToANewGame) {
  const ServerProcess server("--max_streams=3 --stall_timeout=200ms");
  const Connection neighbour(server.address());
  Stream first(neighbour);
  ExpectTick(first);
  Stream second(neighbour);
  ExpectTick(second);
  const Connection connection(server.address());
  EXPECT_TRUE(Eventually([&] { return Stream(connection).Ask(DragBatch(1)).ok(); }));
}

// Streams on a connection each, which have sent a batch and will not read its reply.
class NonReaders {
 public:
  NonReaders(const ServerProcess& server, int count) {
    // Otherwise the client's own buffers would take the replies.
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
    for (int i = 0; i < count; ++i) {
      connections_.emplace_back(server.address(), grpc::InsecureChannelCredentials(), arguments);
      streams_.emplace_back(connections_.back()).Write(WideBatch(4096));
    }
  }

 private:
  std::deque<Connection> connections_;
  std::deque<Stream> streams_;
};

TEST(Neighbours, UnreadRepliesAreReclaimedWhenMemoryIsShort) {
  const ServerProcess server("--max_held_mib=4 --stall_timeout=1h");
  const NonReaders neighbours(server, 30);
  EXPECT_TRUE(Eventually([&] {
    return server.Metric(kStalledSeries) > 0 && server.Metric("vorhalt_held_bytes") <= 2 << 20;
  }));
  EXPECT_TRUE(Connection(server.address()).Solve(DragBatch(4096)).ok());
}

TEST(Neighbours, UnreadRepliesAreReclaimedInTime) {
  const ServerProcess server("--stall_timeout=300ms");
  const NonReaders neighbours(server, 2);
  EXPECT_TRUE(Reaches(server, kStalledSeries, 2));
  EXPECT_TRUE(Reaches(server, "vorhalt_held_bytes", 0));
  EXPECT_TRUE(Reaches(server, "vorhalt_open_streams", 0));
}

}  // namespace
}  // namespace vorhalt::test
