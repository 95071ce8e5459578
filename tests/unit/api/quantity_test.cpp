#include "api/quantity.h"

#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

namespace ksched::api {
namespace {

TEST(Quantity, PrintsAsTheApiServerStoresIt) {
  const std::vector<std::pair<std::string, std::string>> cases{{"1.5Gi", "1536Mi"},
                                                               {"0.1Gi", "107374182400m"},
                                                               {".5", "500m"},
                                                               {"1000", "1k"},
                                                               {"1e3", "1e3"},
                                                               {"0.0001", "100u"},
                                                               {"100M", "100M"},
                                                               {"-1Ki", "-1Ki"},
                                                               {"0Gi", "0"},
                                                               {"1e-20", "1e-9"},
                                                               {"9Ei", "9223372036854775807"}};
  for (const auto& [text, canonical] : cases) EXPECT_EQ(toString(Quantity::parse(text).value()), canonical) << text;
}

TEST(Quantity, RefusesWhatKubernetesRefuses) {
  for (const char* text : {"", "1K", "1GB", "1gi", "1 Gi", "1,5", "1.5x", "1e", "1.2.3"}) {
    EXPECT_FALSE(Quantity::parse(text)) << text;
  }
}

TEST(Quantity, AddsExactlyAndRoundsOnlyTheTotal) {
  const Quantity half = Quantity::parse("500u").value();
  EXPECT_EQ(half.milliValue(), 1);
  EXPECT_EQ((half + half).milliValue(), 1);
  EXPECT_EQ((half * 3).milliValue(), 2);
  EXPECT_EQ(half.value(), 1);
}

}  // namespace
}  // namespace ksched::api
