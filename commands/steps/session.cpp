#include "commands/steps/session.h"

#include <algorithm>
#include <unordered_set>

#include "api/config.h"
#include "base/phrases.h"
#include "cluster/owner.h"
#include "commands/steps/flags.h"
#include "commands/steps/inputs.h"
#include "commands/steps/keys.h"
#include "commands/steps/label_selector.h"
#include "commands/steps/what_if.h"
#include "scheduler/configure.h"
#include "world/rollout.h"

namespace ksched::commands {
namespace {

const api::SchedulerConfig* configIn(const api::Snapshot& snapshot) {
  const std::vector<const api::SchedulerConfig*> configs = snapshot.all<api::SchedulerConfig>();
  return configs.empty() ? nullptr : configs.back();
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
  warn(snapshot_.warnings);
  warn(gaps_.general());
  warn(release.warnings());

  admission_ = std::make_unique<world::Admission>(snapshot_, release, whatIfOf(invocation));
  warn(admission_->warnings());
  cluster_ = std::make_unique<Cluster>(release, admission_->takeObjects());
  for (const PodId id : cluster_->pendingPods()) pendingAtStart_[cluster_->pod(id).key()] = cluster_->podPtr(id);
  warnOfUnknownNamespace();

  Warnings unmodelled;
  scheduler_ = configured(*cluster_, unmodelled);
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

bool Session::selects(const api::Object& object) const {
  return inChosenNamespace(object.metadata.ns) && selector_.matches(object.labels());
}

bool Session::selects(const Gang& gang) const {
  return (gang.object != nullptr && selects(*gang.object)) ||
         std::any_of(gang.members.begin(), gang.members.end(), [&](PodId id) { return selects(cluster_->pod(id)); });
}

bool Session::selectsPod(api::NamespacedName key) const {
  const api::Pod* found = pod(key);
  return found != nullptr ? selects(*found) : inChosenNamespace(key.ns);
}

bool Session::selectsGang(api::NamespacedName key) const {
  bool exists = false;
  for (const api::Dialect dialect : api::kDialects) {
    const Gang* gang = cluster_->index<Gangs>().find(dialect, key);
    if (gang != nullptr && selects(*gang)) return true;
    exists = exists || gang != nullptr;
  }
  return !exists && inChosenNamespace(key.ns);
}

const api::Pod* Session::pod(api::NamespacedName key) const {
  if (const auto found = pendingAtStart_.find(key); found != pendingAtStart_.end()) return found->second.get();
  if (const PodId id = cluster_->podId(key)) return &cluster_->pod(id);
  const auto refused = admission_->refusals().find(key);
  return refused != admission_->refusals().end() ? refused->second.pod.get() : nullptr;
}

std::string Session::workloadOf(api::NamespacedName key) const {
  const api::Pod* found = pod(key);
  if (found == nullptr) return "";
  const Owner owner = ownerOf(*cluster_, *found);
  return owner.isPod() ? "" : toString(owner);
}

bool Session::underTest(api::NamespacedName key) const {
  const api::Pod* found = pod(key);
  if (!admission_->proposesChange() || found == nullptr || !found->stored) return true;
  // A Timeline's pods are taken as stored, which does not make a snapshot of manifests a mixed one.
  return std::none_of(snapshot_.objects.begin(), snapshot_.objects.end(),
                      [](const api::ObjectPtr& object) { return object->stored; });
}

outcome::Outcome Session::rollOut(outcome::Detail detail) {
  return world::rollOut(scheduler_, *cluster_, *admission_, detail);
}

void Session::settle() {
  warn(rollOut(outcome::Detail::Brief).warnings);
  warn(admission_->warnings());
}

void Session::addUncreatedPods(outcome::Outcome& outcome) {
  world::addRefusedPods(admission_->refusals(), outcome);
  warn(admission_->warnings());
  warn(admission_->unfinished());
}

void Session::markGaps(outcome::PodOutcome& entry) {
  const api::Pod* found = pod(entry.key);
  if (found == nullptr) return;
  const Warnings gaps = gaps_.affecting(*cluster_, *found, entry);
  entry.partial = entry.partial || !gaps.empty() || admission_->restsOnGuess(*found);
  warn(gaps);
}

outcome::Outcome& Session::finish(outcome::Outcome outcome) {
  warn(outcome.warnings);
  const auto hidden = std::count_if(outcome.pods.begin(), outcome.pods.end(), [&](const outcome::PodOutcome& pod) {
    return admission_->proposesChange() && underTest(pod.key) && !selectsPod(pod.key);
  });
  if (hidden > 0 && invocation_.has(kFailOn)) {
    warn(Warning{"NotSelected", concat("-n and -l keep ", counted(hidden, "new pod"), " from --fail-on")});
  }
  std::erase_if(outcome.pods, [&](const outcome::PodOutcome& pod) { return !selectsPod(pod.key); });
  std::erase_if(outcome.podGroups,
                [&](const outcome::PodGroupOutcome& group) { return !selectsGang(keyFrom(group.key)); });
  for (outcome::PodOutcome& entry : outcome.pods) markGaps(entry);
  outcome.basis = basis_;
  outcome.warnings = warnings();
  return invocation_.keep(std::move(outcome));
}

}  // namespace ksched::commands
