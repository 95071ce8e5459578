#include "plugins/gangs/gang_flaws.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "api/workloads.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/ids.h"
#include "cluster/pod_order.h"
#include "evidence/change.h"
#include "evidence/names.h"
#include "evidence/patch.h"
#include "plugins/gangs/flaw_proposals.h"
#include "plugins/gangs/gang_rules.h"
#include "plugins/gangs/gang_scheduling.h"
#include "plugins/gangs/koordinator.h"
#include "plugins/gangs/koordinator_groups.h"
#include "plugins/gangs/min_resources.h"
#include "plugins/gangs/quorum.h"
#include "plugins/gates/scheduling_gates.h"

namespace ksched::plugins {
namespace {

class FlawFinder {
 public:
  FlawFinder(const Cluster& cluster, const Profile& profile, const Gang& gang)
      : cluster_(cluster), profile_(profile), gang_(gang), minimum_(minimumOf(cluster, gang)) {}

  std::vector<GangFlaw> find() {
    if (!minimum_ && groupPolicy(cluster_, gang_) == nullptr) return {undeclared()};
    const std::int32_t needed = minimum_ ? membersNeeded(cluster_, profile_, gang_) : 0;
    std::vector<GangFlaw> flaws;
    if (gang_.size() < needed) {
      flaws.push_back(tooFew(needed));
    } else {
      addUnavailable(needed, flaws);
    }
    if (const auto* group = api::as<api::PodGroup>(gang_.object)) addResourceGap(*group, flaws);
    return flaws;
  }

 private:
  using Dialect = api::Dialect;

  std::string minimumText() const { return concat(minimumField(gang_), " is ", *minimum_); }

  GangFlaw undeclared() const {
    const api::Pod& member = cluster_.pod(*gang_.members.begin());
    GangFlaw flaw;
    if (gang_.dialect == Dialect::Workload) {
      const api::WorkloadReference& reference = *member.spec.workloadRef;
      const bool exists = cluster_.find<api::Workload>(gang_.key.ns, reference.name) != nullptr;
      flaw.text = concat("Workload ", gang_.key.ns, '/', reference.name,
                         exists ? concat(" has no pod group ", reference.podGroup) : " does not exist");
      addSnapshotGap(api::Workload::kKind, flaw);
    } else if (gang_.dialect == Dialect::Koordinator && member.labels().get(api::kKoordinatorPodGroupLabel).empty()) {
      flaw.text = concat("no member of gang ", toString(gang_.key), " gives a valid minimum, and it has no PodGroup");
      std::vector<std::string> faults;
      api::gangSettings(member, faults);
      flaw.background.push_back(faults.empty() ? concat("Koordinator reads the label ", api::kLightweightMinimumLabel,
                                                        " or the annotation ", api::kGangMinimumAnnotation, '.')
                                               : concat("On ", member.metadata.name, ", ", faults[0], '.'));
    } else {
      addMissingPodGroup(flaw);
    }
    const bool mayBeMisspelt = !flaw.proposals.empty();
    proposeDeclaring(cluster_, gang_, flaw.proposals);
    if (mayBeMisspelt)
      flaw.proposals.back().caution =
          "Only if the name is no slip: the pods would start without the other group's minimum.";
    return flaw;
  }

  std::vector<PodId> members() const { return {gang_.members.begin(), gang_.members.end()}; }

  void addMissingPodGroup(GangFlaw& flaw) const {
    const api::Kind& kind = gang_.dialect == Dialect::SchedulerPlugins ? api::PodGroup::kKind
                            : gang_.dialect == Dialect::Koordinator    ? api::KoordinatorPodGroup::kKind
                                                                       : api::NativePodGroup::kKind;
    flaw.text = concat("PodGroup ", toString(gang_.key), " does not exist");
    const auto& gangs = cluster_.index<Gangs>();
    for (const Dialect dialect : api::kDialects) {
      if (const Gang* other = gangs.find(dialect, gang_.key); other != nullptr && other->object != nullptr) {
        flaw.background.push_back(concat("There is one in the API group ", other->object->kind().group(),
                                         ", but this scheduler reads only ", kind.group(), '.'));
        return;
      }
    }
    std::vector<std::string> neighbours;
    std::vector<std::string> elsewhere;
    for (const Gang* other : gangs.all(gang_.dialect)) {
      if (other->object == nullptr) continue;
      if (other->key.ns == gang_.key.ns) neighbours.push_back(other->key.name.str());
      if (other->key.name == gang_.key.name) elsewhere.push_back(other->key.ns.str());
    }
    if (!elsewhere.empty()) {
      flaw.background.push_back(
          concat("There is one in ", someOf(elsewhere), ", but it must be in the pods' namespace."));
    }
    if (const Symbol meant = meantBy(gang_.key.name, neighbours); !meant.empty()) {
      flaw.background.push_back(concat("Did the pods mean PodGroup ", meant, '?'));
      if (const Symbol key = memberLabel(gang_); !key.empty()) {
        flaw.proposals.push_back({Action::Respell,
                                  concat("Label ", memberNames(cluster_, members()), " with ", key, '=', meant),
                                  changingPods(cluster_, members(), {Op::set(Path("metadata/labels") / key, meant)}),
                                  0.1, "Correct the label where the pods are made, too."});
      }
    }
    addSnapshotGap(kind, flaw);
  }

