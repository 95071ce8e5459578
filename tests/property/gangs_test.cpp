#include <gtest/gtest.h>

#include <array>
#include <string>
#include <vector>

#include "analysis/gangs/gang_explanation.h"
#include "base/random.h"
#include "scheduler/gangs/gang_report.h"
#include "support/world.h"

namespace ksched::test {
namespace {

struct GangFlavour {
  std::string_view version;
  std::string_view gates;
  scheduler::GangScheduler plugin;
  // Templates, in which % stands for the gang's name and # for its minimum.
  std::string_view declaration;
  std::string_view labels;
  std::string_view spec;
};

constexpr std::string_view kBothGangGates = "GenericWorkload=true,GangScheduling=true";
constexpr std::string_view kNativeDeclaration =
    "{apiVersion: scheduling.k8s.io/v1beta1, kind: PodGroup, metadata: {name: %}, "
    "spec: {schedulingPolicy: {gang: {minCount: #}}}}";
constexpr auto kGangFlavours = std::to_array<GangFlavour>({
    {"1.35", "", scheduler::GangScheduler::SchedulerPlugins,
     "{apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: %}, spec: {minMember: #}}",
     "scheduling.x-k8s.io/pod-group: %", ""},
    {"1.35", "", scheduler::GangScheduler::Koordinator,
     "{apiVersion: scheduling.sigs.k8s.io/v1alpha1, kind: PodGroup, metadata: {name: %}, spec: {minMember: #}}",
     "pod-group.scheduling.sigs.k8s.io: %", ""},
    {"1.35", kBothGangGates, scheduler::GangScheduler::Auto,
     "{apiVersion: scheduling.k8s.io/v1alpha1, kind: Workload, metadata: {name: %}, "
     "spec: {podGroups: [{name: w, policy: {gang: {minCount: #}}}]}}",
     "", "workloadRef: {name: %, podGroup: w},"},
    {"1.36", kBothGangGates, scheduler::GangScheduler::Auto, kNativeDeclaration, "",
     "schedulingGroup: {podGroupName: %},"},
    {"1.37", "GenericWorkload=true", scheduler::GangScheduler::Auto, kNativeDeclaration, "",
     "schedulingGroup: {podGroupName: %},"},
});

// Every pod takes one cpu.
struct RandomGangs {
  RandomGangs(const GangFlavour& flavour, std::uint64_t seed, std::size_t gangs) {
    Random random(seed);
    for (std::size_t i = 0, count = 1 + random.below(4); i < count; ++i) {
      const std::size_t cpu = random.below(4);
      const bool cordoned = random.below(4) == 0;
      room += cordoned ? 0 : cpu;
      yaml +=
          concat("---\n{kind: Node, metadata: {name: n", i, "}, spec: {unschedulable: ", cordoned ? "true" : "false",
                 "}, status: {allocatable: {pods: '110', cpu: '", cpu, "'}}}\n");
    }
    for (std::size_t g = 0; g < gangs; ++g) {
      minimum = 2 + random.below(4);
      size = minimum - 1 + random.below(3);
      const auto filled = [&](std::string_view text) {
        return join(split(join(split(text, "%"), concat('g', g)), "#"), concat(minimum));
      };
      yaml += concat("---\n", filled(flavour.declaration), '\n');
      for (std::size_t i = 0; i < size; ++i) {
        yaml += concat("---\n{kind: Pod, metadata: {name: g", g, '-', i, ", labels: {", filled(flavour.labels),
                       "}}, spec: {", filled(flavour.spec),
                       " containers: [{name: c, resources: {requests: {cpu: '1'}}}]}}\n");
      }
    }
  }

  std::string yaml;
  std::size_t room = 0;
  std::size_t minimum = 0;  // these two are the last gang's
  std::size_t size = 0;
};

template <class Check>
void forRandomGangs(std::size_t gangs, Check check) {
  for (const GangFlavour& flavour : kGangFlavours) {
    for (std::uint64_t seed = 0; seed < 25; ++seed) {
      const RandomGangs made(flavour, seed, gangs);
      SCOPED_TRACE(concat("seed ", seed, ", release ", flavour.version, '\n', made.yaml));
      World world(made.yaml, flavour.version, flavour.gates, {flavour.plugin});
      check(made, world);
    }
  }
}

TEST(GangProperty, ALoneGangStartsExactlyIfItHasMembersAndRoom) {
  forRandomGangs(1, [](const RandomGangs& made, World& world) {
    const outcome::Outcome settled = scheduleAll(world.scheduler, world.cluster, outcome::Detail::Brief);
    EXPECT_EQ(settled.podGroups.at(0).placed > 0, made.size >= made.minimum && made.room >= made.minimum);
  });
}

TEST(GangProperty, RivalsAreBoundWholeOrNotAtAllAndNobodyIsLeftWaiting) {
  forRandomGangs(3, [](const RandomGangs& made, World& world) {
    const outcome::Outcome settled = scheduleAll(world.scheduler, world.cluster, outcome::Detail::Brief);
    std::int32_t placed = 0;
    for (const outcome::PodGroupOutcome& gang : settled.podGroups) {
      EXPECT_TRUE(gang.placed == 0 || gang.placed >= gang.minMember) << gang.key;
      placed += gang.placed;
    }
    EXPECT_LE(placed, made.room);
    for (const outcome::PodOutcome& pod : settled.pods) EXPECT_NE(pod.result, outcome::Result::Waiting);
  });
}

TEST(GangProperty, EveryFixStartsTheGang) {
  std::size_t checked = 0;
  forRandomGangs(1, [&](const RandomGangs& /*made*/, World& world) {
    const auto explained =
        analysis::explainGangs(world.scheduler, world.cluster, distinctGangs(world.scheduler, world.cluster), {}, 3);
    for (const outcome::Fix& fix : explained.gangs.at(0).outcome.fixes) {
      Cluster fixed(world.cluster);
      for (const outcome::ObjectChange& change : fix.edits) {
        fixed.apply(change.after ? Edit(Put{change.after}) : Edit(removed(*change.before)));
      }
      const outcome::PodGroupOutcome gang = scheduleAll(world.scheduler, fixed, {}).podGroups.at(0);
      EXPECT_GE(gang.placed, gang.minMember) << fix.summary;
      ++checked;
    }
  });
  EXPECT_GT(checked, 50);
}

}  // namespace
}  // namespace ksched::test
