// The queue's rules that no recording shows. Expected values follow the source of each release.
#include "scheduler/replay/replay.h"

#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "base/random.h"
#include "doc/parse.h"
#include "load/timeline_document.h"
#include "outcome/queue_history.h"
#include "support/world.h"

namespace ksched {
namespace {

using outcome::EventVerdict;
using outcome::Place;

// A run of `events`, a YAML list in flow style.
class Replayed {
 public:
  Replayed(std::string_view objects, std::string_view events, std::string_view until, std::string_view version,
           std::string_view gates = "") {
    test::World world(objects, version, gates);
    const api::Timeline timeline = load::decodeTimeline(doc::parseOneText(
        concat("apiVersion: kschedctl/v1\nkind: Timeline\nuntil: ", until, "\nevents: [", events, "]\n")));
    outcome_ = scheduler::replay(world.scheduler, world.cluster, timeline, outcome::Detail::Brief);
  }

  const std::vector<outcome::PodOutcome>& pods() const { return outcome_.pods; }
  const outcome::PodOutcome& pod(std::string_view name) const {
    for (const outcome::PodOutcome& one : outcome_.pods) {
      if (one.key.name == name) return one;
    }
    throw std::out_of_range(std::string(name));
  }
  const outcome::QueueHistory& history(std::string_view name = "web") const { return *pod(name).history; }
  EventVerdict verdict(outcome::EventNumber event = 0) const {
    const outcome::EventDecision* decision = history().decision(event);
    if (decision == nullptr) throw std::out_of_range("the pod was not in the pool");
    return decision->verdict;
  }

