#include "actors/autoscalers/new_nodes_section.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "api/karpenter.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "outcome/fix.h"

namespace ksched::autoscalers {

namespace {

void writeClaim(doc::Writer& out, const scale_up::NewNode& node) {
  outcome::writeKeys(out, "pods", node.pods);
  fieldUnlessEmpty(out, "instanceTypes", node.instanceTypes);
  if (node.price) out.field("price", *node.price);
  out.key("requests").object([&] {
    for (const auto& [name, amount] : node.requests) out.field(name.text(), toString(amount));
  });
  out.key("requirements").array([&] {
    for (const api::PoolRequirement& one : node.requirements) {
      out.object([&] {
        out.field("key", one.key);
        out.field("operator", nameOf(one.op));
        fieldUnlessEmpty(out, "values", one.values);
        if (one.minValues) out.field("minValues", *one.minValues);
      });
    }
  });
}

std::string priceText(double price) {
  const std::int64_t thousandths = std::llround(std::clamp(price, 0.0, 1e12) * 1000);
  return concat(withCommas(thousandths / 1000), '.', concat(1000 + thousandths % 1000).substr(1));
}

}  // namespace

void NewNodes::write(doc::Writer& out) const {
  out.key("newNodes").object([&] {
    for (const scale_up::NewNode& node : nodes) {
      out.key(node.name).object([&] {
        out.field("pool", node.pool);
        if (!node.pods.empty()) writeClaim(out, node);
      });
    }
  });
  if (options.empty()) return;
  out.key("scaleUpOptions").object([&] {
    for (const scale_up::Option& option : options) {
      out.key(option.group.text()).object([&] {
        out.field("nodes", option.nodes);
        out.field("pods", option.pods);
        out.field("best", option.best);
      });
    }
  });
}

void NewNodes::print(Page& page, bool /*wide*/) const {
  struct Tally {
    std::int64_t count = 0;
    std::vector<std::string> types;
    std::optional<double> price;
  };
  std::map<Symbol, Tally, ByText> pools;
  for (const scale_up::NewNode& node : nodes) {
    Tally& tally = pools[node.pool];
    ++tally.count;
    if (!node.instanceTypes.empty()) addOnce(tally.types, node.instanceTypes[0].str());
    if (node.price) tally.price = tally.price.value_or(0) + *node.price;
  }
  Table table{{{"POOL"},
               {haveJoined ? "NODES ADDED" : "NODES TO COME", Align::Right},
               {"CHEAPEST TYPES"},
               {"PRICE AN HOUR", Align::Right}}};
  for (const auto& [pool, tally] : pools)
    table.rows.push_back({pool, withCommas(tally.count), tally.types.empty() ? "-" : someOf(tally.types),
                          tally.price ? priceText(*tally.price) : "-"});
  if (pools.empty()) return;
  page.gap();
  page.table(table);
}

}  // namespace ksched::autoscalers
