// Every index answers as plain loops over the objects do, after any Edits and after their rollback.
#include <gmock/gmock.h>

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "api/disruption_budget.h"
#include "api/namespace.h"
#include "api/service.h"
#include "base/text.h"
#include "cluster/carried_terms.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"
#include "cluster/image_index.h"
#include "cluster/node_label_index.h"
#include "cluster/pod_selectors.h"
#include "cluster/pod_tallies.h"
#include "cluster/taint_index.h"
#include "cluster/volume_users.h"
#include "doc/text_writer.h"
#include "outcome/pod_outcome.h"
#include "render/write_outcome.h"
#include "scheduler/scheduler.h"
#include "support/random_cluster.h"
#include "support/snapshots.h"
#include "support/world.h"

namespace ksched {
namespace {

using NameSet = std::set<std::string>;
using CountByName = std::map<std::string, int>;

// It keeps the objects in a list of its own, and answers from that alone.
class PlainCluster {
 public:
  explicit PlainCluster(std::vector<api::ObjectPtr> objects) {
    for (api::ObjectPtr& object : objects) apply(Put{std::move(object)});
  }

  void apply(const Edit& edit) {
    const auto* put = std::get_if<Put>(&edit);
    const Remove gone = put != nullptr ? removed(*put->object) : std::get<Remove>(edit);
    std::erase_if(snapshot_.objects, [&](const api::ObjectPtr& object) {
      return &object->kind() == gone.kind && object->key() == gone.key;
    });
    if (put != nullptr) snapshot_.objects.push_back(put->object);
  }

  const api::Snapshot& snapshot() const { return snapshot_; }

  template <class T, class Test>
  NameSet names(Test test) const {
    NameSet found;
    for (const T* object : snapshot_.all<T>()) {
      if (test(*object)) found.insert(object->metadata.name.str());
    }
    return found;
  }

  // The sum of `amountOf` over each node's pods, where it is not 0.
  template <class Amount>
  CountByName perNode(Amount amountOf) const {
    CountByName counts;
    for (const api::Pod* pod : snapshot_.all<api::Pod>()) {
      if (pod->hasNode() && !pod->ended()) counts[pod->spec.nodeName.str()] += static_cast<int>(amountOf(*pod));
    }
    std::erase_if(counts, [](const auto& entry) { return entry.second == 0; });
    return counts;
  }

  bool selects(const api::PodTerm& term, const api::Pod& pod) const {
    api::Labels ofNamespace;
    for (const api::Namespace* ns : snapshot_.all<api::Namespace>()) {
      if (ns->metadata.name == pod.metadata.ns) ofNamespace = ns->labels();
    }
    return term.selects(pod.metadata.ns, pod.labels(), ofNamespace);
  }

 private:
  api::Snapshot snapshot_;
};

class IndexCheck {
 public:
  IndexCheck(const Cluster& cluster, const PlainCluster& plain) : cluster_(cluster), plain_(plain) {}

  void run() const {
    checkLoads();
    checkDomainsAndImages();
    for (const api::Pod* pod : plain_.snapshot().all<api::Pod>()) {
      checkNodesOf(*pod);
      checkTalliesOf(*pod);
      checkWhoSelects(*pod);
    }
  }

 private:
  template <class Nodes>
  NameSet nodeNames(const Nodes& nodes) const {
    NameSet names;
    const auto add = [&](NodeId node) { names.insert(cluster_.nodeName(node).str()); };
    if constexpr (std::is_same_v<Nodes, NodeSet>) {
      nodes.forEach(add);
    } else {
      std::for_each(nodes.begin(), nodes.end(), add);
    }
    return names;
  }

  template <class T>
  static NameSet objectNames(const std::vector<const T*>& objects) {
    NameSet names;
    for (const T* object : objects) names.insert(object->metadata.name.str());
    return names;
  }

  template <class Amount>
  CountByName perSlot(Amount amountOn) const {
    CountByName counts;
    for (std::size_t slot = 0; slot < cluster_.nodeSlots(); ++slot) {
      const auto amount = static_cast<int>(amountOn(NodeId(slot)));
      if (amount != 0) counts[cluster_.nodeName(NodeId(slot)).str()] = amount;
    }
    return counts;
  }

  void addCounts(const NodeCounts& counts, CountByName& sums) const {
    for (const auto [node, count] : counts) sums[cluster_.nodeName(node).str()] += count;
  }

