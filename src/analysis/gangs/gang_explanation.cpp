#include "analysis/gangs/gang_explanation.h"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>
#include <utility>

#include "analysis/causes/needs.h"
#include "analysis/causes/victims.h"
#include "analysis/gangs/gang_fixes.h"
#include "analysis/names/gang_names.h"
#include "base/phrases.h"
#include "cluster/owner.h"
#include "framework/placement.h"
#include "plugins/gangs/flaw_proposals.h"
#include "plugins/gangs/gang_flaws.h"
#include "plugins/gangs/quorum.h"
#include "scheduler/gangs/gang_plugins.h"
#include "scheduler/gangs/gang_report.h"

namespace ksched::analysis {
namespace {

using outcome::Result;

// What the gang plugins tell a member that had room.
constexpr auto kEchoesOfAFailure = std::to_array<std::string_view>(
    {"optimistic rejection in PostFilter", "rejection in Unreserve", "rejected due to timeout",
     "all pending pods is already been attempted", "gets rejected due to member Pod", "pod group is unschedulable"});

enum class Hindrance : std::uint8_t { Flaw, Rivals, Shortage };

std::string membersPhrase(std::int64_t count) { return counted(count, "member"); }

// A profile that a pending member asks for, one that enforces the gang if there is such; null if none has a profile.
const Profile* profileOfGang(const scheduler::Scheduler& scheduler, const Cluster& cluster, const Gang& gang) {
  std::vector<PodId> members = pendingMembers(cluster, gang);
  if (members.empty()) members.assign(gang.members.begin(), gang.members.end());
  const Profile* found = nullptr;
  for (const PodId pod : members) {
    const Profile* profile = scheduler.profileFor(cluster.pod(pod));
    if (profile != nullptr && scheduler::gangPlugin(*profile, cluster.release(), gang.dialect) != nullptr)
      return profile;
    if (found == nullptr) found = profile;
  }
  return found;
}

class GangExplainer {
 public:
  GangExplainer(const scheduler::Scheduler& scheduler, Cluster& cluster, const Gang& gang,
                const outcome::Outcome& settled, GangExplanation& out)
      : scheduler_(scheduler),
        cluster_(cluster),
        gang_(gang),
        settled_(settled),
        out_(out),
        profile_(profileOfGang(scheduler, cluster, gang)),
        enforced_(profile_ != nullptr && scheduler::gangPlugin(*profile_, cluster.release(), gang.dialect) != nullptr),
        needed_(enforced_ ? plugins::membersNeeded(cluster, *profile_, gang)
                          : minimumOf(cluster, gang).value_or(gang.size())),
        pending_(pendingMembers(cluster, gang)),
        plain_(withoutGangRules(scheduler, cluster, podsThatStartWith(cluster, gang))) {}

  void explain(std::size_t fixes) {
    if (pending_.empty()) return explainWithNonePending();
    const std::int32_t placed = out_.outcome.placed;
    const bool starts = enforced_ && placed > gang_.bound && placed >= needed_;
    if (starts && placed >= gang_.size()) return explainStart();

    out_.stuck = !starts;
    addCensus();
    if (enforced_ && !starts) return explainHeldBack(fixes);

    const Transaction filled(cluster_);
    const GangRoom room = fillRoomAfter({});
    addTables(room);
    if (!enforced_) return explainUnenforced(room);
    explainStart();
    explainSpares(room);
  }

 private:
  // Call it inside a Transaction.
  GangRoom fillRoomAfter(const Edits& edits) {
    cluster_.applyAll(edits);
    GangRoom room(plain_, cluster_, gang_);
    room.fill();
    return room;
  }

  void addTables(const GangRoom& room) {
    if (room.shortest() != nullptr && room.shortPartner() == nullptr) out_.tables = gangTables(plain_, cluster_, room);
  }

  // For a gang that its plugin keeps from starting, or from growing.
  void explainHeldBack(std::size_t fixes) {
    GangOutlook outlook{.edits = evictionsOf(victimsOf(out_.pods))};
    if (giveVerdict(outlook) == Hindrance::Rivals) {
      addRivals(outlook);
      const Transaction filled(cluster_);
      addTables(fillRoomAfter(outlook.edits));
    }
    addRemarks();
    if (fixes == 0) return;
    out_.fixes = fixesForGang(scheduler_, *profile_, cluster_, gang_, outlook, fixes);
    out_.outcome.fixes = out_.fixes->best;
  }

