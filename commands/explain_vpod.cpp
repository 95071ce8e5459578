#include <algorithm>
#include <string>
#include <vector>

#include "actors/knative/explanation.h"
#include "actors/knative/vpod_outcome.h"
#include "actors/knative/vpod_text.h"
#include "base/phrases.h"
#include "base/text.h"
#include "commands/commands.h"
#include "commands/steps/flags.h"
#include "commands/steps/output.h"
#include "commands/steps/vpod_flags.h"
#include "commands/steps/vpods.h"
#include "outcome/outcome.h"
#include "outcome/pod_outcome.h"
#include "page/page.h"

namespace ksched::commands {
namespace {

constexpr Flag kVPodAlone{.name = kEach.name, .help = "Place the vpod alone, not after those that sort before it"};

// A ConsumerGroup has a generated name, so it also answers to that of its source, trigger or channel.
bool isOwnedBy(const api::Object& object, std::string_view name) {
  const auto& owners = object.metadata.ownerReferences;
  return std::any_of(owners.begin(), owners.end(),
                     [&](const api::OwnerReference& owner) { return owner.name == name; });
}

// `typed` is a name, the start of one, or NAMESPACE/NAME.
const api::Object& findVPod(const Session& session, std::string_view typed) {
  const std::size_t slash = typed.find('/');
  const std::string_view name = typed.substr(slash + 1);
  std::vector<std::string> names;
  std::vector<const api::Object*> named;
  std::vector<const api::Object*> owned;
  std::vector<const api::Object*> started;
  for (const knative::VPod& vpod : allVPods(session)) {
    const api::NamespacedName key = vpod.key();
    if (!session.selects(*vpod.object)) continue;
    if (slash != std::string_view::npos && key.ns != typed.substr(0, slash)) continue;
    names.push_back(key.name.str());
    if (key.name == name) named.push_back(vpod.object);
    if (isOwnedBy(*vpod.object, name)) owned.push_back(vpod.object);
    if (key.name.text().starts_with(name)) started.push_back(vpod.object);
  }
  const std::vector<const api::Object*>& found = !named.empty() ? named : !owned.empty() ? owned : started;
  if (found.size() == 1) return *found.front();
  if (found.empty()) {
    const std::string where = session.chosenNamespace() ? concat(" in namespace ", *session.chosenNamespace()) : "";
    throw InputError(concat("there is no vpod ", goQuoted(typed), where, didYouMean(nearSpellings(name, names))));
  }
  std::vector<std::string> keys;
  keys.reserve(found.size());
  for (const api::Object* object : found) keys.push_back(toString(object->key()));
  throw InputError(concat(goQuoted(typed), " could be any of the vpods ", someOf(keys)));
}

Exit listAllVPods(Session& session) {
  outcome::Outcome& all =
      scheduledVPods(session, vpodProblem(session), outcome::Detail::Full, modeOf(session.invocation()));
  return printOutcome(session, all, [&](Page& page, bool wide) { all.sections.front()->print(page, wide); });
}

Exit runExplainVPod(const Invocation& invocation) {
  Session& session = Session::open(invocation);
  if (invocation.arguments.empty()) return listAllVPods(session);
  const api::Object& object = findVPod(session, invocation.arguments.front());
  const knative::Problem problem = vpodProblem(session, &object);
  const auto vpod = std::find_if(problem.vpods.begin(), problem.vpods.end(),
                                 [&](const knative::VPod& listed) { return listed.object == &object; });
  if (vpod == problem.vpods.end()) {
    throw InputError(concat(api::describe(object), " is no vpod of StatefulSet ", toString(problem.fleet.statefulSet()),
                            "; its label kafka.eventing.knative.dev/metadata.kind says which it belongs to"));
  }

  Warnings warnings;
  const knative::Explanation explanation =
      knative::explain(problem, static_cast<std::size_t>(vpod - problem.vpods.begin()),
                       {.seed = session.basis().seed, .each = invocation.has(kVPodAlone)}, warnings);
  session.warn(warnings);
  outcome::VReplicaOutcome one;
  one.vpods = {explanation.outcome};
  one.wantedReplicas = explanation.wantedReplicas;
  return printOutcome(session, withVPodsOnly(session, std::move(one)),
                      [&](Page& page, bool wide) { knative::printVPodExplanation(page, problem, explanation, wide); });
}

}  // namespace

Command explainVPodCommand() {
  return {.name = "explain vpod",
          .aliases = {"vpods"},
          .summary = "Show where Knative puts a source's virtual replicas, and why some are left over",
          .description =
              "Prints the placements by pod, node and zone. For a vpod that is requeued, it adds what each pod's "
              "predicate said and how many more pods it needs, checked by scheduling again.",
          .argument = {.name = "NAME",
                       .value = Value::VPod,
                       .help = "A KafkaSource, ConsumerGroup or VPod. Without one, a line for each"},
          .flags = snapshotFlags() + Flags{kVPodAlone} + vpodFlags(),
          .examples = {{"Explain a KafkaSource of the current cluster", "kschedctl explain vpod orders -n shop"},
                       {"Try the policy in the ConfigMaps",
                        "kschedctl explain vpod orders -f dump.yaml --vpod-algorithm policy --vpod-capacity 10"}},
          .exitsWithOne = "a vpod meets --fail-on",
          .run = runExplainVPod};
}

}  // namespace ksched::commands