  void checkLoads() const {
    const release::Release& release = cluster_.release();
    EXPECT_EQ(nodeNames(cluster_.nodeOrder()), plain_.names<api::Node>([](const api::Node&) { return true; }));
    EXPECT_EQ(nodeNames(cluster_.cordonedNodes()),
              plain_.names<api::Node>([](const api::Node& node) { return node.spec.unschedulable; }));
    for (const Symbol resource : {api::kCpu, Symbol("example.com/gpu")}) {
      EXPECT_EQ(perSlot([&](NodeId node) { return cluster_.occupancy(node).requested.get(resource); }),
                plain_.perNode([&](const api::Pod& pod) {
                  return amountOf(resource, api::podRequests(pod, release).get(resource));
                }));
    }
    EXPECT_EQ(perSlot([&](NodeId node) { return cluster_.occupancy(node).ports.size(); }),
              plain_.perNode([&](const api::Pod& pod) { return api::hostPorts(pod, release).size(); }));
    EXPECT_EQ(perSlot([&](NodeId node) { return cluster_.index<VolumeUsers>().on(node).claims; }),
              plain_.perNode([](const api::Pod& pod) { return pod.spec.volumes.size(); }));
    const CountByName withVictims = plain_.perNode([](const api::Pod& pod) { return pod.priority() < 10; });
    EXPECT_EQ(perSlot([&](NodeId node) { return cluster_.occupancy(node).lowestPriority < 10; }),
              perSlot([&](NodeId node) { return withVictims.contains(cluster_.nodeName(node).str()); }));
  }

  void checkDomainsAndImages() const {
    const Topology& zones = cluster_.index<NodeLabelIndex>().topology(api::kZoneLabel);
    for (const Symbol zone : {Symbol("z1"), Symbol("z2"), Symbol("z3")}) {
      const DomainId domain = zones.domainWithValue(zone);
      EXPECT_EQ(
          domain ? nodeNames(zones.nodesIn(domain)) : NameSet(),
          plain_.names<api::Node>([&](const api::Node& node) { return node.labels().get(api::kZoneLabel) == zone; }));
    }
    const ImageIndex::Image* image = cluster_.index<ImageIndex>().find(Symbol("web:1"));
    EXPECT_EQ(image != nullptr ? nodeNames(image->nodes) : NameSet(),
              plain_.names<api::Node>([](const api::Node& node) { return node.status.images[0].names[0] == "web:1"; }));
  }

  void checkNodesOf(const api::Pod& pod) const {
    EXPECT_EQ(nodeNames(cluster_.index<NodeLabelIndex>().nodesAllowedBy(pod.spec)),
              plain_.names<api::Node>(
                  [&](const api::Node& node) { return api::allowsNode(pod.spec, node.metadata.name, node.labels()); }));
    EXPECT_EQ(nodeNames(cluster_.index<TaintIndex>().nodesTolerating(*pod.spec.tolerations)),
              plain_.names<api::Node>([&](const api::Node& node) {
                return firstBlockingTaint(*node.spec.taints, *pod.spec.tolerations, cluster_.release()) == nullptr;
              }));
  }

  void checkTalliesOf(const api::Pod& pod) const {
    for (const api::PodAffinity* side : {&pod.spec.affinity->podAffinity, &pod.spec.affinity->podAntiAffinity}) {
      for (const api::PodAffinityTerm& given : side->required) {
        const api::PodTerm term = api::termOfBoundPod(given, pod.metadata.ns);
        for (const bool skipTerminating : {false, true}) {
          CountByName tallied;
          addCounts(*cluster_.index<PodTallies>().count({{term}, skipTerminating}), tallied);
          EXPECT_EQ(tallied, plain_.perNode([&](const api::Pod& other) {
            return plain_.selects(term, other) && !(skipTerminating && other.terminating());
          }));
        }
      }
    }
  }

  void checkWhoSelects(const api::Pod& pod) const {
    CountByName repelling;
    for (const CarriedTerms::Term* term : cluster_.index<CarriedTerms>().selecting(pod)) {
      if (term->role == CarriedTerms::Role::RequiredAntiAffinity) addCounts(term->carriers, repelling);
    }
    EXPECT_EQ(repelling, plain_.perNode([&](const api::Pod& other) {
      const auto& terms = other.spec.affinity->podAntiAffinity.required;
      return std::count_if(terms.begin(), terms.end(), [&](const api::PodAffinityTerm& term) {
        return plain_.selects(api::termOfBoundPod(term, other.metadata.ns), pod);
      });
    }));
    EXPECT_EQ(objectNames(cluster_.index<PodSelectors>().services(pod)),
              plain_.names<api::Service>([&](const api::Service& service) {
                return service.metadata.ns == pod.metadata.ns && api::containsAll(pod.labels(), service.spec.selector);
              }));
    EXPECT_EQ(objectNames(cluster_.index<PodSelectors>().budgets(pod)),
              plain_.names<api::PodDisruptionBudget>([&](const api::PodDisruptionBudget& budget) {
                return budget.metadata.ns == pod.metadata.ns && api::matches(budget.spec.selector, pod.labels());
              }));
  }

