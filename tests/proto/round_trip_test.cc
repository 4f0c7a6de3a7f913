// The client's conversions against the server's. The messages are filled by walking the contract,
// so a field that either direction forgets fails here.
#include <google/protobuf/util/message_differencer.h>
#include <gtest/gtest.h>

#include <string>

#include "proto/wire/message_reader.h"
#include "proto/wire/message_writer.h"
#include "proto/wire/request_writer.h"
#include "proto/wire/response_reader.h"

namespace vorhalt::test {
namespace {

// Gives every field a value of its own, and of each oneof sets the member that `choice` picks.
void FillAll(google::protobuf::Message* message, int choice, int& counter) {
  using Field = google::protobuf::FieldDescriptor;
  const auto& r = *message->GetReflection();
  const auto& type = *message->GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    const Field* field = type.field(i);
    const auto* oneof = field->real_containing_oneof();
    if (oneof != nullptr && oneof->field(choice % oneof->field_count()) != field) continue;
    // A level is not converted but looked up. level_test.cc has that.
    if (field->message_type() == v1::LevelReference::descriptor()) continue;
    const bool list = field->is_repeated();
    for (int item = 0; item < (list ? 2 : 1); ++item) {
      const int n = ++counter;
      switch (field->cpp_type()) {
        case Field::CPPTYPE_MESSAGE:
          FillAll(list ? r.AddMessage(message, field) : r.MutableMessage(message, field), choice,
                  counter);
          break;
        case Field::CPPTYPE_DOUBLE:
          list ? r.AddDouble(message, field, n) : r.SetDouble(message, field, n);
          break;
        case Field::CPPTYPE_FLOAT:
          r.AddFloat(message, field, static_cast<float>(n));
          break;
        case Field::CPPTYPE_UINT32:
          r.AddUInt32(message, field, n);
          break;
        case Field::CPPTYPE_INT32:
          list ? r.AddInt32(message, field, n) : r.SetInt32(message, field, n);
          break;
        case Field::CPPTYPE_INT64:
          r.SetInt64(message, field, n);
          break;
        case Field::CPPTYPE_ENUM:
          r.SetEnumValue(message, field, 2);
          break;
        case Field::CPPTYPE_BOOL:
          r.SetBool(message, field, true);
          break;
        default:
          FAIL() << "no value for " << field->full_name();
      }
    }
  }
}

template <typename M>
void ExpectRoundTrip(void (*trim)(M&) = nullptr) {
  // No oneof has more members.
  for (int choice = 0; choice < 6; ++choice) {
    M message;
    int counter = 0;
    FillAll(&message, choice, counter);
    if (trim != nullptr) trim(message);
    const auto value = wire::Read(message);
    M again;
    if constexpr (requires { value.ok(); }) {
      ASSERT_TRUE(value.ok()) << value.error().Message();
      wire::Write(*value, &again);
    } else {
      wire::Write(value, &again);
    }
    std::string differences;
    google::protobuf::util::MessageDifferencer differencer;
    differencer.ReportDifferencesToString(&differences);
    EXPECT_TRUE(differencer.Compare(message, again)) << differences;
  }
}

TEST(RoundTrip, KeepsEveryFieldOfARequest) {
  ExpectRoundTrip<v1::SolveInterceptRequest>();
  ExpectRoundTrip<v1::SimulateTrajectoryRequest>();
  ExpectRoundTrip<v1::SolveLobRequest>();
  ExpectRoundTrip<v1::MaximizeHitChanceRequest>();
  ExpectRoundTrip<v1::SolveBounceRequest>();
  ExpectRoundTrip<v1::Level>();
  // The core's group has none of these.
  ExpectRoundTrip<v1::ShotGroup>([](v1::ShotGroup& group) {
    group.clear_world();
    group.clear_include_launch_state();
    group.clear_include_details();
  });
}

TEST(RoundTrip, KeepsEveryFieldOfAResponse) {
  ExpectRoundTrip<v1::SolveInterceptResponse>();
  ExpectRoundTrip<v1::SimulateTrajectoryResponse>();
  ExpectRoundTrip<v1::SolveLobResponse>();
  ExpectRoundTrip<v1::MaximizeHitChanceResponse>();
  ExpectRoundTrip<v1::SolveBounceResponse>();
}

}  // namespace
}  // namespace vorhalt::test
