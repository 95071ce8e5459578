#include "actors/kueue/flavors.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "api/node_selector.h"
#include "api/pod.h"
#include "api/selector.h"
#include "api/taint.h"
#include "api/well_known.h"
#include "base/hash.h"
#include "base/lists.h"
#include "base/text.h"
#include "cluster/resources.h"
#include "release/release.h"

namespace ksched::kueue {

namespace {

using Requests = std::vector<std::pair<Symbol, std::int64_t>>;

// Kueue keeps a pod set's requests in the order of this hash.
std::uint64_t placeOfRequest(Symbol name) { return fnv1a(name.text()); }

const api::ResourceGroup* resourceGroupOf(const api::ClusterQueue& queue, Symbol resource) {
  const auto found = std::ranges::find_if(queue.resourceGroups, [&](const api::ResourceGroup& group) {
    return contains(group.coveredResources, resource);
  });
  return found != queue.resourceGroups.end() ? &*found : nullptr;
}

// What the pod says of labels that the flavor lacks does not count.
bool matchesAffinity(const api::PodSpec& spec, const api::Labels& labels) {
  const auto agrees = [&](const auto& entry) {
    return !labels.contains(entry.first) || labels.get(entry.first) == entry.second;
  };
  const auto passes = [&](const api::NodeSelectorTerm& term) {
    return std::ranges::all_of(term.matchExpressions, [&](const api::Requirement& one) {
      return !labels.contains(one.key) || one.matches(labels);
    });
  };
  const std::optional<api::NodeSelector>& required = spec.affinity->nodeAffinity.required;
  return std::ranges::all_of(*spec.nodeSelector, agrees) &&
         (!required || required->nodeSelectorTerms.empty() || std::ranges::any_of(required->nodeSelectorTerms, passes));
}

std::string whyUnusable(const api::ResourceFlavor& flavor, const api::PodSpec& spec, const release::Release& release) {
  for (const api::Taint& taint : flavor.nodeTaints) {
    if (api::blocks(taint, *spec.tolerations, release) && api::blocks(taint, flavor.tolerations, release))
      return concat("untolerated taint {", taint.key, ' ', taint.value, ' ', nameOf(taint.effect), " <nil>} in flavor ",
                    flavor.metadata.name);
  }
  return matchesAffinity(spec, flavor.nodeLabels)
             ? ""
             : concat("flavor ", flavor.metadata.name, " doesn't match node affinity");
}

class FlavorSearch {
 public:
  FlavorSearch(const Ledger& ledger, const Applicant& applicant)
      : ledger_(ledger), applicant_(applicant), queue_(*applicant.queue), policy_(*queue_.queue) {}

  // `removed` pods, of those that the pod sets can do without, are left out in proportion.
  Offer run(std::int64_t removed, std::int64_t spare) && {
    std::vector<std::string> messages;
    for (const Applicant::PodSet& set : applicant_.podSets) {
      std::vector<std::string> reasons =
          assign(set, set.count - (spare > 0 ? (set.count - set.minCount) * removed / spare : 0));
      std::ranges::sort(reasons);
      if (!reasons.empty())
        messages.push_back(concat("couldn't assign flavors to pod set ", set.name, ": ", join(reasons, ", ")));
      if (offer_.mode == Mode::NoFit) break;
    }
    offer_.message = join(messages, "; ");
    if (offer_.mode == Mode::NoFit || offer_.mode == Mode::Fit) return std::move(offer_);
    Usage wanted = offer_.usage;
    std::erase_if(wanted, [](const auto& one) { return one.first.resource == api::kPods; });
    offer_.victims = victimsFor(ledger_, applicant_, wanted, offer_.lacking);
    return std::move(offer_);
  }

 private:
  struct Rank {
    Mode mode = Mode::Fit;
    int level = 0;
  };

  struct Choice {
    Symbol flavor;
    Rank rank{Mode::NoFit};
    std::vector<Rank> ranks;  // for each request
    std::size_t resumeAt = 0;
    std::vector<std::string> reasons;
    std::vector<Shortfall> shortfalls;
  };

