#include "render/outcome_text.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <tuple>
#include <vector>

#include "api/object.h"
#include "apiserver/api_server.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "outcome/pod_outcome.h"
#include "outcome/podgroup_outcome.h"
#include "outcome/scale_up.h"
#include "outcome/status.h"

namespace ksched::render {
namespace {

using outcome::PodOutcome;
using outcome::Result;

std::size_t namesShown(bool wide) { return wide ? SIZE_MAX : 3; }

// Pods of one workload that fared alike.
struct PodRow {
  std::string workload;
  std::string whySkipped;
  std::vector<const PodOutcome*> pods;
};

std::string scaleUpNote(const outcome::ScaleUp& scaleUp) {
  if (!scaleUp.bringsNode()) return " No node is coming.";
  if (scaleUp.pool.empty()) return concat(" The autoscaler expects it on ", scaleUp.node, '.');
  return concat(" A node of ", scaleUp.pool,
                scaleUp.result == outcome::Growth::NewNode ? " would be added." : " is on its way.");
}

std::string causeOf(const PodOutcome& pod) {
  return concat(pod.result == Result::Refused ? apiserver::groundsOf(pod.message) : std::string_view(pod.message),
                pod.scaleUp ? scaleUpNote(*pod.scaleUp) : "");
}

std::vector<PodRow> podRows(const outcome::Outcome& outcome, const PodFacts& facts, bool wide) {
  std::vector<PodRow> rows;
  std::map<std::tuple<std::string, Result, bool, std::string>, std::size_t> rowOf;
  for (const PodOutcome& pod : outcome.pods) {
    const std::string workload = wide ? "" : facts.workloadOf(pod.key);
    const std::string whySkipped = pod.result == Result::Skipped ? facts.whySkipped(pod.key) : "";
    const std::size_t row =
        workload.empty()
            ? rows.size()
            : rowOf.try_emplace({workload, pod.result, pod.partial, causeOf(pod) + whySkipped}, rows.size())
                  .first->second;
    if (row == rows.size()) rows.push_back({workload, whySkipped});
    rows[row].pods.push_back(&pod);
  }
  std::stable_partition(rows.begin(), rows.end(),
                        [](const PodRow& row) { return row.pods[0]->result != Result::Scheduled; });
  return rows;
}

std::string namesIn(const std::set<std::string>& names, std::size_t limit) {
  return someOf({names.begin(), names.end()}, limit);
}

// "0/3 nodes are available: 3 Insufficient cpu." without what PostFilter added, where that evicts nobody.
std::string_view withoutPostFilter(const PodOutcome& pod) {
  std::string_view message = pod.message;
  const std::string suffix = concat(' ', pod.diagnosis.postFilterMsg);
  if (message.ends_with(suffix)) message.remove_suffix(suffix.size());
  return message;
}

std::string whereOrWhy(const PodRow& row, bool wide) {
  std::set<std::string> nodes;
  std::set<std::string> nominated;
  std::set<std::string> victims;
  for (const PodOutcome* pod : row.pods) {
    if (!pod->node.empty()) nodes.insert(pod->node.str());
    if (!pod->preemption) continue;
    nominated.insert(pod->preemption->nominatedNode.str());
    for (const api::NamespacedName victim : pod->preemption->victims) victims.insert(toString(victim));
  }
  const PodOutcome& first = *row.pods[0];
  const std::size_t limit = namesShown(wide);
  if (!nodes.empty()) {
    return concat(namesIn(nodes, limit), victims.empty() ? "" : concat(", after evicting ", namesIn(victims, limit)));
  }
  std::string why(wide ? first.message : withoutPostFilter(first));
  if (why.empty()) why = first.diagnosis.preEnqueueMsg;
  if (why.empty()) why = row.whySkipped;
  if (!victims.empty()) why += concat(" Would evict ", namesIn(victims, limit), " on ", namesIn(nominated, limit), '.');
  if (first.scaleUp) why += scaleUpNote(*first.scaleUp);
  return why;
}

Style styleOf(Result result) {
  if (result == Result::Scheduled) return Style::Good;
  if (result == Result::Skipped) return Style::Dim;
  return result == Result::Gated || result == Result::Waiting ? Style::Caution : Style::Bad;
}

void printPodTable(Page& page, const std::vector<PodRow>& rows, bool wide) {
  Table table{.columns = {{"POD"}, {"RESULT"}, {"NODE OR REASON"}}};
  for (const PodRow& row : rows) {
    const PodOutcome& first = *row.pods[0];
    table.rows.push_back({
        row.pods.size() == 1 ? toString(first.key) : concat(row.workload, " (", counted(row.pods.size(), "pod"), ')'),
        Text(nameOf(first.result), styleOf(first.result)) + Text(first.partial ? " (partial)" : "", Style::Caution),
        whereOrWhy(row, wide),
    });
  }
  page.table(table);
}

// What --detail adds: the nodes by their first rejection, and the best scores.
void printNodeDetail(Page& page, const PodOutcome& pod, bool wide) {
  std::map<std::pair<std::string_view, std::string>, std::vector<std::string>> rejected;
  pod.diagnosis.nodeToStatus.forEach([&](Symbol node, const Status& status) {
    rejected[{status.plugin.text(), status.message()}].push_back(node.str());
  });
  std::map<std::int64_t, std::vector<std::string>, std::greater<>> scored;
  pod.scores.forEach([&](Symbol node, const outcome::NodeScore& score) { scored[score.total].push_back(node.str()); });

  const std::size_t limit = namesShown(wide);
  Table table{.columns = {{}, {}}};
  for (const auto& [total, nodes] : scored) {
    if (table.rows.size() < limit) table.rows.push_back({concat("score ", total), someOf(nodes, limit)});
  }
  for (const auto& [cause, nodes] : rejected) {
    table.rows.push_back({cause.first, concat(someOf(nodes, limit), ": ", cause.second)});
  }
  if (table.rows.empty()) return;
  page.gap();
  page.line({toString(pod.key), Style::Bold});
  page.table(table, 2);
}

void printGangTable(Page& page, const std::vector<outcome::PodGroupOutcome>& groups) {
  Table table{.columns = {{"PODGROUP"}, {"PLACED", Align::Right}, {"MINIMUM", Align::Right}, {"PHASE"}}};
  for (const outcome::PodGroupOutcome& group : groups) {
    const bool enough = group.placed >= group.minMember.value_or(0);
    table.rows.push_back({group.key, Text(withCommas(group.placed), enough ? Style::Good : Style::Bad),
                          group.minMember ? withCommas(*group.minMember) : "",
                          group.status ? group.status->phase : ""});
  }
  page.gap();
  page.table(table);
}

std::string resultCounts(const std::vector<PodOutcome>& pods) {
  if (pods.empty()) return "No pod is pending.";
  std::map<Result, std::int64_t> counts;
  for (const PodOutcome& pod : pods) ++counts[pod.result];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [result, count] : counts) parts.push_back(concat(withCommas(count), ' ', nameOf(result)));
  return concat(counted(pods.size(), "pending pod"), ": ", join(parts, ", "), '.');
}

}  // namespace

