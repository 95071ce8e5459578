#include "diff/outcome_shape.h"

#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "outcome/pod_outcome.h"
#include "outcome/results.h"
#include "outcome/scale_up.h"

namespace ksched::diff {
namespace {

constexpr unsigned viewBit(View view) { return 1U << static_cast<unsigned>(view); }
constexpr unsigned kDiagnosis = viewBit(View::Diagnosis);
constexpr unsigned kPlugins = viewBit(View::Plugins);

using About = std::string_view;

// Every view that has `shape`, or anything in it, has what holds it.
Shape holding(std::string_view name, Form form, About about, std::vector<Shape> children) {
  Shape shape{.name = name, .about = about, .form = form, .children = std::move(children)};
  for (const Shape& child : shape.children) shape.views |= child.views;
  return shape;
}

Shape leaf(std::string_view name, Form form, About about) {
  return {.name = name, .about = about, .form = form, .views = viewBit(View::Outcome)};
}
Shape text(std::string_view name, About about = "") { return leaf(name, Form::Text, about); }
Shape number(std::string_view name, About about = "") { return leaf(name, Form::Number, about); }
Shape boolean(std::string_view name, About about) { return leaf(name, Form::Bool, about); }
Shape ignored(std::string_view name, About about) { return {.name = name, .about = about, .form = Form::Ignored}; }
Shape textSet(std::string_view name, About about) { return holding(name, Form::Set, about, {text("*")}); }
Shape textList(std::string_view name, About about = "") { return holding(name, Form::List, about, {text("*")}); }
Shape record(std::string_view name, About about, std::vector<Shape> fields) {
  return holding(name, Form::Record, about, std::move(fields));
}
// The value of a map.
Shape element(std::vector<Shape> fields) { return record("*", "", std::move(fields)); }

Shape choiceOf(std::string_view name, About about, std::vector<std::string> choices) {
  Shape shape = text(name, about);
  shape.choices = std::move(choices);
  return shape;
}

template <class Enum>
Shape choice(std::string_view name, About about) {
  constexpr auto kNames = namesOf(Enum{});
  return choiceOf(name, about, {kNames.begin(), kNames.end()});
}

Shape comparedBy(unsigned views, Shape shape) {
  if (shape.form == Form::Ignored || shape.isUncompared) return shape;
  shape.views |= views;
  for (Shape& child : shape.children) child = comparedBy(views, std::move(child));
  return shape;
}

Shape detailed(Shape shape) {
  shape.needsDetail = true;
  return shape;
}

// A change in it is a change of the verdict.
Shape decisive(Shape shape) {
  shape.severity = Severity::Verdict;
  return shape;
}

// A change in it alone changes no verdict.
Shape wording(Shape shape) {
  shape.severity = Severity::Wording;
  return shape;
}

Shape calling(std::string_view noun, Shape section) {
  section.noun = noun;
  return section;
}

// One entry for each key.
Shape section(std::string_view name, std::string_view noun, About about, Shape entry) {
  return calling(noun, holding(name, Form::Entries, about, {std::move(entry)}));
}

Shape clusterWide(Shape section) {
  section.hasNamespaces = false;
  return section;
}

Shape message(std::string_view name, About about) { return wording(text(name, about)); }

// It has a schema, and no `diff` compares it.
Shape uncompared(Shape shape) {
  shape.views = 0;
  for (Shape& child : shape.children) child = uncompared(std::move(child));
  shape.isUncompared = true;
  return shape;
}

Shape rows(std::string_view name, About about, std::vector<Shape> fields) {
  return holding(name, Form::List, about, {element(std::move(fields))});
}

Shape fixesShape() {
  return uncompared(rows(
      "fixes", "From explain, best first.",
      {text("summary", "What to do."), text("result", "What then runs."),
       textList("cautions", "To read before the commands are run."), textList("commands", "To paste into a shell."),
       textList("fileEdits", "To make in a manifest, each with its file and line."),
       textList("inspect", "Commands that only show what someone has to mend."),
       text("node", "Where the pod then fits."), textList("contestedBy", "Pending pods that may take the room first."),
       textList("disrupts", "Every running pod that it stops, restarts or evicts."),
       ignored("edits", "The change as Timeline events without a time.")}));
}

Shape explanationShape() {
  const std::vector<Shape> reason{number("nodes", "How many."), text("plugin", "The plugin that rejects them."),
                                  text("reason", "Why."), text("names", "Of the nodes, if they are few.")};
  return uncompared(
      record("explanation", "From explain: what its text says. The wording may change.",
             {text("headline", "How it stands."), text("cause", "The root cause."),
              textList("background", "Further sentences, and what the cluster has recorded."),
              textList("inspect", "Commands that show what the snapshot cannot."),
              rows("charts", "Counts that the text draws as bars.",
                   {text("title"), rows("bars", "", {text("name"), number("count"), text("remark")}),
                    text("rest", "What has no bar.")}),
              text("needs", "What the pod asks for."),
              rows("funnel", "Each node under the first cause that removes it.", reason),
              rows("reasons", "Each node under every cause, if that differs.", reason),
              rows("nearest", "The nodes with the fewest obstacles.", {text("node"), textList("obstacles")}),
              text("preemption", "Why preemption does not help."),
              text("agreement", "With the message that the pod has recorded."),
              rows("roles", "Of a gang: how many members of each role have room.",
                   {text("name"), number("pods"), number("placed"), text("stoppedBy")}),
              rows("room", "Of a gang: where its members have room, and who holds the rest.",
                   {text("node"), text("free"), number("members"), text("rest")})}));
}

Shape partialShape() {
  return boolean("partial", "Something that is missing or not modelled could change the answer.");
}

Shape diagnosisShape() {
  const Shape status = element({
      choice<Code>("code", "Evicting pods cannot help where it is UnschedulableAndUnresolvable."),
      comparedBy(kPlugins, text("failedPlugin", "The first plugin that rejects the node.")),
      wording(textSet("reasons", "That plugin's reasons.")),
  });
  const std::vector<Shape> fields = {
      comparedBy(kPlugins, textSet("unschedulablePlugins", "The plugins that rejected the pod.")),
      message("preEnqueueMsg", "Why the pod is Gated."),
      message("preFilterMsg", "Why a plugin rejected the pod before any node was tried."),
      message("postFilterMsg", "What preemption and the other PostFilter plugins said."),
      detailed(holding("nodeToStatus", Form::WholeMap, "Each node's first rejection, by node.", {status})),
  };
  return record("diagnosis", "Why the last attempt failed, as the scheduler keeps it.", fields);
}

Shape scoresShape() {
  const Shape score = element({number("total", "The sum of the plugins' scores."),
                               holding("plugins", Form::Map, "By plugin, normalized and weighted.", {number("*")})});
  return detailed(holding("scores", Form::Map, "By node. Absent when only one node is feasible.", {score}));
}

std::vector<Shape> replayFields() {
  const Shape decision = element({
      text("verdict", "Ignored, PreCheckFailed, Skipped or Requeued."),
      textList("clusterEvents", "What the change meant to the scheduler."),
      message("reason", "Why the event got no further."),
      holding("plugins", Form::Map, "The answer of each plugin that had rejected the pod.", {text("*")}),
  });
  return {
      text("queue", "From replay: where the pod waits at the end: active, backoff, unschedulable or gated."),
      number("attempts", "From replay: scheduling cycles, the successful one included."),
      number("scheduledAt", "From replay: seconds since the start."),
      holding("requeuedBy", Form::List, "From replay: the events that woke the pod, numbered from 0.", {number("*")}),
      number("flushes", "From replay: how often the periodic flush woke the pod."),
      decisive(boolean("stuck",
                       "From replay: the pod is still in the unschedulable pool, and a cycle would find it a node.")),
      record("missedWakeup", "From replay: the pod could have run, and was left waiting.",
             {number("event", "The event after which it fitted."), number("fitsSince", "Seconds since the start."),
              number("waited", "Seconds for which it then waited."), text("node", "Where it fitted."),
              ignored("releasesWithoutFault", "The releases that wake it.")}),
      holding("decisions", Form::Map, "From replay: what became of each event while the pod waited, by number.",
              {decision}),
  };
}

Shape scaleUpShape() {
  return record(
      "scaleUp", "What an autoscaler does about the pod.",
      {choiceOf("by", "Which.", {"karpenter", "cluster-autoscaler"}),
       decisive(choice<outcome::Growth>("result", "Whether a node is added, is on its way, or neither.")),
       partialShape(), text("pool", "The NodePool or node group."), text("newNode", "Of Karpenter: a key of newNodes."),
       text("nodeClaim", "Of Karpenter: the one that is on its way."), text("node", "Its node, if that has joined."),
       message("message", "The text of its event."), text("reason", "Of Cluster Autoscaler: why it ignores the pod."),
       textSet("candidates", "Of Cluster Autoscaler: the groups that suit the pod."),
       holding("refusals", Form::WholeMap, "Of Cluster Autoscaler: why not, by group.",
               {element({wording(textSet("reasons", "In its words."))})})});
}

Shape newNodeShape() {
  return element({decisive(text("pool", "The NodePool or node group.")),
                  textList("pods", "Of Karpenter: the pods that it is for."),
                  textList("instanceTypes", "Those that suit, cheapest first."),
                  ignored("price", "Of the first type, for an hour."),
                  holding("requests", Form::WholeMap, "Of its pods and DaemonSets.", {text("*")}),
                  rows("requirements", "Of its NodeClaim.",
                       {text("key"), text("operator"), textList("values"), number("minValues")})});
}

Shape podShape() {
  std::vector<Shape> fields = {
      comparedBy(kDiagnosis | kPlugins, decisive(choice<outcome::Result>("result", "How the pod fared."))),
      partialShape(),
      text("node", "Where it is placed. An expected node that is among the actual bestNodes agrees."),
      textSet("bestNodes", "The nodes tied for the top score. The real scheduler picks one at random."),
      detailed(textSet("feasibleNodes", "The nodes that the search found to pass every filter.")),
      scoresShape(),
      comparedBy(kDiagnosis, message("message", "The text of the PodScheduled condition, from the last attempt.")),
      message("firstMessage", "The same, from the first attempt."),
      comparedBy(kDiagnosis, diagnosisShape()),
      comparedBy(kPlugins,
                 detailed(holding("rejections", Form::WholeMap,
                                  "Every plugin that rejects a node, in pipeline order, by node.", {textList("*")}))),
      record("preemption", "The room that is made for the pod.",
             {text("nominatedNode", "Where."), textSet("victims", "The evicted pods, as namespace/name.")}),
      scaleUpShape(),
      explanationShape(),
      fixesShape(),
  };
  for (Shape& field : replayFields()) fields.push_back(std::move(field));
  return element(fields);
}

Shape podGroupShape() {
  const Shape condition = element(
      {text("status", "True or False."), text("reason", "As in the API."), message("message", "As in the API.")});
  return element({
      text("api",
           "scheduler-plugins, koordinator, lightweight, workload, volcano or kueue; or yunikorn, which is not "
           "modelled."),
      boolean("podGroupObject", "Whether a PodGroup object exists."),
      partialShape(),
      number("minMember", "How many members must fit at once."),
      decisive(number("placed", "The members that have a node and have not ended.")),
      record("settings", "Of a Koordinator gang, with the defaults filled in.",
             {text("mode", "Strict or NonStrict."), text("matchPolicy", "Which members count towards the minimum."),
              number("totalNumber", "The members that the gang expects."),
              number("waitingSeconds", "How long members wait at Permit."),
              textSet("groups", "The gangs that start together.")}),
      record("status", "The PodGroup's status once the run has settled.",
             {decisive(text("phase", "As in the API.")), text("occupiedBy", "The workload that uses the PodGroup."),
              number("scheduled", "Members that are bound; Koordinator only."),
              number("running", "Members that are Running."), number("succeeded", "Members that have Succeeded."),
              number("failed", "Members that have Failed."),
              holding("conditions", Form::Map,
                      "Of a native PodGroup, by type. Of Volcano's, a list in which each has its type.", {condition}),
              rows("conditions", "", {text("type"), text("reason"), message("message", "")})}),
      message("enqueueMessage", "Of Volcano: why the group is not let into the queue."),
      textSet("victims", "Of Volcano: the members that were evicted."),
      explanationShape(),
      fixesShape(),
  });
}

Shape admissionShape() {
  return element(
      {decisive(choice<outcome::Standing>("result", "How it stands.")), partialShape(),
       text("clusterQueue", "Where it waits or runs."),
       holding("flavors", Form::WholeMap, "By pod set, then by resource.", {holding("*", Form::Map, "", {text("*")})}),
       holding("counts", Form::WholeMap, "By pod set, where partial admission has lowered it.", {number("*")}),
       boolean("borrows", "It needed quota of its cohort."),
       holding("preempts", Form::WholeMap, "The reason for each victim.", {text("*")}),
       textSet("pendingChecks", "The admission checks that are not Ready."),
       message("message", "Kueue's, from the last try."),
       text("blockedBy", "The head of a StrictFIFO queue that keeps it from being tried."),
       message("clusterQueueMessage", "Why that queue is inactive.")});
}

Shape vpodStepShape(std::string_view name, About about) {
  const std::vector<Shape> failure = {text("failedPlugin", "The plugin."), text("reason", "Its reason.")};
  const Shape score = element({text("total", "A decimal string, as it may be near 2^64."),
                               holding("plugins", Form::Map, "By plugin, weighted.", {text("*")})});
  const std::vector<Shape> fields = {
      choice<outcome::VPodAction>("action", "What happens to one vreplica."),
      holding("rejections", Form::WholeMap, "The first predicate that fails, by pod.", {element(failure)}),
      textSet("feasiblePods", "The pods that pass every predicate."),
      textSet("bestPods", "The pods tied for the top score."),
      holding("scores", Form::Map, "By pod.", {score}),
      record("scoreError", "The priority that failed.", failure),
  };
  return detailed(record(name, about, fields));
}

Shape vpodShape() {
  return element({
      decisive(choice<outcome::VPodResult>("result", "How the vpod fared.")),
      holding("placements", Form::WholeMap, "Vreplicas, by the StatefulSet's pod.", {number("*")}),
      decisive(number("pending", "The vreplicas that found no pod.")),
      message("message", "The scheduler's error."),
      vpodStepShape("firstStep", "With the policy algorithm: the choice of a pod for the first vreplica."),
      vpodStepShape("failedStep", "With the policy algorithm: the step that found no pod."),
      fixesShape(),
  });
}

}  // namespace

const Shape& outcomeShape() {
  static const Shape shape = record(
      "",
      "What schedule, explain and replay print, and what diff reads. An empty field may be left out. An expected file "
      "is an Outcome that may be partial: only what it states is compared, and a stated empty value demands that the "
      "field be empty. There, {$oneOf: [...]} may stand for any value, and {$between: [low, high]} for a number.",
      {
          ignored("apiVersion", "kschedctl/v1."),
          ignored("kind", "Outcome."),
          ignored("basis",
                  "The kubeVersion that was used, where it came from (versionFrom), whether recordings of the real "
                  "scheduler cover it (checked), and the seed."),
          ignored("warnings", "What is missing or not modelled. Each has a code and a message."),
          section("pods", "pod", "The pending pods, by namespace/name.", podShape()),
          comparedBy(viewBit(View::PodGroup),
                     section("podGroups", "gang", "The gangs, by namespace/name.", podGroupShape())),
          comparedBy(
              viewBit(View::Admission),
              section("admissions", "workload",
                      "Kueue's Workloads that were not admitted at the start, by namespace/name.", admissionShape())),
          clusterWide(section(
              "queues", "queue", "Volcano's queues that have a PodGroup, by name.",
              element({holding("deserved", Form::Map, "Its share, rounded: memory in MiB, the rest in thousandths.",
                               {number("*")})}))),
          clusterWide(
              section("newNodes", "new node", "The nodes that the autoscalers add, as POOL-N.", newNodeShape())),
          clusterWide(section("scaleUpOptions", "node group",
                              "How Cluster Autoscaler's first loop could grow each group.",
                              element({number("nodes", "That it would add."), number("pods", "That they would take."),
                                       boolean("best", "The expanders keep it.")}))),
          uncompared(section(
              "subjects", "subject",
              "From explain: the workloads, claims and nodes that it has answered for, by namespace/kind/name.",
              element({boolean("stuck", "Whether it needs attention."),
                       number("wanted", "Of a workload: the pods that it should have."),
                       number("running", "Those of them that have a node."), explanationShape(), fixesShape()}))),
          section(
              "disruptions", "running pod",
              "Running pods that a change takes away for good, or that keep a drain from ending, by namespace/name.",
              element({decisive(choice<outcome::Fate>("result", "What becomes of the pod.")), text("from", "Its node."),
                       message("message", "Why.")})),
          comparedBy(viewBit(View::VPod),
                     section("vpods", "vpod", "Knative's virtual pods, by namespace/name.", vpodShape())),
          comparedBy(viewBit(View::VPod),
                     calling("vpod scheduler",
                             record("vpodScheduler", "Knative's autoscaler.",
                                    {number("wantedReplicas", "The size that it would give the StatefulSet.")}))),
      });
  return shape;
}

}  // namespace ksched::diff