  const Cluster& cluster_;
  const PlainCluster& plain_;
};

// Applies a few random Edits to both, checking after each. `log` gains what reproduces them.
void editAtRandom(test::RandomCluster& random, Cluster& cluster, PlainCluster& plain, std::string& log) {
  for (int step = 0; step < 4 && !testing::Test::HasFailure(); ++step) {
    const std::string text = random.anyObject();
    const api::ObjectPtr object = test::snapshotOf(text).objects.at(0);
    const bool removes = random.below(4) == 0;
    const Edit edit = removes ? Edit(removed(*object)) : Edit(Put{object});
    log += concat(removes ? "# remove\n" : "# put\n", text);
    SCOPED_TRACE(log);
    cluster.apply(edit);
    plain.apply(edit);
    IndexCheck(cluster, plain).run();
  }
}

std::string outcomeOfEach(const scheduler::Scheduler& scheduler, Cluster& cluster) {
  return doc::toString(render::toTree(scheduler::scheduleEach(scheduler, cluster, outcome::Detail::Full)));
}

TEST(IndexProperty, AgreesWithPlainLoopsAfterEditsAndRollbacks) {
  for (std::uint64_t seed = 1; seed <= 20 && !HasFailure(); ++seed) {
    test::RandomCluster random(seed);
    std::string log = concat("# seed ", seed, '\n', random.snapshot());
    test::World world(log);
    PlainCluster plain(world.snapshot.objects);
    for (int round = 0; round < 3; ++round) {
      editAtRandom(random, world.cluster, plain, log);
      {
        const Transaction rolledBack(world.cluster);
        PlainCluster meanwhile = plain;
        editAtRandom(random, world.cluster, meanwhile, log += "# begin\n");
      }
      SCOPED_TRACE(log += "# roll back\n");
      IndexCheck(world.cluster, plain).run();

      Cluster fresh(world.cluster.release(), plain.snapshot().objects);
      EXPECT_EQ(outcomeOfEach(world.scheduler, world.cluster), outcomeOfEach(world.scheduler, fresh));
    }
  }
}

// Replicas preempt in a row, and each may use what the one before it found.
TEST(IndexProperty, AReplicaPreemptsAsIfItWereTheFirst) {
  std::size_t preemptions = 0;
  for (std::uint64_t seed = 1; seed <= 20 && !HasFailure(); ++seed) {
    test::RandomCluster random(seed);
    std::string log = concat("# seed ", seed, '\n', random.snapshot(),
                             "---\n{kind: Pod, metadata: {name: urgent}, spec: {priority: 9000, ",
                             "containers: [{name: c, resources: {requests: {cpu: ", 2 + seed % 3, "}}}]}}\n");
    test::World world(log);
    for (int step = 0; step < 10; ++step) {
      const std::string text = random.pod(random.below(test::RandomCluster::kPods), /*bound=*/true);
      SCOPED_TRACE(log += text);
      world.cluster.apply(Put{test::snapshotOf(text).objects.at(0)});
      Cluster fresh(world.cluster);
      const auto victims = [&](Cluster& cluster) {
        return scheduler::attemptAlone(world.scheduler, cluster, world.pod("urgent"), outcome::Detail::Brief)
            .decision.victims;
      };
      EXPECT_EQ(victims(world.cluster), victims(fresh));
      preemptions += victims(fresh).empty() ? 0 : 1;
    }
  }
  EXPECT_GT(preemptions, 20);
}

TEST(IndexProperty, AWholeRunInATransactionLeavesNoTrace) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const std::string text = test::RandomCluster(seed).snapshot();
    SCOPED_TRACE(concat("# seed ", seed, '\n', text));
    test::World world(text);
    const std::string before = outcomeOfEach(world.scheduler, world.cluster);
    {
      const Transaction rolledBack(world.cluster);
      scheduler::scheduleAll(world.scheduler, world.cluster, outcome::Detail::Brief);
      IndexCheck(world.cluster, PlainCluster(world.cluster.objects())).run();
    }
    EXPECT_EQ(outcomeOfEach(world.scheduler, world.cluster), before);
  }
}

}  // namespace
}  // namespace ksched
