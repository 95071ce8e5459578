// The loop over nodes never touches the heap, for a pod with no claim and no volume to attach.
#include <gmock/gmock.h>

#include <cstdlib>
#include <new>
#include <set>

#include "framework/prefilter.h"
#include "support/random_cluster.h"
#include "support/world.h"

namespace {

thread_local std::size_t allocationsSoFar = 0;

void* countedAllocation(std::size_t size) noexcept {
  ++allocationsSoFar;
  return std::malloc(size == 0 ? 1 : size);
}

}  // namespace

// These serve the whole test binary. ASan has its own of each form and reports a mixed pair, so all are replaced; it
// still watches the malloc() beneath them.
void* operator new(std::size_t size) {
  if (void* block = countedAllocation(size)) return block;
  throw std::bad_alloc();
}
void* operator new[](std::size_t size) { return operator new(size); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return countedAllocation(size); }
void* operator new[](std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return countedAllocation(size); }
void operator delete(void* block) noexcept { std::free(block); }
void operator delete[](void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }
void operator delete[](void* block, std::size_t /*size*/) noexcept { std::free(block); }
void operator delete(void* block, const std::nothrow_t& /*tag*/) noexcept { std::free(block); }
void operator delete[](void* block, const std::nothrow_t& /*tag*/) noexcept { std::free(block); }

namespace ksched {
namespace {

template <class Work>
std::size_t allocationsOf(Work work) {
  const std::size_t before = allocationsSoFar;
  work();
  return allocationsSoFar - before;
}

TEST(AllocationProperty, TheCounterSeesAVectorGrow) {
  std::vector<NodeId> nodes;
  EXPECT_EQ(allocationsOf([&] { nodes.reserve(100); }), 1);
}

TEST(AllocationProperty, SiftAllocatesNothing) {
  std::set<std::string> rejectors;
  for (std::uint64_t seed = 0; seed < 20 && !HasFailure(); ++seed) {
    const std::string yaml = test::RandomCluster(seed).snapshot();
    SCOPED_TRACE(concat("# seed ", seed, '\n', yaml));
    const test::World world(yaml);
    for (const PodId pod : world.cluster.pendingPods()) {
      Cycle cycle({world.cluster, world.scheduler.profiles.front(), scheduler::kClockStart}, pod);
      Effects effects;
      runPreFilter(cycle, effects);
      // Each filter meets every node, also those that an earlier one would have taken out.
      for (const Cycle::ActiveFilter& active : cycle.filters) {
        std::vector<NodeId> nodes = world.cluster.nodeOrder();
        std::vector<Rejection> rejections;
        rejections.reserve(nodes.size());
        Candidates candidates{world.cluster, nodes, rejections};
        EXPECT_EQ(allocationsOf([&] { active.filter->sift(candidates); }), 0)
            << active.plugin->name.text() << " for " << toString(cycle.pod.key());
        if (!rejections.empty()) rejectors.insert(active.plugin->name.str());
      }
    }
  }
  EXPECT_THAT(rejectors, testing::IsSupersetOf({"InterPodAffinity", "NodeAffinity", "NodePorts", "NodeResourcesFit",
                                                "NodeUnschedulable", "PodTopologySpread", "TaintToleration"}));
}

}  // namespace
}  // namespace ksched
