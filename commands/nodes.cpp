#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/rehearsal/node_room.h"
#include "api/well_known.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/resources.h"
#include "commands/cli/command.h"
#include "commands/cli/invocation.h"
#include "commands/commands.h"
#include "commands/steps/flags.h"
#include "commands/steps/output.h"
#include "commands/steps/session.h"
#include "doc/writer.h"
#include "evidence/wording.h"
#include "page/page.h"
#include "render/write_parts.h"

namespace ksched::commands {
namespace {

using analysis::NodeRoom;

double shareOf(const NodeRoom& room, Symbol resource) {
  const std::int64_t all = room.allocatable.get(resource);
  return all > 0 ? static_cast<double>(room.requested.get(resource)) / static_cast<double>(all) : 0;
}

std::string gauge(const Page& page, double share) {
  constexpr std::size_t kWidthOfPercent = 5;
  const std::string percent = concat(std::llround(std::clamp(100 * share, 0.0, 1e15)), '%');
  return page.bar(share) + std::string(kWidthOfPercent - std::min(percent.size(), kWidthOfPercent - 1), ' ') + percent;
}

std::string largestPod(const NodeRoom& room) {
  std::vector<std::string> parts;
  if (room.open > 0) parts = {amountText(api::kCpu, room.largest.cpu), amountText(api::kMemory, room.largest.memory)};
  for (const auto& [name, amount] : room.largest.scalars) parts.push_back(concat(amount, ' ', name));
  return concat(room.open == 0 ? "none" : join(parts, ", "),
                room.closed == 0
                    ? ""
                    : concat(" (", room.node.empty() ? withCommas(room.closed) + ' ' : "", "cordoned or not ready)"));
}

void printRoom(Page& page, const std::vector<NodeRoom>& rows, bool byNode) {
  const auto orDash = [](Symbol name) { return name.empty() ? Text("-") : Text(name); };
  Table table{{{"POOL"},
               {"ZONE"},
               byNode ? Column{"NODE"} : Column{"NODES", Align::Right},
               {"CPU REQUESTED"},
               {"MEMORY"},
               {"LARGEST POD THAT FITS"}}};
  for (const NodeRoom& room : rows) {
    const std::string count = concat(withCommas(room.open), room.closed == 0 ? "" : '+' + withCommas(room.closed));
    table.rows.push_back({orDash(room.pool), orDash(room.zone), byNode ? room.node.str() : count,
                          gauge(page, shareOf(room, api::kCpu)), gauge(page, shareOf(room, api::kMemory)),
                          largestPod(room)});
  }
  rows.empty() ? page.paragraph("The input has no nodes.") : page.table(table);
}

void writeAmounts(doc::Writer& out, std::string_view name, const Resources& amounts) {
  out.key(name).object([&] {
    for (const Symbol resource : {api::kCpu, api::kMemory})
      out.field(resource.text(), toString(quantityOf(resource, amounts.get(resource))));
    for (const auto& [resource, amount] : amounts.scalars)
      out.field(resource.text(), toString(quantityOf(resource, amount)));
  });
}

void writeRoom(doc::Writer& out, std::string_view name, const std::vector<NodeRoom>& rows) {
  out.key(name).array([&] {
    for (const NodeRoom& room : rows) {
      out.object([&] {
        fieldUnlessEmpty(out, "name", room.node);
        fieldUnlessEmpty(out, "pool", room.pool);
        fieldUnlessEmpty(out, "zone", room.zone);
        out.field("open", room.open);
        out.field("closed", room.closed);
        writeAmounts(out, "allocatable", room.allocatable);
        writeAmounts(out, "requested", room.requested);
        writeAmounts(out, "largestPod", room.largest);
      });
    }
  });
}

Exit runNodes(const Invocation& invocation) {
  Session& session = Session::open(invocation);
  if (session.scenario().proposesChange() || invocation.has(kAddNodes)) session.settle();
  const std::vector<NodeRoom> nodes = analysis::roomByNode(session.cluster());
  const auto writeData = [&](doc::Writer& out) {
    out.object([&] {
      render::writeKind(out, "Nodes");
      render::writeWarnings(out, session.warnings());
      writeRoom(out, "items", analysis::roomByPool(nodes));
      writeRoom(out, "nodes", nodes);
    });
  };
  printResults(
      invocation,
      {.printText = [&](Page& page, bool wide) { printRoom(page, wide ? nodes : analysis::roomByPool(nodes), wide); },
       .writeData = writeData});
  return Exit::Done;
}

}  // namespace

Command nodesCommand() {
  return {
      .name = "nodes",
      .summary = "Draw what is requested against what is free, by pool and zone",
      .description =
          "Each row ends with the largest pod that still fits on one of its nodes; -o wide has a row for each node. "
          "With manifests or a what-if, it shows the cluster once that has settled.",
      .flags = clusterFlags() + liveFlags() + Flags{kPlainOutput},
      .examples = {{"Where is there room?", "kschedctl nodes -f cluster.yaml"},
                   {"And after this release?", "kschedctl nodes -f cluster.yaml -f app.yaml"}},
      .run = runNodes,
  };
}

}  // namespace ksched::commands