  void addSnapshotGap(const api::Kind& kind, GangFlaw& flaw) const {
    if (cluster_.has(kind)) return;
    flaw.background.push_back(concat("The snapshot has no ", kind.name,
                                     " at all. If the cluster has some, add: kubectl get ", kind.resource, '.',
                                     kind.group(), " -A -o yaml"));
  }

  // Pods that look like members: by their owner, their name, or a label for another scheduler.
  std::vector<PodId> strays() const {
    std::unordered_set<Symbol> owners;
    for (const PodId id : gang_.members) {
      if (const api::OwnerReference* owner = cluster_.pod(id).metadata.controller()) owners.insert(owner->name);
    }
    const std::string prefix = concat(gang_.key.name, '-');
    std::vector<PodId> found;
    for (std::size_t i = 0; i < cluster_.podSlots(); ++i) {
      const PodId id(i);
      if (!cluster_.exists(id)) continue;
      const api::Pod& pod = cluster_.pod(id);
      if (pod.metadata.ns != gang_.key.ns || pod.ended() || pod.terminating()) continue;
      const Gang* own = gangOf(cluster_, pod, gang_.dialect);
      if (own == &gang_ || (own != nullptr && minimumOf(cluster_, *own))) continue;
      const api::OwnerReference* owner = pod.metadata.controller();
      const bool namesIt = std::any_of(api::kDialects.begin(), api::kDialects.end(),
                                       [&](Dialect dialect) { return api::gangName(pod, dialect) == gang_.key.name; });
      // A service or a daemon that goes by the job's name is no worker of it.
      const bool serves = owner != nullptr && (owner->is(api::ReplicaSet::kKind) || owner->is(api::DaemonSet::kKind));
      if (namesIt || (owner != nullptr && owners.contains(owner->name)) ||
          (!serves && pod.metadata.name.text().starts_with(prefix))) {
        found.push_back(id);
      }
    }
    sortByKey(cluster_, found);
    return found;
  }

  GangFlaw tooFew(std::int32_t needed) const {
    const std::int32_t present = membersCounted(cluster_, profile_, gang_, gang_.size());
    GangFlaw flaw;
    if (needed > *minimum_) {
      flaw.text = concat(minimumText(), ", and its policy only-waiting counts the ", present,
                         " pending members but not the ", gang_.bound, " bound");
    } else {
      flaw.text = concat(gang_.size() == 0   ? "no member exists"
                         : gang_.size() == 1 ? "only 1 member exists"
                                             : concat("only ", withCommas(present), " members exist"),
                         " and ", minimumText());
    }
    if (const std::vector<PodId> pods = strays(); !pods.empty()) {
      const Symbol label = memberLabel(gang_);
      flaw.text +=
          concat(". ", pods.size() == 1 ? "Pod " : "Pods ", memberNames(cluster_, pods),
                 pods.size() == 1 ? " seems" : " seem", " to belong, but ", pods.size() == 1 ? "lacks " : "lack ",
                 label.empty() ? "the reference to the group" : concat("the label ", label, '=', gang_.key.name));
      proposeLabelling(cluster_, gang_, pods, flaw.proposals);
    }
    if (!gang_.ended.empty()) {
      flaw.background.push_back(concat("Members that have ended do not count: ",
                                       memberNames(cluster_, {gang_.ended.begin(), gang_.ended.end()}), '.'));
    }
    proposeMinimum(cluster_, gang_, present, flaw.proposals);
    return flaw;
  }

  // "a-0, a-1 ask for the scheduler x". Each object has a clause of its own, up to a few.
  void addClauses(std::vector<PodId> pods, std::string_view one, std::string_view many,
                  Symbol (*objectOf)(const api::Pod&), std::vector<std::string>& clauses) const {
    constexpr int kMostClauses = 3;
    for (int count = 0; count < kMostClauses && !pods.empty(); ++count) {
      const Symbol object = objectOf(cluster_.pod(pods[0]));
      const auto others = std::stable_partition(pods.begin(), pods.end(),
                                                [&](PodId id) { return objectOf(cluster_.pod(id)) == object; });
      const std::vector<PodId> alike(pods.begin(), others);
      clauses.push_back(concat(memberNames(cluster_, alike), alike.size() == 1 ? one : many, object));
      pods.erase(pods.begin(), others);
    }
    if (!pods.empty())
      clauses.push_back(memberNames(cluster_, pods) + (pods.size() == 1 ? " has another" : " have others"));
  }