  // Adds the tables too, unless they must show the rivals on their nodes.
  Hindrance giveVerdict(GangOutlook& outlook) {
    const std::vector<plugins::GangFlaw> flaws = plugins::flawsOf(cluster_, *profile_, gang_);
    const Transaction filled(cluster_);
    const GangRoom room = fillRoomAfter(outlook.edits);
    if (!flaws.empty()) {
      if (room.total() < std::min(needed_, gang_.size())) addTables(room);
      explainFlaws(flaws, room);
      return Hindrance::Flaw;
    }
    if (const std::vector<std::string> first = takers(room); !first.empty()) {
      explainTakers(first, room);
      return Hindrance::Rivals;
    }
    addTables(room);
    explainShortage(room);
    outlook.room.emplace(room);
    return Hindrance::Shortage;
  }

  std::string minimumPhrase() const {
    return out_.outcome.minMember ? concat(plugins::minimumField(gang_), " is ", withCommas(*out_.outcome.minMember))
                                  : "it has no minimum";
  }

  std::string roomPhrase(const GangRoom& room) const {
    return concat("room for ", withCommas(room.total()), " of ", membersPhrase(gang_.size()));
  }

  void explainWithNonePending() {
    const bool enough = gang_.bound >= out_.outcome.minMember.value_or(0) && gang_.bound > 0;
    const std::string ended =
        gang_.ended.empty() ? ""
                            : concat(", ", gang_.ended.size(), gang_.ended.size() == 1 ? " has" : " have", " ended");
    out_.headline = enough ? "is placed" : "has no pending pod";
    out_.cause = concat(membersPhrase(gang_.bound), gang_.bound == 1 ? " is" : " are", " bound", ended, " and ",
                        minimumPhrase());
    if (out_.outcome.status) out_.background.push_back(concat("Its phase is ", out_.outcome.status->phase, '.'));
    if (enough || !gang_.ended.empty() || !out_.outcome.minMember || !api::isModelled(gang_.dialect)) return;
    out_.stuck = true;
    const std::vector<plugins::GangFlaw> flaws =
        plugins::flawsOf(cluster_, profile_ != nullptr ? *profile_ : scheduler_.profiles[0], gang_);
    if (flaws.empty()) return;
    out_.headline = gang_.bound == 0 ? "cannot start" : "is incomplete";
    out_.cause = flaws[0].text;
  }

  void addCensus() {
    const bool alike = std::all_of(pending_.begin(), pending_.end(), [&](PodId pod) {
      return cluster_.pod(pod).spec.containers.identity() == cluster_.pod(pending_[0]).spec.containers.identity() ||
             needsOf(cluster_, pod) == needsOf(cluster_, pending_[0]);
    });
    const std::string needs = alike ? needsOf(cluster_, pending_[0]) : "";
    out_.background.push_back(concat(membersPhrase(gang_.size()), gang_.size() == 1 ? " exists, " : " exist, ",
                                     withCommas(gang_.bound), gang_.bound == 1 ? " is bound." : " are bound.",
                                     needs.empty() ? "" : concat(" Each needs ", needs, '.')));
  }

  std::vector<std::string> evictedByMembers() const {
    std::set<std::string> names;
    for (const api::NamespacedName victim : victimsOf(out_.pods)) names.insert(toString(victim));
    return {names.begin(), names.end()};
  }

  void explainStart() {
    std::set<std::string> nodes;
    for (const outcome::PodOutcome& pod : out_.pods) {
      if (pod.result == Result::Scheduled) nodes.insert(pod.node.str());
    }
    out_.headline = "can start";
    out_.cause =
        concat(withCommas(out_.outcome.placed), " of ", membersPhrase(gang_.size()), " get a node; ", minimumPhrase());
    out_.background.push_back(concat("Those that were pending go to ", someOf({nodes.begin(), nodes.end()}), '.'));
    if (const std::vector<std::string> evicted = evictedByMembers(); !evicted.empty()) {
      out_.background.push_back(concat("They evict ", someOf(evicted), '.'));
    }
  }

