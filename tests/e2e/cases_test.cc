// Requests with known answers, from the .jsonl files in tests/data, through a real server.
//
// A line has a `name`, a `call` (default SolveIntercept), a `request` in proto JSON, and what is
// `expected` of the reply. Only the fields that it names count, and a list must have the length
// shown. {"atLeast": a, "atMost": b} is a range, and [x, y, z] a vector.
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "tests/server/connection.h"
#include "tests/support/read_file.h"
#include "tests/support/server_process.h"

namespace vorhalt::test {
namespace {

namespace json = google::protobuf::util;
using google::protobuf::Value;
using Stub = v1::AimingService::Stub;

double ToleranceOf(const std::string& path, double expected) {
  if (absl::EndsWith(path, "Time")) return 5e-3;
  if (absl::StrContains(path, "direction")) return 5e-4;
  if (absl::StrContains(path, "osition")) return 2e-3;
  return 1e-3 * std::abs(expected);
}

// JSON leaves out a field that holds its default, so one that is missing reads as zero or empty.
Value FieldOf(const Value& value, const std::string& name) {
  const auto& fields = value.struct_value().fields();
  return fields.contains(name) ? fields.at(name) : Value();
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as a message.
void ExpectMatch(const Value& actual, const Value& expected, const std::string& path) {
  const auto& fields = expected.struct_value().fields();
  const auto& items = expected.list_value().values();
  if (fields.contains("atLeast") || fields.contains("atMost")) {
    if (fields.contains("atLeast")) {
      EXPECT_GE(actual.number_value(), fields.at("atLeast").number_value()) << path;
    }
    if (fields.contains("atMost")) {
      EXPECT_LE(actual.number_value(), fields.at("atMost").number_value()) << path;
    }
  } else if (expected.has_struct_value()) {
    for (const auto& [name, part] : fields) {
      ExpectMatch(FieldOf(actual, name), part, absl::StrCat(path, ".", name));
    }
  } else if (expected.has_list_value() && actual.has_struct_value()) {
    ASSERT_EQ(items.size(), 3) << path;
    for (int i = 0; i < 3; ++i)
      ExpectMatch(FieldOf(actual, std::string(1, "xyz"[i])), items[i], path);
  } else if (expected.has_list_value()) {
    ASSERT_EQ(actual.list_value().values_size(), items.size()) << path;
    for (int i = 0; i < items.size(); ++i)
      ExpectMatch(actual.list_value().values(i), items[i], path);
  } else if (expected.kind_case() == Value::kNumberValue) {
    const double wanted = expected.number_value();
    EXPECT_NEAR(actual.number_value(), wanted, ToleranceOf(path, wanted)) << path;
  } else {
    EXPECT_EQ(actual.string_value(), expected.string_value()) << path;
    EXPECT_EQ(actual.bool_value(), expected.bool_value()) << path;
  }
}

template <typename Request, typename Response>
Value Call(Stub& stub,
           grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
           const Value& request_json) {
  std::string text;
  Request request;
  EXPECT_TRUE(json::MessageToJsonString(request_json, &text).ok() &&
              json::JsonStringToMessage(text, &request).ok());
  grpc::ClientContext context;
  Response response;
  const grpc::Status status = (stub.*method)(&context, request, &response);
  EXPECT_TRUE(status.ok()) << status.error_message();
  text.clear();
  Value reply;
  EXPECT_TRUE(json::MessageToJsonString(response, &text).ok() &&
              json::JsonStringToMessage(text, &reply).ok());
  return reply;
}

// Returns the number of cases.
int RunCases(const std::string& file) {
  const ServerProcess server;
  const Connection connection(server.address());
  const std::string text = ReadFile(VORHALT_SOURCE_DIR "/tests/data/" + file);
  int count = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    Value entry;
    EXPECT_TRUE(json::JsonStringToMessage(std::string(line), &entry).ok()) << line;
    SCOPED_TRACE(FieldOf(entry, "name").string_value());
    const Value request = FieldOf(entry, "request");
    const std::string call = FieldOf(entry, "call").string_value();
    Value reply;
    if (call == "SolveLob") {
      reply = Call(*connection.stub, &Stub::SolveLob, request);
    } else if (call == "SimulateTrajectory") {
      reply = Call(*connection.stub, &Stub::SimulateTrajectory, request);
    } else if (call == "MaximizeHitChance") {
      reply = Call(*connection.stub, &Stub::MaximizeHitChance, request);
    } else {
      reply = Call(*connection.stub, &Stub::SolveIntercept, request);
    }
    ExpectMatch(reply, FieldOf(entry, "expected"), "reply");
    ++count;
  }
  return count;
}

TEST(Cases, OrdinaryRequestsWhereFeaturesMeet) { EXPECT_EQ(RunCases("ordinary.jsonl"), 15); }

TEST(Cases, PathsBodiesAimPointsAndMounts) { EXPECT_EQ(RunCases("targets.jsonl"), 11); }

TEST(Cases, RocketsSpinBurstsAndBounces) { EXPECT_EQ(RunCases("projectiles.jsonl"), 7); }

}  // namespace
}  // namespace vorhalt::test