  bool isBetter(Rank a, Rank b) const {
    const auto key = [&](Rank one) {
      const int mode = static_cast<int>(one.mode);
      return std::tuple(std::min(one.mode, Mode::Preempt),
                        policy_.preference == api::FlavorPreference::PreemptionOverBorrowing
                            ? std::pair(-one.level, mode)
                            : std::pair(mode, -one.level));
    };
    return a.mode != Mode::NoFit && key(a) > key(b);
  }

  bool endsSearch(Rank rank) const {
    const bool triesNextToPreempt = policy_.whenCanPreempt <= api::Fungibility::TryNextFlavor;
    return rank.mode > Mode::NoVictims && (rank.mode == Mode::Fit || !triesNextToPreempt) &&
           (rank.level == 0 || policy_.whenCanBorrow != api::Fungibility::TryNextFlavor);
  }

  Rank rankOf(Slot slot, std::int64_t request, Choice& choice) const {
    const auto text = [&](std::int64_t amount) { return quantityText(slot.resource, amount); };
    const std::int64_t earlier = amountIn(offer_.usage, slot), amount = earlier + request, free = queue_.free(slot),
                       most = queue_.most(slot);
    const Branch::Home home = queue_.homeOf(slot, amount);
    if (amount <= most && amount <= free) return {Mode::Fit, home.level};
    choice.shortfalls.push_back({slot, amount, amount - std::min(free, most), amount > most});
    if (amount > most) {
      choice.reasons.push_back(concat("insufficient quota for ", slot.resource, " in flavor ", slot.flavor,
                                      ", previously considered podsets requests (", text(earlier),
                                      ") + current podset request (", text(request), ") > maximum capacity (",
                                      text(most), ')'));
      return {Mode::NoFit};
    }
    choice.reasons.push_back(concat("insufficient unused quota for ", slot.resource, " in flavor ", slot.flavor, ", ",
                                    text(amount - free), " more needed"));
    const bool preemptsWhileBorrowing =
        policy_.borrowWithinCohort > api::Preempts::Never ||
        (!ledger_.config.fairRules.empty() && policy_.reclaimWithinCohort > api::Preempts::Never);
    if (amount > queue_.account(slot).nominal && !home.isBelowRoot && !preemptsWhileBorrowing) return {Mode::NoFit};
    const Victims victims = victimsFor(ledger_, applicant_, {{slot, amount}}, {slot});
    if (victims.empty()) return {Mode::NoVictims, home.level};
    charge(victims, -1);
    const int level = queue_.homeOf(slot, amount).level;
    charge(victims, 1);
    return {std::ranges::any_of(victims, [&](const Victim& one) { return one.workload->queue == &queue_; })
                ? Mode::Preempt
                : Mode::Reclaim,
            level};
  }

  Choice choose(const api::ResourceGroup& group, const Requests& requests, const api::PodSpec& spec,
                std::size_t first) const {
    Choice choice;
    for (std::size_t i = first; i < group.flavors.size(); ++i) {
      const Symbol name = group.flavors[i].name;
      choice.resumeAt = (i + 1) % group.flavors.size();
      if (std::string reason =
              whyUnusable(*ledger_.cluster.find<api::ResourceFlavor>(name), spec, ledger_.cluster.release());
          !reason.empty()) {
        choice.reasons.push_back(std::move(reason));
        continue;
      }
      std::vector<Rank> ranks;
      Rank worst;
      for (const auto& [resource, amount] : requests) {
        const Rank rank = ranks.emplace_back(rankOf({name, resource}, amount, choice));
        if (isBetter(worst, rank)) worst = rank;
      }
      if (endsSearch(worst) || isBetter(worst, choice.rank))
        std::tie(choice.flavor, choice.rank, choice.ranks) = std::tuple(name, worst, ranks);
      if (endsSearch(worst)) break;
    }
    return choice;
  }

