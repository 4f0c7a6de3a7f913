// Messages for tests, written in Protobuf's text format.
#ifndef VORHALT_TESTS_PROTO_MESSAGES_H_
#define VORHALT_TESTS_PROTO_MESSAGES_H_

#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <string>

#include "vorhalt/v1/batch.pb.h"

namespace vorhalt::test {

template <typename M>
M FromText(const std::string& text) {
  M message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
  return message;
}

// At 30 m/s the level range under this gravity is 91.7 m.
inline constexpr char kCannon[] = "world { gravity { y: -9.81 } } weapon { muzzle_speed: 30 } ";

// One group of that cannon, with `rows` targets in reach.
inline v1::SolveInterceptBatchRequest CannonBatch(int rows) {
  auto batch = FromText<v1::SolveInterceptBatchRequest>(
      "world { gravity { y: -9.81 } } groups { weapon { muzzle_speed: 30 } }");
  for (int row = 0; row < rows; ++row) {
    for (const double figure : {20.0 + row % 60, 0.0, 0.125 * (row % 7)}) {
      batch.mutable_groups(0)->add_target_positions(figure);
    }
  }
  return batch;
}

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_PROTO_MESSAGES_H_
