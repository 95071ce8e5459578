#include <gtest/gtest.h>

#include <algorithm>

#include "analysis/pods/explanation.h"
#include "load/objects.h"
#include "render/write_outcome.h"
#include "support/random_cluster.h"
#include "support/world.h"

namespace ksched {
namespace {

constexpr std::uint64_t kExplainedClusters = 40;

doc::Tree treeOfEntry(outcome::PodOutcome pod) {
  pod.fixes.clear();
  pod.explanation = nullptr;
  return render::toTree({.pods = {std::move(pod)}});
}

// Through the patches that `-o json` prints, so that a change which they lose is not made.
std::vector<api::ObjectPtr> objectsAfter(std::vector<api::ObjectPtr> objects, const outcome::Fix& fix) {
  for (const auto& [before, after] : fix.edits) {
    if (!before) {
      objects.push_back(load::decodeObject(load::encodeObject(*after)));
    } else if (!after) {
      std::erase(objects, before);
    } else {
      std::replace(objects.begin(), objects.end(), before,
                   api::ObjectPtr(load::patched(*before, load::patchBetween(*before, *after))));
    }
  }
  return objects;
}

outcome::PodOutcome aloneAfterEvictions(const scheduler::Scheduler& scheduler, Cluster& cluster,
                                        api::NamespacedName key) {
  const auto attempt = [&] {
    return attemptAlone(scheduler, cluster, cluster.podId(key), outcome::Detail::Ties).outcome;
  };
  outcome::PodOutcome first = attempt();
  if (!first.preemption) return first;
  for (const api::NamespacedName victim : first.preemption->victims) cluster.apply(Remove{&api::Pod::kKind, victim});
  return attempt();
}

TEST(ExplainProperty, AgreesWithEachAndLeavesTheClusterAsItWas) {
  for (std::uint64_t seed = 0; seed < kExplainedClusters; ++seed) {
    const std::string yaml = test::RandomCluster(seed).snapshot();
    SCOPED_TRACE(concat("seed ", seed, '\n', yaml));
    test::World world(yaml);
    const std::vector<api::ObjectPtr> before = world.cluster.objects();
    for (const outcome::PodOutcome& each : scheduleEach(world.scheduler, world.cluster, outcome::Detail::Full).pods) {
      const analysis::Explanation explained = analysis::explainPod(
          world.scheduler, world.cluster, world.cluster.podId(each.key), {.detail = outcome::Detail::Full, .fixes = 1});
      ASSERT_TRUE(treeOfEntry(explained.outcome) == treeOfEntry(each)) << toString(each.key);
      ASSERT_FALSE(explained.cause.empty()) << toString(each.key);
      std::size_t removed = 0;
      for (const analysis::Explanation::Reason& step : explained.funnel) removed += step.nodes;
      ASSERT_EQ(removed, explained.funnel.empty() ? 0 : world.cluster.nodeCount()) << toString(each.key);
    }
    ASSERT_EQ(world.cluster.objects(), before);
  }
}

TEST(ExplainProperty, EveryFixSchedulesThePodInAClusterLoadedAfresh) {
  std::size_t checked = 0;
  for (std::uint64_t seed = 0; seed < kExplainedClusters; ++seed) {
    const std::string yaml = test::RandomCluster(seed).snapshot();
    SCOPED_TRACE(concat("seed ", seed, '\n', yaml));
    test::World world(yaml);
    for (const PodId pod : world.cluster.pendingPods()) {
      const api::NamespacedName key = world.cluster.pod(pod).key();
      for (const outcome::Fix& fix : analysis::explainPod(world.scheduler, world.cluster, pod).outcome.fixes) {
        Cluster fixed(world.cluster.release(), objectsAfter(world.cluster.objects(), fix));
        const outcome::PodOutcome after = aloneAfterEvictions(world.scheduler, fixed, key);
        ASSERT_EQ(after.result, outcome::Result::Scheduled) << toString(key) << ": " << fix.summary;
        ASSERT_NE(std::find(after.bestNodes.begin(), after.bestNodes.end(), fix.node), after.bestNodes.end())
            << toString(key) << ": " << fix.summary;
        ++checked;
      }
    }
  }
  EXPECT_GT(checked, kExplainedClusters);
}

}  // namespace
}  // namespace ksched
