#include "commands/steps/session.h"

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "actors/autoscalers/autoscalers.h"
#include "api/config.h"
#include "apiserver/api_server.h"
#include "apiserver/updates.h"
#include "base/input_error.h"
#include "base/phrases.h"
#include "base/text.h"
#include "base/warning.h"
#include "cluster/ids.h"
#include "cluster/owner.h"
#include "cluster/pod_tallies.h"
#include "commands/steps/flags.h"
#include "commands/steps/inputs.h"
#include "commands/steps/keys.h"
#include "commands/steps/label_selector.h"
#include "commands/steps/what_if.h"
#include "release/behaviour.h"
#include "release/release.h"
#include "scheduler/configure.h"

namespace ksched::commands {
namespace {

const api::SchedulerConfig* configIn(const api::Snapshot& snapshot) {
  const std::vector<const api::SchedulerConfig*> configs = snapshot.all<api::SchedulerConfig>();
  return configs.empty() ? nullptr : configs.back();
}

// A gate must not pass a release that would fail to apply. Other commands make what they can of the manifest.
void refuseWhatKubectlWould(const Invocation& invocation, const api::Snapshot& snapshot,
                            const release::Release& release) {
  Warnings refusals = snapshot.refusals;
  std::ranges::move(apiserver::refusedUpdates(snapshot), std::back_inserter(refusals));
  for (const Warning& refusal : refusals) {
    if (refusal.code == "RemovedField" && release.has(release::Behaviour::PodClaimsHaveSource)) continue;
    if (invocation.has(kFailOn)) throw InputError(concat("kubectl would refuse a manifest: ", refusal.message));
    invocation.warn(refusal);
  }
}

}  // namespace

Session& Session::open(const Invocation& invocation) {
  const std::optional<VersionChoice> version = versionAskedFor(invocation, kKubeVersion);
  return open(invocation, readInputs(invocation), version);
}

Session& Session::open(const Invocation& invocation, api::Snapshot snapshot, std::optional<VersionChoice> version) {
  const VersionChoice choice = version ? *version : versionShownBy(snapshot);
  auto session = std::make_shared<Session>(invocation, std::move(snapshot), choice);
  invocation.kept.push_back(session);
  return *session;
}

Session::Session(const Invocation& invocation, api::Snapshot snapshot, VersionChoice version)
    : invocation_(invocation),
      snapshot_(std::move(snapshot)),
      version_(version),
      namespace_(commands::chosenNamespace(invocation)),
      selector_(parseSelector(invocation.value(kSelector), "--selector")) {
  const release::Release release(version.version, join(invocation.values(kFeatureGates), ","));
  basis_ = {.kubeVersion = toString(version.version),
            .versionFrom = std::string(version.from),
            .checked = release.checked(),
            .seed = static_cast<std::uint64_t>(invocation.number(kSeed)),
            .context = invocation.live.context,
            .cluster = invocation.live.cluster};
  refuseWhatKubectlWould(invocation, snapshot_, release);
  warn(snapshot_.warnings);
  warn(gaps_.general());
  warn(release.warnings());

  Warnings applying;
  scenario_ = std::make_unique<world::Scenario>(snapshot_, release, whatIfOf(invocation), applying);
  warn(applying);
  for (const PodId id : cluster().pendingPods()) pendingAtStart_[cluster().pod(id).key()] = cluster().podPtr(id);
  warnOfUnknownNamespace();
  if (invocation.has(kAutoscale) && !autoscalers::runIn(cluster()))
    warn(Warning{"NoAutoscaler",
                 "--autoscale adds no node: the input has no NodePool, and no trace of Cluster Autoscaler"});
  Warnings unmodelled;
  scheduler_ = configured(cluster(), unmodelled);
  warn(unmodelled);
}

scheduler::Scheduler Session::configured(const Cluster& cluster, Warnings& warnings) const {
  const scheduler::Choices choices{.gangScheduler = *invocation_.choice<scheduler::GangScheduler>(kGangScheduler),
                                   .outOfTreePlugins = invocation_.values(kOutOfTreePlugin)};
  scheduler::Scheduler made = scheduler::configure(configIn(snapshot_), cluster, cluster.release(), choices, warnings);
  made.seed = basis_.seed;
  return made;
}

// A misspelt -n would otherwise report nothing, and pass.
void Session::warnOfUnknownNamespace() {
  if (!namespace_) return;
  std::unordered_set<Symbol> known;
  for (const api::ObjectPtr& object : snapshot_.objects) {
    if (object->metadata.ns == *namespace_) return;
    known.insert(object->metadata.ns);
  }
  std::vector<std::string> names;
  names.reserve(known.size());
  for (const Symbol name : known) names.push_back(name.str());
  warn(Warning{"EmptyNamespace", concat("the input has nothing in namespace ", goQuoted(namespace_->text()),
                                        didYouMean(nearSpellings(namespace_->text(), names)))});
}

void Session::warn(const Warnings& warnings) {
  for (const Warning& warning : warnings) warn(warning);
}

bool Session::selects(const Gang& gang) const {
  return (gang.object != nullptr && selects(*gang.object)) ||
         std::any_of(gang.members.begin(), gang.members.end(), [&](PodId id) { return selects(cluster().pod(id)); });
}

bool Session::checksWholeChange() const { return invocation_.has(kFailOn) && scenario_->onlyAppliesManifests(); }

bool Session::selectsPod(api::NamespacedName key) const {
  if (checksWholeChange() && underTest(key)) return true;
  const api::Pod* found = pod(key);
  return found != nullptr ? selects(*found) : inChosenNamespace(key.ns);
}

bool Session::selectsGang(api::NamespacedName key) const {
  bool exists = false;
  for (const api::Dialect dialect : api::kDialects) {
    const Gang* gang = cluster().index<Gangs>().find(dialect, key);
    if (gang != nullptr && selects(*gang)) return true;
    exists = exists || gang != nullptr;
  }
  return !exists && inChosenNamespace(key.ns);
}

const api::Pod* Session::pod(api::NamespacedName key) const {
  if (const auto found = pendingAtStart_.find(key); found != pendingAtStart_.end()) return found->second.get();
  if (const PodId id = cluster().podId(key)) return &cluster().pod(id);
  const auto* refusal = cluster().find<apiserver::Refusal>(key.ns, key.name);
  return refusal != nullptr ? refusal->pod.get() : scenario_->passedPod(key);
}

std::string Session::workloadOf(api::NamespacedName key) const {
  const api::Pod* found = pod(key);
  if (found == nullptr) return "";
  const Owner owner = ownerOf(cluster(), *found);
  return owner.isPod() ? "" : toString(owner);
}

bool Session::underTest(api::NamespacedName key) const {
  const api::Pod* found = pod(key);
  if (!scenario_->proposesChange() || found == nullptr || !found->stored) return true;
  // A Timeline's pods are taken as stored, which does not make a snapshot of manifests a mixed one.
  return std::none_of(snapshot_.objects.begin(), snapshot_.objects.end(),
                      [](const api::ObjectPtr& object) { return object->stored; });
}

actors::Settings Session::settings(outcome::Detail detail, Mode mode) const {
  return {
      .scheduler = &scheduler_, .detail = detail, .each = mode == Mode::Each, .autoscale = invocation_.has(kAutoscale)};
}

void Session::settle() { warn(scenario_->run(settings()).warnings); }

void Session::startAll() {
  Warnings warnings;
  scenario_->startPassingWorkloads(warnings);
  warn(warnings);
  warn(scenario_->unfinished());
}

void Session::markGaps(outcome::PodOutcome& entry) {
  const api::Pod* found = pod(entry.key);
  if (found == nullptr) return;
  const Warnings gaps = gaps_.affecting(cluster(), *found, entry);
  entry.partial = entry.partial || !gaps.empty() || apiserver::restsOnGuess(cluster(), *found) ||
                  !scenario_->unknownWorkloads().empty();
  warn(gaps);
}

void Session::keepChosen(outcome::Section& section) {
  std::unordered_set<api::NamespacedName> checked;
  for (const outcome::Finding& finding : checksWholeChange() ? section.findings() : std::vector<outcome::Finding>()) {
    if (!finding.isOld) checked.insert(finding.key);
  }
  section.keep([&](const api::ObjectMeta& entry) {
    const bool chosen = selects(entry) || checked.contains({entry.ns, entry.name});
    if (!chosen) leftOut_.insert({entry.ns, entry.name});
    return chosen;
  });
}

outcome::Outcome& Session::finish(outcome::Outcome outcome) {
  warn(outcome.warnings);
  const auto hidden = std::count_if(outcome.pods.begin(), outcome.pods.end(), [&](const outcome::PodOutcome& pod) {
    return scenario_->proposesChange() && underTest(pod.key) && !selectsPod(pod.key);
  });
  if (hidden > 0 && invocation_.has(kFailOn)) {
    warn(Warning{"NotSelected", concat("-n and -l keep ", counted(hidden, "new pod"), " from --fail-on")});
  }
  std::erase_if(outcome.pods, [&](const outcome::PodOutcome& pod) { return !selectsPod(pod.key); });
  std::erase_if(outcome.podGroups,
                [&](const outcome::PodGroupOutcome& group) { return !selectsGang(keyFrom(group.key)); });
  for (const auto& section : outcome.sections) keepChosen(*section);
  for (outcome::PodOutcome& entry : outcome.pods) markGaps(entry);
  outcome.basis = basis_;
  outcome.warnings = warnings();
  return invocation_.keep(std::move(outcome));
}

}  // namespace ksched::commands
