#include <cstdint>
#include <string>
#include <vector>

// A filter's pass over many nodes takes short cuts through indexes. It must agree with its check of each node.
#include <gmock/gmock.h>

#include "api/object.h"
#include "base/random.h"
#include "base/text.h"
#include "base/time.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"
#include "cluster/ids.h"
#include "framework/cycle.h"
#include "framework/decision.h"
#include "framework/filter.h"
#include "framework/pipeline.h"
#include "support/random_cluster.h"
#include "support/snapshots.h"
#include "support/world.h"

namespace ksched {
namespace {

// Returns how many rejections it has compared.
std::size_t compareSiftWithCheck(const test::World& world) {
  const Cluster& cluster = world.cluster;
  std::size_t compared = 0;
  for (const PodId pod : cluster.pendingPods()) {
    const Decision decision = runCycle({cluster, world.scheduler.profiles[0], Time()}, pod, {.runPostFilter = false});
    for (const Cycle::ActiveFilter& active : decision.cycle->filters) {
      std::vector<NodeId> nodes = cluster.nodeOrder();
      std::vector<Rejection> rejections;
      Candidates candidates{cluster, nodes, rejections};
      active.filter->sift(candidates);
      std::vector<Verdict> sifted(cluster.nodeSlots());
      for (const Rejection& rejection : rejections) sifted[rejection.node.index()] = rejection.verdict;
      for (const NodeId node : cluster.nodeOrder()) {
        EXPECT_EQ(sifted[node.index()], active.filter->check(node, cluster.occupancy(node)))
            << concat(active.plugin->name, " for ", cluster.pod(pod).metadata.name, " on ", cluster.nodeName(node));
      }
      compared += rejections.size();
    }
  }
  return compared;
}

// `next` gives the text of an object, which is put or removed.
template <class Next>
std::size_t compareWhileEditing(const std::string& snapshot, Random& random, Next next) {
  std::string log = snapshot;
  test::World world(snapshot);
  std::size_t compared = compareSiftWithCheck(world);
  for (int step = 0; step < 12 && !testing::Test::HasFailure(); ++step) {
    const std::string text = next();
    const api::ObjectPtr object = test::snapshotOf(text).objects.at(0);
    const bool removes = random.below(3) == 0;
    SCOPED_TRACE(log += concat(removes ? "# remove\n" : "# put\n", text));
    world.cluster.apply(removes ? Edit(removed(*object)) : Edit(Put{object}));
    compared += compareSiftWithCheck(world);
  }
  return compared;
}

TEST(SiftProperty, AgreesWithCheckForPodsAndNodes) {
  std::size_t compared = 0;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    test::RandomCluster cluster(seed);
    Random random(seed);
    compared += compareWhileEditing(cluster.snapshot(), random, [&] { return cluster.anyObject(); });
  }
  EXPECT_GT(compared, 1000);
}

std::string anyStorageObject(Random& random) {
  const std::size_t kind = random.below(6), number = random.below(6), place = random.below(6),
                    size = 1 + random.below(2);
  if (kind == 0) {
    return concat("---\n{kind: Node, metadata: {name: n", number, ", labels: {kubernetes.io/hostname: n", number,
                  ", rack: r", place % 2, "}}, status: {allocatable: {pods: 9}}}\n");
  }
  if (kind == 1) {
    return concat("---\n{kind: CSINode, metadata: {name: n", number,
                  "}, spec: {drivers: [{name: disks, nodeID: x, allocatable: {count: ", place % 2, "}}]}}\n");
  }
  const std::string where =
      kind == 2 ? concat("rack, values: [r", place % 2) : concat("kubernetes.io/hostname, values: [n", place);
  return concat("---\n{kind: PersistentVolume, metadata: {name: v", number, "}, status: {phase: Available}, spec: {",
                kind == 3 ? "claimRef: {namespace: default, name: c0}, " : "",
                "storageClassName: local, accessModes: [ReadWriteOnce], csi: {driver: disks, volumeHandle: h", number,
                "}, capacity: {storage: ", size,
                "Gi}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [",
                "{operator: In, key: ", where, "]}]}]}}}}\n");
}

TEST(SiftProperty, AgreesWithCheckForLocalVolumes) {
  std::string fixed =
      "{kind: StorageClass, metadata: {name: local}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: "
      "WaitForFirstConsumer}\n";
  for (int i = 0; i < 3; ++i) {
    fixed += concat(
        "---\n{kind: PersistentVolumeClaim, metadata: {name: c", i,
        i == 2 ? ", annotations: {pv.kubernetes.io/bind-completed: x}" : "",
        "}, spec: {storageClassName: local, accessModes: [ReadWriteOnce], ", i == 2 ? "volumeName: v0, " : "",
        "resources: {requests: {storage: ", 1 + i % 2, "Gi}}}}\n---\n{kind: Pod, metadata: {name: p", i,
        "}, spec: {containers: [{name: c}], volumes: [{name: v, persistentVolumeClaim: {claimName: c", i, "}}]}}\n");
  }
  std::size_t compared = 0;
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    Random random(seed);
    std::string snapshot = fixed;
    for (int i = 0; i < 30; ++i) snapshot += anyStorageObject(random);
    compared += compareWhileEditing(snapshot, random, [&] { return anyStorageObject(random); });
  }
  EXPECT_GT(compared, 500);
}

}  // namespace
}  // namespace ksched
