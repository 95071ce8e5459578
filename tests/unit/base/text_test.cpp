#include "base/text.h"

#include <gmock/gmock.h>

#include <stdexcept>

#include "base/parallel.h"

namespace ksched {
namespace {

TEST(Text, QuotesAsGo) { EXPECT_EQ(goQuoted("a\"b\\c\n\x01"), R"("a\"b\\c\n\x01")"); }

TEST(Text, ParsesIntegersAsGo) {
  EXPECT_EQ(parseInteger("+7"), 7);
  EXPECT_EQ(parseInteger("010"), 10);
  EXPECT_EQ(parseInteger("-9223372036854775808"), INT64_MIN);
  for (const char* text : {"", "+", "+-1", "1.0", " 1", "9223372036854775808"})
    EXPECT_FALSE(parseInteger(text)) << text;
}

TEST(Text, CountsInWords) {
  EXPECT_EQ(counted(std::int64_t{1}, "node"), "1 node");
  EXPECT_EQ(counted(std::int64_t{1'234'567}, "node"), "1,234,567 nodes");
}

TEST(Text, SuggestsOnlyNearSpellings) {
  EXPECT_THAT(nearSpellings("genral", {"batch", "general", "gpu"}), testing::ElementsAre("general"));
  EXPECT_THAT(nearSpellings("warehouse", {"batch", "general"}), testing::IsEmpty());
}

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
