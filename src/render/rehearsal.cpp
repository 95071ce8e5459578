#include "render/rehearsal.h"

#include <algorithm>
#include <map>
#include <span>
#include <unordered_map>

#include "api/object.h"
#include "base/phrases.h"
#include "base/text.h"
#include "outcome/fix.h"

namespace ksched::render {
namespace {

struct Stranded {
  std::string workload;
  std::string why;
  std::vector<api::NamespacedName> pods;
};

// One for each workload and reason, that with the most pods first.
std::vector<Stranded> byWorkload(const analysis::Aftermath& aftermath) {
  std::vector<Stranded> groups;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (const analysis::Aftermath::Displaced& pod : aftermath.pods) {
    if (!pod.node.empty()) continue;
    const auto [place, isNew] = places.try_emplace({pod.workload, pod.why}, groups.size());
    if (isNew) groups.push_back({pod.workload, pod.why});
    groups[place->second].pods.push_back(pod.pod);
  }
  std::ranges::stable_sort(groups, std::greater(), [](const Stranded& group) { return group.pods.size(); });
  return groups;
}

}  // namespace

std::string headlineOf(const Rehearsal& rehearsal) {
  const auto bad =
      std::ranges::count_if(rehearsal.items, [](const analysis::Aftermath& item) { return item.stranded() > 0; });
  if (!rehearsal.items.empty() && rehearsal.items.back().stalls) {
    return concat("The upgrade stalls at ", rehearsal.items.back().domain, ", after ",
                  withCommas(rehearsal.items.size() - 1), " of ", counted(rehearsal.domains, "drain"), '.');
  }
  const std::string all = counted(rehearsal.domains, rehearsal.drains ? "drain" : "outage");
  return concat(rehearsal.drains ? "The upgrade completes. " : "", bad == 0 ? "None" : withCommas(bad), " of ", all,
                bad > 1 ? " strand" : " strands", " a pod.");
}

std::string strandedIn(const analysis::Aftermath& aftermath, std::size_t limit) {
  const std::vector<Stranded> groups = byWorkload(aftermath);
  std::vector<std::string> parts;
  for (const Stranded& group : std::span(groups).first(std::min(limit, groups.size())))
    parts.push_back(concat(group.workload, " (", withCommas(group.pods.size()), "): ", group.why));
  if (groups.size() > limit) parts.push_back(concat("and ", withCommas(groups.size() - limit), " more"));
  return join(parts, "; ");
}

void printRehearsal(Page& page, const Rehearsal& rehearsal, bool wide) {
  constexpr std::size_t kMostRows = 20, kMostWorkloads = 3;
  std::vector<const analysis::Aftermath*> worstFirst;
  worstFirst.reserve(rehearsal.items.size());
  for (const analysis::Aftermath& item : rehearsal.items) worstFirst.push_back(&item);
  std::ranges::stable_sort(worstFirst, std::greater(),
                           [](const analysis::Aftermath* item) { return std::pair(item->stalls, item->stranded()); });

  const std::string heading = rehearsal.key == "node" ? "NODE" : rehearsal.key == "zone" ? "ZONE" : rehearsal.key;
  Table table{{{heading}, {"NODES", Align::Right}, {"DISPLACED", Align::Right}, {"STRANDED"}}};
  for (const analysis::Aftermath* item : worstFirst) {
    if (!wide && table.rows.size() == kMostRows) {
      table.rows.push_back({concat(withCommas(worstFirst.size() - kMostRows), " more"), "", "", "see -o wide"});
      break;
    }
    const std::size_t stranded = item->stranded();
    table.rows.push_back({item->domain, withCommas(item->nodes), withCommas(item->pods.size()),
                          Text(withCommas(stranded), stranded == 0 ? Style::Good : Style::Bad) +
                              Text(item->partial ? " (partial)" : "", Style::Caution) +
                              (stranded == 0 ? "" : "  " + strandedIn(*item, wide ? SIZE_MAX : kMostWorkloads))});
  }
  page.table(table);
  page.gap();
  page.paragraph({headlineOf(rehearsal), Style::Bold});
}

void writeRehearsal(doc::Writer& out, const Rehearsal& rehearsal) {
  out.field(rehearsal.drains ? "drainEach" : "loseEach", rehearsal.key);
  out.key("items").array([&] {
    for (const analysis::Aftermath& item : rehearsal.items) {
      out.object([&] {
        out.field("domain", item.domain);
        out.field("nodes", item.nodes);
        out.field("displaced", item.pods.size());
        out.field("stranded", item.stranded());
        if (item.stalls) out.field("stalls", true);
        if (item.partial) out.field("partial", true);
        if (item.stranded() == 0) return;
        out.key("workloads").array([&] {
          for (const Stranded& group : byWorkload(item)) {
            out.object([&] {
              out.field("workload", group.workload);
              out.field("why", group.why);
              outcome::writeKeys(out, "pods", group.pods);
            });
          }
        });
      });
    }
  });
}

}  // namespace ksched::render
