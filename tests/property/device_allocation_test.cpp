#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <vector>

#include "api/resource_claim.h"
#include "base/random.h"
#include "base/text.h"
#include "cluster/device_catalog.h"
#include "support/devices.h"
#include "support/world.h"

namespace ksched::test {
namespace {

constexpr int kRandomGpus = 8;

// A request for `count` of the devices whose bits are in `allowed`.
struct DeviceWish {
  int count;
  unsigned allowed;
};

// By trying every subset.
bool wishesFit(std::span<const DeviceWish> wishes, unsigned free) {
  if (wishes.empty()) return true;
  const unsigned usable = free & wishes[0].allowed;
  for (unsigned subset = usable; subset != 0; subset = (subset - 1) & usable) {
    if (std::popcount(subset) == wishes[0].count && wishesFit(wishes.subspan(1), free & ~subset)) return true;
  }
  return false;
}

std::string requestForWish(std::size_t index, const DeviceWish& wish) {
  std::vector<int> numbers;
  for (int i = 0; i < kRandomGpus; ++i) {
    if ((wish.allowed >> i & 1U) != 0) numbers.push_back(i);
  }
  return gpuRequest(concat('r', index), concat("count: ", wish.count, ", selectors: [{cel: {expression: \"",
                                               "device.attributes['gpu.io'].i in [", join(numbers, ","), "]\"}}]"));
}

bool appGetsDevices(World& world) {
  const Transaction undo(world.cluster);
  return scheduler::attemptAlone(world.scheduler, world.cluster, world.pod("app"), outcome::Detail::Brief)
             .outcome.result == outcome::Result::Scheduled;
}

// Also after Edits of claims and slices and after their rollback, which the indexes must follow.
TEST(DeviceAllocation, FitsExactlyWhenSomeChoiceOfDevicesDoes) {
  int fitting = 0;
  constexpr int kSeeds = 120;
  for (int seed = 0; seed < kSeeds; ++seed) {
    Random random(seed);
    std::vector<DeviceWish> wishes(3 + random.below(2));
    std::string requests;
    for (std::size_t i = 0; i < wishes.size(); ++i) {
      wishes[i] = {1 + static_cast<int>(random.below(3)), static_cast<unsigned>(random.below(256) | random.below(256))};
      requests += requestForWish(i, wishes[i]);
    }
    const std::size_t taken = random.below(kRandomGpus);
    const std::string yaml = gpuCluster() + gpuSlice("s", numberedGpus(kRandomGpus)) +
                             allocatedGpuClaim("old", concat('d', taken)) + gpuClaim("c", requests) +
                             podClaiming("app", "c");
    SCOPED_TRACE(concat("seed ", seed, '\n', yaml));
    World world(yaml, seed % 2 == 0 ? "1.35" : "1.36");
    const bool fits = wishesFit(wishes, 0xffU & ~(1U << taken));
    fitting += fits ? 1 : 0;
    ASSERT_EQ(appGetsDevices(world), fits);
    {
      const Transaction undo(world.cluster);
      world.cluster.apply(removed(*world.cluster.find<api::ResourceClaim>(Symbol("default"), Symbol("old"))));
      ASSERT_EQ(appGetsDevices(world), wishesFit(wishes, 0xffU));
      world.cluster.apply(edited(*world.cluster.find<api::ResourceSlice>(Symbol("s")), [](api::ResourceSlice& slice) {
        std::vector<api::Device>& devices = slice.spec.devices.edit();
        devices.erase(devices.begin(), devices.begin() + 2);
      }));
      ASSERT_EQ(appGetsDevices(world), wishesFit(wishes, 0xfcU));
    }
    ASSERT_EQ(appGetsDevices(world), fits);
  }
  EXPECT_GT(fitting, kSeeds / 5);
  EXPECT_LT(fitting, kSeeds - kSeeds / 10);
}

// A node's devices in the allocator's order, and which of them a selector takes.
std::string devicesSeenFrom(const DeviceCatalog& catalog, NodeId node) {
  const CachedSelectors odd = catalog.compile({{Symbol("device.attributes['gpu.io'].i % 2 == 1")}});
  std::string text;
  for (const DevicePool* pool : catalog.poolsOn(node).pools) {
    text += concat(pool->name, pool->flawed() ? " (flawed):" : ":");
    for (const PoolDevice& device : pool->devices) {
      text += concat(' ', device.id.device, odd[0]->test(device) == cel::Answer::Kind::Yes ? "+" : "-");
    }
  }
  return text;
}

std::string randomGpuSlice(Random& random, std::string_view name, std::string_view pool) {
  constexpr std::array kReaches{"nodeName: n1", "nodeName: n2", "allNodes: true"};
  const std::string device = concat("{name: ", name, ", attributes: {i: {int: ", random.below(2), "}}",
                                    random.below(4) == 0 ? ", bindingConditions: [Ready]}" : "}");
  return gpuSlice(name, device, kReaches[random.below(kReaches.size())],
                  concat("name: ", pool, ", generation: ", 1 + random.below(2), ", resourceSliceCount: 1"));
}

TEST(DeviceAllocation, ACatalogThatFollowsSlicesEqualsANewOne) {
  for (int seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(concat("seed ", seed));
    Random random(seed);
    World world(gpuCluster() + gpuSlice("big", numberedGpus(2 * kRandomGpus), "nodeName: n1") +
                    randomGpuSlice(random, "s0", "c"),
                seed % 2 == 0 ? "1.35" : "1.36");
    for (int step = 0; step < 12; ++step) {
      for (const NodeId node : {world.node("n1"), world.node("n2")}) {
        ASSERT_EQ(devicesSeenFrom(world.cluster.index<DeviceCatalog>(), node),
                  devicesSeenFrom(DeviceCatalog(world.cluster), node));
      }
      const std::string name = concat('s', random.below(5));
      const auto* known = world.cluster.find<api::ResourceSlice>(Symbol(name));
      if (known != nullptr && random.below(2) == 0) {
        world.cluster.apply(removed(*known));
        continue;
      }
      const World source(randomGpuSlice(random, name, std::string(1, "abcqr"[random.below(5)])));
      world.cluster.apply(Put{source.cluster.get(api::ResourceSlice::kKind, {{}, Symbol(name)})});
    }
  }
}

}  // namespace
}  // namespace ksched::test