  void explainSpares(const GangRoom& room) {
    const auto passedOver = std::count_if(out_.pods.begin(), out_.pods.end(), [](const outcome::PodOutcome& pod) {
      return pod.result == Result::Gated && pod.diagnosis.preEnqueueMsg.starts_with("representative pod");
    });
    if (passedOver == 0) return;
    out_.background.push_back(concat(counted(passedOver, "spare member"), passedOver == 1 ? " stays" : " stay",
                                     " gated", room.total() > out_.outcome.placed ? " though there is room" : "",
                                     ": Koordinator's round ends once the minimum is met, and nothing wakes the rest. "
                                     "Under the policy once-satisfied, "
                                     "re-creating them or restarting the scheduler frees them."));
  }

  void explainUnenforced(const GangRoom& room) {
    const Symbol asked = cluster_.pod(pending_[0]).schedulerName();
    if (!api::isModelled(gang_.dialect)) {
      out_.stuck = room.total() < needed_;
      out_.headline = concat("is a gang of ", nameOf(gang_.dialect), ", whose rules are not modelled");
      out_.cause = concat("by kube-scheduler's own checks there is ", roomPhrase(room),
                          out_.outcome.minMember ? concat(", and ", minimumPhrase()) : "");
      out_.background.push_back(
          concat("This answer is partial: ", nameOf(gang_.dialect), "'s queues and quotas may hold it too."));
    } else if (profile_ == nullptr) {
      out_.headline = "is never tried";
      out_.cause = concat("its pods ask for the scheduler ", asked, ", and no profile has that name");
      out_.background.push_back(
          concat("If that scheduler does run, pass its configuration with --config. It would find ", roomPhrase(room),
                 ", and ", minimumPhrase(), '.'));
    } else {
      out_.stuck = out_.outcome.placed < needed_;
      out_.headline = "is not scheduled as a gang";
      out_.cause = concat("its pods are placed one by one, because ",
                          scheduler::whyNotEnforced(cluster_.release(), gang_.dialect));
      out_.background.push_back(concat(
          withCommas(out_.outcome.placed), " of ", membersPhrase(gang_.size()), " get a node",
          out_.stuck && out_.outcome.placed > 0 ? " and hold it without the rest; " : "; ", minimumPhrase(), '.'));
    }
    for (const Profile& other : scheduler_.profiles) {
      if (scheduler::gangPlugin(other, cluster_.release(), gang_.dialect) == nullptr) continue;
      out_.background.push_back(
          concat("The profile that enforces such gangs is schedulerName: ", other.schedulerName, '.'));
    }
  }

  void explainFlaws(const std::vector<plugins::GangFlaw>& flaws, const GangRoom& room) {
    out_.headline = "cannot start";
    out_.cause = flaws[0].text;
    for (const plugins::GangFlaw& flaw : flaws) {
      if (&flaw != flaws.data()) out_.background.push_back(concat("Also, ", flaw.text, '.'));
      out_.background.insert(out_.background.end(), flaw.background.begin(), flaw.background.end());
    }
    if (!out_.tables.nodes.empty()) out_.background.push_back(concat("Also, there is only ", roomPhrase(room), '.'));
  }

  void explainShortage(const GangRoom& room) {
    const std::int32_t boundBefore = gang_.bound;
    const bool running = boundBefore > 0 && boundBefore >= needed_;
    out_.headline = running ? concat("has ", membersPhrase(boundBefore), " bound and ", pending_.size(), " waiting")
                            : "cannot start";
    if (const Gang* partner = room.shortPartner(); partner != nullptr && !running) {
      out_.cause = concat("it starts only together with the gang ", toString(partner->key), ", which has room for ",
                          membersPhrase(partner->assigned()), " and needs ", minimumOf(cluster_, *partner).value_or(0));
      out_.background.push_back(concat("For that gang: ", explainCommandFor(*partner)));
    } else if (running && room.total() == boundBefore) {
      out_.cause = "there is no room for another";
    } else if (room.total() < needed_) {
      const bool boundIgnored = needed_ > out_.outcome.minMember.value_or(needed_);
      out_.cause = boundIgnored ? concat("there is room for ", membersPhrase(room.total() - boundBefore), " more; ",
                                         minimumPhrase(), ", and its policy only-waiting does not count the bound ones")
                                : concat("there is ", roomPhrase(room), "; ", minimumPhrase());
    } else {
      const auto failed =
          std::find_if(out_.pods.begin(), out_.pods.end(), [](const auto& pod) { return !pod.message.empty(); });
      out_.cause = concat("there is ", roomPhrase(room), ", but ",
                          failed != out_.pods.end() ? concat("the scheduler says ", goQuoted(failed->message))
                                                    : "they are held out of the queue");
    }
  }

