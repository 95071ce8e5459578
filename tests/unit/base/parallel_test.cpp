#include "base/parallel.h"

#include <gmock/gmock.h>

#include <stdexcept>
#include <string>

namespace ksched {
namespace {

TEST(Parallel, RethrowsTheErrorOfTheLowestItem) {
  const auto run = [] {
    parallelFor(100, [](std::size_t item, std::size_t /*worker*/) {
      if (item % 10 == 7) throw std::runtime_error(std::to_string(item));
    });
  };
  EXPECT_THAT(run, testing::ThrowsMessage<std::runtime_error>(testing::StrEq("7")));
}

}  // namespace
}  // namespace ksched
