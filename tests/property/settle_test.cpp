#include "world/settle.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "actors/controllers/rollout.h"
#include "actors/evacuation/evacuation.h"
#include "api/object.h"
#include "api/workloads.h"
#include "apiserver/api_server.h"
#include "base/symbol.h"
#include "base/text.h"
#include "base/warning.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"
#include "doc/tree.h"
#include "render/write_outcome.h"
#include "support/random_cluster.h"
#include "support/world.h"

namespace ksched {
namespace {

TEST(SettleProperty, LeavesTheClusterAsItWasInsideATransaction) {
  constexpr std::uint64_t kClusters = 30;
  std::size_t changed = 0;
  for (std::uint64_t seed = 0; seed < kClusters; ++seed) {
    test::RandomCluster random(seed);
    const std::string yaml = random.snapshot() + R"(
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: few, namespace: shop}, spec: {hard: {pods: 3}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 5
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: web}]}}
)";
    SCOPED_TRACE(concat("seed ", seed, '\n', yaml));
    test::World given(yaml);
    Cluster& cluster = given.cluster;
    const std::vector<api::ObjectPtr> before = cluster.objects();
    const auto settleOnce = [&] {
      const Transaction transaction(cluster);
      Warnings warnings;
      apiserver::ApiServer server(cluster, warnings);
      evacuation::drain(cluster, {cluster.nodeOrder()[0]});
      evacuation::lose(server, {cluster.nodeOrder()[1]});
      evacuation::remove(server, {cluster.nodeOrder()[2]});
      const api::ObjectPtr web = cluster.get(api::Deployment::kKind, {Symbol("shop"), Symbol("web")});
      for (controllers::Rollout& rollout : controllers::rolloutsOf(cluster, web, nullptr))
        cluster.apply(put(std::move(rollout)));
      const doc::Tree answer =
          render::toTree(world::settle(cluster, {.scheduler = &given.scheduler, .remakesAllVictims = true}));
      changed += cluster.objects() != before ? 1 : 0;
      return answer;
    };
    const doc::Tree first = settleOnce();
    ASSERT_EQ(cluster.objects(), before);
    // An index or an account that the rollback missed would show here.
    ASSERT_TRUE(settleOnce() == first);
  }
  EXPECT_EQ(changed, 2 * kClusters);
}

}  // namespace

}  // namespace ksched
