#include <algorithm>
#include <functional>
#include <string_view>

#include "api/affinity.h"
#include "api/well_known.h"
#include "base/phrases.h"
#include "base/text.h"
#include "cluster/taint_index.h"
#include "evidence/change.h"
#include "evidence/evidence.h"
#include "evidence/patch.h"
#include "evidence/proposal.h"
#include "evidence/wording.h"
#include "framework/cycle.h"
#include "plugins/spread/pod_topology_spread.h"

namespace ksched::plugins {
namespace {

// What both causes of a spread know: which of the pod's constraints it is, and how to change that.
class SpreadCause : public Cause {
 public:
  SpreadCause(const Cycle& cycle, const Spread& spread)
      : Cause(Topic::Spread),
        cycle_(cycle),
        spread_(spread),
        key_(spread.constraint().topologyKey),
        index_(spread.constraint().indexInPod) {}

 protected:
  std::string name() const { return concat(index_ ? "" : "default ", "spread by ", domainNoun(key_)); }

  // A default constraint belongs to the profile, and the pod cannot change it.
  template <class Value>
  void proposeSetting(Action action, std::string_view field, const Value& value, double size, Proposals& out) const {
    if (!index_) return;
    out.push_back({action,
                   concat("Set ", field, ": ", value, " on the ", name()),
                   {editing(cycle_.cluster, cycle_.podId, {Op::set(pathOf(field), value)})},
                   size});
  }

  // The API allows one soft constraint for a key, and no minDomains on it.
  void proposeSoftening(Proposals& out) const {
    if (!index_ || std::ranges::count(*cycle_.pod.spec.topologySpreadConstraints, key_,
                                      &api::TopologySpreadConstraint::topologyKey) > 1)
      return;
    proposeSetting(Action::SoftenSpread, "whenUnsatisfiable", nameOf(api::WhenUnsatisfiable::ScheduleAnyway), 0.6, out);
    std::get<EditTemplate>(out.back().changes[0]).ops.push_back(Op::remove(pathOf("minDomains")));
  }

  const Cycle& cycle_;
  const Spread& spread_;
  Symbol key_;

 private:
  Path pathOf(std::string_view field) const { return Path("spec/topologySpreadConstraints") / *index_ / field; }

  std::optional<std::size_t> index_;
};

class SpreadLabelMissing final : public SpreadCause {
 public:
  using SpreadCause::SpreadCause;

  std::string label(Obstacles /*obstacles*/) const override { return concat("no label ", key_, " for its spread"); }
  std::string stops(const Stopped& stopped) const override {
    const bool nowhere = spread_.counts().topology().labelledNodes().empty();
    return concat(nowhere ? "no node has" : stopped.nodes("lacks", "lack"), " the label ", key_,
                  " that its topology spread requires");
  }
  std::string narrows(std::span<const NodeId> left) const override {
    return concat("its spread needs the label ", key_, ", which leaves ", onlyNodes(cycle_.cluster, left));
  }
  void propose(const Obstacle& /*obstacle*/, Proposals& out) const override { proposeSoftening(out); }
};

// `value` is the node's domain, and `amount` the skew with the pod there.
class SkewTooHigh final : public SpreadCause {
 public:
  using SpreadCause::SpreadCause;

  std::string label(Obstacles obstacles) const override {
    const auto [least, most] = std::minmax_element(
        obstacles.begin(), obstacles.end(), [](const Obstacle& a, const Obstacle& b) { return a.amount < b.amount; });
    return concat(name(), ": skew would be ", least->amount, least->amount < most->amount ? " or more" : "",
                  ", maxSkew is ", spread_.constraint().maxSkew);
  }
  std::string stops(const Stopped& stopped) const override {
    if (spread_.lacksDomains()) {
      return concat("its ", name(), " has only ", counted(spread_.domains(), "domain"), ", fewer than minDomains ",
                    spread_.constraint().minDomains, ". The minimum is then taken as 0, so none may hold more than ",
                    counted(spread_.constraint().maxSkew, "pod"));
    }
    if (onlyClosedDomainsAllowed()) {
      return concat(narrows({}), ", where a taint keeps the pod out. Tainted nodes still count toward the skew");
    }
    return concat(narrows({}), ", which rules out ", stopped.object());
  }
  std::string narrows(std::span<const NodeId> /*left*/) const override {
    std::vector<std::string> allowed;
    for (const Domain& domain : domains()) {
      if (domain.allowed) allowed.push_back(domain.name.str());
    }
    return concat("its ", name(), " allows ", allowed.empty() ? "no domain" : "only ", someOf(allowed));
  }