  Requests requestsOf(const Applicant::PodSet& set, std::int64_t count) const {
    Requests requests = set.requests;
    if (resourceGroupOf(policy_, api::kPods) != nullptr) requests.emplace_back(api::kPods, 1);
    for (auto& request : requests)
      request.second =
          std::clamp<std::int64_t>(request.second, 0, INT64_MAX / 4 / std::max<std::int64_t>(count, 1)) * count;
    std::ranges::sort(requests, {}, [](const auto& one) { return placeOfRequest(one.first); });
    return requests;
  }

  // Returns the pod set's reasons.
  std::vector<std::string> assign(const Applicant::PodSet& set, std::int64_t count) {
    const std::size_t index = offer_.assignments.size();
    api::KueueWorkload::Assignment assignment{.name = set.name, .count = static_cast<std::int32_t>(count)};
    api::SymbolMap<std::size_t> resumeAt;
    std::vector<std::string> reasons;
    const Requests requests = requestsOf(set, count);
    for (const auto& [resource, amount] : requests) {
      const api::ResourceGroup* group = resourceGroupOf(policy_, resource);
      if (assignment.flavors.contains(resource) || (group == nullptr && amount == 0)) continue;
      if (group == nullptr) {
        std::tie(offer_.mode, offer_.uncovered) = std::pair(Mode::NoFit, resource);
        offer_.shortfalls = {{{{}, resource}, amount, amount, true}};
        return {concat("resource ", resource, " unavailable in ClusterQueue")};
      }
      Requests covered = requests;
      std::erase_if(covered, [&](const auto& one) { return !contains(group->coveredResources, one.first); });
      Choice choice = choose(*group, covered, *set.spec,
                             index < applicant_.resumeAt.size() ? applicant_.resumeAt[index].get(resource) : 0);
      if (choice.rank.mode == Mode::NoFit) {
        offer_.mode = Mode::NoFit;
        offer_.shortfalls = std::move(choice.shortfalls);
        return std::move(choice.reasons);
      }
      for (std::size_t r = 0; r < covered.size(); ++r) {
        const Symbol name = covered[r].first;
        assignment.flavors[name] = choice.flavor;
        assignment.resourceUsage[name] = quantityOf(name, covered[r].second);
        resumeAt[name] = choice.resumeAt;
        offer_.mode = std::min(offer_.mode, choice.ranks[r].mode);
        offer_.level = std::max(offer_.level, choice.ranks[r].level);
        if (choice.ranks[r].mode != Mode::Fit) addOnce(offer_.lacking, {choice.flavor, name});
      }
      if (choice.rank.mode == Mode::Fit) continue;
      reasons.insert(reasons.end(), choice.reasons.begin(), choice.reasons.end());
      offer_.shortfalls.insert(offer_.shortfalls.end(), choice.shortfalls.begin(), choice.shortfalls.end());
    }
    for (const auto& [resource, amount] : requests) {
      if (assignment.flavors.contains(resource))
        addTo(offer_.usage, {assignment.flavors.get(resource), resource}, amount);
    }
    offer_.assignments.push_back(std::move(assignment));
    offer_.resumeAt.push_back(std::move(resumeAt));
    return reasons;
  }

  const Ledger& ledger_;
  const Applicant& applicant_;
  const Branch& queue_;
  const api::ClusterQueue& policy_;
  Offer offer_;
};

bool succeeds(const Offer& offer) { return offer.mode == Mode::Fit || !offer.victims.empty(); }

}  // namespace

Offer offerFor(const Ledger& ledger, const Applicant& applicant) {
  Offer best = FlavorSearch(ledger, applicant).run(0, 0);
  if (succeeds(best)) return best;
  std::int64_t spare = 0;
  for (const Applicant::PodSet& set : applicant.podSets) spare += set.count - set.minCount;
  // As Go's sort.Search, since whether a count succeeds need not be monotonic.
  for (std::int64_t low = 0, high = spare > 0 ? spare + 1 : 0; low < high;) {
    const std::int64_t middle = low + (high - low) / 2;
    Offer offer = FlavorSearch(ledger, applicant).run(middle, spare);
    if (succeeds(offer)) {
      best = std::move(offer);
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return best;
}

}  // namespace ksched::kueue