  // Members that exist, but that this scheduler will not try.
  void addUnavailable(std::int32_t needed, std::vector<GangFlaw>& flaws) const {
    std::vector<PodId> gated;
    std::vector<PodId> foreign;
    std::vector<PodId> leaving;
    for (const PodId id : pendingMembers(cluster_, gang_)) {
      const Holdup holdup = holdupOf(profile_, cluster_.pod(id));
      if (holdup == Holdup::Terminating) leaving.push_back(id);
      if (holdup == Holdup::OtherScheduler) foreign.push_back(id);
      if (holdup == Holdup::Gated) gated.push_back(id);
    }
    const std::int32_t left = gang_.size() - static_cast<std::int32_t>(gated.size() + foreign.size() + leaving.size());
    const bool oneHoldsAll = !gated.empty() && gatesHoldWholeGang(cluster_.release(), gang_);
    if (left >= needed && !oneHoldsAll) return;

    std::vector<std::string> parts;
    addClauses(
        gated, " has the scheduling gate ", " have the scheduling gate ",
        [](const api::Pod& pod) { return pod.spec.schedulingGates[0].name; }, parts);
    addClauses(
        foreign, " asks for the scheduler ", " ask for the scheduler ",
        [](const api::Pod& pod) { return pod.schedulerName(); }, parts);
    addClauses(
        leaving, " is being deleted", " are being deleted", [](const api::Pod& /*pod*/) { return Symbol(); }, parts);
    GangFlaw& flaw = flaws.emplace_back();
    flaw.text = concat(join(parts, "; "),
                       left >= needed ? ", and one gated member holds the whole group"
                                      : concat(". That leaves ", counted(left, "member"), ", and ", minimumText()));
    if (!gated.empty())
      proposeLiftingGates(cluster_, gated, concat("Remove the scheduling gates of ", memberNames(cluster_, gated)),
                          flaw.proposals);
    if (!oneHoldsAll) proposeMinimum(cluster_, gang_, membersCounted(cluster_, profile_, gang_, left), flaw.proposals);
  }

  void addResourceGap(const api::PodGroup& group, std::vector<GangFlaw>& flaws) const {
    const api::ResourceList gap = resourceGap(cluster_, gang_, group.spec);
    if (gap.empty()) return;
    const api::ResourceList minimums = minResourcesOf(group.spec);
    std::vector<std::string> parts;
    std::vector<std::string> asked;
    for (const auto& [resource, missing] : gap) {
      const api::Quantity wanted = minimums.get(resource);
      parts.push_back(concat(resource, ' ', toString(wanted), " where the whole cluster has ",
                             toString(std::max(wanted - missing, api::Quantity())), " free"));
      api::Quantity sum;
      for (const PodId id : gang_.members) sum += quantityOf(resource, cluster_.footprint(id).requests.get(resource));
      if (sum < wanted) asked.push_back(concat(resource, ' ', toString(sum)));
    }
    GangFlaw& flaw = flaws.emplace_back();
    flaw.text = concat("minResources asks for ", listed(parts));
    if (!asked.empty()) flaw.background.push_back(concat("Its members together request only ", listed(asked), '.'));
    proposeMinResources(group, gap, flaw.proposals);
  }

  const Cluster& cluster_;
  const Profile& profile_;
  const Gang& gang_;
  const std::optional<std::int32_t> minimum_;
};

}  // namespace

std::vector<GangFlaw> flawsOf(const Cluster& cluster, const Profile& profile, const Gang& gang) {
  const auto* koordinator = profile.plugin<Koordinator>();
  if (koordinator != nullptr && koordinator->satisfied(cluster, gang)) return {};
  std::vector<GangFlaw> flaws = FlawFinder(cluster, profile, gang).find();
  const api::GangSettings* settings = declaredSettings(cluster, gang);
  if (settings == nullptr) return flaws;

  for (const Symbol id : settings->groups) {
    if (groupedGang(cluster, id) != nullptr) continue;
    flaws.push_back({concat("it starts only together with the gang ", id, ", and no pod or PodGroup has that name")});
    if (id.text().find('/') == std::string_view::npos) flaws.back().background = {"A group lists namespace/name."};
  }
  for (const Gang* partner : partnersOf(cluster, gang)) {
    for (GangFlaw& flaw : FlawFinder(cluster, profile, *partner).find()) {
      flaw.text = concat("it starts only together with the gang ", toString(partner->key), ", where ", flaw.text);
      flaws.push_back(std::move(flaw));
    }
  }
  return flaws;
}

}  // namespace ksched::plugins
