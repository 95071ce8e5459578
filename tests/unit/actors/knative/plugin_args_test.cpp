#include "actors/knative/plugin_args.h"

#include <gtest/gtest.h>

#include <utility>
#include <vector>

namespace ksched::knative {
namespace {

TEST(VPodPluginArgs, AreReadAsGoReadsThem) {
  const std::vector<std::pair<std::string_view, std::optional<std::int64_t>>> cases = {
      {R"({"MaxSkew": 2})", 2},
      {" {\n\"maxSKEW\"\t:-3 } and more", -3},
      {"{}", 0},
      {"null", 0},
      {R"({"MaxSkew": null})", 0},
      {R"({"MaxSkew": 1, "MaxSkew": 4})", 4},
      {R"({"MaxSkew": -128})", -128},
      {R"({"MaxSkew": 128})", std::nullopt},
      {R"({"MaxSkew": 02})", std::nullopt},
      {R"({"MaxSkew": +2})", std::nullopt},
      {R"({"MaxSkew": 2.0})", std::nullopt},
      {R"({"MaxSkew": 1e1})", std::nullopt},
      {R"({"MaxSkew": "2"})", std::nullopt},
      {R"({"MaxSkew": 2,})", std::nullopt},
      {R"({"MaxSkew": 2, "Other": 1})", std::nullopt},
      {R"({"MaxSkew": 2)", std::nullopt},
      {R"({"MaxSkew)", std::nullopt},
      {"[]", std::nullopt},
      {"", std::nullopt},
  };
  for (const auto& [json, value] : cases) EXPECT_EQ(readArgument(json, "MaxSkew", 127), value) << json;
}

}  // namespace
}  // namespace ksched::knative