  // The workloads whose pending pods end up on the nodes that the gang could have used; none if those are too few.
  std::vector<std::string> takers(const GangRoom& room) const {
    if (room.total() < std::max(needed_, gang_.bound + 1) || room.shortPartner() != nullptr) return {};
    std::set<std::string> owners;
    for (const outcome::PodOutcome& pod : settled_.pods) {
      if (pod.result != Result::Scheduled || !room.placed().contains(cluster_.nodeId(pod.node))) continue;
      const api::Pod& taker = cluster_.pod(cluster_.podId(pod.key));
      const Gang* its = gangOf(cluster_, taker, gang_.dialect);
      owners.insert(its != nullptr ? concat("the gang ", toString(its->key)) : toString(ownerOf(cluster_, taker)));
    }
    return {owners.begin(), owners.end()};
  }

  void explainTakers(const std::vector<std::string>& first, const GangRoom& room) {
    out_.headline = gang_.bound >= needed_ ? "cannot grow" : "cannot start";
    out_.cause = concat("there is ", roomPhrase(room), " now, but ", someOf(first),
                        first.size() == 1 ? " takes" : " take", " it first");
  }

  // They are only assumed, so that no fix offers to move a pod that has yet to start.
  void addRivals(GangOutlook& outlook) const {
    for (Edit& eviction : evictionsOf(victimsOf(settled_.pods))) outlook.edits.push_back(std::move(eviction));
    for (const outcome::PodOutcome& pod : settled_.pods) {
      if (pod.result != Result::Scheduled) continue;
      outlook.rivals.push_back(cluster_.podId(pod.key));
      outlook.edits.emplace_back(placedOn(cluster_.pod(outlook.rivals.back()), pod.node, Placed::Assumed));
    }
  }

  void addRemarks() {
    if (const std::vector<std::string> evicted = evictedByMembers(); !evicted.empty()) {
      out_.remarks.push_back(concat("That counts the room of ", someOf(evicted),
                                    ", which its members evict in vain: each preempts for itself."));
    }
    std::vector<std::string> messages;
    for (const PodId pod : pending_) {
      const api::Condition* recorded = api::scheduledCondition(cluster_.pod(pod));
      if (recorded != nullptr) messages.push_back(recorded->message.str());
    }
    const bool recorded = !messages.empty();
    if (!recorded) {
      for (const outcome::PodOutcome& pod : out_.pods) messages.push_back(pod.firstMessage);
    }
    for (const std::string_view echo : kEchoesOfAFailure) {
      if (std::any_of(messages.begin(), messages.end(),
                      [&](const std::string& text) { return text.find(echo) != std::string::npos; })) {
        out_.remarks.push_back(
            concat(recorded ? "Its pods report \"" : "Its pods would say \"", echo, "\": an effect, not a cause."));
        return;
      }
    }
  }

  const scheduler::Scheduler& scheduler_;
  Cluster& cluster_;
  const Gang& gang_;
  const outcome::Outcome& settled_;
  GangExplanation& out_;
  const Profile* profile_;
  const bool enforced_;
  const std::int32_t needed_;
  const std::vector<PodId> pending_;
  const scheduler::Scheduler plain_;
};

}  // namespace

GangExplanations explainGangs(const scheduler::Scheduler& scheduler, Cluster& cluster,
                              const std::vector<const Gang*>& gangs, outcome::Detail detail, std::size_t fixes) {
  GangExplanations all{std::vector<GangExplanation>(gangs.size())};
  outcome::Outcome settled;
  {
    const Transaction untouched(cluster);
    settled = scheduleAll(scheduler, cluster, detail);
    for (std::size_t i = 0; i < gangs.size(); ++i) all.gangs[i].outcome = reportGang(scheduler, cluster, *gangs[i]);
  }
  all.warnings = settled.warnings;
  std::unordered_map<api::NamespacedName, const outcome::PodOutcome*> byKey;
  for (const outcome::PodOutcome& pod : settled.pods) byKey[pod.key] = &pod;

  for (std::size_t i = 0; i < gangs.size(); ++i) {
    GangExplanation& one = all.gangs[i];
    for (const PodId pod : pendingMembers(cluster, *gangs[i])) one.pods.push_back(*byKey.at(cluster.pod(pod).key()));
    GangExplainer(scheduler, cluster, *gangs[i], settled, one).explain(fixes);
  }
  return all;
}

}  // namespace ksched::analysis
