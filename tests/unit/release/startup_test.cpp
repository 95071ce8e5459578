// fixtures/config/startup.json: whether real kube-scheduler binaries start, as scripts/record_startup.py found.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <string>

#include "base/text.h"
#include "doc/parse.h"
#include "support/world.h"

namespace ksched {
namespace {

// The refusal, without its place; empty if there is none.
std::string startupError(const doc::Tree& recorded, std::string_view version) {
  const std::string yaml = concat("apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n",
                                  recorded["config"].text());
  try {
    const test::World world(yaml, version, recorded["gates"].text());
    return "";
  } catch (const InputError& error) {
    const std::string text = error.what();
    const std::string_view lead = text.starts_with("--") ? "--feature-gates: " : "KubeSchedulerConfiguration: ";
    return text.substr(text.find(lead) + lead.size());
  }
}

// Where kube-scheduler crashes or prints the insides of Go, we refuse in words of our own.
bool speaksGo(std::string_view error) {
  constexpr auto kSigns =
      std::to_array<std::string_view>({"panic", "unmarshal", "time: invalid", " in scheme ", "v1.Duration{",
                                       "field.Path{", ": config.", ": []", "Invalid value: a b"});
  return std::any_of(kSigns.begin(), kSigns.end(), [&](auto sign) { return error.find(sign) != std::string::npos; });
}

TEST(Startup, RefusesWhatTheRealSchedulerRefuses) {
  const doc::Tree cases = doc::parseOneFile("fixtures/config/startup.json");
  std::size_t compared = 0;
  for (const doc::Tree& recorded : cases) {
    for (const doc::Tree& answer : recorded["says"]) {
      for (const std::string_view version : split(answer["releases"].text(), " ")) {
        SCOPED_TRACE(concat(version, ": ", recorded["config"].text(), recorded["gates"].text()));
        ++compared;
        const std::string& real = answer["error"].text();
        const std::string ours = startupError(recorded, version);
        EXPECT_EQ(ours.empty(), real.empty()) << ours;
        // A hint of our own may follow.
        using testing::StartsWith;
        if (!speaksGo(real)) {
          EXPECT_THAT(ours, testing::AnyOf(real, StartsWith(real + ". "), StartsWith(real + " (")));
        }
      }
    }
  }
  EXPECT_GT(compared, 5 * cases.size());
}

}  // namespace
}  // namespace ksched