  void addBackground(Obstacles /*obstacles*/, Background& out) const override {
    constexpr std::size_t kMostBars = 5;
    const std::optional<api::LabelSelector>& selector = spread_.constraint().selector();
    Chart chart{concat("PODS BY ", key_, " (", selector ? toString(*selector) : "no selector", ", maxSkew ",
                       spread_.constraint().maxSkew, ')')};
    const std::vector<Domain>& all = domains();
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (i + 1 < kMostBars || i + 1 == all.size())
        chart.bars.push_back({all[i].name.str(), all[i].count, remarkOn(all[i])});
    }
    if (all.size() > kMostBars) chart.rest = concat(counted(all.size() - kMostBars, "more domain"), " in between");
    out.charts.push_back(std::move(chart));
  }

  void propose(const Obstacle& obstacle, Proposals& out) const override {
    if (onlyClosedDomainsAllowed() && !spread_.constraint().honoursTaints)
      proposeSetting(Action::LoosenSpread, "nodeTaintsPolicy", nameOf(api::InclusionPolicy::Honor), 0, out);
    if (spread_.lacksDomains() && spread_.domains() > 0)
      proposeSetting(Action::LoosenSpread, "minDomains", spread_.domains(), 0, out);
    proposeSetting(Action::LoosenSpread, "maxSkew", obstacle.amount, obstacle.shortfall / 2, out);
    proposeSoftening(out);
  }

  bool shapeNewNode(const Obstacle& /*obstacle*/, AddNodes& /*out*/) const override {
    return key_ == api::kHostnameLabel;
  }

 private:
  struct Domain {
    Symbol name;
    std::int64_t count;
    bool allowed;
    bool open;  // it has a node whose taints the pod tolerates
  };

  bool onlyClosedDomainsAllowed() const {
    const std::vector<Domain>& all = domains();
    return !all.empty() && all[0].allowed &&
           std::none_of(all.begin(), all.end(), [](const Domain& domain) { return domain.allowed && domain.open; });
  }

  std::string remarkOn(const Domain& domain) const {
    if (!domain.allowed) return "one more is too many";
    const bool lowest = domain.count == spread_.minimum() && !spread_.lacksDomains();
    return concat(lowest ? "sets the minimum" : "may take one more", domain.open ? "" : "; no usable node");
  }

  // Those that count, emptiest first.
  const std::vector<Domain>& domains() const {
    if (!domains_.empty()) return domains_;
    const Topology& topology = spread_.counts().topology();
    const NodeSet tolerated = cycle_.cluster.index<TaintIndex>().nodesTolerating(*cycle_.pod.spec.tolerations);
    for (std::size_t i = 0; i < topology.domainSlots(); ++i) {
      const DomainId id(i);
      bool counts = false;
      bool open = false;
      for (const NodeId node : topology.nodesIn(id)) {
        if (!spread_.included().contains(node)) continue;
        counts = true;
        open = open || tolerated.contains(node);
      }
      if (counts) domains_.push_back({topology.value(id), spread_.counts().in(id), spread_.admits(id), open});
    }
    std::sort(domains_.begin(), domains_.end(), [](const Domain& a, const Domain& b) {
      return a.count != b.count ? a.count < b.count : ByText()(a.name, b.name);
    });
    return domains_;
  }

  mutable std::vector<Domain> domains_;
};

}  // namespace

void SpreadFilter::explain(NodeId node, const Occupancy& /*occupancy*/, Evidence& out) const {
  for (std::size_t i = 0; i < spreads_.size(); ++i) {
    const Spread& spread = spreads_[i];
    const Topology& topology = spread.counts().topology();
    const DomainId domain = topology.domainOf(node);
    if (!domain) {
      out.add<SpreadLabelMissing>({.item = i}, {}, cycle_, spread);
    } else if (!spread.admits(domain)) {
      const std::int64_t skew = spread.skewWithPod(domain);
      const double shortfall = 1 - spread.constraint().maxSkew / static_cast<double>(skew);
      out.add<SkewTooHigh>({.item = i},
                           {.shortfall = shortfall, .amount = skew, .value = topology.value(domain), .evictable = true},
                           cycle_, spread);
    }
  }
}

}  // namespace ksched::plugins
