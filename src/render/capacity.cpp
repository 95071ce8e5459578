#include "render/capacity.h"

#include <functional>
#include <map>

#include "base/phrases.h"
#include "render/outcome_text.h"
#include "render/write_parts.h"

namespace ksched::render {
namespace {

std::string capacityHeadline(const outcome::Capacity& one) {
  const std::string noun = concat("more ", nameOf(one.unit));
  const std::string count = one.copies == 0 ? concat("no ", noun, 's') : counted(one.copies, noun);
  return concat(one.subject, ": ", one.limitReached ? "at least " : "", count,
                one.unit == outcome::CopyUnit::Pod ? "" : concat(" of ", counted(one.podsPerCopy, "pod")),
                one.copies == 1 ? " fits" : " fit",
                one.copies == 0 ? "" : ", on " + counted(one.podsByNode.size(), "node"), '.');
}

// Nodes that take as many pods share a row, so the length does not grow with the cluster.
Table capacityTable(const outcome::Capacity& one, bool wide) {
  constexpr std::size_t kMostRows = 10;
  constexpr std::size_t kMostNames = 5;
  std::map<std::int64_t, std::vector<std::string>, std::greater<>> nodesTaking;
  for (const auto& [node, count] : one.podsByNode) nodesTaking[count].push_back(node.str());
  Table table{{{"PODS EACH", Align::Right}, {"NODES"}}};
  std::size_t unlisted = one.podsByNode.size();
  for (const auto& [count, nodes] : nodesTaking) {
    if (!wide && table.rows.size() == kMostRows) {
      table.rows.push_back({"fewer", concat(counted(unlisted, "more node"), ": -o wide")});
      break;
    }
    table.rows.push_back({withCommas(count), wide ? join(nodes, ", ") : someOf(nodes, kMostNames)});
    unlisted -= nodes.size();
  }
  return table;
}

std::string whatStopsTheNext(const outcome::Capacity& one) {
  if (one.limitReached) return "The count stopped at the limit.";
  const std::string who = one.placedOfNext == 0 ? "The next"
                                                : concat("The next ", nameOf(one.unit), " has room for ",
                                                         counted(one.placedOfNext, "pod"), ". One more");
  switch (one.next.result) {
    case outcome::Result::Refused:
      return concat(who, " is refused: ", one.next.message);
    case outcome::Result::Skipped:
      return who + " is never tried: no profile has its schedulerName (see --config).";
    case outcome::Result::Gated:
      return concat(who, " is gated: ", one.next.diagnosis.preEnqueueMsg);
    default:
      return concat(who, one.next.preemption ? " fits only by preemption: " : " does not fit: ", one.next.message);
  }
}

void writeOneCapacity(doc::Writer& out, const outcome::Capacity& one) {
  out.field("subject", one.subject);
  out.field("unit", nameOf(one.unit));
  out.field("podsPerCopy", one.podsPerCopy);
  out.field("copies", one.copies);
  if (one.partial) out.field("partial", true);
  out.key("nodes").object([&] {
    for (const auto& [node, count] : one.podsByNode) out.field(node.text(), count);
  });
  out.key("stop").object([&] {
    out.field("reason", one.limitReached ? "LimitReached" : nameOf(one.next.result));
    fieldUnlessEmpty(out, "message", reasonOf(one.next));
    fieldUnlessEmpty(out, "unschedulablePlugins", one.next.diagnosis.unschedulablePlugins);
    if (one.next.preemption) out.field("couldPreempt", true);
    if (one.unit != outcome::CopyUnit::Pod && !one.limitReached) out.field("placed", one.placedOfNext);
  });
}

}  // namespace

void printCapacity(Page& page, const std::vector<outcome::Capacity>& all, const outcome::Basis& basis, bool wide) {
  for (const outcome::Capacity& one : all) {
    page.paragraph({capacityHeadline(one), Style::Bold});
    page.table(capacityTable(one, wide));
    page.paragraph(whatStopsTheNext(one));
    if (one.partial)
      page.paragraph({"Partial: something that is missing or not modelled could change this.", Style::Caution});
    page.gap();
  }
  if (all.size() > 1) page.paragraph("Each was counted alone; --together counts them as one.");
  printComputedAs(page, basis);
}

void writeCapacity(doc::Writer& out, const std::vector<outcome::Capacity>& all, const outcome::Basis& basis,
                   const Warnings& warnings) {
  out.object([&] {
    writeKind(out, "Capacity");
    writeBasis(out, basis);
    writeWarnings(out, warnings);
    out.key("items").array([&] {
      for (const outcome::Capacity& one : all) out.object([&] { writeOneCapacity(out, one); });
    });
  });
}

}  // namespace ksched::render
