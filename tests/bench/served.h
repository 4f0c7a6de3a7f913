// A gRPC server in a process of its own, and what calls to it cost.
#ifndef VORHALT_TESTS_BENCH_SERVED_H_
#define VORHALT_TESTS_BENCH_SERVED_H_

#include <benchmark/benchmark.h>
#include <grpcpp/create_channel.h>

#include <chrono>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include "proto/wire/answer.h"
#include "tests/support/percentile.h"
#include "tests/support/process.h"
#include "vorhalt/v1/aiming.grpc.pb.h"

namespace vorhalt::test {

inline constexpr char kRealServer[] =
    "vorhalt-server --listen=127.0.0.1:0 --metrics_listen=127.0.0.1:0";
inline constexpr char kAnnouncement[] = "serving gRPC on ";

using Generated = v1::AimingService;

// A request with the answer that this process gives to it. solver_bench judges those answers.
template <class Request, class Response>
struct Exchange {
  Request request;
  Response response;
};
using SingleExchange = Exchange<v1::SolveInterceptRequest, v1::SolveInterceptResponse>;
using BatchExchange = Exchange<v1::SolveInterceptBatchRequest, v1::SolveInterceptBatchResponse>;
using TickExchange = Exchange<v1::StreamInterceptsRequest, v1::StreamInterceptsResponse>;

template <class Request, class Response>
Exchange<Request, Response> Answered(const Request& request) {
  Exchange<Request, Response> exchange = {request, {}};
  if (!wire::Answer(request, &exchange.response).ok()) std::abort();
  return exchange;
}

class Server {
 public:
  explicit Server(const std::string& command) : process_("exec " + command) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    stub_ = Generated::NewStub(grpc::CreateCustomChannel(
        process_.WaitFor(kAnnouncement), grpc::InsecureChannelCredentials(), arguments));
  }

  template <class Request, class Response>
  void Call(benchmark::State& state, const Exchange<Request, Response>& exchange,
            grpc::Status (Generated::Stub::*method)(grpc::ClientContext*, const Request&,
                                                    Response*)) {
    Measure(state, exchange.response, [&](Response* response) {
      grpc::ClientContext context;
      return ((*stub_).*method)(&context, exchange.request, response).ok();
    });
  }

  bool Accepts(const v1::SolveInterceptBatchRequest& request) {
    grpc::ClientContext context;
    v1::SolveInterceptBatchResponse response;
    return stub_->SolveInterceptBatch(&context, request, &response).ok();
  }

  void Stream(benchmark::State& state, const TickExchange& exchange) {
    grpc::ClientContext context;
    const auto stream = stub_->StreamIntercepts(&context);
    Measure(state, exchange.response, [&](v1::StreamInterceptsResponse* response) {
      return stream->Write(exchange.request) && stream->Read(response);
    });
    stream->WritesDone();
    if (!stream->Finish().ok()) state.SkipWithError("the stream failed");
  }

 private:
  using Clock = std::chrono::steady_clock;

  // Sets counters in nanoseconds: the server's CPU time for a call, and the round trip.
  template <class Response, class Send>
  void Measure(benchmark::State& state, const Response& expected, const Send& send) {
    Response response;
    bool right = send(&response);
    std::vector<double> trips;
    const double cpu = process_.CpuNanoseconds();
    for ([[maybe_unused]] const auto& iteration : state) {
      const Clock::time_point start = Clock::now();
      right = send(&response) && right;
      trips.push_back(std::chrono::duration<double, std::nano>(Clock::now() - start).count());
    }
    state.counters = {
        {"cpu", (process_.CpuNanoseconds() - cpu) / static_cast<double>(trips.size())},
        {"p50", Percentile(trips, 50)},
        {"p99", Percentile(trips, 99)}};
    if (!right || response.SerializeAsString() != expected.SerializeAsString()) {
      state.SkipWithError("wrong answers");
    }
  }

  Process process_;
  std::unique_ptr<Generated::Stub> stub_;
};

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_BENCH_SERVED_H_
