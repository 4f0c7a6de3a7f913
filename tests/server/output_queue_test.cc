#include "server/output_queue.h"

#include <gtest/gtest.h>

#include <future>
#include <string>

namespace vorhalt::test {
namespace {

TEST(OutputQueue, DropsWhatDoesNotFitBehindAStuckWrite) {
  server::OutputQueue queue(10);
  std::promise<void> release;
  std::string written;
  EXPECT_TRUE(queue.Push(4, [released = release.get_future().share()] { released.wait(); }));
  EXPECT_TRUE(queue.Push(6, [&] { written += "kept"; }));
  EXPECT_FALSE(queue.Push(1, [&] { written += "dropped"; }));
  queue.Flush(std::chrono::milliseconds(1));
  release.set_value();
  queue.Flush(std::chrono::minutes(1));
  EXPECT_TRUE(queue.Push(10, [&] { written += " later"; }));
  queue.Flush(std::chrono::minutes(1));
  EXPECT_EQ(written, "kept later");
}

}  // namespace
}  // namespace vorhalt::test