std::string describe(const outcome::Basis& basis) {
  static const std::map<std::string_view, std::string_view> kSources = {
      {"flag", "as asked"},
      {"server", "the server's version"},
      {"scheduler", "the kube-scheduler pod's image"},
      {"kubelets", "the newest kubelet's version"},
      {"default", "assumed: the input shows no version"},
  };
  return concat("kube-scheduler ", basis.kubeVersion, " (", kSources.at(basis.versionFrom),
                basis.checked ? "" : "; not checked against recordings", ')');
}

void printComputedAs(Page& page, const outcome::Basis& basis) {
  page.paragraph({concat("Computed as ", describe(basis), '.'), Style::Dim});
}

const std::string& reasonOf(const PodOutcome& pod) {
  return pod.message.empty() ? pod.diagnosis.preEnqueueMsg : pod.message;
}

void printSchedule(Page& page, const outcome::Outcome& outcome, const PodFacts& facts, bool wide) {
  const std::vector<PodRow> rows = podRows(outcome, facts, wide);
  printPodTable(page, rows, wide);
  for (const PodRow& row : rows) printNodeDetail(page, *row.pods[0], wide);
  printGangTable(page, outcome.podGroups);
  for (const auto& section : outcome.sections) section->print(page, wide);
  page.gap();
  page.paragraph(resultCounts(outcome.pods));
  printComputedAs(page, outcome.basis);
}

}  // namespace ksched::render
