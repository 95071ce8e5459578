#include "analysis/gangs/gang_tables.h"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/causes/funnel.h"
#include "api/well_known.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "cluster/owner.h"
#include "evidence/wording.h"

namespace ksched::analysis {
namespace {

constexpr std::size_t kGangRolesShown = 6;
constexpr std::size_t kGangNodesShown = 5;
constexpr std::size_t kGangCausesShown = 3;
constexpr std::size_t kHoldersShown = 2;

// The last causes of the funnel are those that stop the nodes which were nearest.
std::string whatStops(const Survey& survey, const Cluster& cluster) {
  if (!survey.refusals().empty()) return survey.refusals()[0].cause->label(survey.refusals().first(1));
  const std::vector<CauseGroup> funnel = funnelOf(survey, cluster);
  std::vector<std::string> parts;
  for (auto group = funnel.rbegin(); group != funnel.rend(); ++group) {
    parts.push_back(concat(group->cause->label(group->obstacles), " (", counted(group->obstacles.size(), "node"), ')'));
  }
  const std::size_t all = parts.size();
  parts.resize(std::min(all, kGangCausesShown));
  return concat(join(parts, "; "), all > parts.size() ? concat("; ", counted(all - parts.size(), "more reason")) : "");
}

class NodeTable {
 public:
  NodeTable(const Cluster& cluster, const GangRoom& room, PodId leftOut, const Survey& survey)
      : cluster_(cluster), room_(room), needs_(cluster.footprint(leftOut).requests), survey_(survey) {
    for (const Survey::Node& node : survey.nodes()) {
      if (membersOn(node.id) > 0 || node.lacksOnlyRoom()) usable_.push_back(&node);
    }
    std::stable_sort(usable_.begin(), usable_.end(),
                     [&](const Survey::Node* a, const Survey::Node* b) { return membersOn(a->id) > membersOn(b->id); });
    resource_ = scarcest();
  }

  void addTo(GangTables& out) const {
    out.resource = resource_;
    // Many nodes that take members share one row, to leave rows for those that nearly do.
    const auto taking = static_cast<std::size_t>(std::count_if(
        usable_.begin(), usable_.end(), [&](const Survey::Node* node) { return membersOn(node->id) > 0; }));
    const std::size_t first = taking > kGangNodesShown && taking < usable_.size() ? taking : 0;
    if (first > 0) out.nodes.push_back(rowOfMany(0, first, " nodes"));
    const std::size_t shown = usable_.size() > first + kGangNodesShown + 1 ? first + kGangNodesShown : usable_.size();
    for (std::size_t i = first; i < shown; ++i) out.nodes.push_back(rowOf(*usable_[i]));
    if (shown < usable_.size()) out.nodes.push_back(rowOfMany(shown, usable_.size(), " more"));
    addUnusable(out.nodes);
  }

 private:
  using Holdings = std::map<std::string, std::int64_t>;

  std::size_t membersOn(NodeId node) const {
    const auto found = room_.placed().find(node);
    return found != room_.placed().end() ? found->second.size() : 0;
  }

  // The resource that most of the usable nodes run out of; a device before cpu and memory.
  Symbol scarcest() const {
    std::vector<Symbol> resources;
    for (const auto& [name, amount] : needs_.scalars) resources.push_back(name);
    resources.insert(resources.end(), {api::kCpu, api::kMemory, api::kEphemeralStorage, api::kPods});
    Symbol scarcest;
    std::ptrdiff_t most = 0;
    for (const Symbol resource : resources) {
      const std::int64_t needed = needs_.get(resource);
      const auto lacking = std::count_if(usable_.begin(), usable_.end(), [&](const Survey::Node* node) {
        return needed > 0 && cluster_.unrequested(node->id, resource) < needed;
      });
      if (lacking <= most) continue;
      scarcest = resource;
      most = lacking;
    }
    return scarcest;
  }

  // Adds who holds the resource on the node, and returns what was free before the gang's members came.
  std::int64_t tally(NodeId node, Holdings& holdings) const {
    std::int64_t free = cluster_.unrequested(node, resource_);
    const auto placed = room_.placed().find(node);
    for (const Occupancy::Resident resident : cluster_.occupancy(node).pods) {
      const std::int64_t held = cluster_.footprint(resident.id).requests.get(resource_);
      if (placed != room_.placed().end() && contains(placed->second, resident.id)) {
        free = wrappingAdd(free, held);
      } else if (held > 0) {
        std::int64_t& sum = holdings[toString(ownerOf(cluster_, cluster_.pod(resident.id)))];
        sum = wrappingAdd(sum, held);
      }
    }
    for (const PodId nominated : cluster_.nominatedPods(node)) {
      const std::int64_t held = cluster_.footprint(nominated).requests.get(resource_);
      if (held > 0) holdings[holderName(cluster_.pod(nominated))] = held;
    }
    return std::max<std::int64_t>(free, 0);
  }

