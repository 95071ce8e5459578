#include "render/write_explanation.h"

#include <algorithm>
#include <string>
#include <vector>

#include "analysis/gangs/gang_tables.h"

namespace ksched::render {
namespace {

template <class Row, class Write>
void writeRows(doc::Writer& out, std::string_view name, const std::vector<Row>& rows, Write write) {
  if (rows.empty()) return;
  out.key(name).array([&] {
    for (const Row& row : rows) out.object([&] { write(row); });
  });
}

template <class Body>
std::shared_ptr<const doc::Tree> objectWith(Body body) {
  doc::TreeWriter out;
  out.object([&] { body(out); });
  return std::make_shared<doc::Tree>(out.take());
}

}  // namespace

void writeVerdict(doc::Writer& out, std::string_view headline, std::string_view cause, const Background& background) {
  out.field("headline", headline);
  fieldUnlessEmpty(out, "cause", cause);
  fieldUnlessEmpty(out, "background", background.sentences);
  std::vector<std::string> commands;
  std::ranges::transform(background.inspect, std::back_inserter(commands), kubectlLine);
  fieldUnlessEmpty(out, "inspect", commands);
  writeRows(out, "charts", background.charts, [&](const Chart& chart) {
    out.field("title", chart.title);
    writeRows(out, "bars", chart.bars, [&](const Chart::Bar& bar) {
      out.field("name", bar.name);
      out.field("count", bar.count);
      fieldUnlessEmpty(out, "remark", bar.remark);
    });
    fieldUnlessEmpty(out, "rest", chart.rest);
  });
}

std::shared_ptr<const doc::Tree> dataOf(const analysis::Explanation& explanation) {
  return objectWith([&](doc::Writer& out) {
    writeVerdict(out, explanation.headline, explanation.cause, explanation.background);
    fieldUnlessEmpty(out, "needs", explanation.needs);
    const auto writeReason = [&](const analysis::Explanation::Reason& reason) {
      out.field("nodes", reason.nodes);
      out.field("plugin", reason.plugin);
      out.field("reason", reason.text);
      fieldUnlessEmpty(out, "names", reason.names);
    };
    writeRows(out, "funnel", explanation.funnel, writeReason);
    writeRows(out, "reasons", explanation.reasons, writeReason);
    writeRows(out, "nearest", explanation.nearest, [&](const analysis::Explanation::NearNode& near) {
      out.field("node", near.name);
      out.field("obstacles", near.obstacles);
    });
    fieldUnlessEmpty(out, "preemption", explanation.preemption);
    fieldUnlessEmpty(out, "agreement", explanation.agreement);
  });
}

std::shared_ptr<const doc::Tree> dataOf(const analysis::GangExplanation& gang) {
  return objectWith([&](doc::Writer& out) {
    Background background{gang.background};
    background.sentences.insert(background.sentences.end(), gang.remarks.begin(), gang.remarks.end());
    writeVerdict(out, gang.headline, gang.cause, background);
    writeRows(out, "roles", gang.tables.roles, [&](const analysis::GangTables::Role& role) {
      out.field("name", role.name);
      out.field("pods", role.pods);
      out.field("placed", role.placed);
      fieldUnlessEmpty(out, "stoppedBy", role.stoppedBy);
    });
    writeRows(out, "room", gang.tables.nodes, [&](const analysis::GangTables::Node& node) {
      out.field("node", node.name);
      fieldUnlessEmpty(out, "free", node.free);
      out.field("members", node.members);
      fieldUnlessEmpty(out, "rest", node.rest);
    });
  });
}

}  // namespace ksched::render