 private:
  outcome::Outcome outcome_;
};

std::string replayNode(std::string_view name, std::string_view status = "") {
  return concat("---\n{apiVersion: v1, kind: Node, metadata: {name: ", name, ", labels: {host: ", name,
                "}}, status: {allocatable: {cpu: '4', pods: '110'}, ", status, "}}\n");
}

std::string replayPod(std::string_view name, std::string_view spec, std::string_view labels = "",
                      std::string_view cpu = "1", std::string_view status = "") {
  return concat("---\napiVersion: v1\nkind: Pod\nmetadata: {name: ", name, ", labels: {", labels,
                "}}\nspec: {containers: [{name: main, resources: {requests: {cpu: '", cpu, "'}}}], ", spec,
                "}\nstatus: {", status, "}\n");
}

std::string avoiding(const std::vector<std::string_view>& labels) {
  std::vector<std::string> terms;
  for (const std::string_view label : labels) {
    terms.push_back(concat("{topologyKey: host, labelSelector: {matchLabels: {", label, "}}}"));
  }
  return concat("affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [", join(terms, ", "),
                "]}}");
}

std::string deletionAt(std::string_view at, std::string_view pod) {
  return concat("{at: ", at, ", delete: {apiVersion: v1, kind: Pod, name: ", pod, "}}");
}

std::string patchAt(std::string_view at, std::string_view kind, std::string_view name, std::string_view patch) {
  return concat("{at: ", at, ", update: {apiVersion: v1, kind: ", kind, ", name: ", name, ", patch: {", patch, "}}}");
}

// The event leaves `web` in the pool on one release, and requeues it on the other.
void expectWokenFrom(std::string_view older, std::string_view newer, std::string_view objects, std::string_view event) {
  EXPECT_NE(Replayed(objects, event, "40s", older).verdict(), EventVerdict::Requeued) << older;
  EXPECT_EQ(Replayed(objects, event, "40s", newer).verdict(), EventVerdict::Requeued) << newer;
}

TEST(QueueingHints, APodHearsThatThePodWhichAvoidedItIsGone) {
  const std::string objects = replayNode("n1") + replayPod("web", "", "app: web") +
                              replayPod("other", "nodeName: n1, " + avoiding({"app: web"}));
  expectWokenFrom("1.35", "1.36", objects, deletionAt("20s", "other"));
  expectWokenFrom("1.35", "1.36", objects, patchAt("20s", "Pod", "web", "metadata: {labels: {app: api}}"));
}

TEST(QueueingHints, OneOfSeveralAntiAffinityTermsIsEnough) {
  const std::string both = avoiding({"app: a", "app: b"});
  const std::string avoids = replayNode("n1") + replayPod("web", both) + replayPod("other", "nodeName: n1", "app: a");
  expectWokenFrom("1.36", "1.37", avoids, deletionAt("20s", "other"));
  expectWokenFrom("1.36", "1.37", avoids, patchAt("20s", "Pod", "other", "metadata: {labels: {app: c}}"));
  const std::string avoided =
      replayNode("n1") + replayPod("web", "", "app: a") + replayPod("other", "nodeName: n1, " + both);
  expectWokenFrom("1.36", "1.37", avoided, deletionAt("20s", "other"));
}

// It has priority, and keeps its nomination while its victim terminates.
std::string nomineeOnFullNode() {
  return replayPod("nominee", "priority: 10", "app: a", "3", "nominatedNodeName: n1") +
         "---\n{apiVersion: v1, kind: Pod, metadata: {name: victim, deletionTimestamp: '2026-01-01T00:00:00Z'},"
         " spec: {nodeName: n1, priority: 5, containers: [{name: main, resources: {requests: {cpu: '2'}}}]},"
         " status: {conditions: [{type: DisruptionTarget, status: 'True', reason: PreemptionByScheduler}]}}\n";
}

TEST(QueueingHints, ADroppedNominationFreesItsRoom) {
  expectWokenFrom("1.32", "1.33", replayNode("n1") + nomineeOnFullNode() + replayPod("web", ""),
                  deletionAt("20s", "nominee"));
}

TEST(QueueingHints, ANominatedPodCountsForAffinityAndSpread) {
  expectWokenFrom("1.35", "1.36",
                  replayNode("n1") + nomineeOnFullNode() + replayPod("web", avoiding({"app: a"}), "", "0"),
                  deletionAt("20s", "nominee"));
  const std::string spread =
      "topologySpreadConstraints: [{maxSkew: 1, minDomains: 2, topologyKey: host, whenUnsatisfiable: DoNotSchedule, "
      "labelSelector: {matchLabels: {app: a}}}]";
  const std::string counted = replayPod("counted", "nodeName: n1", "app: a", "0");
  expectWokenFrom("1.35", "1.36",
                  replayNode("n1") + nomineeOnFullNode() + counted + replayPod("web", spread, "app: a", "0"),
                  deletionAt("20s", "nominee"));
}

TEST(QueueingHints, ANodeThatDeclaresTheFeatureWakesThePod) {
  const std::string objects = replayNode("n1") + replayPod("web", "hostNetwork: true, hostUsers: false");
  const Replayed run(objects,
                     patchAt("10s", "Node", "n1", "metadata: {labels: {a: b}}") + ", " +
                         patchAt("20s", "Node", "n1", "status: {declaredFeatures: [UserNamespacesHostNetworkSupport]}"),
                     "40s", "1.36");
  EXPECT_EQ(run.verdict(0), EventVerdict::Skipped);
  EXPECT_EQ(run.history().scheduledAt, seconds(20));
  EXPECT_EQ(Replayed(objects, "", "40s", "1.35").history().scheduledAt, seconds(0));
}

TEST(QueueTimers, APodWithNoRejectorIsRetriedAfterEachBackoff) {
  // Backoffs of 1, 2, 4, 8 and 10 s, each ended by the next tick: attempts at 0, 2, 5, 10, 19 and 30 s.
  for (const std::string_view version : {"1.29", "1.34"}) {
    EXPECT_EQ(Replayed(replayPod("web", ""), "", "29s", version).history().attempts, 5) << version;
    const Replayed run(replayPod("web", ""), "", "30s", version);
    EXPECT_EQ(run.history().attempts, 6) << version;
    EXPECT_EQ(run.history().queue, Place::Backoff) << version;
  }
}

TEST(QueueTimers, YearsOfRetriesAreCountedWithoutBeingRun) {
  const Replayed run(replayNode("n1") + replayPod("web", "", "", "5"), "", "110000h", "1.34");
  EXPECT_EQ(run.history().flushes, 110000 * 3600 / 330);
  EXPECT_EQ(run.history().attempts, run.history().flushes + 1);
}

TEST(QueueTimers, TheFlushLeavesSchedulingGatesShut) {
  for (const std::string_view version : {"1.29", "1.36.3", "1.37"}) {
    const Replayed run(replayNode("n1") + replayPod("web", "schedulingGates: [{name: quota}]"), "", "1h", version);
    EXPECT_EQ(run.history().queue, Place::Gated) << version;
    EXPECT_EQ(run.history().flushes, 0) << version;
  }
}

// The claim's gate hears nothing of an owner being set: its hint looks for a new status.
TEST(QueueTimers, TheFlushAsksPreEnqueueAgain) {
  const std::string objects =
      replayNode("n1") +
      "---\n{apiVersion: v1, kind: Pod, metadata: {name: web, uid: u1}, spec: {containers: [{name: main}],"
      " resourceClaims: [{name: gpu, resourceClaimTemplateName: t}]},"
      " status: {resourceClaimStatuses: [{name: gpu, resourceClaimName: web-gpu}]}}\n"
      "---\n{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: web-gpu}, spec: {devices: {}}}\n";
  const std::string adoption =
      "{at: 20s, update: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, name: web-gpu, patch: {metadata: "
      "{ownerReferences: [{apiVersion: v1, kind: Pod, name: web, uid: u1, controller: true}]}}}}";
  EXPECT_EQ(Replayed(objects, adoption, "10m", "1.36.3").history().queue, Place::Gated);
  EXPECT_EQ(Replayed(objects, adoption, "10m", "1.37").history().scheduledAt, seconds(330));
}

TEST(ReplayPreemption, ThePreemptorWaitsOutItsBackoffUnlessTheQueueIsIdle) {
  const std::string objects =
      replayNode("n1") + replayPod("web", "priority: 10", "", "3") + replayPod("low", "nodeName: n1", "", "3");
  const Replayed older(objects, deletionAt("5s", "low"), "10s", "1.32");
  EXPECT_EQ(older.history().scheduledAt, seconds(2));
  EXPECT_EQ(older.history().attempts, 2);
  EXPECT_EQ(older.pod("web").preemption->victims.size(), 1);
  EXPECT_EQ(Replayed(objects, "", "10s", "1.33").history().scheduledAt, seconds(0));
}

// `web` waits at Permit for a sibling that no scheduler takes.
std::string halfAGang() {
  constexpr std::string_view kMember = "scheduling.x-k8s.io/pod-group: g";
  return replayNode("n1") + replayPod("web", "", kMember, "3") + replayPod("absent", "schedulerName: other", kMember) +
         "---\n{apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: g},"
         " spec: {minMember: 2, scheduleTimeoutSeconds: 30}}\n"
         "---\n{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, profiles: [{plugins: {"
         "multiPoint: {enabled: [{name: Coscheduling}]},"
         " queueSort: {enabled: [{name: Coscheduling}], disabled: [{name: '*'}]}}}]}\n";
}

TEST(ReplayPermit, AWaiterIsRejectedAtItsTimeout) {
  EXPECT_EQ(Replayed(halfAGang(), "", "29s", "1.34").pod("web").result, outcome::Result::Waiting);
  EXPECT_EQ(Replayed(halfAGang(), "", "30s", "1.34").pod("web").message,
            "0/1 nodes are available: 1 rejected due to timeout after waiting 30s at plugin Coscheduling.");
}

TEST(ReplayPreemption, APreemptedWaiterBacksOffAndIsTriedAgain) {
  const std::string_view arrival =
      "{at: 5s, create: {apiVersion: v1, kind: Pod, metadata: {name: high},"
      " spec: {priority: 9, containers: [{name: main, resources: {requests: {cpu: '3'}}}]}}}";
  const Replayed older(halfAGang(), arrival, "20s", "1.35");
  EXPECT_EQ(older.history("high").scheduledAt, seconds(5));
  EXPECT_EQ(older.history().attempts, 1);
  EXPECT_EQ(Replayed(halfAGang(), arrival, "20s", "1.36").history().attempts, 2);
}

TEST(QueueNominations, AGatedPodHoldsItsRoom) {
  const std::string objects = replayNode("n1") + replayPod("web", "", "", "3") +
                              replayPod("gated", "schedulingGates: [{name: quota}]", "", "3", "nominatedNodeName: n1");
  EXPECT_EQ(Replayed(objects, deletionAt("20s", "gated"), "40s", "1.36").history().scheduledAt, seconds(0));
  EXPECT_EQ(Replayed(objects, deletionAt("20s", "gated"), "40s", "1.37").history().scheduledAt, seconds(20));
}

// What a reader of the Outcome sees of each pod's time in the queue.
std::string queueFigures(const Replayed& run) {
  std::string figures;
  for (const outcome::PodOutcome& pod : run.pods()) {
    const outcome::QueueHistory& history = *pod.history;
    figures += concat(pod.key.name, ' ', nameOf(pod.result), ' ', nameOf(history.queue), ' ', history.attempts, ' ',
                      history.flushes, ' ', history.requeuedBy.size(), ' ',
                      toString(history.scheduledAt.value_or(Duration{})), history.stuck ? " stuck\n" : "\n");
  }
  return figures;
}

// Replicas share cycles and hints, and quiet hours are skipped. Pods that all differ, and an idle event every ten
// minutes, switch both off.
TEST(ReplayShortcuts, ChangeNoFigure) {
  const std::vector<std::string> specs = {"", "nodeSelector: {pool: a}", avoiding({"app: p2"}),
                                          "schedulingGates: [{name: quota}]", "priority: 5"};
  const std::vector<std::string> patches = {"metadata: {labels: {pool: a}}", "metadata: {labels: {pool: null}}",
                                            "spec: {unschedulable: false}", "spec: {unschedulable: true}",
                                            "status: {allocatable: {cpu: '9'}}"};
  const std::vector<std::string_view> versions = {"1.29", "1.31", "1.32", "1.34", "1.37"};
  for (std::uint64_t seed = 0; seed < 15; ++seed) {
    Random random(seed);
    std::string alike = replayNode("n1") + "---\n{apiVersion: v1, kind: Namespace, metadata: {name: idle}}\n";
    std::string distinct = alike;
    for (int pod = 0; pod < 9; ++pod) {
      const std::size_t kind = random.below(specs.size());
      alike += replayPod(concat("w", pod), specs[kind], concat("app: p", kind), "2");
      distinct += replayPod(concat("w", pod), specs[kind], concat("app: p", kind, ", serial: s", pod), "2");
    }
    std::vector<std::string> sparse;
    std::vector<std::string> dense;
    for (int minute = 0; minute < 300; minute += 10) {
      dense.push_back(patchAt(concat(minute, 'm'), "Namespace", "idle", ""));
      if (random.below(6) != 0) continue;
      sparse.push_back(patchAt(concat(minute, "m7s"), "Node", "n1", patches[random.below(patches.size())]));
      dense.push_back(sparse.back());
    }
    const std::string_view version = versions[seed % versions.size()];
    EXPECT_EQ(queueFigures(Replayed(alike, join(sparse, ", "), "5h", version)),
              queueFigures(Replayed(distinct, join(dense, ", "), "5h", version)))
        << "seed " << seed;
  }
}

}  // namespace
}  // namespace ksched
