// Rules of scheduler-plugins and Koordinator that no recording reaches.
#include <gmock/gmock.h>

#include <optional>
#include <string>
#include <vector>

#include "api/gang_settings.h"
#include "support/snapshots.h"
#include "support/world.h"

namespace ksched::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Each member takes one of the node's cpus.
outcome::Outcome coscheduled(int members, int cpu, std::string_view spec, std::string_view args = "") {
  std::string yaml = concat(
      "{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, profiles: [{plugins: {"
      "multiPoint: {enabled: [{name: Coscheduling}]}, queueSort: {disabled: [{name: PrioritySort}]}}, "
      "pluginConfig: [{name: Coscheduling, args: {",
      args, "}}]}]}\n---\n{kind: Node, metadata: {name: n1}, status: {allocatable: {pods: '999', cpu: '", cpu,
      "'}}}\n---\n{apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: g}, spec: {minMember: ",
      members, ", ", spec, "}}\n");
  for (int i = 0; i < members; ++i) {
    yaml += concat("---\n{kind: Pod, metadata: {name: g-", i, ", labels: {scheduling.x-k8s.io/pod-group: g}}, ",
                   "spec: {containers: [{name: c, resources: {requests: {cpu: '1'}}}]}}\n");
  }
  World world(yaml);
  return scheduleAll(world.scheduler, world.cluster, outcome::Detail::Brief);
}

TEST(CoschedulingRules, TheWaitHasADefaultAndACap) {
  const auto firstMessage = [](std::string_view spec, std::string_view args) {
    return coscheduled(2, 1, spec, concat("podGroupRejectPercentage: 100, ", args)).pods[0].firstMessage;
  };
  EXPECT_THAT(firstMessage("", "permitWaitingTimeSeconds: 0"), HasSubstr("after waiting 1m0s at"));
  EXPECT_THAT(firstMessage("scheduleTimeoutSeconds: 0", "permitWaitingTimeSeconds: 7"), HasSubstr("waiting 7s at"));
  EXPECT_THAT(firstMessage("scheduleTimeoutSeconds: 9999", ""), HasSubstr("after waiting 15m0s at"));
}

TEST(CoschedulingRules, TheGapKeepsGosScale) {
  EXPECT_EQ(coscheduled(1, 1, "minResources: {cpu: '2.5', memory: 40G, a.io/b: 1k}").pods[0].diagnosis.preFilterMsg,
            "resource gap: map[a.io/b:{{1 3} {<nil>}  DecimalSI} cpu:{{1500 -3} {<nil>}  DecimalSI} "
            "memory:{{40 9} {<nil>}  DecimalSI}]");
}

TEST(CoschedulingRules, EveryMemberOfALargeGangGetsARealFirstMessage) {
  for (const outcome::PodOutcome& pod : coscheduled(300, 210, "").pods) {
    EXPECT_THAT(pod.firstMessage, testing::AnyOf(HasSubstr("optimistic rejection"), HasSubstr("Insufficient cpu")));
  }
}

std::optional<api::GangSettings> settingsAnnotated(std::string_view minimum, std::string_view groups = "") {
  constexpr std::string_view kPrefix = "gang.scheduling.koordinator.sh/";
  std::vector<std::string> faults;
  return api::gangSettings(objectOf<api::Pod>(concat("{metadata: {namespace: ns, annotations: {", kPrefix, "name: g, ",
                                                     kPrefix, "min-available: '", minimum, "', ", kPrefix, "groups: '",
                                                     groups, "'}}, spec: {containers: [{name: c}]}}")),
                           faults);
}

TEST(KoordinatorRules, AMinimumIsADecimalInt32) {
  for (const auto& [text, value] : {std::pair("03", 3), {"+3", 3}, {"0", 0}, {"-1", -1}}) {
    EXPECT_EQ(settingsAnnotated(text).value().minMember, value);
  }
  for (const char* text : {"", " 2", "2.0", "0x2", "4294967298", "+-2"}) EXPECT_FALSE(settingsAnnotated(text)) << text;
}

TEST(KoordinatorRules, AGroupIsASortedJsonListOrTheGangAlone) {
  EXPECT_THAT(settingsAnnotated("1", R"( [ "ns/g" , "a\/b" ] )").value().groups, ElementsAre("a/b", "ns/g"));
  for (const char* text : {"[]", "null", "a/b", R"(["a/b",])", R"(["a/b"] x)", R"(["a/b" "c/d"])"}) {
    EXPECT_EQ(settingsAnnotated("1", text).value().groupId, "ns/g") << text;
  }
}

}  // namespace
}  // namespace ksched::test