  std::string largestHolders(const Holdings& holdings) const {
    std::vector<std::pair<std::string, std::int64_t>> sorted(holdings.begin(), holdings.end());
    std::stable_sort(sorted.begin(), sorted.end(), [](const auto& a, const auto& b) { return a.second > b.second; });
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min(sorted.size(), kHoldersShown); ++i) {
      names.push_back(concat(sorted[i].first, " (", amountText(resource_, sorted[i].second), ')'));
    }
    return firstOf(names, sorted.size());
  }

  std::string share(std::int64_t free, std::int64_t size) const {
    return concat(amountText(resource_, free), " of ", amountText(resource_, size));
  }

  GangTables::Node rowOf(const Survey::Node& node) const {
    GangTables::Node row{cluster_.nodeName(node.id).str(), "", membersOn(node.id)};
    std::vector<std::string> parts;
    const std::int64_t left = resource_.empty() ? 0 : cluster_.unrequested(node.id, resource_);
    if (!resource_.empty()) {
      Holdings holdings;
      row.free = share(tally(node.id, holdings), cluster_.allocatable(node.id).get(resource_));
      if (!holdings.empty()) parts.push_back(largestHolders(holdings));
    }
    if (resource_.empty() || left >= needs_.get(resource_)) {
      parts.push_back(node.obstacles[0].cause->onNode(node.obstacles[0]));
    } else if (left > 0) {
      parts.push_back(concat(toString(quantityOf(resource_, needs_.get(resource_) - left)), " short of ",
                             row.members > 0 ? "another" : "one"));
    }
    row.rest = join(parts, "; ");
    return row;
  }

  GangTables::Node rowOfMany(std::size_t first, std::size_t last, std::string_view noun) const {
    GangTables::Node row{concat(withCommas(last - first), noun)};
    Holdings holdings;
    std::int64_t free = 0;
    std::int64_t size = 0;
    for (std::size_t i = first; i < last; ++i) {
      row.members += membersOn(usable_[i]->id);
      if (resource_.empty()) continue;
      free = wrappingAdd(free, tally(usable_[i]->id, holdings));
      size = wrappingAdd(size, cluster_.allocatable(usable_[i]->id).get(resource_));
    }
    if (!resource_.empty()) row.free = share(free, size);
    row.rest = largestHolders(holdings);
    return row;
  }

  // Each node under the first cause that rules it out.
  void addUnusable(std::vector<GangTables::Node>& rows) const {
    NodeSet left = cluster_.allNodes();
    for (const Survey::Node* node : usable_) left.erase(node->id);
    std::size_t shown = 0;
    for (CauseGroup& group : groupByCause(survey_, left)) {
      std::erase_if(group.obstacles, [&](const Obstacle& obstacle) { return !left.contains(obstacle.node); });
      if (group.obstacles.empty() || shown++ >= kGangCausesShown) continue;
      for (const Obstacle& obstacle : group.obstacles) left.erase(obstacle.node);
      const std::string name = group.obstacles.size() == 1
                                   ? cluster_.nodeName(group.obstacles[0].node).str()
                                   : counted(group.obstacles.size(), rows.empty() ? "node" : "other");
      rows.push_back({name, "", 0, group.cause->label(group.obstacles)});
    }
    if (shown > kGangCausesShown) rows.push_back({counted(left.size(), "other"), "", 0, "other reasons"});
  }

  const Cluster& cluster_;
  const GangRoom& room_;
  const Resources& needs_;
  const Survey& survey_;
  std::vector<const Survey::Node*> usable_;  // those with members first, then the nearest
  Symbol resource_;
};

}  // namespace

GangTables gangTables(const scheduler::Scheduler& plain, Cluster& cluster, const GangRoom& room) {
  std::vector<const GangRoom::Role*> roles;
  for (const GangRoom::Role& role : room.roles()) roles.push_back(&role);
  if (roles.size() > kGangRolesShown) {
    std::stable_sort(roles.begin(), roles.end(),
                     [](const auto* a, const auto* b) { return a->leftOut.size() > b->leftOut.size(); });
  }

  GangTables tables;
  for (const GangRoom::Role* role : roles) {
    if (tables.roles.size() <= kGangRolesShown) tables.roles.push_back({role->name});
    GangTables::Role& row = tables.roles.back();
    row.pods += role->pods;
    row.placed += role->pods - role->leftOut.size();
    if (tables.roles.size() > kGangRolesShown) row.name = counted(roles.size() - kGangRolesShown, "other");
    if (role->leftOut.empty() || tables.roles.size() > kGangRolesShown) continue;

    scheduler::Attempt attempt = attemptAlone(plain, cluster, role->leftOut[0], outcome::Detail::Brief);
    const Survey survey(plain, cluster, role->leftOut[0], attempt, {});
    const bool surveyed = !survey.refusals().empty() || !survey.nodes().empty();
    row.stoppedBy = surveyed ? whatStops(survey, cluster) : attempt.outcome.message;
    if (role == room.shortest()) NodeTable(cluster, room, role->leftOut[0], survey).addTo(tables);
  }
  if (roles.size() == 1 && !tables.nodes.empty()) tables.roles.clear();
  return tables;
}

}  // namespace ksched::analysis
