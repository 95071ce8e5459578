#include "base/time.h"

#include <gmock/gmock.h>

namespace ksched {
namespace {

TEST(Time, ReadsRfc3339) {
  EXPECT_EQ(parseTime("1970-01-01T00:00:01Z")->nanos, 1'000'000'000);
  EXPECT_EQ(parseTime("2024-02-29T12:00:00.25Z")->nanos, 1'709'208'000'250'000'000);
  EXPECT_EQ(parseTime("2024-03-01T01:30:00+01:30"), parseTime("2024-03-01T00:00:00Z"));
  EXPECT_EQ(toString(*parseTime("2025-12-31T23:59:59Z")), "2025-12-31T23:59:59Z");
}

TEST(Time, RefusesWhatIsNoMoment) {
  for (const char* text : {"", "2025-01-01", "2025-02-29T00:00:00Z", "2025-13-01T00:00:00Z", "2025-01-01T24:00:00Z",
                           "2025-01-01T00:00:00", "2025-01-01T00:00:00Zx"}) {
    EXPECT_FALSE(parseTime(text)) << text;
  }
}

TEST(Duration, ReadsAndPrintsAsGo) {
  const std::pair<const char*, const char*> cases[] = {{"0", "0s"},          {"90s", "1m30s"}, {"1.5h", "1h30m0s"},
                                                       {"1500ms", "1.5s"},   {"-2m", "-2m0s"}, {"250ms", "250ms"},
                                                       {"1h2m3s", "1h2m3s"}, {".5s", "500ms"}};
  for (const auto& [text, printed] : cases) EXPECT_EQ(toString(parseDuration(text).value()), printed);
  for (const char* text : {"", "5", "s", "1d", "1 s", "9999999h"}) EXPECT_FALSE(parseDuration(text)) << text;
}

}  // namespace
}  // namespace ksched
