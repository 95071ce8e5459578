#include "actors/evacuation/disruptions.h"

#include "base/phrases.h"
#include "base/text.h"
#include "cluster/pod_tallies.h"

namespace ksched::evacuation {

void Disruptions::write(doc::Writer& out) const {
  if (entries.empty()) return;
  out.key("disruptions").object([&] {
    for (const Entry& entry : entries) {
      out.key(toString(entry.pod->key())).object([&] {
        out.field("result", nameOf(entry.fate));
        fieldUnlessEmpty(out, "from", entry.pod->spec.nodeName);
        out.field("message", entry.message);
      });
    }
  });
}

void Disruptions::print(Page& page, bool wide) const {
  constexpr std::size_t kMostRows = 10;
  Table table{{{"RUNNING POD"}, {"RESULT"}, {"WHY"}}};
  for (const Entry& entry : entries) {
    if (!wide && table.rows.size() == kMostRows) {
      table.rows.push_back({concat(withCommas(entries.size() - kMostRows), " more"), "", "see -o wide"});
      break;
    }
    table.rows.push_back({toString(entry.pod->key()), Text(nameOf(entry.fate), Style::Bad), entry.message});
  }
  page.gap();
  page.table(table);
}

void Disruptions::keep(const outcome::Selects& selects) {
  std::erase_if(entries, [&](const Entry& entry) { return !selects(entry.pod->metadata); });
}

std::vector<outcome::Finding> Disruptions::findings() const {
  std::vector<outcome::Finding> all;
  all.reserve(entries.size());
  for (const Entry& entry : entries) {
    all.push_back({.key = entry.pod->key(),
                   .noun = "running pod",
                   .result = std::string(nameOf(entry.fate)),
                   .message = entry.message,
                   .fails = true,
                   .origin = entry.pod->origin});
  }
  return all;
}

}  // namespace ksched::evacuation
