#include "actors/kueue/admissions.h"

#include <algorithm>
#include <string>

#include "base/phrases.h"
#include "base/text.h"
#include "cluster/pod_tallies.h"
#include "page/page.h"

namespace ksched::kueue {

namespace {

void writeAssignments(doc::Writer& out, const api::KueueWorkload& workload) {
  if (workload.assignments.empty()) return;
  out.key("flavors").object([&] {
    for (const api::KueueWorkload::Assignment& assignment : workload.assignments) {
      out.key(assignment.name.text()).object([&] {
        for (const auto& [resource, flavor] : assignment.flavors) out.field(resource.text(), flavor);
      });
    }
  });
  std::vector<const api::KueueWorkload::Assignment*> lowered;
  for (const api::KueueWorkload::Assignment& assignment : workload.assignments) {
    const auto set = std::ranges::find(workload.podSets, assignment.name, &api::KueueWorkload::PodSet::name);
    if (set != workload.podSets.end() && set->minCount && assignment.count.value_or(set->count) < set->count)
      lowered.push_back(&assignment);
  }
  if (lowered.empty()) return;
  out.key("counts").object([&] {
    for (const auto* assignment : lowered) out.field(assignment->name.text(), assignment->count.value_or(0));
  });
}

void writeDecision(doc::Writer& out, const Decision& decision, const api::KueueWorkload& workload) {
  out.field("result", nameOf(decision.standing));
  if (decision.partial) out.field("partial", true);
  fieldUnlessEmpty(out, "clusterQueue", decision.clusterQueue);
  writeAssignments(out, workload);
  if (decision.borrows) out.field("borrows", true);
  if (!decision.preempts.empty()) {
    out.key("preempts").object([&] {
      for (const auto& [victim, reason] : decision.preempts) out.field(toString(victim), reason);
    });
  }
  fieldUnlessEmpty(out, "pendingChecks", decision.pendingChecks);
  fieldUnlessEmpty(out, "message", decision.message);
  if (decision.blockedBy) out.field("blockedBy", toString(*decision.blockedBy));
  fieldUnlessEmpty(out, "clusterQueueMessage", decision.clusterQueueMessage);
}

std::string reasonOf(const Decision& decision) {
  if (decision.standing == Standing::Admitted) {
    std::vector<std::string> victims;
    for (const auto& entry : decision.preempts) victims.push_back(toString(entry.first));
    return concat(decision.clusterQueue, decision.borrows ? ", borrowing" : "",
                  victims.empty() ? "" : ", after preempting " + someOf(victims));
  }
  if (decision.standing == Standing::QuotaReserved)
    return concat("it waits for the admission check ", join(decision.pendingChecks, ", "));
  if (decision.preemptedBy) return concat("it is preempted by ", toString(*decision.preemptedBy));
  if (decision.blockedBy) return concat("it waits behind ", toString(*decision.blockedBy), " (StrictFIFO)");
  const bool onlyWaits =
      decision.standing == Standing::Pending && !std::ranges::all_of(decision.shortfalls, &Shortfall::exceedsMaximum);
  return concat(onlyWaits ? "it waits for quota that others hold: " : "", decision.message,
                decision.clusterQueueMessage.empty() ? "" : ". ", decision.clusterQueueMessage);
}

}  // namespace

void Admissions::write(doc::Writer& out) const {
  out.key("admissions").object([&] {
    for (const Entry& entry : entries) {
      if (!entry.decision->wasAdmitted)
        out.key(toString(entry.decision->key())).object([&] { writeDecision(out, *entry.decision, *entry.workload); });
    }
  });
}

void Admissions::print(Page& page, bool wide) const {
  constexpr std::size_t kMostRows = 25;
  std::vector<Entry> shown = entries;
  std::ranges::stable_partition(shown,
                                [](const Entry& entry) { return entry.decision->standing != Standing::Admitted; });
  Table table{{{"KUEUE WORKLOAD"}, {"RESULT"}, {"QUEUE OR REASON"}}};
  for (const Entry& entry : shown) {
    if (!wide && table.rows.size() == kMostRows) {
      table.rows.push_back({concat(withCommas(shown.size() - kMostRows), " more"), "", "see -o wide"});
      break;
    }
    const Decision& decision = *entry.decision;
    table.rows.push_back(
        {toString(decision.key()),
         Text(nameOf(decision.standing), decision.standing == Standing::Admitted ? Style::Good : Style::Bad),
         reasonOf(decision)});
  }
  page.gap();
  page.table(table);
}

void Admissions::keep(const outcome::Selects& selects) {
  std::erase_if(entries, [&](const Entry& entry) { return !selects(entry.decision->metadata); });
}

std::vector<outcome::Finding> Admissions::findings() const {
  std::vector<outcome::Finding> all = withoutWorkload;
  for (const auto& [decision, workload] : entries) {
    all.push_back({.key = decision->key(),
                   .noun = "Kueue Workload",
                   .result = std::string(nameOf(decision->standing)),
                   .message = reasonOf(*decision),
                   .fails = decision->standing > Standing::QuotaReserved,
                   .partial = decision->partial || decision->standing == Standing::QuotaReserved,
                   .isOld = workload->stored && !decision->wasAdmitted,
                   .origin = workload->origin});
  }
  return all;
}

}  // namespace ksched::kueue
